//! Drawing a board as text.

use std::fmt;

use anstyle::{AnsiColor, Style};

use crate::{Game, Side};

/// A board of `x` and `o`, with the last move in brackets and each four in capitals.
///
/// `{}` is plain text. `{:#}` adds colour codes, for printing through `anstream`.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a>(pub(crate) &'a Game);

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.0.position();
        let (columns, winning) = (position.size().columns(), position.winning_cells());
        let last = self.0.moves().next_back().map(|column| (column, position.height(column) - 1));
        for row in (0..position.size().rows()).rev() {
            f.write_str("  |")?;
            for column in 0..columns {
                let (letter, style) =
                    look(position.cell(column, row), winning.contains(&(column, row)));
                let style = if f.alternate() { style } else { Style::new() };
                let [open, close] =
                    if last == Some((column, row)) { ['[', ']'] } else { [' ', ' '] };
                write!(f, "{open}{style}{letter}{style:#}{close}")?;
            }
            f.write_str("|\n")?;
        }
        write!(f, "  +{}+\n  ", "---".repeat(columns))?;
        (1..=columns).try_for_each(|number| write!(f, "{number:3}"))
    }
}

fn look(cell: Option<Side>, is_winning: bool) -> (char, Style) {
    let Some(side) = cell else { return ('.', Style::new().dimmed()) };
    let style = [AnsiColor::BrightBlue, AnsiColor::BrightRed][side as usize].on_default().bold();
    if is_winning {
        (side.letter().to_ascii_uppercase(), style.invert())
    } else {
        (side.letter(), style)
    }
}
