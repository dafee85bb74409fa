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
    /// From one player's accuracy in each of its games. `None` if it never had anything to keep.
    pub fn of(games: &[Accuracy]) -> Option<Self> {
        let chances = games.iter().map(|game| game.chances as f64).sum::<f64>();
        if chances == 0.0 {
            return None;
        }
        let share = games.iter().map(|game| game.kept as f64).sum::<f64>() / chances;
        let count = games.iter().filter(|game| game.chances > 0).count() as f64;
        let degrees_of_freedom = (count - 1.0).max(1.0);

        // The moves of one game are alike, so they count for fewer than as many independent moves.
        // How many fewer shows in how much the games differ (Kish's design effect).
        let excess = |game: &Accuracy| game.kept as f64 - share * game.chances as f64;
        let squares: f64 = games.iter().map(|game| excess(game).powi(2)).sum();
        let by_games = squares * count / degrees_of_freedom;
        let if_independent = chances * share * (1.0 - share);
        let design_effect = if by_games > if_independent { by_games / if_independent } else { 1.0 };
        let moves = chances / design_effect;

        // Wilson's interval, which stays honest near 100%, with Student's t to first order.
        let t = DEVIATIONS_FOR_95 + 2.7 / degrees_of_freedom;
        let pull = t * t / moves;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let reach = t * ((share * (1.0 - share) + pull / 4.0) / moves).sqrt() / (1.0 + pull);
        let margin = (centre - share).abs() + reach;
        Some(Self { percent: 100.0 * share, margin: 100.0 * margin })
    }
}
