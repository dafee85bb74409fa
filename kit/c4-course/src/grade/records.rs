//! The output folder. A grade is saved as soon as it is known, and stands until its inputs change.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::gradebook::{gradebook, summary};
use super::marks::Grade;
use crate::error::{At, Error};

#[derive(Deserialize, Serialize)]
pub(super) struct Record {
    /// Digests of the course with the grader's settings, and of the student's files.
    pub course: String,
    pub work: String,
    pub grade: Grade,
    /// Whether keeping the bot was asked for.
    pub has_bot: bool,
}

pub(super) struct Records(pub PathBuf);

impl Records {
    pub fn find(&self, name: &str) -> Option<Record> {
        read(&self.0.join("records").join(format!("{name}.json")))
    }

    /// Saves a grade, and its bot if it has one.
    pub fn save(&self, record: &Record, bot: Option<&Path>) -> Result<(), Error> {
        let name = &record.grade.name;
        let folder = self.0.join("bots").join(name);
        for (file, program) in [
            ("c4-play", bot.map(|bot| fs::read(bot).at(bot)).transpose()?),
            ("bot", bot.map(|_| LAUNCHER.to_vec())),
        ] {
            let path = folder.join(file);
            match program {
                Some(bytes) => write(&path, &bytes)
                    .and_then(|()| c4_sandbox::make_executable(&path).at(&path))?,
                // A bot of an earlier version must not play for this one.
                None => _ = fs::remove_file(path),
            }
        }
        write(
            &self.0.join("feedback").join(format!("{name}.txt")),
            record.grade.to_string().as_bytes(),
        )?;
        write(
            &self.0.join("records").join(format!("{name}.json")),
            &serde_json::to_vec(record).at(&self.0)?,
        )
    }

    /// Writes the class's files from every grade so far. So grading one late submission adds a row,
    /// and loses none. Those that were not made under `course` say so.
    pub fn publish(&self, course: &str) -> Result<(), Error> {
        let entries = fs::read_dir(self.0.join("records")).into_iter().flatten().flatten();
        let mut grades = Vec::new();
        for mut record in entries.filter_map(|entry| read(&entry.path())) {
            if record.course != course {
                record.grade.notes.insert(0, OUTDATED.to_owned());
            }
            grades.push(record.grade);
        }
        grades.sort_by_key(|grade| grade.name.to_lowercase());
        write(&self.0.join("gradebook.csv"), &gradebook(&grades).at(&self.0)?)?;
        write(&self.0.join("grades.json"), &serde_json::to_vec_pretty(&grades).at(&self.0)?)?;
        write(&self.0.join("summary.txt"), summary(&grades).as_bytes())
    }
}

const OUTDATED: &str = "OUTDATED: the course has changed since; grade this one again.";

/// A tournament runs the file named `bot` in each folder.
const LAUNCHER: &[u8] = b"#!/bin/sh\nexec \"${0%/*}/c4-play\" --bot\n";

fn read(path: &Path) -> Option<Record> {
    serde_json::from_slice(
        &fs::read(path).ok().filter(|_| path.extension().is_some_and(|ending| ending == "json"))?,
    )
    .ok()
}

/// Replaces a file in one step, so that an interruption leaves the old one or the new.
fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).at(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder).at(folder)?;
    file.write_all(bytes).at(path)?;
    file.persist(path).at(path).map(drop)
}
