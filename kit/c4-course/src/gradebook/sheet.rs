//! `gradebook.csv`, and what to do when somebody has changed a mark in it.

use std::collections::HashMap;

use c4_text::spreadsheet_cell;
use serde::Deserialize;

use super::grade::{Grade, task_names};
use crate::table::{self, BYTE_ORDER_MARK, Table};

/// How many changed marks an error lists.
const LISTED_EDITS: usize = 10;

/// A column's title, and its cell in each row.
type Column = (String, Vec<String>);

/// A gradebook that is safe to open in a spreadsheet. A student with no mark has no score.
pub(super) fn gradebook(grades: &[Grade]) -> Vec<u8> {
    let column = |title: &str, cell: &dyn Fn(&Grade) -> Option<String>| -> Column {
        let cells = grades.iter().map(|grade| spreadsheet_cell(&cell(grade).unwrap_or_default()));
        (spreadsheet_cell(title), cells.collect())
    };
    let points = |points: Option<f64>| points.map(|points| points.to_string());
    let mut columns = vec![
        column("name", &|grade| Some(grade.name.clone())),
        column("score", &|grade| points(grade.mark())),
        column("max_score", &|grade| points(Some(grade.max_score))),
    ];
    for task in task_names(grades) {
        columns.push(column(task, &|grade| points(grade.task_score(task))));
    }
    columns
        .push(column("accuracy", &|grade| grade.accuracy.map(|percent| format!("{percent:.1}"))));
    for (index, item) in grades.first().iter().flat_map(|grade| &grade.by_hand).enumerate() {
        columns.push(column(&item.name, &|grade| points(grade.by_hand[index].score)));
    }
    let if_any_has_them = [
        column("id", &|grade| grade.id.clone()),
        column("handed_in", &|grade| grade.handed_in.clone()),
        column("late", &|grade| grade.late.clone()),
        column("late_penalty", &|grade| {
            points(Some(grade.late_penalty).filter(|cost| *cost > 0.0))
        }),
    ];
    let is_used = |(_, cells): &Column| cells.iter().any(|cell| !cell.is_empty());
    columns.extend(if_any_has_them.into_iter().filter(is_used));
    columns.push(column("remarks", &|grade| Some(grade.remarks())));

    let header = columns.iter().map(|(title, _)| title.clone()).collect();
    let row = |index: usize| columns.iter().map(|(_, cells)| cells[index].clone()).collect();
    table::write(BYTE_ORDER_MARK, [header].into_iter().chain((0..grades.len()).map(row)))
}

/// What `grades.json` said about a student when the gradebook was last written.
#[derive(Deserialize)]
pub(super) struct Published {
    name: String,
    score: f64,
    problem: Option<String>,
}

/// Refuses to go on if the `edited` gradebook has a score that is neither the one `published` nor the
/// one in `grades`. The platform would otherwise get another mark than the instructor has typed.
pub(super) fn check_edits(
    edited: &[u8],
    published: &[Published],
    grades: &[Grade],
) -> Result<(), String> {
    let text = String::from_utf8_lossy(edited);
    let titles = |row: &table::Row| row.column(&["name"]).zip(row.column(&["score"]));
    let Ok(Some(table)) = Table::find(&text, |row, _| titles(row).is_some()) else { return Ok(()) };
    let Some((name_column, score_column)) = titles(&table.header) else { return Ok(()) };

    let before =
        published.iter().map(|row| (&row.name, row.problem.is_none().then_some(row.score)));
    let after = grades.iter().map(|grade| (&grade.name, grade.mark()));
    let mut expected = HashMap::<&str, Vec<Option<f64>>>::new();
    for (name, mark) in before.chain(after) {
        expected.entry(name).or_default().push(mark);
    }
    let mut edits = Vec::new();
    for row in &table.rows {
        let (name, cell) = (row.cell(name_column), row.cell(score_column));
        let Some(marks) = expected.get(name).or(expected.get(name.trim_start_matches('\''))) else {
            continue;
        };
        let is_expected = |mark: &Option<f64>| match (mark, table::number(cell)) {
            // A spreadsheet may round what it saves.
            (Some(mark), Some(typed)) => (mark - typed).abs() < 0.01,
            (None, _) => cell.is_empty(),
            (Some(_), None) => false,
        };
        if !marks.iter().any(is_expected) {
            edits.push(format!("\n  {name}: {}", if cell.is_empty() { "no score" } else { cell }));
        }
    }
    if edits.is_empty() {
        return Ok(());
    }
    let count = edits.len();
    edits.truncate(LISTED_EDITS);
    Err(format!(
        "scores were changed here by hand ({count} in all), and would be lost:{}\n\
         Put each in adjustments.csv beside it, under `student,score,reason`, or delete \
         gradebook.csv to drop them. Then run `c4 grade` again; what was graded is saved",
        edits.concat()
    ))
}
