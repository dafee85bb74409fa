//! Minimax, with and without alpha-beta pruning. **Read this file; do not edit it.**

use c4_board::{Board, Piece};

use crate::Score;

/// The score of `board` for `original_player`, looking `max_depth` plies ahead.
///
/// `maximizing` says whether it is `original_player` who moves next on `board`. That player
/// picks the highest score, and the opponent picks the lowest.
pub fn minimax<B: Board>(
    board: &B,
    maximizing: bool,
    original_player: Piece,
    max_depth: u32,
) -> Score {
    let search = Search { original_player, max_depth };
    search.minimax(board, maximizing, 0)
}

/// The same score as [`minimax`], without the branches that cannot change it.
///
/// `alpha` is a score that `original_player` can already get elsewhere, and `beta` is one that
/// the opponent can already hold them to. With nothing known yet, pass [`Score::MIN`] and
/// [`Score::MAX`]. A result of `alpha` or less means only "this or worse", and one of `beta`
/// or more only "this or better".
pub fn alphabeta<B: Board>(
    board: &B,
    maximizing: bool,
    original_player: Piece,
    max_depth: u32,
    alpha: Score,
    beta: Score,
) -> Score {
    let search = Search { original_player, max_depth };
    search.alphabeta(board, maximizing, 0, alpha, beta)
}

/// What stays the same throughout one search. `ply` counts the moves made since it began.
struct Search {
    original_player: Piece,
    max_depth: u32,
}

impl Search {
    /// The score of a board where the search stops, or `None` if it goes on.
    fn leaf_score<B: Board>(&self, board: &B, ply: u32) -> Option<Score> {
        if board.is_win() {
            // The winner is whoever just moved.
            if board.turn() == self.original_player {
                Some(Score::LossIn(ply))
            } else {
                Some(Score::WinIn(ply))
            }
        } else if ply == self.max_depth || board.is_draw() {
            Some(Score::Estimate(board.evaluate(self.original_player)))
        } else {
            None
        }
    }

    fn minimax<B: Board>(&self, board: &B, maximizing: bool, ply: u32) -> Score {
        if let Some(score) = self.leaf_score(board, ply) {
            return score;
        }
        let moves = board.legal_moves().into_iter();
        let scores = moves.map(|next| self.minimax(&board.r#move(next), !maximizing, ply + 1));
        if maximizing {
            scores.fold(Score::MIN, Score::max)
        } else {
            scores.fold(Score::MAX, Score::min)
        }
    }

    fn alphabeta<B: Board>(
        &self,
        board: &B,
        maximizing: bool,
        ply: u32,
        mut alpha: Score,
        mut beta: Score,
    ) -> Score {
        if let Some(score) = self.leaf_score(board, ply) {
            return score;
        }
        for next in board.legal_moves() {
            let score = self.alphabeta(&board.r#move(next), !maximizing, ply + 1, alpha, beta);
            if maximizing {
                alpha = alpha.max(score);
            } else {
                beta = beta.min(score);
            }
            if alpha >= beta {
                // One player has a better choice higher up, so the game will never come here.
                break;
            }
        }
        if maximizing { alpha } else { beta }
    }
}
