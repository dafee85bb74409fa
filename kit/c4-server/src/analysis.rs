//! The solver as a service, with a deadline and short queues, and its answers as the page gets them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use c4_engine::{Limit, MoveAnalysis, Options, Outlook, ReviewedMove, Solver, Verdict};
use c4_rules::{Game, Side, Size};
use serde::Serialize;
use tokio::sync::{Mutex, Semaphore};
use tokio::time::timeout;

use crate::limits;

/// Something to ask the solver about a game.
pub(crate) type Question<Answer> = fn(&Solver, &Game, &Limit) -> Answer;

/// Boards larger than the usual one take all the time that they are given, so they have a queue of
/// their own, and hold nobody else up.
pub(crate) struct Analyst {
    usual_boards: Queue,
    large_boards: Queue,
}

impl Analyst {
    pub fn new() -> Self {
        Self { usual_boards: Queue::new(), large_boards: Queue::new() }
    }

    /// `None` if the solver is too busy.
    pub async fn answer<A: Send + 'static>(&self, game: Game, question: Question<A>) -> Option<A> {
        let is_large = game.position().size().cells() > Size::STANDARD.cells();
        let queue = if is_large { &self.large_boards } else { &self.usual_boards };
        queue.answer(game, question).await
    }
}

/// One solver, which takes one question at a time.
struct Queue {
    places: Semaphore,
    solver: Arc<Mutex<LatestSolver>>,
}

/// A solver for the size that was last asked about.
#[derive(Default)]
pub(crate) struct LatestSolver(Option<Solver>);

impl LatestSolver {
    /// `None` if there is no memory for one.
    pub fn for_game(&mut self, game: &Game) -> Option<&Solver> {
        let size = game.position().size();
        // The old solver's memory is freed before the new one's is taken.
        self.0.take_if(|solver| solver.size() != size);
        if self.0.is_none() {
            let memory = Some(limits::ANALYSIS_MEMORY_BYTES);
            self.0 = Solver::new(size, Options { threads: 1, memory, ..Options::default() }).ok();
        }
        self.0.as_ref()
    }
}

/// Stops the search when whoever asked has gone.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Queue {
    fn new() -> Self {
        Self { places: Semaphore::new(limits::ANALYSIS_QUEUE), solver: Arc::default() }
    }

    async fn answer<A: Send + 'static>(&self, game: Game, question: Question<A>) -> Option<A> {
        let _place = self.places.try_acquire().ok()?;
        let turn = Arc::clone(&self.solver).lock_owned();
        let mut solver = timeout(limits::ANALYSIS_WAIT, turn).await.ok()?;
        let in_queue = limits::ANALYSIS_QUEUE - self.places.available_permits();
        let stop = StopOnDrop(Arc::default());
        let limit =
            Limit::time(limits::ANALYSIS_TIME / in_queue as u32).or_flag(Arc::clone(&stop.0));
        let work = move || Some(question(solver.for_game(&game)?, &game, &limit));
        tokio::task::spawn_blocking(work).await.ok()?
    }
}

/// What each move of a position leads to.
#[derive(Serialize)]
pub(crate) struct AnalysisView {
    moves: Vec<ColumnView>,
    best_line: Vec<usize>,
    is_exact: bool,
}

#[derive(Serialize)]
struct ColumnView {
    column: usize,
    outlook: Outlook,
    /// The same as a phrase, such as `wins in 5`.
    words: String,
    is_best: bool,
}

pub(crate) fn analysis(solver: &Solver, game: &Game, limit: &Limit) -> AnalysisView {
    let analysis = solver.analyze(game.position(), limit);
    let view = |choice: &MoveAnalysis| ColumnView {
        column: choice.column,
        outlook: choice.outlook(),
        words: choice.to_string(),
        is_best: choice.is_best,
    };
    AnalysisView {
        moves: analysis.moves.iter().map(view).collect(),
        best_line: analysis.best_line,
        is_exact: analysis.is_exact,
    }
}

/// Which moves of a game changed its result.
#[derive(Serialize)]
pub(crate) struct ReviewView {
    moves: Vec<ReviewedMoveView>,
    /// In percent, of the first and of the second to move.
    accuracy: [Option<f64>; 2],
    is_exact: bool,
}

/// Results are for the player who made the move, and `None` where not proven in time.
#[derive(Serialize)]
struct ReviewedMoveView {
    column: usize,
    before: Option<Verdict>,
    after: Option<Verdict>,
    is_mistake: bool,
    better: Option<usize>,
}

pub(crate) fn review(solver: &Solver, game: &Game, limit: &Limit) -> ReviewView {
    let review = solver.review(game, limit);
    let view = |played: &ReviewedMove| ReviewedMoveView {
        column: played.column,
        before: played.before,
        after: played.after,
        is_mistake: played.is_mistake(),
        better: played.better,
    };
    ReviewView {
        moves: review.moves.iter().map(view).collect(),
        accuracy: Side::BOTH.map(|side| review.accuracy(side).percent()),
        is_exact: review.is_exact(),
    }
}
