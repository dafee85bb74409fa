//! A position with the moves that led to it.

use crate::{IllegalMove, Position, Size};

/// A legal sequence of moves from the empty board. It displays as a move string, such as `4453`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    position: Position,
    moves: [u8; Size::LIMIT * Size::LIMIT],
}

impl Game {
    /// A game with no moves yet.
    pub fn new(size: Size) -> Self {
        Self { position: Position::new(size), moves: [0; _] }
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The columns played, in order.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + '_ {
        self.moves[..self.position.plies()].iter().map(|&column| column.into())
    }

    /// Makes a move. An illegal one changes nothing.
    #[inline]
    pub fn play(&mut self, column: usize) -> Result<(), IllegalMove> {
        self.position.play(column)?;
        self.moves[self.position.plies() - 1] = column as u8;
        Ok(())
    }

    /// The game as it stood after at most `plies` moves.
    #[must_use]
    pub fn rewound(&self, plies: usize) -> Self {
        let mut game = Self::new(self.position.size());
        for column in self.moves().take(plies) {
            game.play(column).expect("these moves were legal the first time");
        }
        game
    }
}
