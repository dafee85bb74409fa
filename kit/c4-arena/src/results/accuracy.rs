//! A player's accuracy over its games, with a margin.

use c4_engine::Accuracy;
use serde::Serialize;

use super::rating::DEVIATIONS_FOR_95;

/// The share of a player's moves that kept a win or a draw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MeasuredAccuracy {
    /// From 0 to 100.
    pub percent: f64,
    /// The 95% interval reaches at most this far to either side.
    pub margin: f64,
}

impl MeasuredAccuracy {
    /// From one player's accuracy in each of its different games, and how often that was played.
    /// `None` if it never had anything to keep.
    pub fn of(games: &[(Accuracy, u64)]) -> Option<Self> {
        let games = || games.iter().filter(|(game, _)| game.chances > 0);
        let kept: u64 = games().map(|(game, times)| times * game.kept).sum();
        let chances: u64 = games().map(|(game, times)| times * game.chances).sum();
        let share = Accuracy { kept, chances }.percent()? / 100.0;
        let count = games().count() as f64;
        let degrees_of_freedom = (count - 1.0).max(1.0);

        // The moves of one game are alike, so they count for fewer than as many independent moves.
        // How many fewer shows in how much the games differ (Kish's design effect).
        let deviation = |&(game, times): &(Accuracy, u64)| {
            times as f64 * (game.kept as f64 - share * game.chances as f64) / chances as f64
        };
        let squares: f64 = games().map(|game| deviation(game).powi(2)).sum();
        let variance = squares * count / degrees_of_freedom;
        // A repeat is no new evidence. It only gives some moves more weight than others.
        let squared_weights: f64 =
            games().map(|&(game, times)| (times as f64).powi(2) * game.chances as f64).sum();
        let most_moves = (chances as f64).powi(2) / squared_weights;
        let moves = if variance > 0.0 {
            most_moves.min(share * (1.0 - share) / variance)
        } else {
            most_moves
        };

        // Wilson's interval, which stays honest near 100%, with Student's t to first order.
        let t = DEVIATIONS_FOR_95 + 2.7 / degrees_of_freedom;
        let pull = t * t / moves;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let reach = t * ((share * (1.0 - share) + pull / 4.0) / moves).sqrt() / (1.0 + pull);
        let margin = (centre - share).abs() + reach;
        Some(Self { percent: 100.0 * share, margin: 100.0 * margin })
    }
}
