//! Which moves of a game changed its result.

use c4_rules::{Game, Position, Side};

use crate::{Goal, Limit, Solver, Verdict};

/// A game, move by move.
#[derive(Clone, Debug)]
pub struct Review {
    /// Each move, in the order played.
    pub moves: Vec<ReviewedMove>,
}

/// One move of a game. Results are for the side that made it, and `None` where not proven in time.
#[derive(Clone, Copy, Debug)]
pub struct ReviewedMove {
    /// Who made it.
    pub side: Side,
    /// The column played.
    pub column: usize,
    /// The result that could be had.
    pub before: Option<Verdict>,
    /// The result that was left.
    pub after: Option<Verdict>,
    /// After a mistake, a move that would have kept the result.
    pub better: Option<usize>,
}

/// How often a player kept a win or a draw. In a lost position there is nothing to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accuracy {
    /// The moves that kept the result.
    pub kept: u64,
    /// The moves made in positions proven to be won or drawn.
    pub chances: u64,
}

impl ReviewedMove {
    /// Whether the move is proven to have made the result worse.
    pub fn is_mistake(&self) -> bool {
        self.after.is_some() && self.after < self.before
    }
}

impl Review {
    /// The accuracy of one side.
    pub fn accuracy(&self, side: Side) -> Accuracy {
        let mut accuracy = Accuracy::default();
        self.moves
            .iter()
            .filter(|played| played.side == side)
            .for_each(|played| accuracy.add(played));
        accuracy
    }

    /// Whether every result is proven.
    pub fn is_exact(&self) -> bool {
        self.moves.iter().all(|played| played.before.and(played.after).is_some())
    }
}

impl Accuracy {
    /// Counts a move, if it is proven that there was something to keep.
    pub fn add(&mut self, played: &ReviewedMove) {
        if played.before > Some(Verdict::Loss) && played.after.is_some() {
            self.chances += 1;
            self.kept += u64::from(!played.is_mistake());
        }
    }

    /// From 0 to 100, if there was any chance to go wrong.
    pub fn percent(self) -> Option<f64> {
        (self.chances > 0).then(|| 100.0 * self.kept as f64 / self.chances as f64)
    }
}

impl Solver {
    /// Reviews `game`. Under a limit, the early moves of a large board may stay unproven.
    pub fn review(&self, game: &Game, limit: &Limit) -> Review {
        // From the end: those positions are quick, and their table entries help the earlier ones.
        let mut positions: Vec<Position> =
            (0..=game.moves().len()).rev().map(|plies| *game.rewound(plies).position()).collect();
        let mut known = self.bounds_of_all(&positions, Goal::Verdict, &limit.share(0.9));
        positions.reverse();
        known.reverse();
        let moves = game.moves().enumerate().map(|(ply, column)| {
            let (before, after) = (known[ply].verdict(), (-known[ply + 1]).verdict());
            let mut played =
                ReviewedMove { side: Side::after(ply), column, before, after, better: None };
            if played.is_mistake() {
                played.better = self.move_reaching(&positions[ply], known[ply].lower, limit);
            }
            played
        });
        Review { moves: moves.collect() }
    }
}
