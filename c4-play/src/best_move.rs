//! Choosing a move. **You edit this file:** task 6. Keep the signature as it is.

use c4_board::Board;
// BEGIN SOLUTION
use c4_minimax::{Score, alphabeta};
// END SOLUTION

/// The best move for the player whose turn it is, or `None` if there are no legal moves.
///
/// The board after each move is searched `max_depth` plies deep, so this sees `max_depth + 1`
/// plies in all. Among equally good moves it may return any.
pub fn find_best_move<B: Board>(board: &B, max_depth: u32) -> Option<B::Move> {
    // TODO(student): Task 6, find_best_move: make each legal move, score the new board with one
    // call to `c4_minimax::alphabeta` at `max_depth`, and return the move that scores highest.
    // BEGIN SOLUTION
    let me = board.turn();
    let mut best_move = None;
    let mut best_score = Score::MIN;
    for candidate in board.legal_moves() {
        // The opponent replies next, so the search starts by minimizing. Passing our best score
        // as alpha lets it drop a candidate as soon as that cannot do better.
        let after = board.r#move(candidate);
        let score = alphabeta(&after, false, me, max_depth, best_score, Score::MAX);
        if best_move.is_none() || score > best_score {
            best_move = Some(candidate);
            best_score = score;
        }
    }
    best_move
    // END SOLUTION
}
