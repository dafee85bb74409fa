//! Which moves of a game changed its result.

use c4_rules::{Game, Position, Side};

use crate::{Bounds, Goal, Limit, Score, Solver, Verdict};

/// A game, move by move.
#[derive(Clone, Debug)]
pub struct Review {
    /// Each move, in the order played.
    pub moves: Vec<ReviewedMove>,
}

/// One move of a game. Results are for the side that made it, and `None` where not proven in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        let mut proof = Proof::new(game);
        for round in limit.share(0.9).rounds() {
            proof.extend(self, &[Goal::Verdict], &round);
            if proof.known.iter().all(|known| known.verdict().is_some()) {
                break;
            }
        }
        let mut review = proof.to_review();
        for (ply, played) in review.moves.iter_mut().enumerate() {
            if played.is_mistake() {
                let score = proof.known[ply].lower;
                played.better = self.move_reaching(&proof.positions[ply], score, limit);
            }
        }
        review
    }

    /// A review with no [`ReviewedMove::better`], in little more than half the time. It is for boards that
    /// can be solved, since one hard position may take up the whole of `limit`.
    pub fn find_mistakes(&self, game: &Game, limit: &Limit) -> Review {
        let mut proof = Proof::new(game);
        // The book first: it often settles the position just past it, which is the hardest.
        proof.extend(self, &[Goal::Verdict], &limit.or_nodes(0));
        let (draws, wins) = (Goal::AtLeast(Score(0)), Goal::AtLeast(Score(1)));
        proof.extend(self, &[draws, wins], limit);
        proof.to_review()
    }
}

/// What is known about the score of each position of a game.
struct Proof<'a> {
    game: &'a Game,
    /// By ply, as is `known`.
    positions: Vec<Position>,
    known: Vec<Bounds>,
}

impl<'a> Proof<'a> {
    fn new(game: &'a Game) -> Self {
        let position_after = |plies| *game.rewound(plies).position();
        let positions: Vec<_> = (0..=game.moves().len()).map(position_after).collect();
        Self { game, known: vec![Bounds::UNKNOWN; positions.len()], positions }
    }

    /// Searches each position for those of `goals` that its neighbours leave open. It starts from
    /// the end: those positions are quick, and their table entries help the earlier ones.
    fn extend(&mut self, solver: &Solver, goals: &[Goal], limit: &Limit) {
        for (ply, position) in self.positions.iter().enumerate().rev() {
            let mut known = self.known[ply];
            // No move improves the mover's score. So the side to move has at least what its own
            // move left it, and at least what it had before its opponent's move.
            let earlier = self.known[..ply].last();
            let later = self.known.get(ply + 1);
            for neighbour in earlier.into_iter().chain(later) {
                known.lower = known.lower.max(-neighbour.upper);
            }
            for &goal in goals {
                if !goal.is_reached(known) {
                    known = known.and(solver.bounds(position, goal, limit));
                }
            }
            self.known[ply] = known;
        }
    }

    fn to_review(&self) -> Review {
        let moves = self.game.moves().enumerate().map(|(ply, column)| ReviewedMove {
            side: Side::after(ply),
            column,
            before: self.known[ply].verdict(),
            after: (-self.known[ply + 1]).verdict(),
            better: None,
        });
        Review { moves: moves.collect() }
    }
}
