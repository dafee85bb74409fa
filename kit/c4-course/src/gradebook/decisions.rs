//! What the instructor had before them when they gave a `score` or `late_days`. Such a decision says
//! nothing about work that comes in later, or about a mark that is entered on the platform later.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::disk;
use super::entry::Entry;
use crate::error::Error;

const SAVED: &str = "records/class/decisions.json";

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Decisions {
    /// By the person's id or name.
    by_person: BTreeMap<String, Decision>,
    /// The reasons on the lines for `*`, and the last run whose work they cover.
    others: Option<(Vec<String>, u64)>,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Decision {
    /// The score, the late days and the reasons. A change to any makes it a new decision.
    given: (Option<f64>, Option<u32>, Vec<String>),
    /// The work that it is about, once that is known.
    work: Option<String>,
    /// Whether an `import.csv` has had its score.
    pub is_imported: bool,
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

    /// The decision about `entry`, if it has a score or late days.
    pub fn about(&mut self, entry: &Entry<'_>) -> Option<&mut Decision> {
        let values = &entry.values;
        if values.score.is_none() && values.late_days.is_none() {
            return None;
        }
        let given = (values.score, values.late_days, values.reasons.clone());
        let decision = self.by_person.entry(entry.who().to_owned()).or_default();
        if decision.given != given {
            *decision = Decision { given, ..Decision::default() };
        }
        decision.work = decision.work.take().or(work_of(entry));
        Some(decision)
    }
}

impl Decision {
    pub fn is_for_other_work(&self, entry: &Entry<'_>) -> bool {
        work_of(entry).is_some_and(|work| Some(work) != self.work)
    }
}

/// The digest of the work that has the mark, or else the keys of any that could not be graded.
fn work_of(entry: &Entry<'_>) -> Option<String> {
    match entry.mark() {
        // The same work can get another digest when it is graded again.
        Some(_) if entry.counted?.is_from_format_1 => None,
        Some(mark) => Some(mark.work.clone()),
        // An extension can be given before the work comes. A score is for having none.
        None => entry.values.score.map(|_| entry.own.iter().map(|own| &*own.key).collect()),
    }
}
