//! Exact scores: the questions that are put to the search, and the threads that answer them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use c4_rules::{Outcome, Position, Size};

use crate::board::{Bits, Cpu, Job, Layout, Lines, dispatch};
use crate::score::{horizon, loss_to, win_with};
use crate::search::{Memo, Memory, Search, Team, WEIGHTS, Weights};
use crate::{Bounds, Limit, Score, book};

/// A search runs alone for this many nodes at a time, and then looks for idle threads.
const SOLO_NODES: u64 = 4096;

/// How a [`Solver`] works. None of it changes a score.
#[derive(Clone, Debug)]
pub struct Options {
    /// The most threads at work at once. By default, one for each core.
    pub threads: usize,
    /// The table's size in bytes. By default, 16 MB up to 42 cells and 128 MB above.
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
    memory: Memory,
    pub(crate) weights: Weights,
    working: AtomicUsize,
    /// The memory for each thread's recent results, while no thread is using it.
    free_desks: Mutex<Vec<Memory>>,
    nodes: AtomicU64,
}

impl Solver {
    /// A solver for boards of `size`.
    pub fn new(size: Size, options: Options) -> Result<Self, MemoryError> {
        let usual = if size.cells() <= Size::STANDARD.cells() { 16 << 20 } else { 128 << 20 };
        let bytes = options.memory.unwrap_or(usual).max(1 << 16);
        let memory = Memory::new(bytes).map_err(|cause| MemoryError { bytes, cause })?;
        let free_desks = Mutex::default();
        Ok(Self {
            size,
            options,
            memory,
            free_desks,
            weights: WEIGHTS,
            working: 0.into(),
            nodes: 0.into(),
        })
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
        self.nodes.load(Relaxed)
    }

    /// The exact score, however long it takes.
    pub fn solve(&self, position: &Position) -> Score {
        self.bounds(position, Goal::Score, &Limit::NONE).lower
    }

    /// What is known about the score once `goal` or `limit` is reached.
    pub fn bounds(&self, position: &Position, goal: Goal, limit: &Limit) -> Bounds {
        assert_eq!(position.size(), self.size, "this solver is for another board size");
        let in_book = || self.options.book.then(|| book::look_up(position))?;
        if let Some(score) = obvious_score(position).or_else(in_book) {
            return Bounds { lower: score, upper: score };
        }
        self.working.fetch_add(1, Relaxed);
        let bounds = dispatch(
            self.size,
            self.options.portable,
            Narrowing { solver: self, position, goal, limit },
        );
        self.working.fetch_sub(1, Relaxed);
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
        // The proof of `score` is in the table, so the right move is usually the quickest to check.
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

    /// Takes all the threads that are idle.
    fn hire(&self) -> usize {
        self.threads().saturating_sub(self.working.fetch_max(self.threads(), Relaxed))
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

/// Narrows a position's score down with one yes-or-no question after another.
struct Narrowing<'a> {
    solver: &'a Solver,
    position: &'a Position,
    goal: Goal,
    limit: &'a Limit,
}

impl Job for Narrowing<'_> {
    type Output = Bounds;

    fn run<B: Bits, L: Layout<Bits = B>, C: Cpu<B>>(self, lines: Lines<L, C>) -> Bounds {
        let Self { solver, position, goal, limit } = self;
        let (node, empty) = (lines.node(position), position.empty_cells() as i32);
        let mut bounds = Bounds::between(loss_to(1, empty), win_with(2, empty));
        let spent = AtomicU64::new(0);
        let ask = |beta: i32, limit: &Limit, team: Option<&Team>| {
            let desks = || solver.free_desks.lock().unwrap_or_else(PoisonError::into_inner);
            let mut desk = desks().pop().unwrap_or_else(|| Memory::small(Memo::<B>::OWN_BYTES));
            let memo = Memo::new(&solver.memory, &mut desk);
            let mut search = Search::new(lines, memo, &solver.weights, limit, team);
            let answer = search.test(node, horizon(empty, beta));
            team.filter(|_| answer.is_some()).inspect(|team| team.finish());
            spent.fetch_add(search.nodes, Relaxed);
            desks().push(desk);
            answer
        };
        while let Some(beta) = next_question(bounds, goal, empty) {
            let answer = if solver.threads() == 1 {
                ask(beta, limit, None)
            } else {
                share_out(solver, limit, |limit, team| ask(beta, limit, team))
            };
            match answer {
                // With `beta` above 0 the side to move is the attacker.
                Some(wins) if wins == (beta > 0) => bounds.lower = Score(beta),
                Some(_) => bounds.upper = Score(beta - 1),
                None => break,
            }
        }
        solver.nodes.fetch_add(spent.into_inner(), Relaxed);
        bounds
    }
}

/// Answers a question alone if that is quick, and otherwise with the threads that are idle.
fn share_out(
    solver: &Solver,
    limit: &Limit,
    ask: impl Fn(&Limit, Option<&Team>) -> Option<bool> + Sync,
) -> Option<bool> {
    let mut solo = SOLO_NODES;
    let helpers = loop {
        let answer = ask(&limit.or_nodes(solo), None);
        if answer.is_some() || limit.is_reached(solo) {
            return answer;
        }
        match solver.hire() {
            0 => solo *= 4,
            helpers => break helpers,
        }
    };
    let team = Team::new();
    let answer = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || ask(limit, Some(&team))).ok();
        let others: Vec<_> = (0..helpers).filter_map(spawn).collect();
        let own = ask(limit, Some(&team));
        others
            .into_iter()
            .fold(own, |answer, other| answer.or(other.join().expect("a search panicked")))
    });
    solver.working.fetch_sub(helpers, Relaxed);
    // A thread also gives up if the entry that it was turning back for is pushed out of the table.
    if answer.is_none() && !limit.is_reached(u64::MAX) { ask(limit, None) } else { answer }
}

/// The next `beta` to ask about, or `None` if `goal` is reached.
fn next_question(bounds: Bounds, goal: Goal, empty: i32) -> Option<i32> {
    let (lower, upper) = (bounds.lower.0, bounds.upper.0);
    if goal.is_reached(bounds) {
        return None;
    } else if let Goal::AtLeast(Score(beta)) = goal {
        return Some(beta);
    }
    // Quick results first. They are cheap to rule out, and on a large board they are all that
    // can be found.
    let quickest = [upper, lower + 1].into_iter().min_by_key(|&beta| horizon(empty, beta));
    quickest.filter(|&beta| horizon(empty, beta) <= 12.max(empty - 22)).or(Some(
        // Then who wins, and then whether one move sooner. Finding a win costs far less than
        // ruling one out, and this order has to rule out only one.
        match (lower >= 0, upper <= 0) {
            (true, _) => lower + 1,
            (_, true) => upper,
            _ => 1 - empty % 2,
        },
    ))
}
