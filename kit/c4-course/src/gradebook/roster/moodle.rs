//! Moodle's grading worksheet. Its titles are translated, so columns are also found by what is in them.
//!
//! ```text
//! Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,...
//! Participant 41,Ada Lovelace,ada@uni.example,Submitted for grading - 2 hours late,,100.00,Yes,...
//! ```

use super::sheet::{self, Person, Sheet};
use crate::intake::Layout;
use crate::table::{Row, Table};

/// The identifier, status, grade, maximum, whether it can be changed, and when it last was.
const LEAST_COLUMNS: usize = 6;

/// The word for "Participant" and the number in an identifier.
fn split_identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    (!word.is_empty() && word.len() < cell.len()).then(|| (word, &cell[word.len()..]))
}

fn is_english(header: &Row) -> bool {
    header.column(&["identifier"]).is_some() && header.column(&["grade"]).is_some()
}

/// Whether Moodle could have made the name of `folder` from that of `group`. It leaves out some
/// punctuation, and may put `_` for a space, but adds nothing else.
pub(super) fn may_be_folder_of(folder: &str, group: &str) -> bool {
    let is_punctuation = |letter: &char| !letter.is_alphanumeric() && !" _".contains(*letter);
    folder.chars().filter(is_punctuation).all(|letter| group.contains(letter))
}

pub(super) fn is_header(row: &Row, below: &[Row]) -> bool {
    // Worksheets that were pasted together repeat their header.
    let below = below.split(|other| other.cells == row.cells).next().unwrap_or_default();
    let word = |row: &Row| split_identifier(row.cell(0)).map(|(word, _)| word.to_owned());
    let first_word = below.first().and_then(word);
    let is_translated = || {
        row.filled().count() >= LEAST_COLUMNS
            && word(row).is_none()
            && first_word.is_some()
            && below.iter().all(|row| word(row) == first_word)
            && maximum_column(below).is_some()
    };
    is_english(row) || is_translated()
}

/// The maximum is one number all the way down. The grade is before it, and after it come whether
/// that can be changed and when it last was.
fn maximum_column(rows: &[Row]) -> Option<usize> {
    let first = rows.first()?;
    let is_maximum = |&column: &usize| {
        let is_grade = |cell: &str| cell.is_empty() || sheet::number(cell).is_some();
        let is_word = |cell: &str| cell.contains(char::is_alphabetic);
        sheet::number(first.cell(column)).is_some()
            && rows.iter().all(|row| {
                row.cell(column) == first.cell(column)
                    && is_grade(row.cell(column - 1))
                    && is_word(row.cell(column + 1))
            })
    };
    (3..first.cells.len().saturating_sub(2)).rev().find(is_maximum)
}

pub(super) fn read(table: Table) -> Result<Sheet, String> {
    let header = &table.header;
    if header.column(&["scale"]).is_some() {
        return Err("this assignment is graded on a scale; set it to points in Moodle".to_owned());
    }
    let maximum = header.column(&["maximumgrade"]).or_else(|| maximum_column(&table.rows));
    let mark_column = header.column(&["grade"]).or(maximum.map(|maximum| maximum - 1));
    let mark_column = mark_column.ok_or("it has no column for the grade; download it again")?;
    let identifier = header.column(&["identifier"]).unwrap_or(0);
    let name_column = name_column(&table, mark_column);
    let english_status = header.column(&["status"]).filter(|_| is_english(header));

    let mut people = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let Some((_, number)) = split_identifier(row.cell(identifier)) else {
            return Err(format!(
                "line {} has no participant's number; download it again",
                row.line
            ));
        };
        let details: Vec<String> = sheet::cells(row, &Vec::from_iter(0..mark_column));
        let is_id = |cell: &&String| {
            cell.contains('@') || !cell.contains(' ') && cell.contains(char::is_numeric)
        };
        people.push(Person {
            row: index,
            name: row.cell(name_column.unwrap_or(identifier)).to_owned(),
            id: Some(number.to_owned()),
            other_ids: details
                .iter()
                .filter(is_id)
                .cloned()
                .chain([row.cell(identifier).to_owned()])
                .collect(),
            groups: sheet::cells(
                row,
                &[header.column(&["group"]).unwrap_or(mark_column.saturating_sub(1))],
            ),
            late: match english_status {
                Some(status) => lateness(row.cell(status)),
                None => details.iter().find_map(|cell| translated_lateness(cell)),
            },
        });
    }
    let mut maxima = table.rows.iter().flat_map(|row| sheet::cells(row, maximum.as_slice()));
    let full_mark = maxima.next();
    Ok(Sheet {
        platform: Some(Layout::Moodle),
        // A worksheet is for one assignment, and Moodle skips any row that has changed since.
        import_columns: (0..header.cells.len()).collect(),
        table,
        people,
        name_columns: Vec::from_iter(name_column),
        mark_column,
        full_mark: full_mark.unwrap_or_default(),
    })
}

/// Names follow the identifier, unless marking is anonymous. Then the status does, which repeats.
fn name_column(table: &Table, mark_column: usize) -> Option<usize> {
    let mut different: Vec<&str> = table.rows.iter().map(|row| row.cell(1)).collect();
    different.sort_unstable();
    different.dedup();
    let is_status = mark_column <= 2
        || table.header.column(&["status"]) == Some(1)
        || 2 * different.len() <= table.rows.len();
    table.header.column(&["fullname"]).or((!is_status).then_some(1))
}

/// The part of a status that says how late the work is.
fn lateness(status: &str) -> Option<String> {
    let mut parts = status.split(['-', '–']).map(str::trim);
    parts.find(|part| part.to_lowercase().ends_with(" late")).map(str::to_owned)
}

/// In any language, the later parts of a status have a number only if the work is late or overdue,
/// or has an extension. Each of those is for the instructor to settle.
fn translated_lateness(status: &str) -> Option<String> {
    let mut later_parts = status.split(" - ").skip(1);
    later_parts.find(|part| part.contains(char::is_numeric)).map(str::to_owned)
}
