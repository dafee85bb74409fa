//! A report as text.

use std::fmt::{self, Write};

use c4_rules::Side;
use comfy_table::{CellAlignment, Table, presets};

use super::{HEADINGS, Report, Row};
use crate::{Played, Reason};

/// Text has a cross table and typical mistakes for up to this many players.
const DETAILED_IN_TEXT: usize = 12;

impl Report<'_> {
    /// For each player, a game to learn from.
    fn write_losses(&self, f: &mut impl Write) -> fmt::Result {
        let mut gap = "\n";
        for row in &self.rows {
            let lost = self.results.kept.iter().find(|(players, Played { ending, .. })| {
                let loser = ending.winner.map(|side| players[side.other() as usize]);
                ending.reason == Reason::Four && loser == Some(row.player)
            });
            if let Some((players, played)) = lost {
                let letter = Side::BOTH[usize::from(players[1] == row.player)].letter();
                let (name, command) = (row.name, played.review_command());
                writeln!(
                    f,
                    "{}A game that {name} lost, as {letter}: {command}",
                    std::mem::take(&mut gap)
                )?;
            }
        }
        Ok(())
    }

    fn write_forfeits(&self, f: &mut impl Write) -> fmt::Result {
        for row in &self.rows {
            for (reason, (count, first)) in Reason::FORFEITS.iter().zip(&row.career.forfeits) {
                let Some(played) = first else { continue };
                let (game, size) = (&played.game, played.game.position().size());
                writeln!(
                    f,
                    "\n{} forfeited {count} by {reason}, the first on {size} after the moves {game}:",
                    row.name
                )?;
                // The cause, and the end of the bot's output.
                let lines: Vec<&str> = played.ending.detail.lines().collect();
                for (_, line) in lines
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| *index == 0 || index + 14 >= lines.len())
                {
                    writeln!(f, "    {line:.200}")?;
                }
            }
        }
        Ok(())
    }
}

fn table(
    headings: impl IntoIterator<Item = String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(headings.into_iter().collect::<Vec<_>>())
        .add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2)).set_cell_alignment(if index == 1 {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Forfeits and accuracy get columns only if there are any.
        let cells: Vec<_> = self.rows.iter().map(Row::cells).collect();
        let is_shown = |&index: &usize| {
            index < 9 || cells.iter().any(|row| !matches!(row[index].as_str(), "" | "0"))
        };
        let shown: Vec<usize> = (0..HEADINGS.len()).filter(is_shown).collect();
        let rows = cells.iter().map(|row| shown.iter().map(|&index| row[index].clone()).collect());
        writeln!(f, "{}", table(shown.iter().map(|&index| HEADINGS[index].to_owned()), rows))?;

        if (3..=DETAILED_IN_TEXT).contains(&self.rows.len()) {
            let headings = ["".to_owned(), "Points against".to_owned()]
                .into_iter()
                .chain(self.rows.iter().map(|row| row.rank.to_string()));
            let rows = self.rows.iter().map(|row| {
                [vec![row.rank.to_string(), row.name.to_owned()], self.cross_row(row)].concat()
            });
            writeln!(f, "\n{}", table(headings, rows))?;
        }
        if self.reviewed > 0 {
            writeln!(
                f,
                "\nAccuracy is the share of moves that kept a win or a draw, in {} games on 7x6.",
                self.reviewed
            )?;
            for row in self.rows.iter().filter(|_| self.rows.len() <= DETAILED_IN_TEXT) {
                if let Some(mistake) = row.assessment.mistakes.first() {
                    writeln!(f, "  {}: {mistake}", row.name)?;
                }
            }
        }
        if self.rows.len() == 2 && self.results.games() > 1 {
            self.write_losses(f)?;
        }
        self.write_forfeits(f)
    }
}
