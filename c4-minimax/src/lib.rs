//! Game-tree search for any [`Board`](c4_board::Board). **Do not edit this crate.**
//!
//! [`minimax`] is the idea, and [`alphabeta`] gets the same answer from far fewer positions.
//!
//! ```
//! use c4_board::{Board, Piece, TicTacToe};
//! use c4_minimax::{Score, alphabeta, minimax};
//!
//! // B takes a corner and R answers on an edge, which loses: B wins five moves later.
//! let board = TicTacToe::EMPTY.r#move(0).r#move(1);
//! assert_eq!(minimax(&board, true, Piece::B, 9), Score::WinIn(5));
//! assert_eq!(alphabeta(&board, true, Piece::B, 9, Score::MIN, Score::MAX), Score::WinIn(5));
//! ```
#![forbid(unsafe_code)]

mod score;
mod search;

pub use score::Score;
pub use search::{alphabeta, minimax};
