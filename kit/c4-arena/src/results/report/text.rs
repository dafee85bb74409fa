//! A report as text.

use std::fmt::{self, Write};
use std::iter::once;

use c4_rules::Side;

use super::columns::Column;
use super::table::table;
use super::{Report, bracket};
use crate::results::{Conclusion, KeptGame, Sprt, Standing};
use crate::{Played, Reason};

/// Text has a cross table and typical mistakes for up to this many players.
const MOST_DETAILED: usize = 12;

/// Of a bot's last output, text shows this many lines.
const LAST_LINES: usize = 14;

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players = self.standings.rows.len();
        self.write_standings(f)?;
        if let Some(bracket) = &self.standings.bracket {
            bracket::write(f, bracket, self.results.names())?;
        } else if (3..=MOST_DETAILED).contains(&players) {
            self.write_cross_table(f)?;
        }
        self.write_repeats(f)?;
        self.write_accuracy(f)?;
        if players == 2 && self.standings.games > 1 {
            self.write_losses(f)?;
        }
        self.write_forfeits(f)?;
        self.write_not_loaded(f)?;
        self.write_sprt(f)?;
        self.standings.notices.iter().try_for_each(|notice| writeln!(f, "\n{notice}"))
    }
}

impl Report<'_> {
    fn write_standings(&self, f: &mut impl Write) -> fmt::Result {
        let rows = &self.standings.rows;
        let is_needed = |column: &Column| rows.iter().any(|row| column.is_needed_in_text(row));
        let columns: Vec<Column> = Column::ALL.into_iter().filter(is_needed).collect();
        let cell = |column: Column, row: &Standing| match (column, row.accuracy) {
            (Column::Accuracy, Some(it)) => {
                format!("{:.0} ± {:>2.0}", it.percent, it.margin.ceil())
            }
            _ => column.cell(row),
        };
        let headings = columns.iter().map(|column| column.heading().to_owned()).collect();
        let lines = rows.iter().map(|row| columns.iter().map(|&it| cell(it, row)).collect());
        writeln!(f, "{}", table(once(headings).chain(lines), &[1]))
    }

    fn write_cross_table(&self, f: &mut impl Write) -> fmt::Result {
        let rows = &self.standings.rows;
        let mut headings = vec![String::new(), "Points against".to_owned()];
        headings.extend((1..=rows.len()).map(|number| number.to_string()));
        let lines = rows.iter().zip(1..).map(|(row, number): (_, usize)| {
            let mut cells = vec![number.to_string(), row.name.clone()];
            cells.extend(rows.iter().map(|other| {
                match self.results.between(row.player, other.player) {
                    tally if tally.games() == 0 => "-".to_owned(),
                    tally => format!("{}/{}", tally.points(), tally.games()),
                }
            }));
            cells
        });
        writeln!(f, "\n{}", table(once(headings).chain(lines), &[1]))
    }

    /// A few repeats come by chance, and are not worth a word.
    fn write_repeats(&self, f: &mut impl Write) -> fmt::Result {
        let (repeats, games) = (self.standings.repeats, self.standings.games);
        if 10 * repeats <= games {
            return Ok(());
        }
        writeln!(
            f,
            "\n{repeats} of the {games} games repeat an earlier one move for move. \
             They count in the score, but do not narrow the margins."
        )
    }

    fn write_accuracy(&self, f: &mut impl Write) -> fmt::Result {
        let rows = &self.standings.rows;
        if rows.iter().any(|row| row.accuracy.is_some()) {
            writeln!(f, "\nAccuracy is the share of moves that kept a win or a draw, on 7x6.")?;
        }
        if rows.len() <= MOST_DETAILED && rows.iter().any(|row| !row.mistakes.is_empty()) {
            writeln!(f, "\nTypical mistakes:")?;
            for row in rows.iter().filter(|row| !row.mistakes.is_empty()) {
                writeln!(f, "  {}: {}", row.name, row.mistakes[0])?;
            }
        }
        Ok(())
    }

    /// For each player, a game to learn from.
    fn write_losses(&self, f: &mut impl Write) -> fmt::Result {
        let mut gap = "\n";
        for Standing { player, name, .. } in &self.standings.rows {
            let lost = self.results.kept_games().iter().find_map(
                |KeptGame { players, played, .. }| {
                    let losing_side: Side = played.ending.winner?.other();
                    let is_own = players[losing_side as usize] == *player;
                    (is_own && played.ending.reason == Reason::Four)
                        .then_some((losing_side, played))
                },
            );
            if let Some((side, played)) = lost {
                let (letter, command) = (side.letter(), played.review_command());
                writeln!(f, "{gap}A game that {name} lost, as {letter}: {command}")?;
                gap = "";
            }
        }
        Ok(())
    }

    fn write_forfeits(&self, f: &mut impl Write) -> fmt::Result {
        for Standing { player, name, forfeits, .. } in &self.standings.rows {
            let counts = [
                (Reason::Illegal, forfeits.illegal),
                (Reason::Timeout, forfeits.timeout),
                (Reason::Crash, forfeits.crash),
            ];
            for (reason, count) in counts {
                let mut examples =
                    self.results.forfeits(*player).iter().map(|it| &it.example.played);
                let first = examples.find(|played| played.ending.reason == reason);
                let Some(Played { game, ending, .. }) = first else { continue };
                let size = game.position().size();
                writeln!(
                    f,
                    "\n{name} forfeited {count} by {reason}, the first on {size} after the moves {game}:"
                )?;
                write_detail(f, &ending.detail)?;
            }
        }
        Ok(())
    }

    fn write_not_loaded(&self, f: &mut impl Write) -> fmt::Result {
        for bot in &self.standings.not_loaded {
            writeln!(f, "\n{} did not load:", bot.name)?;
            write_detail(f, &bot.problem)?;
        }
        Ok(())
    }

    fn write_sprt(&self, f: &mut impl Write) -> fmt::Result {
        let Some(progress) = &self.results.sprt else { return Ok(()) };
        let Some(verdict) = progress.verdict() else {
            return writeln!(f, "\nSPRT: not clear yet; it takes more games.");
        };
        let Sprt { low, high } = progress.test;
        let name = &self.results.names()[0];
        let clear = format!("That was clear after {} games.", verdict.games);
        let finding = match verdict.conclusion {
            Conclusion::High => format!("{name} leads by more than {low} Elo. {clear}"),
            Conclusion::Low => format!("{name} does not lead by {high} Elo. {clear}"),
            Conclusion::OnlyRepeats => {
                "cannot tell, as the games only repeat. For variety, try --size all.".to_owned()
            }
        };
        writeln!(f, "\nSPRT: {finding}")
    }
}

/// The first line, which has the cause, and the end of the bot's output.
fn write_detail(f: &mut impl Write, detail: &str) -> fmt::Result {
    let lines: Vec<&str> = detail.lines().collect();
    let first_of_end = lines.len().saturating_sub(LAST_LINES).max(1);
    for line in lines.iter().take(1).chain(lines.iter().skip(first_of_end)) {
        writeln!(f, "    {line:.400}")?;
    }
    Ok(())
}
