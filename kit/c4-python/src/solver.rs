//! `c4kit.Solver`. Its private methods do the work of `solve`, `analyze` and their like.

use c4_engine::{Goal, Limit, Options, ReviewedMove, Score, Verdict};
use c4_rules::{Side, Size};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::arguments::{self, integer, seconds, value_error};
use crate::grid::player_number;
use crate::interrupt;
use crate::position::Position;

const MOST_THREADS: u64 = 4096;

/// The limits of the transposition table's size, in bytes.
const LEAST_MEMORY: u64 = 1 << 16;
const MOST_MEMORY: u64 = 1 << 40;

/// How many positions of a batch go to a thread at once, at most. Handing over an easy position
/// costs as much as solving it.
const LARGEST_CHUNK: usize = 64;

/// A batch is cut into at least this many chunks for each thread, so that all stay busy.
const CHUNKS_PER_THREAD: usize = 64;

/// A solver with settings of your own, to pass as `solver=`. No setting changes a score.
///
/// `threads` is one for each core by default. `memory` fixes the transposition table's size in bytes;
/// by default it grows with the job, into half of the free memory at most.
/// `book` is whether to use the 7x6 opening book. Python threads can share a solver.
#[pyclass(frozen, module = "c4kit")]
pub struct Solver(c4_engine::Solver);

/// The fields of `c4kit.MoveAnalysis`.
#[derive(IntoPyObject)]
struct MoveFields {
    column: usize,
    score: Option<i32>,
    result: Option<String>,
    estimate: Option<i32>,
    is_best: bool,
    text: String,
}

/// The fields of `c4kit.ReviewedMove`.
#[derive(IntoPyObject)]
struct ReviewedFields {
    player: u8,
    column: usize,
    before: Option<String>,
    after: Option<String>,
    is_mistake: bool,
    better: Option<usize>,
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (size = None, *, threads = None, memory = None, book = true))]
    fn new(
        size: Option<&Bound<'_, PyAny>>,
        threads: Option<&Bound<'_, PyAny>>,
        memory: Option<&Bound<'_, PyAny>>,
        book: bool,
    ) -> PyResult<Self> {
        let size = arguments::size(size)?.unwrap_or(Size::STANDARD);
        let mut options = Options { book, ..Options::default() };
        if let Some(threads) = threads {
            options.threads = integer("threads", threads, 1..=MOST_THREADS)? as usize;
        }
        if let Some(memory) = memory {
            let bytes = integer("memory, in bytes,", memory, LEAST_MEMORY..=MOST_MEMORY)?;
            options.memory = Some(usize::try_from(bytes).unwrap_or(usize::MAX));
        }
        let solver = c4_engine::Solver::new(size, options);
        solver.map(Self).map_err(|error| PyMemoryError::new_err(error.to_string()))
    }

    /// The size of board that it solves, such as "7x6".
    #[getter]
    fn size(&self) -> String {
        self.0.size().to_string()
    }

    /// How many positions it has searched so far.
    #[getter]
    fn nodes(&self) -> u64 {
        self.0.nodes()
    }

    fn _solve(&self, position: &Bound<'_, PyAny>, weak: bool) -> PyResult<i32> {
        let discs = self.read_unfinished(position)?;
        interrupt::finish(position.py(), |limit| self.score(&discs, weak, limit))
    }

    fn _move_scores(&self, position: &Bound<'_, PyAny>, weak: bool) -> PyResult<Vec<Option<i32>>> {
        let discs = self.read_unfinished(position)?;
        interrupt::finish(position.py(), |limit| self.move_scores(&discs, weak, limit))
    }

    fn _solve_many(&self, positions: &Bound<'_, PyAny>, weak: bool) -> PyResult<Vec<i32>> {
        self.for_each(positions, |discs, limit| self.score(discs, weak, limit))
    }

    fn _move_scores_many(
        &self,
        positions: &Bound<'_, PyAny>,
        weak: bool,
    ) -> PyResult<Vec<Vec<Option<i32>>>> {
        self.for_each(positions, |discs, limit| self.move_scores(discs, weak, limit))
    }

    /// The moves, the best line, and whether every score is exact.
    fn _analyze(
        &self,
        position: &Bound<'_, PyAny>,
        time: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Vec<MoveFields>, Vec<usize>, bool)> {
        let (discs, time) = (self.read_unfinished(position)?, seconds("time", time)?);
        let analysis = interrupt::run(position.py(), time, |limit| self.0.analyze(&discs, limit))?;
        let moves = analysis.moves.iter().map(|analyzed| MoveFields {
            column: analyzed.column,
            score: analyzed.bounds.exact().map(|Score(score)| score),
            result: word(analyzed.bounds.verdict()),
            estimate: analyzed.estimate,
            is_best: analyzed.is_best,
            text: analyzed.to_string(),
        });
        Ok((moves.collect(), analysis.best_line, analysis.is_exact))
    }

    /// The moves, each player's accuracy, and whether every result is proven.
    fn _review(
        &self,
        moves: &Bound<'_, PyAny>,
        time: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Vec<ReviewedFields>, [Option<f64>; 2], bool)> {
        let (position, time) =
            (Position::read(moves, Some(self.0.size()))?, seconds("time", time)?);
        let game = position.game().ok_or_else(|| {
            value_error("a review needs the moves in order; for stacks or a grid, use `analyze`")
        })?;
        let review = interrupt::run(moves.py(), time, |limit| self.0.review(game, limit))?;
        let fields = |played: &ReviewedMove| ReviewedFields {
            player: player_number(played.side),
            column: played.column,
            before: word(played.before),
            after: word(played.after),
            is_mistake: played.is_mistake(),
            better: played.better,
        };
        let percents = Side::BOTH.map(|side| review.accuracy(side).percent());
        Ok((review.moves.iter().map(fields).collect(), percents, review.is_exact()))
    }
}

impl Solver {
    fn read_unfinished(&self, position: &Bound<'_, PyAny>) -> PyResult<c4_rules::Position> {
        Position::read(position, Some(self.0.size()))?.unfinished().copied()
    }

    /// The score, or only its sign if `weak`. `None` if `limit` comes first.
    fn score(&self, position: &c4_rules::Position, weak: bool, limit: &Limit) -> Option<i32> {
        if weak {
            self.0.bounds(position, Goal::Verdict, limit).verdict().map(|verdict| verdict as i32)
        } else {
            self.0.bounds(position, Goal::Score, limit).exact().map(|Score(score)| score)
        }
    }

    /// The `score` of playing each column that is open.
    fn move_scores(
        &self,
        position: &c4_rules::Position,
        weak: bool,
        limit: &Limit,
    ) -> Option<Vec<Option<i32>>> {
        let mut scores = vec![None; self.0.size().columns()];
        for (column, child) in position.children() {
            scores[column] = Some(-self.score(&child, weak, limit)?);
        }
        Some(scores)
    }

    /// Checks every position, and then applies `work` to each on all threads.
    fn for_each<T: Send>(
        &self,
        positions: &Bound<'_, PyAny>,
        work: impl Fn(&c4_rules::Position, &Limit) -> Option<T> + Sync,
    ) -> PyResult<Vec<T>> {
        let py = positions.py();
        let mut checked = Vec::new();
        for (index, position) in positions.try_iter()?.enumerate() {
            py.check_signals()?;
            let discs = self.read_unfinished(&position?);
            checked.push(discs.map_err(|error| arguments::at_index(py, index, error))?);
        }
        let chunk_length = checked.len() / (self.0.threads() * CHUNKS_PER_THREAD);
        let chunks = checked.chunks(chunk_length.clamp(1, LARGEST_CHUNK));

        interrupt::run(py, None, |limit| {
            let mut results = Vec::with_capacity(checked.len());
            // Work is cut short only by an interruption, and then nobody sees the results.
            let _cut_short: Result<(), ()> = self.0.for_each_in_order(
                chunks,
                |chunk| chunk.iter().map(|discs| work(discs, limit)).collect::<Option<Vec<T>>>(),
                |done| done.map(|done| results.extend(done)).ok_or(()),
            );
            results
        })
    }
}

/// "win", "draw" or "loss".
fn word(verdict: Option<Verdict>) -> Option<String> {
    verdict.map(|verdict| verdict.to_string())
}
