//! What each move of a position leads to.

use std::fmt;

use c4_rules::{Position, Size};

use crate::play::HeuristicSearch;
use crate::{Bounds, Goal, Limit, Solver, Verdict};

/// An estimate this far from 0 is a real advantage: about one good threat.
const ADVANTAGE: i32 = 60;

/// The moves of one position.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The legal moves, from left to right.
    pub moves: Vec<MoveAnalysis>,
    /// Perfect play from here, as far as it is known; or else the move that looks best.
    pub best_line: Vec<usize>,
    /// Whether every move's exact score is known.
    pub is_exact: bool,
}

/// What one move leads to, for the side that makes it. It displays in words, such as `wins in 5`,
/// which counts the winner's own moves from before this one.
#[derive(Clone, Copy, Debug)]
pub struct MoveAnalysis {
    /// The move.
    pub column: usize,
    /// What is proven.
    pub bounds: Bounds,
    /// How it looks, if who wins is not proven: 0 is even, and a good threat is worth about 70.
    pub estimate: Option<i32>,
    /// Whether no other move is, or looks, better.
    pub is_best: bool,
    position: Position,
}

/// What is known of a move's result, for the side that makes it.
///
/// `moves` counts the winner's own moves from before this one. Unless `is_exact`, fewer may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(tag = "kind", rename_all = "snake_case")
)]
pub enum Outlook {
    Wins { moves: i32, is_exact: bool },
    Loses { moves: i32, is_exact: bool },
    Draw,
    DrawsAtLeast,
    DrawsAtBest,
    LooksGood,
    LooksEven,
    LooksBad,
}

impl Solver {
    /// Scores every move of `position`. What is not proven by `limit` gets an estimate.
    pub fn analyze(&self, position: &Position, limit: &Limit) -> Analysis {
        let children: Vec<_> = position.children().collect();
        let solving = limit.share(0.85);
        let positions: Vec<_> = children.iter().map(|&(_, child)| child).collect();
        let mut known = self.bounds_of_all(&positions, Goal::Verdict, &solving);
        for (known, closer) in
            known.iter_mut().zip(self.bounds_of_all(&positions, Goal::Score, &solving))
        {
            *known = known.and(closer);
        }
        let mut moves: Vec<_> = (children.iter().zip(known))
            .map(|(&(column, _), bounds)| MoveAnalysis {
                column,
                bounds: -bounds,
                estimate: None,
                is_best: false,
                position: *position,
            })
            .collect();

        if moves.iter().any(|choice| choice.bounds.verdict().is_none()) {
            let search = HeuristicSearch {
                position,
                depth: i32::MAX,
                noise: [0; Size::LIMIT],
                limit,
                rate_all: true,
            };
            for rated in search.run() {
                let unproven = moves.iter_mut().filter(|choice| choice.bounds.verdict().is_none());
                unproven
                    .filter(|choice| choice.column == rated.column)
                    .for_each(|choice| choice.estimate = Some(rated.value));
            }
        }
        let best = moves.iter().map(MoveAnalysis::rank).max();
        moves.iter_mut().for_each(|choice| choice.is_best = Some(choice.rank()) == best);
        let mut best_line = self.best_line(position, limit);
        if best_line.is_empty() {
            best_line.extend(moves.iter().find(|choice| choice.is_best).map(|best| best.column));
        }
        Analysis {
            is_exact: moves.iter().all(|choice| choice.bounds.exact().is_some()),
            moves,
            best_line,
        }
    }

    /// The bounds of several positions. Under a limit, a hard one does not starve the others.
    fn bounds_of_all(&self, positions: &[Position], goal: Goal, limit: &Limit) -> Vec<Bounds> {
        let mut known = vec![Bounds::UNKNOWN; positions.len()];
        for round in limit.rounds() {
            for (known, position) in
                known.iter_mut().zip(positions).filter(|(known, _)| !goal.is_reached(**known))
            {
                *known = known.and(self.bounds(position, goal, &round));
            }
            if known.iter().all(|&known| goal.is_reached(known)) {
                break;
            }
        }
        known
    }
}

impl MoveAnalysis {
    /// The proven result, or else how the move looks.
    pub fn outlook(&self) -> Outlook {
        let Bounds { lower, upper } = self.bounds;
        let is_exact = lower == upper;
        let slowest = if lower.0 > 0 { lower } else { upper };
        match (self.bounds.verdict(), slowest.winners_moves(&self.position)) {
            (Some(Verdict::Win), Some(moves)) => Outlook::Wins { moves, is_exact },
            (Some(Verdict::Loss), Some(moves)) => Outlook::Loses { moves, is_exact },
            (Some(_), _) => Outlook::Draw,
            (None, _) if lower.0 == 0 => Outlook::DrawsAtLeast,
            (None, _) if upper.0 == 0 => Outlook::DrawsAtBest,
            (None, _) => match self.estimate.unwrap_or(0) {
                value if value >= ADVANTAGE => Outlook::LooksGood,
                value if value <= -ADVANTAGE => Outlook::LooksBad,
                _ => Outlook::LooksEven,
            },
        }
    }

    /// Sorts moves from worst to best.
    fn rank(&self) -> (Verdict, i32) {
        match self.estimate {
            Some(estimate) => (Verdict::Draw, estimate),
            None => (self.bounds.lower.verdict(), self.bounds.lower.0 + self.bounds.upper.0),
        }
    }
}

impl fmt::Display for MoveAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_fewer = |is_exact| if is_exact { "" } else { " or fewer" };
        match self.outlook() {
            Outlook::Wins { moves, is_exact } => write!(f, "wins in {moves}{}", or_fewer(is_exact)),
            Outlook::Loses { moves, is_exact } => {
                write!(f, "loses in {moves}{}", or_fewer(is_exact))
            }
            Outlook::Draw => f.write_str("draw"),
            Outlook::DrawsAtLeast => f.write_str("draws at least"),
            Outlook::DrawsAtBest => f.write_str("draws at best"),
            Outlook::LooksGood => f.write_str("looks good (estimate)"),
            Outlook::LooksEven => f.write_str("looks even (estimate)"),
            Outlook::LooksBad => f.write_str("looks bad (estimate)"),
        }
    }
}
