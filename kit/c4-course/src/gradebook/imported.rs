//! The marks that `import.csv` has ever held, or that a `score` was given to replace. Any other mark
//! on the platform was entered there by a person, and is not ours to replace.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::disk;
use crate::error::Error;

const SAVED: &str = "records/class/imported.json";

/// By the person's id or name.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Imported(BTreeMap<String, Vec<f64>>);

impl Imported {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(disk::read_json(&folder.join(SAVED))?.unwrap_or_default())
    }

    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        disk::write_json(&folder.join(SAVED), self)
    }

    pub fn add(&mut self, person: &str, mark: f64) {
        if !self.has(person, mark) {
            self.0.entry(person.to_owned()).or_default().push(mark);
        }
    }

    pub fn has(&self, person: &str, mark: f64) -> bool {
        self.0.get(person).is_some_and(|marks| marks.contains(&mark))
    }
}
