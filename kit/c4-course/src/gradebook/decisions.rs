//! What the instructor had before them when they gave a value in `adjustments.csv`. Such a decision
//! says nothing about later work, another full mark, or a mark that is entered on the platform later.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::disk;
use super::entry::Entry;
use super::grade::Grade;
use crate::error::Error;
use crate::remark::Remark;

const SAVED: &str = "records/class/decisions.json";
const SCORE: &str = "score";

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Decisions {
    /// By the person's id or name, and then by the column's title.
    by_person: BTreeMap<String, BTreeMap<String, Decision>>,
    /// The reasons on the lines for `*`, and the last run whose work they cover.
    others: Option<(Vec<String>, u64)>,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Decision {
    /// The value and the reasons. A change to either makes it a new decision.
    given: Option<(f64, Vec<String>)>,
    /// The points that there were to be had, if the value is in points.
    out_of: Option<f64>,
    /// The work that it is about, once that is known.
    work: Option<String>,
    /// Whether an `import.csv` has had it.
    pub is_imported: bool,
}

/// A value that counts towards a mark.
struct Cell<'a> {
    column: &'a str,
    value: f64,
    out_of: Option<f64>,
}

impl Decisions {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(disk::read_json(&folder.join(SAVED))?.unwrap_or_default())
    }

    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        disk::write_json(&folder.join(SAVED), self)
    }

    /// The last run that `*` covers, if it is given with `reasons`: the latest when those were new.
    pub fn others_until(&mut self, reasons: Option<&[String]>, last_run: u64) -> Option<u64> {
        let known =
            self.others.take().filter(|(known, run)| Some(&known[..]) == reasons && *run > 0);
        self.others = known.or(reasons.map(|reasons| (reasons.to_vec(), last_run)));
        self.others.as_ref().map(|(_, run)| *run)
    }

    /// Takes note of the new decisions about `entry`, and asks about those that no longer fit it.
    pub fn questions(&mut self, entry: &Entry<'_>, grade: &Grade) -> Vec<Remark> {
        let work = work_of(entry);
        let mut questions = Vec::new();
        for Cell { column, value, out_of } in cells(entry, grade) {
            let by_column = self.by_person.entry(entry.who().to_owned()).or_default();
            let decision = by_column.entry(column.to_owned()).or_default();
            let given = Some((value, entry.values.reasons.clone()));
            if decision.given != given {
                *decision = Decision { given, out_of, ..Decision::default() };
            }
            decision.work = decision.work.take().or(work.clone());

            let column = column.to_owned();
            if work.is_some() && work != decision.work {
                questions.push(Remark::DecidedForOtherWork { column });
            } else if let Some(points) = decision.out_of.filter(|_| decision.out_of != out_of) {
                questions.push(Remark::DecidedOutOf { column, points });
            }
        }
        questions
    }

    /// The decision to give `entry` its score, once [`Self::questions`] has seen it.
    pub fn score_of(&mut self, entry: &Entry<'_>) -> Option<&mut Decision> {
        entry.values.score?;
        self.by_person.get_mut(entry.who())?.get_mut(SCORE)
    }
}

/// The score, which is the whole mark, or else the late days and the points marked by hand.
fn cells<'a>(entry: &Entry<'_>, grade: &'a Grade) -> Vec<Cell<'a>> {
    if let Some(value) = entry.values.score {
        return vec![Cell { column: SCORE, value, out_of: Some(grade.max_score) }];
    }
    let late_days = entry.values.late_days.map(f64::from);
    let late_days = late_days.map(|value| Cell { column: "late_days", value, out_of: None });
    let by_hand = grade.by_hand.iter().filter_map(|item| {
        Some(Cell { column: &item.name, value: item.score?, out_of: Some(item.max_score) })
    });
    late_days.into_iter().chain(by_hand).collect()
}

/// The digest of the work that has the mark. A score also settles what could not be graded, so for a
/// score each such submission is added.
fn work_of(entry: &Entry<'_>) -> Option<String> {
    // The same work can get another digest when it is graded again.
    if entry.counted.is_some_and(|counted| counted.is_from_format_1) {
        return None;
    }
    let digest = entry.mark().map(|mark| mark.work.clone());
    if entry.values.score.is_none() {
        // An extension can be given before the work comes.
        return digest;
    }
    let not_graded = entry.own.iter().filter(|own| own.problem.is_some() || own.mark.is_none());
    let not_graded = not_graded.map(|own| format!(" {} {}", own.key, own.problem_run));
    Some(digest.into_iter().chain(not_graded).collect())
}
