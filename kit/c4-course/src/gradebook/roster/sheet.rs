//! What every kind of roster comes down to: people, and a column for their marks.

use crate::intake::Layout;
use crate::table::{self, Row, Table, title_key};

/// Words in a title that make its column the likely one, by their letters and digits alone.
const LIKELY_TITLES: [&str; 4] = ["connectfour", "connect4", "fourinarow", "c4"];

pub(super) struct Sheet {
    /// `None` for a plain list.
    pub platform: Option<Layout>,
    pub table: Table,
    pub people: Vec<Person>,
    /// The columns that hold what students typed as their names.
    pub name_columns: Vec<usize>,
    pub mark_column: usize,
    /// The columns that go back to the platform. Any other would undo what was entered there since.
    pub import_columns: Vec<usize>,
    /// What the platform's marks are out of, as it is written. Empty if it does not say.
    pub full_mark: String,
}

#[derive(Default)]
pub(crate) struct Person {
    /// Their place among the table's rows.
    pub(super) row: usize,
    pub name: String,
    /// What the platform's downloads know them by.
    pub id: Option<String>,
    /// Student numbers, user names and addresses.
    pub other_ids: Vec<String>,
    /// Cells that may be the name of their group.
    pub(super) groups: Vec<String>,
    /// Such as `2 days 3 hours late`.
    pub late: Option<String>,
}

/// The cells of `row` in `columns` that have something in them.
pub(super) fn cells(row: &Row, columns: &[usize]) -> Vec<String> {
    // Brightspace starts each id with `#`.
    let cells = columns.iter().map(|&column| row.cell(column).trim_start_matches('#'));
    cells.filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
}

/// Those of the columns with `titles` that the table has, in the order of the titles.
pub(super) fn columns(table: &Table, titles: &[&str]) -> Vec<usize> {
    titles.iter().filter_map(|title| table.header.column(&[title])).collect()
}

/// Which column to fill in.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice<'a> {
    /// Some or all of its title, from `--column`.
    pub wanted: Option<&'a str>,
    /// The title that was filled in last time.
    pub earlier: Option<&'a str>,
}

impl Choice<'_> {
    /// The one among `assignments` that is meant. A doubt is an error, as a wrong guess would
    /// overwrite another assignment's marks.
    pub(super) fn among(self, header: &Row, assignments: &[usize]) -> Result<usize, String> {
        let only = |test: &dyn Fn(&str) -> bool| {
            let mut found = assignments.iter().filter(|&&column| test(header.cell(column)));
            found.next().filter(|_| found.next().is_none()).copied()
        };
        let is_likely = |title: &str| LIKELY_TITLES.iter().any(|word| has_words(title, word));
        let chosen = match self.wanted {
            Some(wanted) => only(&|title| title_key(title) == title_key(wanted))
                .or_else(|| only(&|title| title_key(without_id(title)) == title_key(wanted)))
                .or_else(|| only(&|title| has_words(title, &title_key(wanted)))),
            None => only(&|title| Some(title) == self.earlier)
                .or_else(|| only(&|_| true))
                .or_else(|| only(&is_likely)),
        };
        let titles: String =
            assignments.iter().map(|&at| format!("\n  {}", header.cell(at))).collect();
        chosen.ok_or_else(|| match assignments {
            [] => "it has no assignment; make one on the platform, and export again".to_owned(),
            _ => format!("say with --column which one of these gets the marks:{titles}"),
        })
    }
}

/// Whether some whole words of `title`, run together, are `key`.
fn has_words(title: &str, key: &str) -> bool {
    let words: Vec<String> =
        title.split(|letter: char| !letter.is_alphanumeric()).map(title_key).collect();
    (0..words.len()).any(|start| (start..words.len()).any(|end| words[start..=end].concat() == key))
}

/// A title without the id or the points that a platform puts after it.
fn without_id(title: &str) -> &str {
    let ends = [title.find(" Points Grade"), title.rfind(" ["), title.rfind(" (")];
    ends.into_iter().flatten().next().map_or(title, |end| &title[..end])
}

/// A number as a platform writes it, perhaps with a separator for thousands.
pub(super) fn number(cell: &str) -> Option<f64> {
    let decimals = cell.rfind(['.', ',']).unwrap_or(0);
    table::number(&(cell[..decimals].replace(['.', ','], "") + &cell[decimals..]))
}
