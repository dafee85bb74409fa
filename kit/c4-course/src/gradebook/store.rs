//! The output folder's `records/`. A record is saved as soon as it is known.
//!
//! ```text
//! records/NAME.json      a record for each submission
//! records/bots/DIGEST    each bot's program
//! records/class/         the roster, the solution's mark, and the list of what was written
//! ```

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::disk;
use super::format1::OldRecord;
use super::record::{Bot, FORMAT, Mark, Record};
use super::written::{Written, bot_program};
use crate::error::{At, Error};
use crate::{digest, names};

const SOLUTION: &str = "records/class/solution.json";
const LOCK: &str = "records/class/lock";

/// Everything that is kept in an output folder, as git is to ignore it.
const IGNORED: &str = "\
# Students' marks and work, from c4 grade
/adjustments.csv\n/bots/\n/feedback/\n/feedback.zip\n/gradebook.csv\n/grades.json\n/import.csv
/index.html\n/records/\n/replaced/\n/similar.csv\n/sources/\n/summary.txt\n";

pub(crate) struct Store {
    pub(super) folder: PathBuf,
    /// Each record by its key, with its file.
    records: BTreeMap<String, (PathBuf, Record)>,
    /// The course's own solution, marked like a submission.
    solution: Option<Mark>,
    lock: File,
}

/// The one field that every format has, or lacks.
#[derive(Deserialize)]
struct Versioned {
    format: Option<u32>,
}

enum Stored {
    Current(Box<Record>),
    Format1(OldRecord),
}

impl Store {
    /// Opens the output folder, and makes it if need be. Records of format 1 are upgraded.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let lock_path = folder.join(LOCK);
        fs::create_dir_all(lock_path.parent().unwrap_or(folder)).at(folder)?;
        keep_out_of_git(folder)?;
        let lock = File::create(&lock_path).at(&lock_path)?;
        // A file system that has no locks is no reason to stop.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::invalid(
                folder,
                "another `c4 grade` is using it; wait for that one",
            ));
        }
        let solution = disk::read_json(&folder.join(SOLUTION))?;
        let mut store =
            Self { folder: folder.to_owned(), records: BTreeMap::new(), solution, lock };

        // All are read before any is changed.
        let mut old_records = Vec::new();
        for path in record_paths(&folder.join("records"))? {
            match read_record(&path)? {
                Stored::Current(record) => store.insert(path, *record)?,
                Stored::Format1(old) => old_records.push((path, old)),
            }
        }
        for (path, old) in old_records {
            store.upgrade(path, old)?;
        }
        Ok(store)
    }

    fn upgrade(&mut self, path: PathBuf, old: OldRecord) -> Result<(), Error> {
        let program = disk::read(&bot_program(&self.folder, old.name()))?;
        let digest = program.map(|program| self.save_bot(&program)).transpose()?;
        let mut written = Written::open(&self.folder)?;
        written.adopt(old.name(), digest.as_deref());
        written.save()?;
        let record = old.upgrade(digest.map_or(Bot::NotBuilt, Bot::Kept));
        self.insert(path.clone(), record.clone())?;
        disk::write_json(&path, &record)
    }

    fn insert(&mut self, path: PathBuf, record: Record) -> Result<(), Error> {
        match self.records.insert(record.key.clone(), (path.clone(), record)) {
            None => Ok(()),
            Some((other, _)) => Err(Error::invalid(
                &path,
                format!("{} is the same student's record; delete one of them", other.display()),
            )),
        }
    }

    /// Whether the output `folder` has any bots.
    pub fn has_bots(folder: &Path) -> bool {
        folder.join("bots").is_dir()
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values().map(|(_, record)| record)
    }

    /// The number of the last run that brought new work, or 0.
    pub fn last_run(&self) -> u64 {
        self.records().map(|record| record.run).max().unwrap_or(0)
    }

    pub fn get(&self, key: &str) -> Option<&Record> {
        self.records.get(key).map(|(_, record)| record)
    }

    /// Adds a record, or replaces the one with its key.
    pub fn save(&mut self, record: Record) -> Result<(), Error> {
        let path = match self.records.get(&record.key) {
            Some((_, known)) if *known == record => return Ok(()),
            Some((path, _)) => path.clone(),
            None => {
                // The digest keeps apart the keys that a file system would take for one name.
                let name = names::file_safe(&record.name);
                let digest = digest::of_bytes(record.key.as_bytes());
                self.folder.join("records").join(format!("{name}-{digest:.8}.json"))
            }
        };
        disk::write_json(&path, &record)?;
        self.records.insert(record.key.clone(), (path, record));
        Ok(())
    }

    pub fn remove(&mut self, key: &str) -> Result<(), Error> {
        self.records.remove(key).map_or(Ok(()), |(path, _)| disk::remove(&path))
    }

    pub fn solution(&self) -> Option<&Mark> {
        self.solution.as_ref()
    }

    pub fn save_solution(&mut self, mark: Mark) -> Result<(), Error> {
        disk::write_json(&self.folder.join(SOLUTION), self.solution.insert(mark))
    }

    pub(super) fn bots_folder(&self) -> PathBuf {
        self.folder.join("records").join("bots")
    }

    /// Keeps a bot's program, and returns its digest.
    pub fn save_bot(&self, program: &[u8]) -> Result<String, Error> {
        let digest = digest::of_bytes(program);
        let path = self.bots_folder().join(&digest);
        disk::write(&path, program)?;
        c4_sandbox::make_executable(&path).at(&path)?;
        Ok(digest)
    }

    /// Deletes the programs that no mark refers to any more.
    pub(super) fn remove_unused_bots(&self) -> Result<(), Error> {
        let marks = self.records().filter_map(|record| record.mark.as_ref()).chain(&self.solution);
        let used: HashSet<&str> = marks.filter_map(Mark::bot_digest).collect();
        for entry in fs::read_dir(self.bots_folder()).into_iter().flatten().flatten() {
            if !used.contains(&*entry.file_name().to_string_lossy()) {
                disk::remove(&entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // Closing the file is not enough while a child process is starting with a copy of it.
        _ = self.lock.unlock();
    }
}

fn record_paths(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // macOS leaves `._NAME.json` on drives that are not its own.
        if name.ends_with(".json") && !name.starts_with("._") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn read_record(path: &Path) -> Result<Stored, Error> {
    let bytes = fs::read(path).at(path)?;
    let damaged = |error: serde_json::Error| {
        let advice = "restore it, or delete it and grade that student again";
        Error::invalid(path, format!("this record cannot be read ({error}); {advice}"))
    };
    match serde_json::from_slice::<Versioned>(&bytes).map_err(damaged)?.format {
        None => serde_json::from_slice(&bytes).map(Stored::Format1).map_err(damaged),
        Some(FORMAT) => serde_json::from_slice(&bytes).map(Stored::Current).map_err(damaged),
        Some(format) => Err(Error::invalid(
            path,
            format!("this record has format {format}, from a newer c4; install that version"),
        )),
    }
}

/// A folder of our own is ignored whole. In one that git already knows, only our files are.
fn keep_out_of_git(folder: &Path) -> Result<(), Error> {
    let path = folder.join(".gitignore");
    match disk::read(&path)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()) {
        None if folder.join(".git").exists() => fs::write(&path, IGNORED).at(&path),
        None => fs::write(&path, "*\n").at(&path),
        Some(rules) if rules.lines().any(|rule| rule == "*" || rule == "/grades.json") => Ok(()),
        Some(rules) => fs::write(&path, format!("{rules}\n{IGNORED}")).at(&path),
    }
}
