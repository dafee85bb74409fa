//! A board that asks your code about each position only once.
//!
//! An explanation takes many searches, and they meet the same positions again and again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Deref;

use c4_board::{Board, C4Board, Piece};
use c4_play::panics::Guarded;

/// A cache with this many positions is emptied. They take about 35 MB.
const CAPACITY: usize = 1_800_000;

/// What your code says about one position.
#[derive(Clone, Copy)]
enum Status {
    Won,
    /// Each of these has the result of `evaluate`, for the player who moves at the root.
    Drawn(i32),
    Unfinished(i32),
}

/// The positions that have been met below one root.
pub struct Cache {
    root: Guarded,
    statuses: RefCell<HashMap<u64, Status>>,
}

impl Cache {
    pub fn new(root: Guarded) -> Self {
        Self { root, statuses: RefCell::default() }
    }

    pub fn root(&self) -> Cached<'_> {
        self.look_up(self.root, 0)
    }

    fn look_up(&self, board: Guarded, key: u64) -> Cached<'_> {
        let mut statuses = self.statuses.borrow_mut();
        if statuses.len() == CAPACITY {
            statuses.clear();
        }
        let status = *statuses.entry(key).or_insert_with(|| {
            if board.is_win() {
                Status::Won
            } else if board.is_draw() {
                Status::Drawn(board.evaluate(self.root.turn()))
            } else {
                Status::Unfinished(board.evaluate(self.root.turn()))
            }
        });
        Cached { board, key, status, cache: self }
    }
}

/// A board with its status.
#[derive(Clone, Copy)]
pub struct Cached<'a> {
    board: Guarded,
    /// Different for each position: a byte for each column, with the discs added since the root.
    pub key: u64,
    status: Status,
    cache: &'a Cache,
}

impl Board for Cached<'_> {
    type Move = usize;

    fn turn(&self) -> Piece {
        self.board.turn()
    }

    fn r#move(&self, column: usize) -> Self {
        let board = self.board.r#move(column);
        // Each disc is a digit in base 2. The digits are 1 and 2, so that none gets lost as a 0.
        let digit = 1 + self.turn() as u8;
        let mut stacks = self.key.to_le_bytes();
        stacks[column] = stacks[column].wrapping_mul(2).wrapping_add(digit);
        self.cache.look_up(board, u64::from_le_bytes(stacks))
    }

    fn legal_moves(&self) -> Vec<usize> {
        self.board.legal_moves()
    }

    fn is_win(&self) -> bool {
        matches!(self.status, Status::Won)
    }

    fn is_draw(&self) -> bool {
        matches!(self.status, Status::Drawn(_))
    }

    fn evaluate(&self, player: Piece) -> i32 {
        let is_root_player = player == self.cache.root.turn();
        match self.status {
            Status::Drawn(value) | Status::Unfinished(value) if is_root_player => value,
            _ => self.board.evaluate(player),
        }
    }
}

impl Deref for Cached<'_> {
    type Target = C4Board;

    fn deref(&self) -> &C4Board {
        &self.board
    }
}
