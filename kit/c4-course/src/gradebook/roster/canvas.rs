//! Canvas's gradebook export.
//!
//! ```text
//! Student,ID,SIS User ID,SIS Login ID,Section,Connect Four (5501),Current Score
//!     Points Possible,,,,,100.00,(read only)
//! "Lovelace, Ada",1815,S001,ada,Monday,,
//! ```

use super::sheet::{self, Choice, Person, Sheet};
use crate::intake::Layout;
use crate::table::{Row, Table, title_key};

/// The columns by which Canvas knows a student. It refuses a file that lacks the last.
const IDENTITY: [&str; 9] = [
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
];

pub(super) fn is_header(row: &Row, _: &[Row]) -> bool {
    let has = |titles: &[&str]| row.column(titles).is_some();
    let has_own_column = has(&["sisloginid", "currentscore"]) || row.filled().any(is_assignment);
    has(&["student", "lastname"]) && has(&["id"]) && has_own_column
}

/// Whether a title ends in an assignment's id. Totals can end in a grading period's name.
fn is_assignment(title: &str) -> bool {
    let Some((name, id)) = title.strip_suffix(')').and_then(|title| title.rsplit_once('(')) else {
        return false;
    };
    let totals = ["currentscore", "currentpoints", "finalscore", "finalpoints", "overridescore"];
    id.parse::<u64>().is_ok() && !totals.iter().any(|total| title_key(name).contains(total))
}

pub(super) fn read(table: Table, choice: Choice<'_>) -> Result<Sheet, String> {
    let header = &table.header;
    let assignments = (0..header.cells.len()).filter(|&column| is_assignment(header.cell(column)));
    let mark_column = choice.among(header, &assignments.collect::<Vec<_>>())?;
    let name_columns = sheet::columns(&table, &["student", "firstname", "lastname"]);
    let id_column = header.column(&["id"]).unwrap_or(1);
    let other_ids = sheet::columns(&table, &["sisuserid", "sisloginid"]);
    let import_columns = [sheet::columns(&table, &IDENTITY), vec![mark_column]].concat();

    let (mut people, mut full_mark) = (Vec::new(), String::new());
    for (index, row) in table.rows.iter().enumerate() {
        let (name, id) = (sheet::cells(row, &name_columns).join(" "), row.cell(id_column));
        if id.parse::<u64>().is_ok() {
            let (id, other_ids) = (Some(id.to_owned()), sheet::cells(row, &other_ids));
            people.push(Person { row: index, name, id, other_ids, ..Person::default() });
        } else if title_key(&name) == "pointspossible" {
            full_mark = row.cell(mark_column).to_owned();
        } else if !name.is_empty() {
            return Err(format!(
                "line {} has `{id}` where the ID of {name} belongs; export it again",
                row.line
            ));
        }
    }
    Ok(Sheet {
        platform: Some(Layout::Canvas),
        table,
        people,
        name_columns,
        mark_column,
        import_columns,
        full_mark,
    })
}
