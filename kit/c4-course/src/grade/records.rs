//! The output folder. A grade is saved as soon as it is known, and stands until its inputs change.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::gradebook::{gradebook, summary};
use super::intake::identity;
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

/// Starts the note on a mark that took the place of another.
pub(super) const REPLACES: &str = "This replaces a submission that had";

/// Starts the note on a mark that stands because a later submission could not be graded.
const STANDS: &str = "This mark is for an earlier submission";

impl Record {
    /// Notes why the latest submission has not replaced this one, or that nothing is amiss any more.
    /// Returns whether that is news.
    pub fn note_latest(&mut self, problem: Option<&str>) -> bool {
        let notes = &mut self.grade.notes;
        let before = notes.clone();
        notes.retain(|note| !note.starts_with(STANDS));
        notes.extend(
            problem.map(|problem| format!("{STANDS}. The latest was not graded: {problem}")),
        );
        *notes != before
    }
}

pub(super) struct Records {
    folder: PathBuf,
    /// The names that were here at the start, by their [`identity`].
    names: HashMap<String, String>,
}

impl Records {
    pub fn open(folder: &Path) -> Self {
        let names = all(folder).map(|Record { grade, .. }| (identity(&grade.name), grade.name));
        Self { folder: folder.to_owned(), names: names.collect() }
    }

    /// `name`, or the spelling of it that already has a row.
    pub fn spelling<'a>(&'a self, name: &'a str) -> &'a str {
        self.names.get(&identity(name)).map_or(name, String::as_str)
    }

    pub fn find(&self, name: &str) -> Option<Record> {
        read(&self.folder.join("records").join(format!("{name}.json")))
    }

    pub fn save(&self, record: &Record) -> Result<(), Error> {
        // The earlier mark may be a namesake's, so the student is not told it.
        let mut told = record.grade.clone();
        told.notes.retain(|note| !note.starts_with(REPLACES));
        let (name, feedback) = (&told.name, told.to_string());
        write(&self.folder.join("feedback").join(format!("{name}.txt")), feedback.as_bytes())?;
        let json = serde_json::to_vec(record).at(&self.folder)?;
        write(&self.folder.join("records").join(format!("{name}.json")), &json)
    }

    /// Keeps the program `bot` for a tournament. With none, an earlier one no longer plays.
    pub fn set_bot(&self, name: &str, bot: Option<&Path>) -> Result<(), Error> {
        let folder = self.folder.join("bots").join(name);
        let Some(bot) = bot else {
            ["bot", "c4-play"].iter().for_each(|file| _ = fs::remove_file(folder.join(file)));
            _ = fs::remove_dir(folder);
            return Ok(());
        };
        for (file, bytes) in [("c4-play", &*fs::read(bot).at(bot)?), ("bot", LAUNCHER)] {
            let path = folder.join(file);
            write(&path, bytes)?;
            c4_sandbox::make_executable(&path).at(&path)?;
        }
        Ok(())
    }

    /// Writes the class's files from every grade so far. So grading one late submission adds a row,
    /// and loses none. Those that were not made under `course` say so.
    pub fn publish(&self, course: &str) -> Result<(), Error> {
        let mut grades = Vec::new();
        for mut record in all(&self.folder) {
            if record.course != course {
                record.grade.notes.insert(0, OUTDATED.to_owned());
            }
            grades.push(record.grade);
        }
        grades.sort_by_key(|grade| grade.name.to_lowercase());
        write(&self.folder.join("gradebook.csv"), &gradebook(&grades).at(&self.folder)?)?;
        write(
            &self.folder.join("grades.json"),
            &serde_json::to_vec_pretty(&grades).at(&self.folder)?,
        )?;
        write(&self.folder.join("summary.txt"), summary(&grades).as_bytes())
    }
}

const OUTDATED: &str = "OUTDATED: the course has changed since; grade this one again.";

/// A tournament runs the file named `bot` in each folder.
const LAUNCHER: &[u8] = b"#!/bin/sh\nexec \"${0%/*}/c4-play\" --bot\n";

fn all(folder: &Path) -> impl Iterator<Item = Record> {
    let entries = fs::read_dir(folder.join("records")).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        .filter_map(|path| read(&path))
}

fn read(path: &Path) -> Option<Record> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Replaces a file in one step, so that an interruption leaves the old one or the new.
fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).at(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder).at(folder)?;
    file.write_all(bytes).at(path)?;
    file.persist(path).at(path).map(drop)
}
