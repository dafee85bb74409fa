//! Standings as text, as CSV, and as one HTML page.

use std::fmt::{self, Write};
use std::time::Duration;

use askama::Template;
use c4_sandbox::spreadsheet_cell;
use comfy_table::{CellAlignment, Table, presets};
use serde_json::json;

use super::accuracy::{Assessment, Mistake};
use super::{Career, Rating, Results};
use crate::Reason;

/// Text has a cross table and typical mistakes for up to this many players, and a page for more.
const DETAILED_IN_TEXT: usize = 12;
const CROSS_TABLE_ON_PAGE: usize = 60;

const HEADINGS: [&str; 14] = [
    "Rank",
    "Player",
    "Elo",
    "Margin",
    "Games",
    "Wins",
    "Draws",
    "Losses",
    "Score %",
    "Illegal",
    "Timeouts",
    "Crashes",
    "ms/move",
    "Accuracy %",
];

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report<'a>,
}

/// Standings, best first. It displays as text.
pub struct Report<'a> {
    results: &'a Results,
    rows: Vec<Row<'a>>,
    /// How many games the accuracy rests on.
    reviewed: u64,
}

struct Row<'a> {
    rank: usize,
    player: usize,
    name: &'a str,
    career: &'a Career,
    rating: Rating,
    assessment: Assessment,
}

impl Row<'_> {
    /// One for each of [`HEADINGS`].
    fn cells(&self) -> [String; 14] {
        let Career { total, forfeits, moves, time, .. } = self.career;
        [
            self.rank.to_string(),
            self.name.to_owned(),
            (self.rating.elo.round() as i64).to_string(),
            format!("{:.0}", self.rating.margin),
            total.games().to_string(),
            total.wins.to_string(),
            total.draws.to_string(),
            total.losses.to_string(),
            if total.games() == 0 {
                String::new()
            } else {
                format!("{:.1}", 100.0 * total.share())
            },
            forfeits[0].0.to_string(),
            forfeits[1].0.to_string(),
            forfeits[2].0.to_string(),
            format!("{:.2}", 1000.0 * time.as_secs_f64() / (*moves).max(1) as f64),
            self.assessment
                .accuracy
                .percent()
                .map(|percent| format!("{percent:.1}"))
                .unwrap_or_default(),
        ]
    }
}

impl<'a> Report<'a> {
    /// Rates the players, and spends up to `review_time` on measuring their accuracy.
    pub fn new(results: &'a Results, review_time: Duration) -> Self {
        let (assessments, reviewed) = results.assess(review_time);
        let mut rows: Vec<_> = (results.ratings().into_iter().zip(assessments).enumerate())
            .map(|(player, (rating, assessment))| Row {
                rank: 0,
                player,
                name: &results.names[player],
                career: &results.careers[player],
                rating,
                assessment,
            })
            .collect();
        rows.sort_by_key(|row| (-(100.0 * row.rating.elo).round() as i64, row.name));
        rows.iter_mut().zip(1..).for_each(|(row, rank)| row.rank = rank);
        Self { results, rows, reviewed }
    }

    /// The standings as CSV that is safe to open in a spreadsheet.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        let rows = self.rows.iter().map(|row| {
            let mut cells = row.cells();
            cells[1] = spreadsheet_cell(row.name);
            cells
        });
        for cells in std::iter::once(HEADINGS.map(str::to_owned)).chain(rows) {
            csv.write_record(cells).expect("writing to memory works");
        }
        csv.into_inner().expect("writing to memory works")
    }

    /// One page that needs no other file: standings, a rating chart, and games to replay.
    pub fn to_html(&self) -> String {
        Page { report: self }.to_string()
    }

    /// `row`'s points against each player, as `points/games`.
    fn cross_row(&self, row: &Row) -> Vec<String> {
        let cell = |other: &Row| match self.results.between(row.player, other.player) {
            tally if tally.games() == 0 => "-".to_owned(),
            tally => format!("{}/{}", tally.points(), tally.games()),
        };
        self.rows.iter().map(cell).collect()
    }

    /// Where a rating falls on the chart, from 0 to 100.
    fn chart_place(&self, elo: f64) -> String {
        let reach = self
            .rows
            .iter()
            .map(|row| row.rating.elo.abs() + row.rating.margin)
            .fold(1.0, f64::max);
        format!("{:.2}", 50.0 + 49.0 * elo / reach)
    }

    /// The kept games for the page's script, which holds no rules: each disc comes with its row.
    fn replays(&self) -> String {
        let games = self.results.kept.iter().map(|(players, played)| {
            let (position, mut heights) = (played.game.position(), [0; c4_rules::Size::LIMIT]);
            let discs = played.game.moves().map(|column| {
                heights[column] += 1;
                [column, heights[column] - 1]
            });
            json!({
                "names": players.map(|player| &self.results.names[player]),
                "columns": position.size().columns(),
                "rows": position.size().rows(),
                "moves": played.game.to_string(),
                "discs": discs.collect::<Vec<_>>(),
                "winning": position.winning_cells(),
                "winner": played.ending.winner.map(|side| side as usize),
                "reason": played.ending.reason.to_string(),
            })
        });
        // `<` could close the script element that this goes in.
        serde_json::Value::from_iter(games).to_string().replace('<', "\\u003c")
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
        self.write_forfeits(f)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "after {} it plays {}", self.before, self.played.column + 1)?;
        if let (Some(verdict), Some(better)) = (self.played.before, self.played.better) {
            write!(f, ", where {} keeps the {verdict}", better + 1)?;
        }
        if self.times > 1 { write!(f, " ({} times)", self.times) } else { Ok(()) }
    }
}
