//! A player's typical mistakes.

use std::cmp::Reverse;
use std::collections::HashMap;

use c4_engine::{Goal, Limit, Score, Solver};
use c4_rules::{Game, Position};

const TYPICAL_MISTAKES: usize = 3;

/// One player's mistakes, by the position and the column that it played there.
#[derive(Default)]
pub(super) struct Mistakes(HashMap<(Position, usize), Mistake>);

pub(super) struct Mistake {
    before: Game,
    column: usize,
    times: u64,
}

impl Mistakes {
    pub fn add(&mut self, before: Game, column: usize, times: u64) {
        let key = (*before.position(), column);
        self.0.entry(key).or_insert(Mistake { before, column, times: 0 }).times += times;
    }

    /// The commonest first, and then the earliest.
    pub fn typical(self) -> impl Iterator<Item = Mistake> {
        let mut mistakes: Vec<Mistake> = self.0.into_values().collect();
        mistakes.sort_by_cached_key(|Mistake { before, column, times }| {
            (Reverse(*times), before.moves().len(), before.to_string(), *column)
        });
        mistakes.into_iter().take(TYPICAL_MISTAKES)
    }
}

impl Mistake {
    /// In words, with a better move if one is found within `limit`.
    pub fn describe(&self, solver: &Solver, limit: &Limit) -> String {
        let Self { before, column, times } = self;
        let mut text = match before.moves().len() {
            0 => format!("it opens with {}", column + 1),
            _ => format!("after {before} it plays {}", column + 1),
        };
        if let Some((better, score)) = better_move(before.position(), solver, limit) {
            text += &format!(", where {} keeps the {}", better + 1, score.verdict());
        }
        if *times > 1 {
            text += &format!(" ({times} times)");
        }
        text
    }
}

/// The most central move that keeps the result, with a score that it reaches. A review names
/// whichever it proves first, but a report must read the same every time.
fn better_move(position: &Position, solver: &Solver, limit: &Limit) -> Option<(usize, Score)> {
    let known = solver.bounds(position, Goal::Verdict, limit);
    let score = known.verdict().and(Some(known.lower))?;
    let refutation = Goal::AtLeast(Score(1 - score.0));
    let mut moves: Vec<_> = position.children().collect();
    moves.sort_by_key(|(column, _)| column.abs_diff(position.size().columns() / 2));
    let (column, _) =
        moves.iter().find(|(_, child)| -solver.bounds(child, refutation, limit).upper >= score)?;
    Some((*column, score))
}
