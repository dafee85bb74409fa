//! Elo ratings: the Bradley-Terry model, fitted by Newton's method.

use nalgebra::{DMatrix, DVector};

use super::Results;

/// Elo points for each unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// Before any games, a rating is taken to be normal with this deviation. That is too vague to
/// move a measured rating, but keeps that of a player who wins every game finite.
const PRIOR: f64 = 1000.0 / ELO;

/// A player's strength. The players' mean is 0, and a lead of 400 means odds of ten to one.
#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// The likeliest value.
    pub elo: f64,
    /// Half the width of its 95% interval. It is on the wide side when many games are drawn.
    pub margin: f64,
}

impl Results {
    /// Each player's rating.
    pub fn ratings(&self) -> Vec<Rating> {
        let count = self.names.len();
        let mut strengths = DVector::<f64>::zeros(count);
        let mut steps = 0;
        let covariance = loop {
            let mut slope = -&strengths / PRIOR.powi(2);
            let mut curvature = DMatrix::identity(count, count) / PRIOR.powi(2);
            for (a, career) in self.careers.iter().enumerate() {
                for (b, tally) in
                    career.against.iter().enumerate().filter(|(_, tally)| tally.games() > 0)
                {
                    let (expected, games) =
                        (1.0 / (1.0 + (strengths[b] - strengths[a]).exp()), tally.games() as f64);
                    slope[a] += tally.points() - games * expected;
                    curvature[(a, a)] += games * expected * (1.0 - expected);
                    curvature[(a, b)] -= games * expected * (1.0 - expected);
                }
            }
            let factors = curvature.cholesky().expect("the prior makes it positive definite");
            let step = factors.solve(&slope);
            steps += 1;
            if step.amax() < 1e-4 || steps == 100 {
                break factors.inverse();
            }
            // A full step can overshoot while the ratings are far off.
            strengths += &step / step.amax().max(1.0);
        };
        // Games fix only differences. The mean's own variance is the prior's, and is taken out.
        let variance =
            |player| (covariance[(player, player)] - PRIOR.powi(2) / count as f64).max(0.0);
        (0..count)
            .map(|player| Rating {
                elo: ELO * strengths[player],
                margin: 1.96 * ELO * variance(player).sqrt(),
            })
            .collect()
    }
}
