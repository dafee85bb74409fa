//! The thread that asks the solver about each featured game.

use std::sync::Weak;
use std::thread;
use std::time::Duration;

use c4_engine::{Limit, Review};

use super::routes::Shared;
use crate::analysis::LatestSolver;

/// The most time for one game, on one thread. What is not proven by then is shown as unknown.
const REVIEW_TIME: Duration = Duration::from_millis(1500);
const POLL: Duration = Duration::from_millis(50);

/// Runs for as long as the tournament is served.
pub fn review_featured_games(tournament: &Weak<Shared>) {
    let mut solver = LatestSolver::default();
    while let Some(shared) = tournament.upgrade() {
        let wanted = shared.state.blocking_lock().playback().and_then(|it| it.game_to_review());
        if let Some((id, game)) = wanted {
            let review = match solver.for_game(&game) {
                Some(solver) => solver.review(&game, &Limit::time(REVIEW_TIME)),
                None => Review { moves: Vec::new() },
            };
            if let Some(playback) = shared.state.blocking_lock().playback() {
                playback.set_review(id, review);
            }
        }
        thread::sleep(POLL);
    }
}
