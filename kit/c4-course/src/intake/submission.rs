//! One student's work, found but not yet read.

use std::fmt;
use std::path::{Path, PathBuf};

use super::listing::{Listing, resembles};
use super::node::{Node, Unreadable};
use super::repository::{Checkout, Repository};
use super::student::Student;
use super::work::{Assignment, Work};
use crate::names;
use crate::remark::Remark;

/// One student's work, not yet read.
pub struct Submission {
    /// No two in a class have the same.
    pub name: String,
    /// What the download says about who handed it in, and when.
    pub student: Student,
    /// Tells this student from all others, in this run and in later ones.
    pub(crate) key: String,
    /// What a record of format 1 may have called this work.
    pub(crate) former_names: Vec<String>,
    /// The keys that this work had in any run that could not tell whose it is.
    pub(crate) unclear_keys: Vec<String>,
    pub(super) remarks: Vec<Remark>,
    /// The files of each attempt, oldest first. A later file replaces one of the same name.
    pub(super) attempts: Vec<Vec<Node>>,
    /// Link and text entries, which may point to a repository.
    pub(super) entries: Vec<Node>,
    pub(super) repository: Option<Repository>,
}

/// What a submission holds, as far as can be told without the network.
pub(crate) enum Contents {
    Work(Work),
    Repository(String),
}

enum Source {
    Files(Listing),
    Repository(Repository),
}

impl Submission {
    pub(super) fn new(student: Student) -> Self {
        Self {
            name: names::file_safe(&student.name),
            student,
            key: String::new(),
            former_names: Vec::new(),
            unclear_keys: Vec::new(),
            remarks: Vec::new(),
            attempts: Vec::new(),
            entries: Vec::new(),
            repository: None,
        }
    }

    /// Notes that the download's `node` is this student's.
    pub(super) fn claim(&mut self, node: &Node) {
        self.former_names.push(former_name(node));
        if !node.is_name_utf8 && self.name.contains('%') && self.remarks.is_empty() {
            self.remarks.push(Remark::NameNotUtf8);
        }
    }

    /// Adds a file or folder to the latest attempt.
    pub(super) fn add_file(&mut self, node: Node) {
        match self.attempts.last_mut() {
            Some(attempt) => attempt.push(node),
            None => self.attempts.push(vec![node]),
        }
    }

    /// Takes in what another download has for the same student. Neither is known to be the later,
    /// so files that differ become a question for the instructor.
    pub(super) fn merge(&mut self, other: Self) {
        self.student.is_late |= other.student.is_late;
        if self.student.is_older_than(&other.student) {
            self.student.upload_id = other.student.upload_id;
            self.student.handed_in = other.student.handed_in;
        }
        self.unclear_keys.extend(other.unclear_keys);
        self.former_names.extend(other.former_names);
        self.entries.extend(other.entries);
        other.attempts.into_iter().flatten().for_each(|node| self.add_file(node));
    }

    /// The student's sources. This clones a repository, if that is where they are.
    pub(crate) fn read(&self, assignment: Assignment<'_>) -> Result<Work, Unreadable> {
        match self.source(assignment.student_files)? {
            Source::Files(listing) => self.pick(&listing, assignment),
            Source::Repository(repository) => {
                let Checkout { folder, commit, committed } = repository.check_out()?;
                let top = Node::on_disk(folder.path()).map_err(Unreadable::Machine)?;
                let mut work = self.pick(&Listing::of(&[top])?, assignment)?;
                work.remarks.push(Remark::Cloned { url: repository.address(), commit });
                work.committed = Some(committed);
                Ok(work)
            }
        }
    }

    /// Like [`read`](Self::read), but it clones nothing.
    pub(crate) fn look(&self, assignment: Assignment<'_>) -> Result<Contents, Unreadable> {
        match self.source(assignment.student_files)? {
            Source::Files(listing) => self.pick(&listing, assignment).map(Contents::Work),
            Source::Repository(repository) => Ok(Contents::Repository(repository.address())),
        }
    }

    fn pick(&self, listing: &Listing, assignment: Assignment<'_>) -> Result<Work, Unreadable> {
        let mut work = Work::pick(listing, assignment)?;
        work.remarks.splice(..0, self.remarks.iter().cloned());
        Ok(work)
    }

    fn source(&self, student_files: &[PathBuf]) -> Result<Source, Unreadable> {
        if let Some(repository) = &self.repository {
            return Ok(Source::Repository(repository.clone()));
        }
        let listing = self.latest_files(student_files)?;
        if self.entries.is_empty() || listing.has_any_of(student_files) {
            return Ok(Source::Files(listing));
        }
        let mut html = String::new();
        for entry in &self.entries {
            html += &String::from_utf8_lossy(&entry.read()?);
        }
        let problem = match &Repository::linked_from(&html)[..] {
            [only] => return Ok(Source::Repository(only.clone())),
            [] => "no link to a git repository",
            _ => "links to several git repositories",
        };
        Err(Unreadable::Submission(format!(
            "it is a link or text entry, with {problem}; open {}",
            self.entries[0].name
        )))
    }

    /// The latest attempt, with those of the student's files that only earlier ones have.
    fn latest_files(&self, student_files: &[PathBuf]) -> Result<Listing, Unreadable> {
        let mut attempts = self.attempts.iter().rev();
        let mut latest = Listing::of(attempts.next().map_or(&[], Vec::as_slice))?;
        for attempt in attempts {
            let has = |file: &PathBuf| latest.files.iter().any(|(path, _)| resembles(path, file));
            let (found, missing): (Vec<_>, Vec<_>) =
                student_files.iter().partition(|file| has(file));
            if missing.is_empty() {
                break;
            }
            let is_replaced = |path: &Path| {
                found.iter().any(|file| resembles(path, file))
                    || latest.files.iter().any(|(later, _)| later == path)
            };
            let mut earlier = Listing::of(attempt)?.files;
            earlier.retain(|(path, _)| !is_replaced(path));
            for file in missing {
                if earlier.iter().any(|(path, _)| resembles(path, file)) {
                    latest.carried_over.push((file.clone(), latest.files.len()));
                }
            }
            latest.files.extend(earlier);
        }
        Ok(latest)
    }
}

impl fmt::Debug for Submission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Submission");
        fields.field("name", &self.name).field("student", &self.student).finish_non_exhaustive()
    }
}

/// The key of a student who is known only by name.
pub(crate) fn key_of_name(name: &str) -> String {
    format!("name:{}", names::canonical(name))
}

/// The row that format 1 made for a folder or file: its stem, or `name_USER` for a Canvas upload.
fn former_name(node: &Node) -> String {
    let name = node.name.replacen("_LATE_", "_", 1);
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    match name.splitn(4, '_').collect::<Vec<_>>()[..] {
        _ if node.is_folder() => node.name.clone(),
        [student, user, upload, _] if is_number(user) && is_number(upload) => {
            format!("{student}_{user}")
        }
        _ => node.name.rsplit_once('.').map_or(&*node.name, |(stem, _)| stem).to_owned(),
    }
}
