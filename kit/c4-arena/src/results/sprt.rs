//! Stopping a match early: the sequential probability ratio test.

use super::Tally;

/// The chance of each kind of wrong decision.
const RISK: f64 = 0.05;

/// Asks whether a player's lead is `high` Elo rather than `low`.
#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    /// A lead too small to count.
    pub low: f64,
    /// A lead worth having.
    pub high: f64,
}

impl Sprt {
    /// `Some(true)` once the games speak for `high`, and `Some(false)` once they speak for `low`.
    pub fn decision(self, tally: Tally) -> Option<bool> {
        // A made-up win and loss keep the variance from being 0 after a clean sweep.
        let tally = Tally { wins: tally.wins + 1, losses: tally.losses + 1, ..tally };
        let (games, mean) = (tally.games() as f64, tally.share());
        let variance = (tally.wins as f64 + tally.draws as f64 / 4.0) / games - mean * mean;
        let [low, high] = [self.low, self.high].map(|elo| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
        // The log-likelihood ratio, with the mean score taken to be normal.
        let ratio = games * (high - low) * (2.0 * mean - low - high) / (2.0 * variance);
        (ratio.abs() >= ((1.0 - RISK) / RISK).ln()).then_some(ratio > 0.0)
    }
}
