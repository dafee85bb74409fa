//! Rosters that have a row for each person and nothing else: Blackboard's, Brightspace's and plain lists.
//!
//! ```text
//! Last Name,First Name,Username,Student ID,Connect Four [Total Pts: 100 Score] |5501
//! OrgDefinedId,Username,Last Name,First Name,Connect Four Points Grade <Numeric MaxPoints:100>
//! name,email
//! ```

use super::sheet::{self, Choice, Person, Sheet};
use crate::intake::Layout;
use crate::table::{self, Row, Table};

const WHOLE_NAME: [&str; 4] = ["name", "fullname", "student", "studentname"];
const NAME_PARTS: [&str; 5] = ["firstname", "givenname", "lastname", "surname", "familyname"];
const IDS: [&str; 9] = [
    "username",
    "id",
    "studentid",
    "studentnumber",
    "idnumber",
    "orgdefinedid",
    "login",
    "email",
    "emailaddress",
];
const BRIGHTSPACE_KEYS: [&str; 2] = ["orgdefinedid", "username"];
const MARKS: [&str; 4] = ["score", "mark", "grade", "points"];

fn is_blackboard_assignment(title: &str) -> bool {
    title.contains('[') && title.rsplit_once('|').is_some_and(|(_, id)| id.parse::<u64>().is_ok())
}

fn is_brightspace_assignment(title: &str) -> bool {
    title.to_lowercase().contains(" points grade")
}

pub(super) fn is_header(row: &Row, _: &[Row]) -> bool {
    [&WHOLE_NAME[..], &NAME_PARTS, &IDS].iter().any(|titles| row.column(titles).is_some())
}

pub(super) fn read(mut table: Table, choice: Choice<'_>) -> Result<Sheet, String> {
    let header = &table.header;
    let titled = |test: fn(&str) -> bool| -> Vec<usize> {
        (0..header.cells.len()).filter(|&column| test(header.cell(column))).collect()
    };
    let (blackboard, brightspace) =
        (titled(is_blackboard_assignment), titled(is_brightspace_assignment));
    let (platform, mark_column) = if !blackboard.is_empty() {
        (Some(Layout::Blackboard), choice.among(header, &blackboard)?)
    } else if !brightspace.is_empty() {
        (Some(Layout::Brightspace), choice.among(header, &brightspace)?)
    } else if choice.wanted.is_some() {
        (None, choice.among(header, &titled(|title| !title.is_empty()))?)
    } else {
        let earlier = (0..header.cells.len()).find(|&at| Some(header.cell(at)) == choice.earlier);
        (None, earlier.or(header.column(&MARKS)).unwrap_or(header.cells.len()))
    };
    let full_mark = full_mark(&header.cell(mark_column).to_lowercase()).to_owned();

    let name_columns = match header.column(&WHOLE_NAME) {
        Some(column) if header.column(&NAME_PARTS).is_none() => vec![column],
        // Beside `Surname`, `Name` is the given name.
        _ => sheet::columns(&table, &[&["name"][..], &NAME_PARTS].concat()),
    };
    let id_columns = sheet::columns(&table, &IDS);
    let rows = table.rows.iter().enumerate();
    let people =
        rows.filter_map(|(index, row)| person(index, row, &name_columns, &id_columns)).collect();
    if mark_column == table.header.cells.len() {
        table.header.cells.push(MARKS[0].to_owned());
    }
    let end_of_line = sheet::columns(&table, &["endoflineindicator"]);
    let mut import_columns = match platform {
        None => (0..table.header.cells.len()).collect(),
        Some(Layout::Brightspace) => {
            [sheet::columns(&table, &BRIGHTSPACE_KEYS), vec![mark_column], end_of_line].concat()
        }
        Some(_) => [name_columns.clone(), id_columns, vec![mark_column]].concat(),
    };
    import_columns.sort_unstable();
    Ok(Sheet { platform, table, people, name_columns, mark_column, import_columns, full_mark })
}

/// A list with no header. Cells with a digit or an `@` are ids, and the others make up the name.
pub(super) fn read_bare_list(text: &str) -> Sheet {
    let rows = table::rows_without_header(text);
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(1);
    let mut people = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let is_id = |&column: &usize| {
            row.cell(column).contains(|letter: char| letter == '@' || letter.is_numeric())
        };
        let (ids, names): (Vec<usize>, Vec<usize>) = (0..width).partition(is_id);
        people.extend(person(index, row, &names, &ids));
    }
    let mut titles = vec![String::new(); width + 1];
    (titles[0], titles[width]) = (WHOLE_NAME[0].to_owned(), MARKS[0].to_owned());
    Sheet {
        platform: None,
        table: Table { header: Row { line: 0, cells: titles }, rows },
        people,
        name_columns: (0..width).collect(),
        mark_column: width,
        import_columns: (0..=width).collect(),
        full_mark: String::new(),
    }
}

fn person(index: usize, row: &Row, name_columns: &[usize], id_columns: &[usize]) -> Option<Person> {
    let (names, other_ids) = (sheet::cells(row, name_columns), sheet::cells(row, id_columns));
    let id = other_ids.first().cloned();
    let name = if names.is_empty() { id.clone()? } else { names.join(" ") };
    Some(Person { row: index, name, id, other_ids, ..Person::default() })
}

/// The number after `total pts:` or `maxpoints:` in a title that is in lower case.
fn full_mark(title: &str) -> &str {
    let after = ["total pts:", "maxpoints:"].iter().find_map(|label| title.split_once(label));
    let words = after.map_or("", |(_, rest)| rest).split([' ', ']', '>']);
    words.into_iter().find(|word| sheet::number(word).is_some()).unwrap_or_default()
}
