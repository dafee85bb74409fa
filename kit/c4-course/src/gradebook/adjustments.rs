//! `adjustments.csv`: the instructor's own file, which is only ever read.

use std::path::Path;

use crate::error::{At, Error};
use crate::policy::Policy;
use crate::table::{self, Row, Table, title_key};

/// Its name in the output folder.
pub const ADJUSTMENTS: &str = "adjustments.csv";

/// In place of a student, this stands for all whose work has no sign of its time.
const OTHERS: &str = "*";

/// The whole file.
#[derive(Default)]
pub(crate) struct Adjustments {
    pub lines: Vec<Adjustment>,
    /// The reasons on the lines for [`OTHERS`], if there is such a line.
    pub others: Option<Vec<String>>,
}

/// One line of the file.
#[derive(Default)]
pub(crate) struct Adjustment {
    pub line: usize,
    pub student: String,
    /// The submission that is this student's, whatever it is called.
    pub submission: Option<String>,
    pub partners: Vec<String>,
    pub values: Values,
}

/// What the instructor has decided about one student's mark.
#[derive(Clone, Default)]
pub(crate) struct Values {
    /// The whole mark, in place of the one that was worked out.
    pub score: Option<f64>,
    pub late_days: Option<u32>,
    /// The points for each of the rubric's items that are marked by hand, in its order.
    pub by_hand: Vec<Option<f64>>,
    pub reasons: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Student,
    Score,
    LateDays,
    Partners,
    Submission,
    Reason,
    ByHand(usize),
    Untitled,
}

/// Reads the file at `path`, if there is one. A mark is out of `full_mark`.
pub(crate) fn read(path: &Path, policy: &Policy, full_mark: f64) -> Result<Adjustments, Error> {
    if !path.try_exists().at(path)? {
        return Ok(Adjustments::default());
    }
    parse(&table::read_saved(path)?, policy, full_mark)
        .map_err(|problem| Error::invalid(path, problem))
}

fn parse(text: &str, policy: &Policy, full_mark: f64) -> Result<Adjustments, String> {
    let is_student = |title: &str| Column::of(title, policy) == Some(Column::Student);
    let is_header = |row: &Row, _: &[Row]| row.filled().any(is_student);
    let Some(table) = Table::find(text, is_header)? else {
        return match table::rows_without_header(text).is_empty() {
            true => Ok(Adjustments::default()),
            false => Err("it needs a header, such as `student,score,late_days,reason`".to_owned()),
        };
    };
    let columns = columns(&table.header, policy)?;
    let adjustment = |row: &Row| {
        read_row(row, &columns, policy, full_mark)
            .map_err(|problem| format!("line {}: {problem}", row.line))
    };
    let mut lines: Vec<Adjustment> = table.rows.iter().map(adjustment).collect::<Result<_, _>>()?;
    let others = lines.extract_if(.., |line| line.student == OTHERS);
    let reasons: Vec<Vec<String>> = others.map(|line| line.values.reasons).collect();
    Ok(Adjustments { lines, others: (!reasons.is_empty()).then(|| reasons.concat()) })
}

fn columns(header: &Row, policy: &Policy) -> Result<Vec<Column>, String> {
    let mut columns = Vec::new();
    for title in header.cells.iter().map(|title| title.trim()) {
        let Some(column) = Column::of(title, policy) else {
            let items: String =
                policy.by_hand.iter().map(|item| format!(", {}", item.name)).collect();
            return Err(format!(
                "the column `{title}` is not known; use student, score, late_days, partners, \
                 submission, reason{items}, or add it under [by_hand] in the rubric"
            ));
        };
        if column != Column::Untitled && columns.contains(&column) {
            return Err(format!("the column `{title}` repeats an earlier one; keep one of them"));
        }
        columns.push(column);
    }
    Ok(columns)
}

impl Column {
    fn of(title: &str, policy: &Policy) -> Option<Self> {
        let key = title_key(title);
        if let Some(item) = policy.by_hand.iter().position(|item| title_key(&item.name) == key) {
            return Some(Self::ByHand(item));
        }
        match key.as_str() {
            "student" | "name" | "id" => Some(Self::Student),
            "score" | "override" | "mark" => Some(Self::Score),
            "latedays" | "dayslate" => Some(Self::LateDays),
            "partners" | "partner" => Some(Self::Partners),
            "submission" => Some(Self::Submission),
            "reason" => Some(Self::Reason),
            "" => Some(Self::Untitled),
            _ => None,
        }
    }
}

fn read_row(
    row: &Row,
    columns: &[Column],
    policy: &Policy,
    full_mark: f64,
) -> Result<Adjustment, String> {
    let mut adjustment = Adjustment { line: row.line, ..Adjustment::default() };
    let values = &mut adjustment.values;
    values.by_hand = vec![None; policy.by_hand.len()];
    for (index, column) in columns.iter().enumerate() {
        let cell = row.cell(index);
        let points = |title: &str, most: f64| {
            let points = table::number(cell).filter(|points| *points <= most);
            points.ok_or_else(|| format!("{title} is `{cell}`; give a number from 0 to {most}"))
        };
        match *column {
            _ if cell.is_empty() => {}
            // A name copied from the gradebook may have the quote that keeps it from being a formula.
            Column::Student => adjustment.student = cell.trim_start_matches('\'').to_owned(),
            Column::Submission => adjustment.submission = Some(cell.to_owned()),
            Column::Partners => {
                let names = cell.split([';', '|', '&', '\n']).map(str::trim);
                adjustment.partners =
                    names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
            }
            Column::Reason => values.reasons.push(cell.to_owned()),
            Column::Score => values.score = Some(points("score", full_mark)?),
            Column::LateDays => values.late_days = Some(late_days(cell, policy)?),
            Column::ByHand(item) => {
                let (title, most) = (&policy.by_hand[item].name, policy.by_hand[item].points);
                values.by_hand[item] = Some(points(title, most)?);
            }
            Column::Untitled => return Err(format!("`{cell}` is in a column that has no title")),
        }
    }
    if adjustment.student.is_empty() {
        return Err("it names no student".to_owned());
    } else if adjustment.student == OTHERS
        && (values.late_days != Some(0) || row.filled().count() > 2 + values.reasons.len())
    {
        return Err(format!(
            "`{OTHERS}` takes only a late_days of 0; name each student for the rest"
        ));
    } else if values.score.is_some() && values.reasons.is_empty() {
        return Err("a score needs a `reason` beside it, so that it can be defended".to_owned());
    }
    Ok(adjustment)
}

fn late_days(cell: &str, policy: &Policy) -> Result<u32, String> {
    match table::number(cell).filter(|days| days.fract() == 0.0 && *days <= 1000.0) {
        None => Err(format!("late_days is `{cell}`; give a whole number of days")),
        Some(days) if days > 0.0 && policy.late.is_none() => {
            Err("late days cost nothing until the rubric has a [late] rule; add one".to_owned())
        }
        Some(days) => Ok(days as u32),
    }
}

impl Values {
    /// Adds another line about the same student. The error is the column on which they disagree.
    pub fn merge(&mut self, other: &Self) -> Result<(), &'static str> {
        fn agree<T: PartialEq>(own: Option<T>, other: Option<T>) -> bool {
            own.zip(other).is_none_or(|(own, other)| own == other)
        }
        if !agree(self.score, other.score) {
            return Err("score");
        } else if !agree(self.late_days, other.late_days) {
            return Err("late_days");
        } else if !self.by_hand.iter().zip(&other.by_hand).all(|(own, other)| agree(*own, *other)) {
            return Err("points marked by hand");
        }
        self.fill_from(other);
        Ok(())
    }

    /// Takes from `other` whatever is not given here.
    pub fn fill_from(&mut self, other: &Self) {
        self.score = self.score.or(other.score);
        self.late_days = self.late_days.or(other.late_days);
        self.by_hand.resize(self.by_hand.len().max(other.by_hand.len()), None);
        for (own, other) in self.by_hand.iter_mut().zip(&other.by_hand) {
            *own = own.or(*other);
        }
        for reason in &other.reasons {
            if !self.reasons.contains(reason) {
                self.reasons.push(reason.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn fuzzed_adjustments_are_refused_or_within_the_rubric(
            header in "student(,(score|reason|late_days|report|partners|)){0,4}",
            rows in "(\n(Ada|\\*|'|)([,;](-?[0-9]{1,3}([.,]5)?|NaN|inf|1e1|é|\"|&|)){0,4}){0,3}",
        ) {
            let rubric = "[late]\npercent_per_day = 1\n[by_hand]\nreport = 20".parse().unwrap();
            let adjustments = parse(&(header + &rows), &Policy::read(&rubric).unwrap(), 120.0);
            for Adjustment { student, values, .. } in adjustments.unwrap_or_default().lines {
                assert!(!student.is_empty() && student != OTHERS);
                assert!(values.score.is_none_or(|score| (0.0..=120.0).contains(&score)));
                assert!(values.by_hand[0].is_none_or(|points| (0.0..=20.0).contains(&points)));
            }
        }
    }
}
