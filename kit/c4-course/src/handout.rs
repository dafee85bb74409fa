//! Writing the students' copy of a course.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::course::{Course, Files, read_text, scratch, write_files};
use crate::error::{At, Error};
use crate::rubric::{RUBRIC, Rubric};
use crate::{markers, stubs, tool};

/// The course file that becomes the handout's README.
const ASSIGNMENT_TEXT: &str = "docs/assignment.md";

impl Course {
    /// Writes the assignment without its solution to `folder`, which must be new or empty, and
    /// returns the files that hold the tasks. If the course has a fault, nothing is written.
    pub fn write_handout(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        self.check_destination(folder)?;
        let (files, edited) = self.handout_files()?;
        write_files(folder, &files)?;
        Ok(edited)
    }

    /// The handout's files, and which of them hold tasks.
    pub(crate) fn handout_files(&self) -> Result<(Files, Vec<PathBuf>), Error> {
        let mut files = self.assignment_files()?;
        let edited = self.take_out_solution(&mut files)?;
        if edited.is_empty() {
            return Err(Error::NoSolution(self.root.clone()));
        }
        let text = self.root.join(ASSIGNMENT_TEXT);
        let readme = read_text(&text)?;
        if !markers::regions(&readme).is_ok_and(|regions| regions.is_empty()) {
            return Err(Error::invalid(
                &text,
                "markers work only in Rust files; take them out, with any solution",
            ));
        }
        files.insert("README.md".into(), readme.into_bytes());
        files.insert(".gitignore".into(), b"target/\n".to_vec());
        let rubric = Rubric::read(&self.root, &files)?;
        if let Some(file) = edited.iter().find(|file| !rubric.student_files.contains(file)) {
            return Err(Error::invalid(
                &self.root.join(RUBRIC),
                format!("{} has tasks; add it to `student_files`", file.display()),
            ));
        }
        files.insert("Cargo.lock".into(), lock_file(&files)?);
        Ok((files, edited))
    }

    pub(crate) fn check_destination(&self, folder: &Path) -> Result<(), Error> {
        match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
            Ok(true) => {}
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) if error.kind() != ErrorKind::NotADirectory => return Err(error).at(folder),
            _ => return Err(Error::NotEmpty(folder.to_owned())),
        }
        // The next handout would include this one.
        let absolute = std::path::absolute(folder).at(folder)?;
        let existing = absolute.ancestors().find_map(|path| path.canonicalize().ok());
        let is_inside =
            |path: &Path| self.crates.iter().any(|name| path.starts_with(self.root.join(name)));
        if existing.as_deref().is_some_and(is_inside) {
            return Err(Error::InsideAssignment(folder.to_owned()));
        }
        Ok(())
    }

    /// Replaces each marked region with its stub, and returns the files that had any.
    pub(crate) fn take_out_solution(&self, files: &mut Files) -> Result<Vec<PathBuf>, Error> {
        let mut edited = Vec::new();
        // A handout keeps its hints, which have no regions under them any more.
        let has_region = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(markers::BEGIN);
        if !self.root.join(ASSIGNMENT_TEXT).exists() && !files.values().any(has_region) {
            return Ok(edited);
        }
        for (relative, bytes) in files {
            let path = self.root.join(relative);
            let at_path = |error| Error::Marker { path: path.clone(), error };
            let source = String::from_utf8_lossy(bytes);
            let regions = markers::regions(&source).map_err(at_path)?;
            if regions.is_empty() {
                continue;
            }
            if relative.extension().is_none_or(|ending| ending != "rs") {
                let problem =
                    "this holds a solution but is no Rust file; if it is a backup, move it out";
                return Err(Error::invalid(&path, problem));
            }
            *bytes = stubs::replace(&source, &regions).map_err(at_path)?.into_bytes();
            edited.push(relative.clone());
        }
        Ok(edited)
    }
}

/// The course's locked versions, less the packages that `files` do not use.
pub(crate) fn lock_file(files: &Files) -> Result<Vec<u8>, Error> {
    let scratch = scratch()?;
    write_files(scratch.path(), files)?;
    // Versions that are locked already need no network.
    let offline = files.contains_key(Path::new("Cargo.lock")).then_some("--offline");
    tool::run(
        Command::new("cargo")
            .args(["update", "--workspace", "--quiet"])
            .args(offline)
            .current_dir(scratch.path()),
    )?;
    let path = scratch.path().join("Cargo.lock");
    fs::read(&path).at(&path)
}
