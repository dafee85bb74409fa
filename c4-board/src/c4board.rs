//! The Connect Four board. **You edit this file:** tasks 1 to 5, and one optional extra.
//!
//! Keep the struct and the signatures as they are. Add any constants and helpers that you like.

use crate::{Board, COLUMNS, Column, Piece};
// BEGIN SOLUTION
use crate::ROWS;
use std::sync::LazyLock;
// END SOLUTION

/// A Connect Four position: seven columns of discs, and whose turn it is.
///
/// ```text
/// row 5 | . . . . . . . |
///     4 | . . . . . . . |
///     3 | . . . . . . . |
///     2 | . . . . . . . |
///     1 | . . . R . . . |   cell(3, 1) is Some(Piece::R)
///     0 | . . R B B . . |   cell(0, 0) is None
/// column  0 1 2 3 4 5 6
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct C4Board {
    columns: [Column; COLUMNS],
    turn: Piece,
}

impl Board for C4Board {
    /// A column, from 0 to 6.
    type Move = usize;

    fn turn(&self) -> Piece {
        self.turn
    }

    fn r#move(&self, column: usize) -> Self {
        // TODO(student): Task 1, move: return a new board on which the player to move has
        // dropped a disc in `column`, and it is the other player's turn. See `Column::push`.
        // BEGIN SOLUTION
        let mut columns = self.columns;
        let dropped = columns[column].push(self.turn);
        dropped.expect("a legal move is in a column with room");
        Self::from_columns(columns, self.turn.opposite())
        // END SOLUTION
    }

    fn legal_moves(&self) -> Vec<usize> {
        // TODO(student): Task 2, legal_moves: return the columns that still have room, in any
        // order. See `Column::is_full`.
        // BEGIN SOLUTION
        let mut open = CENTRE_FIRST.to_vec();
        open.retain(|&column| !self.columns[column].is_full());
        open
        // END SOLUTION
    }

    fn is_win(&self) -> bool {
        // TODO(student): Task 3, is_win: return whether either colour has four in a row: across,
        // up, or along either diagonal. A list of all such lines, built once, helps in task 5 too.
        // BEGIN SOLUTION
        LINES.iter().any(|line| self.owner(line).is_some())
        // END SOLUTION
    }

    fn is_draw(&self) -> bool {
        // TODO(student): Task 4, is_draw: return whether the game is over and nobody has won.
        // BEGIN SOLUTION
        self.columns.iter().all(Column::is_full) && !self.is_win()
        // END SOLUTION
    }

    fn evaluate(&self, player: Piece) -> i32 {
        // TODO(student): Task 5, evaluate: say how good this board is for `player`, whoever is to
        // move. Higher is better, and the scale is yours. Weigh both sides' chances, and score a
        // drawn board as even. Nobody has won: the search scores wins itself.
        // BEGIN SOLUTION
        if self.is_draw() {
            return 0;
        }
        let opponent = player.opposite();
        let mut total = CENTRE_DISC * (self.centre_discs(player) - self.centre_discs(opponent));
        for line in LINES.iter() {
            let mine = self.count(line, player);
            let theirs = self.count(line, opponent);
            // A line that holds both colours can never be a four, so it counts for nobody.
            if theirs == 0 {
                total += self.worth(line, mine, player);
            } else if mine == 0 {
                total -= self.worth(line, theirs, opponent);
            }
        }
        total
        // END SOLUTION
    }
}

impl C4Board {
    /// The empty board, with B to move.
    pub fn new() -> Self {
        Self::from_columns([Column::default(); COLUMNS], Piece::B)
    }

    /// A board with any columns and any turn, even one that no game could reach.
    pub fn from_columns(columns: [Column; COLUMNS], turn: Piece) -> Self {
        Self { columns, turn }
    }

    /// The columns, from left to right.
    pub fn columns(&self) -> &[Column; COLUMNS] {
        &self.columns
    }

    /// The disc at a place, or `None` if it is empty. Panics if the place is off the board.
    #[inline]
    pub fn cell(&self, column: usize, row: usize) -> Option<Piece> {
        self.columns[column][row]
    }

    /// The `(column, row)` of each disc that is part of a four, once each.
    pub fn winning_cells(&self) -> Vec<(usize, usize)> {
        // TODO(student): Optional and ungraded, winning_cells: list the discs that are part of
        // a four, and the terminal game will show them in capitals.
        // BEGIN SOLUTION
        let fours = LINES.iter().filter(|line| self.owner(line).is_some());
        let mut cells: Vec<_> = fours.flatten().copied().collect();
        cells.sort_unstable();
        cells.dedup();
        cells
        // END SOLUTION
    }
}

impl Default for C4Board {
    fn default() -> Self {
        Self::new()
    }
}
// BEGIN SOLUTION

/// Central moves are usually the best, and alpha-beta prunes most when it meets the best first.
const CENTRE_FIRST: [usize; COLUMNS] = [3, 2, 4, 1, 5, 0, 6];

// What an open line is worth, by the number of discs in it.
const ONE_DISC: i32 = 2;
const TWO_DISCS: i32 = 5;
const THREE_DISCS: i32 = 10;

// What a three is worth instead when its gap is in one of its owner's rows. If both players have
// such a three, it is usually B's that wins.
const THREE_IN_B_ROW: i32 = 60;
const THREE_IN_R_ROW: i32 = 30;

/// For each disc in the middle column. This decides the opening, before there are any threes.
const CENTRE_DISC: i32 = 3;

/// Four places in a row, each as `(column, row)`.
type Line = [(usize, usize); 4];

/// All 69 lines on the board, worked out on first use.
static LINES: LazyLock<Vec<Line>> = LazyLock::new(|| {
    let mut lines = Vec::new();
    for column in 0..COLUMNS {
        for row in 0..ROWS {
            // Up, across, rising and falling.
            for step in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                lines.extend(line_from((column, row), step));
            }
        }
    }
    lines
});

/// The line that starts at a place and goes on by `step`, unless it leaves the board.
fn line_from((column, row): (usize, usize), (right, up): (isize, isize)) -> Option<Line> {
    let place = |steps: isize| {
        let column = column.checked_add_signed(steps * right)?;
        let row = row.checked_add_signed(steps * up)?;
        (column < COLUMNS && row < ROWS).then_some((column, row))
    };
    Some([place(0)?, place(1)?, place(2)?, place(3)?])
}

impl C4Board {
    /// The player who holds all four places of `line`, if there is one.
    #[inline]
    fn owner(&self, line: &Line) -> Option<Piece> {
        let (column, row) = line[0];
        let first = self.cell(column, row)?;
        line.iter().all(|&(column, row)| self.cell(column, row) == Some(first)).then_some(first)
    }

    /// How many of `player`'s discs are in `line`.
    #[inline]
    fn count(&self, line: &Line, player: Piece) -> usize {
        let mut discs = 0;
        for &(column, row) in line {
            discs += usize::from(self.cell(column, row) == Some(player));
        }
        discs
    }

    /// How many of `player`'s discs are in the middle column.
    fn centre_discs(&self, player: Piece) -> i32 {
        (0..ROWS).map(|row| i32::from(self.cell(COLUMNS / 2, row) == Some(player))).sum()
    }

    /// What a line is worth to `player`, who has `discs` in it and is not blocked there.
    #[inline]
    fn worth(&self, line: &Line, discs: usize, player: Piece) -> i32 {
        match discs {
            0 => 0,
            1 => ONE_DISC,
            2 => TWO_DISCS,
            _ if self.has_gap_in_own_row(line, player) => match player {
                Piece::B => THREE_IN_B_ROW,
                Piece::R => THREE_IN_R_ROW,
            },
            _ => THREE_DISCS,
        }
    }

    /// Whether the empty cell of a three is likely to fall to `player` in the end.
    ///
    /// When the board fills up and the players are forced to answer each other, B gets rows
    /// 0, 2 and 4, and R gets rows 1, 3 and 5.
    fn has_gap_in_own_row(&self, line: &Line, player: Piece) -> bool {
        line.iter().any(|&(column, row)| {
            let falls_to = if row % 2 == 0 { Piece::B } else { Piece::R };
            self.cell(column, row).is_none() && falls_to == player
        })
    }
}
// END SOLUTION
