//! A legal position, and the moves from it.

use crate::{Outcome, Side, Size};

/// Bits from one column to the next: the cell at `(column, row)` is bit `column * 11 + row`.
/// The spare bit on top of each column keeps a line from running on into the next.
const STRIDE: usize = Size::LIMIT + 1;

/// The distance in bits between neighbours: up, falling, across and rising.
const STEPS: [usize; 4] = [1, STRIDE - 1, STRIDE, STRIDE + 1];

/// A position that play can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    discs: [u128; 2],
    heights: [u8; Size::LIMIT],
    open: Columns,
    size: Size,
    plies: u8,
    is_won: bool,
}

/// A move that the rules forbid. Its message counts columns from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// The board is not that wide.
    #[error("there is no such column; use 1 to {}", .0.columns())]
    NoSuchColumn(Size),
    /// The column has no room.
    #[error("column {} is full", .0 + 1)]
    Full(usize),
    /// The game has ended.
    #[error("the game is already over")]
    GameOver,
}

impl Position {
    /// The empty board.
    pub fn new(size: Size) -> Self {
        let open = Columns((1 << size.columns()) - 1);
        Self { discs: [0; 2], heights: [0; Size::LIMIT], open, size, plies: 0, is_won: false }
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// How many moves have been played.
    pub fn plies(&self) -> usize {
        self.plies.into()
    }

    /// How many cells are empty.
    pub fn empty_cells(&self) -> usize {
        self.size.cells() - self.plies()
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        Side::after(self.plies())
    }

    /// The number of discs in `column`, which must be on the board.
    pub fn height(&self, column: usize) -> usize {
        self.heights[column].into()
    }

    /// The disc in a cell of the board. Row 0 is the bottom.
    #[inline]
    pub fn cell(&self, column: usize, row: usize) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.discs[side as usize] & bit(column, row) != 0)
    }

    /// The columns that can be played: none once the game is over.
    pub fn legal_moves(&self) -> Columns {
        self.open
    }

    /// How the game ended, or `None` while it goes on.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        let result = if self.is_won { Outcome::Win(self.turn().other()) } else { Outcome::Draw };
        (self.open.0 == 0).then_some(result)
    }

    /// The position after the side to move plays `column`.
    #[inline]
    pub fn after(&self, column: usize) -> Result<Self, IllegalMove> {
        let mut next = *self;
        next.play(column)?;
        Ok(next)
    }

    /// Makes a move. An illegal one changes nothing.
    #[inline]
    pub(crate) fn play(&mut self, column: usize) -> Result<(), IllegalMove> {
        if self.open.0 == 0 {
            return Err(IllegalMove::GameOver);
        } else if column >= self.size.columns() {
            return Err(IllegalMove::NoSuchColumn(self.size));
        } else if !self.open.contains(column) {
            return Err(IllegalMove::Full(column));
        }
        let (side, row) = (self.turn() as usize, self.height(column));
        self.discs[side] |= bit(column, row);
        self.heights[column] += 1;
        self.plies += 1;
        self.is_won = has_four(self.discs[side]);
        // With no branch, since it is hard to predict when a column fills.
        let fills_column = row + 1 == self.size.rows();
        self.open.0 &= !(u16::from(fills_column) << column);
        if self.is_won {
            self.open = Columns(0);
        }
        Ok(())
    }

    /// Each legal move, with the position after it.
    pub fn children(&self) -> impl Iterator<Item = (usize, Self)> + use<> {
        let parent = *self;
        self.open.filter_map(move |column| Some((column, parent.after(column).ok()?)))
    }

    /// How many times `side` has `length` discs next to each other in a line. Overlaps count, so
    /// three in a row are also two pairs. `length` is from 1 to 4.
    #[inline]
    pub fn streaks(&self, side: Side, length: usize) -> u32 {
        let discs = self.discs[side as usize];
        let starts =
            |step: usize| (1..length).fold(discs, |starts, place| starts & discs >> (place * step));
        STEPS.iter().map(|&step| starts(step).count_ones()).sum()
    }

    /// The `(column, row)` of every disc that is part of a four, once each.
    pub fn winning_cells(&self) -> Vec<(usize, usize)> {
        let discs = self.discs[self.turn().other() as usize];
        let mut marked = 0;
        for step in STEPS {
            let starts = four_starts(discs, step);
            marked |= starts | starts << step | starts << (2 * step) | starts << (3 * step);
        }
        let indices = (0..u128::BITS as usize).filter(|index| marked >> index & 1 != 0);
        indices.map(|index| (index / STRIDE, index % STRIDE)).collect()
    }
}

impl Size {
    /// Whether any four of these `(column, row)` cells are in a row. They need not be a position
    /// that play can reach; those off the board are ignored.
    pub fn has_four(self, cells: impl IntoIterator<Item = (usize, usize)>) -> bool {
        let cells =
            cells.into_iter().filter(|&(column, row)| column < self.columns() && row < self.rows());
        has_four(cells.fold(0, |discs, (column, row)| discs | bit(column, row)))
    }
}

#[inline]
fn has_four(discs: u128) -> bool {
    STEPS.iter().fold(0, |found, &step| found | four_starts(discs, step)) != 0
}

fn bit(column: usize, row: usize) -> u128 {
    1 << (column * STRIDE + row)
}

/// The first cell of each four in `discs` whose cells are `step` bits apart.
fn four_starts(discs: u128, step: usize) -> u128 {
    let pairs = discs & discs >> step;
    pairs & pairs >> (2 * step)
}

/// A set of columns, which iterates from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Columns(u16);

impl Columns {
    /// Whether `column` is in the set.
    pub fn contains(self, column: usize) -> bool {
        column < Size::LIMIT && self.0 >> column & 1 != 0
    }
}

impl Iterator for Columns {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let column = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(column)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Columns {}
