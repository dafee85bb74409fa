//! The solver, as its users see it.

mod null_window;
#[cfg(test)]
mod tests;

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, thread};

use c4_rules::{Outcome, Position, Size};
use null_window::NullWindowSearch;

use crate::board::dispatch;
use crate::score::{loss_to, win_with};
use crate::search::{FIRST_BYTES, Shared, SharedTable, ThreadMemory, Tuning};
use crate::{Bounds, Limit, Score, book};

/// How a [`Solver`] works. None of it changes a score.
#[derive(Clone, Debug)]
pub struct Options {
    /// The most threads at work at once. By default, one for each core.
    pub threads: usize,
    /// The transposition table's size in bytes. By default it starts at 16 MB, and grows during a
    /// long search, into half of the machine's free memory at most. Each thread takes up to 8 MB more.
    pub memory: Option<usize>,
    /// Whether to use the 7x6 opening book. By default, yes.
    pub book: bool,
    /// Whether to avoid vector instructions even where the processor has them.
    pub portable: bool,
}

impl Default for Options {
    fn default() -> Self {
        let threads = thread::available_parallelism().map_or(1, usize::from);
        Self { threads, memory: None, book: true, portable: false }
    }
}

/// The system would not supply a table.
#[derive(Debug, thiserror::Error)]
#[error("cannot get {} MB of memory for the solver ({cause}); ask for less", bytes >> 20)]
pub struct MemoryError {
    bytes: usize,
    cause: io::Error,
}

/// How much about a score is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The exact score.
    Score,
    /// Only who wins, which is quicker.
    Verdict,
    /// Only whether the score is at least this.
    AtLeast(Score),
}

impl Goal {
    pub(crate) fn is_reached(self, bounds: Bounds) -> bool {
        match self {
            Self::Score => bounds.exact().is_some(),
            Self::Verdict => bounds.verdict().is_some(),
            Self::AtLeast(score) => bounds.lower >= score || bounds.upper < score,
        }
    }
}

/// A perfect solver for one board size. It remembers its work, and threads can share it.
///
/// Its methods panic if they are given a position of another size.
#[derive(Debug)]
pub struct Solver {
    size: Size,
    options: Options,
    pub(crate) shared: Shared,
    busy_threads: AtomicUsize,
    /// The memories that no thread is using.
    idle_memories: Mutex<Vec<ThreadMemory>>,
}

impl Solver {
    /// A solver for boards of `size`.
    pub fn new(size: Size, options: Options) -> Result<Self, MemoryError> {
        let bytes = options.memory.unwrap_or(FIRST_BYTES).max(1 << 16);
        let table = SharedTable::new(bytes, options.memory.is_none())
            .map_err(|cause| MemoryError { bytes, cause })?;
        let shared = Shared { table, tuning: Tuning::new(size), nodes: 0.into() };
        Ok(Self { size, options, shared, idle_memories: Mutex::default(), busy_threads: 0.into() })
    }

    /// The size that it solves.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The most threads that it keeps at work.
    pub fn threads(&self) -> usize {
        self.options.threads.max(1)
    }

    /// How many positions it has searched. On one thread this is the same on every processor.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    /// The exact score, however long it takes.
    pub fn solve(&self, position: &Position) -> Score {
        self.bounds(position, Goal::Score, &Limit::NONE).lower
    }

    /// What is known about the score once `goal` or `limit` is reached.
    pub fn bounds(&self, position: &Position, goal: Goal, limit: &Limit) -> Bounds {
        self.bounds_with_progress(position, goal, limit, &|_| ())
    }

    /// The same, and tells `progress` what is proved so far before each step of the search.
    pub fn bounds_with_progress(
        &self,
        position: &Position,
        goal: Goal,
        limit: &Limit,
        progress: &dyn Fn(Bounds),
    ) -> Bounds {
        assert_eq!(position.size(), self.size, "this solver is for another board size");
        let in_book = || self.options.book.then(|| book::look_up(position))?;
        if let Some(score) = obvious_score(position).or_else(in_book) {
            return Bounds { lower: score, upper: score };
        }
        self.busy_threads.fetch_add(1, Relaxed);
        let bounds = dispatch(
            self.size,
            self.options.portable,
            NullWindowSearch { solver: self, position, goal, limit, progress },
        );
        self.busy_threads.fetch_sub(1, Relaxed);
        bounds
    }

    /// A move that scores at least `score`, which `position` is known to reach.
    pub(crate) fn move_reaching(
        &self,
        position: &Position,
        score: Score,
        limit: &Limit,
    ) -> Option<usize> {
        let mut candidates: Vec<_> = position.children().collect();
        candidates.sort_by_key(|&(column, _)| (2 * column + 1).abs_diff(self.size.columns()));
        // The proof of `score` is in the transposition table, so the right move is usually the quickest to check.
        limit.rounds().find_map(|round| {
            let reaches = |child: &Position| {
                -self.bounds(child, Goal::AtLeast(Score(1 - score.0)), &round).upper >= score
            };
            candidates.iter().find(|(_, child)| reaches(child)).map(|&(column, _)| column)
        })
    }

    /// Perfect play from `position`, as columns, to the end of the game or of `limit`.
    pub fn best_line(&self, position: &Position, limit: &Limit) -> Vec<usize> {
        let (mut line, mut position) = (Vec::new(), *position);
        let Some(mut score) = self.bounds(&position, Goal::Score, limit).exact() else {
            return line;
        };
        while position.outcome().is_none()
            && let Some(column) = self.move_reaching(&position, score, limit)
            && let Ok(next) = position.after(column)
        {
            line.push(column);
            (position, score) = (next, -score);
        }
        line
    }
}

/// The score if the game is over, or is won with the next move.
pub(crate) fn obvious_score(position: &Position) -> Option<Score> {
    let empty = position.empty_cells() as i32;
    let is_won = |position: &Position| position.outcome().and_then(Outcome::winner).is_some();
    match position.outcome() {
        Some(Outcome::Draw) => Some(Score(0)),
        Some(Outcome::Win(_)) => Some(Score(loss_to(0, empty))),
        None => position
            .children()
            .any(|(_, child)| is_won(&child))
            .then_some(Score(win_with(1, empty))),
    }
}
