//! Positions that are given by their discs: as stacks such as `-/-/R/BR/B/-/-`, or as a grid.
//!
//! Discs can be laid out in ways that no game reaches, so these are checked by finding a game.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::{Game, NotationError, Position, Side, Size};

/// The most dead ends that the search for a game may meet. The standard board has only 7^7 ways
/// to fill its columns to some height, which is fewer.
const DEAD_END_LIMIT: usize = 1_000_000;

/// What people put between the columns of stacks, besides spaces.
const SEPARATORS: [char; 5] = ['/', '\\', '|', ',', ';'];

/// An empty column, as typed or as a word processor changes it.
const DASHES: [char; 3] = ['-', '–', '—'];

/// Quotes that a shell has left round a position.
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// Discs that make no position. The messages count columns and rows from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PositionError {
    #[error(transparent)]
    Moves(#[from] NotationError),
    #[error("{0:?} is not a disc; use B for the first player and R for the second")]
    NotADisc(char),
    #[error("found {found} columns; give {}, split by `/`, with `-` for an empty one", size.columns())]
    ColumnCount { found: usize, size: Size },
    #[error("column {} has more than {} discs", column + 1, size.rows())]
    TooTall { column: usize, size: Size },
    #[error("column {} has a disc above an empty cell; is the board upside down?", .0 + 1)]
    Floating(usize),
    #[error(
        "no game reaches this position: the first player (B) has {first} discs and the second (R) \
         has {second}, but the first has as many as the second, or one more"
    )]
    DiscCount { first: usize, second: usize },
    #[error(
        "no game reaches this position: play has gone on after a four; take off the later discs"
    )]
    PlayAfterWin,
    #[error(
        "no game reaches this position: the players cannot have stacked these discs by taking \
         turns; each column is listed from the bottom up"
    )]
    NoOrder,
    #[error("no order of moves for these discs was found in time; give the position as moves")]
    TooHard,
}

impl Position {
    /// Reads one position, as moves (`4453`) or as stacks (`-/-/R/BR/B/-/-`).
    pub fn parse(size: Size, text: &str) -> Result<Self, PositionError> {
        Ok(*Game::parse_position(size, text)?.position())
    }

    /// The position whose disc in each `(column, row)` is given by `cell`. Row 0 is the bottom.
    ///
    /// ```
    /// use c4_rules::{Position, Side, Size};
    ///
    /// let opened = |column, row| ((column, row) == (3, 0)).then_some(Side::First);
    /// assert_eq!(Position::from_grid(Size::STANDARD, opened), Position::parse(Size::STANDARD, "4"));
    /// ```
    pub fn from_grid(
        size: Size,
        cell: impl Fn(usize, usize) -> Option<Side>,
    ) -> Result<Self, PositionError> {
        let mut stacks = Vec::new();
        for column in 0..size.columns() {
            let stack: Vec<Side> = (0..size.rows()).map_while(|row| cell(column, row)).collect();
            if (stack.len()..size.rows()).any(|row| cell(column, row).is_some()) {
                return Err(PositionError::Floating(column));
            }
            stacks.push(stack);
        }
        Ok(*game_that_reaches(size, &stacks)?.position())
    }

    /// The columns from left to right, each from the bottom up: `-/-/R/BR/B/-/-`.
    pub fn stacks(&self) -> String {
        let stack = |column: usize| {
            let discs = (0..self.height(column)).filter_map(|row| self.cell(column, row));
            let letters: String = discs.map(stack_letter).collect();
            if letters.is_empty() { "-".to_owned() } else { letters }
        };
        (0..self.size().columns()).map(stack).collect::<Vec<_>>().join("/")
    }
}

impl Game {
    /// Reads moves or stacks. For stacks, this is one of the games that reach them.
    pub fn parse_position(size: Size, text: &str) -> Result<Self, PositionError> {
        let text = text.trim().trim_matches(QUOTES);
        if !is_stacks(text) {
            return Ok(Self::parse(size, text)?);
        }
        let columns: Vec<&str> = if text.contains(SEPARATORS) {
            text.split(SEPARATORS).collect()
        } else {
            text.split_whitespace().collect()
        };
        let stacks: Vec<Vec<Side>> =
            columns.into_iter().map(parse_stack).collect::<Result<_, _>>()?;
        if stacks.len() != size.columns() {
            return Err(PositionError::ColumnCount { found: stacks.len(), size });
        }
        if let Some(column) = stacks.iter().position(|stack| stack.len() > size.rows()) {
            return Err(PositionError::TooTall { column, size });
        }
        game_that_reaches(size, &stacks)
    }
}

/// Whether `text` gives a position as stacks, and not as moves.
pub fn is_stacks(text: &str) -> bool {
    let mut signs = text.chars().filter(|sign| sign.is_alphanumeric()).peekable();
    let has_only_discs = signs.peek().is_some() && signs.all(|sign| "BRbr".contains(sign));
    text.contains('/') || has_only_discs
}

fn stack_letter(side: Side) -> char {
    match side {
        Side::First => 'B',
        Side::Second => 'R',
    }
}

fn parse_stack(text: &str) -> Result<Vec<Side>, PositionError> {
    let disc = |letter: char| {
        let is_meant = |&side: &Side| stack_letter(side).eq_ignore_ascii_case(&letter);
        Side::BOTH.into_iter().find(is_meant).ok_or(PositionError::NotADisc(letter))
    };
    text.trim().trim_end_matches(DASHES).chars().map(disc).collect()
}

/// A game that ends with these stacks, which must fit the board.
fn game_that_reaches(size: Size, stacks: &[Vec<Side>]) -> Result<Game, PositionError> {
    let count = |side: Side| stacks.iter().flatten().filter(|&&disc| disc == side).count();
    let (first, second) = (count(Side::First), count(Side::Second));
    if first != second && first != second + 1 {
        return Err(PositionError::DiscCount { first, second });
    }

    let mut search = BackwardSearch::new(size, stacks);
    // A four ends the game, so taking back the last move must leave none.
    let last_moves: Vec<usize> = (search.last_moves().into_iter())
        .filter(|&column| !search.has_four_without_top_of(Some(column)))
        .collect();
    if last_moves.is_empty() && search.has_four_without_top_of(None) {
        return Err(PositionError::PlayAfterWin);
    }
    let moves = search.moves_ending_with_one_of(last_moves)?.ok_or(PositionError::NoOrder)?;
    let mut game = Game::new(size);
    for column in moves {
        game.play(column).expect("each disc fits, and only the last can make a four");
    }
    Ok(game)
}

/// A depth-first search that takes discs off the stacks, by turns, until the board is empty.
struct BackwardSearch<'a> {
    size: Size,
    stacks: &'a [Vec<Side>],
    /// How many discs of each stack are still on the board.
    heights: [u8; Size::LIMIT],
    /// Heights from which the board cannot be emptied.
    dead_ends: HashSet<[u8; Size::LIMIT]>,
}

impl<'a> BackwardSearch<'a> {
    fn new(size: Size, stacks: &'a [Vec<Side>]) -> Self {
        let heights = std::array::from_fn(|column| stacks.get(column).map_or(0, Vec::len) as u8);
        Self { size, stacks, heights, dead_ends: HashSet::new() }
    }

    fn discs_left(&self) -> usize {
        self.heights.iter().map(|&height| usize::from(height)).sum()
    }

    /// What is still on the board of one stack.
    fn stack(&self, column: usize) -> &[Side] {
        &self.stacks[column][..self.heights[column].into()]
    }

    /// The columns topped by a disc of the player who moved last. The tallest come first: keeping
    /// the stacks level keeps the most choices open.
    fn last_moves(&self) -> Vec<usize> {
        let last_mover = Side::after(self.discs_left()).other();
        let mut columns: Vec<usize> = (0..self.stacks.len())
            .filter(|&column| self.stack(column).last() == Some(&last_mover))
            .collect();
        columns.sort_by_key(|&column| Reverse(self.heights[column]));
        columns
    }

    /// Whether either side has a four, leaving out the top disc of the column `lifted`.
    fn has_four_without_top_of(&self, lifted: Option<usize>) -> bool {
        Side::BOTH.into_iter().any(|side| {
            let cells = (0..self.stacks.len()).flat_map(|column| {
                let stack = self.stack(column);
                let height = stack.len() - usize::from(lifted == Some(column));
                (0..height).filter(move |&row| stack[row] == side).map(move |row| (column, row))
            });
            self.size.has_four(cells)
        })
    }

    /// Moves that put the remaining discs on the board, if any do.
    fn moves_ending_with_one_of(
        &mut self,
        last_moves: Vec<usize>,
    ) -> Result<Option<Vec<usize>>, PositionError> {
        if self.discs_left() == 0 {
            return Ok(Some(Vec::new()));
        }
        for column in last_moves {
            self.heights[column] -= 1;
            if !self.dead_ends.contains(&self.heights)
                && let Some(mut moves) = self.moves_ending_with_one_of(self.last_moves())?
            {
                moves.push(column);
                return Ok(Some(moves));
            }
            self.heights[column] += 1;
        }
        self.dead_ends.insert(self.heights);
        if self.dead_ends.len() > DEAD_END_LIMIT { Err(PositionError::TooHard) } else { Ok(None) }
    }
}
