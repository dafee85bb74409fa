//! Move strings: one character a move, columns from `1`, `a` for column 10, `-` for no moves.

use std::fmt::{self, Write};

use crate::{Game, IllegalMove, Size};

/// A move string that is no legal game. `place` counts moves from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum NotationError {
    #[error("move {place} is {found:?}, which is no column; use 1 to {}", if *columns == 10 { "9, and `a` for 10".to_owned() } else { columns.to_string() })]
    Unknown { place: usize, found: char, columns: usize },
    #[error("move {place} is {found:?}: {rule}")]
    Illegal { place: usize, found: char, rule: IllegalMove },
}

impl Game {
    /// Reads a move string. Capitals are fine, and so are spaces, commas and `10` for `a`:
    /// there is no column 0, so that is never ambiguous.
    pub fn parse(size: Size, text: &str) -> Result<Self, NotationError> {
        let mut game = Self::new(size);
        if text.trim() == "-" {
            return Ok(game);
        }
        let mut characters = text.chars().peekable();
        while let Some(mut found) = characters.next() {
            if found.is_whitespace() || found == ',' {
                continue;
            }
            if found == '1' && size.columns() == 10 && characters.next_if_eq(&'0').is_some() {
                found = 'a';
            }
            let place = game.position().plies() + 1;
            let column = found.to_digit(11).and_then(|number| number.checked_sub(1));
            let column =
                column.ok_or(NotationError::Unknown { place, found, columns: size.columns() })?;
            game.play(column as usize).map_err(|rule| NotationError::Illegal {
                place,
                found,
                rule,
            })?;
        }
        Ok(game)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.moves().len() == 0 {
            return f.write_char('-');
        }
        self.moves().try_for_each(|column| f.write_char(b"123456789a"[column].into()))
    }
}
