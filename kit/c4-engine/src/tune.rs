//! Tuning the weights of the move ordering against the search's own node count.

use c4_rules::{Position, Size};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::search::{HISTORY, Tuning, WEIGHT_SETS, Weights};
use crate::solver::obvious_score;
use crate::{Goal, Limit, Options, Solver};

/// Each size, with the fewest plies that its random positions have.
const BOARDS: [(&str, usize); 5] = [("7x6", 7), ("8x6", 13), ("9x5", 12), ("9x6", 19), ("8x7", 19)];

/// A position counts in full once it takes about this many nodes; easier ones count for less.
const HARD: f64 = 20_000.0;

/// A null-window search is given up after this many nodes.
const TOO_HARD: u64 = 1_000_000;

/// Improves the built-in weights by SPSA: each step nudges all of them at random, both ways,
/// solves a fresh random position with each, and moves towards the cheaper.
pub fn tune(steps: u32, mut report: impl FnMut(u32, Weights)) {
    let mut rng = Rng::seed_from_u64(steps.into());
    let built_in = Tuning::new(Size::STANDARD).weights;
    let mut weights = built_in.map(|set| set.map(f64::from));
    // A weight of 0 is for a feature that is not used, and stays.
    let scale = |weight: i32| if weight == 0 { 0.0 } else { 20.0 + 0.2 * f64::from(weight.abs()) };
    let scales = built_in.map(|set| set.map(scale));
    // History runs over a wider range than the other features.
    let scales = scales.map(|mut set| {
        set[HISTORY].iter_mut().for_each(|scale| *scale /= 6.0);
        set
    });
    let rounded = |weights: &[[f64; _]; WEIGHT_SETS]| {
        weights.map(|set| set.map(|weight| weight.round() as i32))
    };
    for step in 1..=steps {
        let position = random_position(&mut rng);
        let nudge = scales.map(|set| set.map(|scale| if rng.random() { scale } else { -scale }));
        let nudged = |factor: f64| {
            let mut moved = weights;
            for (weight, nudge) in moved.as_flattened_mut().iter_mut().zip(nudge.as_flattened()) {
                *weight += factor * nudge;
            }
            moved
        };
        let cost = |factor| cost(&position, rounded(&nudged(factor)));
        let (up, down) = rayon::join(|| cost(1.0), || cost(-1.0));
        let rate = 0.15 * (1.05 - f64::from(step) / f64::from(steps));
        weights = nudged(rate * (down - up));
        report(step, rounded(&weights));
    }
}

/// The end of a random opening in which nobody could win at once.
fn random_position(rng: &mut Rng) -> Position {
    let (size, fewest_plies) = BOARDS.choose(rng).expect("there are boards");
    let plies = fewest_plies + rng.random_range(0..4);
    let start = Position::new(size.parse().expect("they are sizes"));
    (0..plies).fold(start, |position, _| {
        let quiet = position.children().filter(|(_, child)| obvious_score(child).is_none());
        quiet.choose(rng).map_or(position, |(_, child)| child)
    })
}

fn cost(position: &Position, weights: Weights) -> f64 {
    let options = Options { threads: 1, memory: Some(2 << 20), book: false, portable: false };
    let mut solver = Solver::new(position.size(), options).expect("2 MB is to be had");
    solver.shared.tuning.weights = weights;
    solver.bounds(position, Goal::Score, &Limit::NONE.or_nodes(TOO_HARD));
    (HARD + solver.nodes() as f64).ln()
}
