//! The line of play that the search expects after each move: its *principal variation*.

use c4_board::{Board, C4Board};
use c4_minimax::Score;

use super::cache::Cached;
use crate::calls::{self, score_within};

/// A first move, and the best play that follows it.
pub struct Line {
    /// What `alphabeta` says of the board after the first move.
    pub score: Score,
    pub moves: Vec<usize>,
    /// The board that the score comes from.
    pub end: C4Board,
}

impl Line {
    /// The first move.
    pub fn column(&self) -> usize {
        self.moves[0]
    }
}

/// A line for each legal move, from left to right.
pub fn expected_lines(board: Cached, depth: u32) -> Vec<Line> {
    let mut columns = board.legal_moves();
    columns.sort_unstable();
    columns.into_iter().map(|column| expected_line(board, column, depth)).collect()
}

/// `alphabeta` returns only a score. The line is found by asking, ply after ply, which move keeps it.
fn expected_line(start: Cached, column: usize, depth: u32) -> Line {
    let player = start.turn();
    let (mut moves, mut end) = (vec![column], start.r#move(column));
    let score = calls::score(&end, player, depth);

    let mut target = score;
    for depth_left in (0..depth).rev() {
        if end.is_win() || end.is_draw() {
            break;
        }
        target = one_ply_later(target);
        let keeps_score = |&next: &usize| {
            let after = end.r#move(next);
            if end.turn() == player {
                score_within(&after, player, depth_left, just_below(target), target) >= target
            } else {
                score_within(&after, player, depth_left, target, -just_below(-target)) <= target
            }
        };
        let Some(next) = end.legal_moves().into_iter().find(keeps_score) else { break };
        moves.push(next);
        end = end.r#move(next);
    }
    Line { score, moves, end: *end }
}

/// The same result, counted from one ply further along the line.
fn one_ply_later(score: Score) -> Score {
    match score {
        Score::WinIn(plies) => Score::WinIn(plies.saturating_sub(1)),
        Score::LossIn(plies) => Score::LossIn(plies.saturating_sub(1)),
        Score::Estimate(_) => score,
    }
}

/// A score close under this one. The closer alpha is to beta, the more a search prunes.
fn just_below(score: Score) -> Score {
    match score {
        Score::Estimate(value) if value > i32::MIN => Score::Estimate(value - 1),
        _ => Score::MIN,
    }
}
