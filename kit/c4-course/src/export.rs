//! The kit and the course, packed for other places. None of these holds the solution.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::course::{Course, Files, write_files};
use crate::error::{At, Error};
use crate::grade::HIDDEN_POSITIONS;
use crate::handout::lock_file;
use crate::rubric::Rubric;

const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("../templates/setup.sh")),
    ("run_autograder", include_str!("../templates/run_autograder")),
];

/// The most tests that Classroom 50 takes.
const CLASSROOM_TESTS: usize = 100;

impl Course {
    /// Writes the source of `c4` alone, ready for `cargo install`, to a new or empty folder.
    pub fn export_kit(&self, folder: &Path) -> Result<(), Error> {
        self.check_destination(folder)?;
        write_files(folder, &self.kit_files()?)
    }

    fn kit_files(&self) -> Result<Files, Error> {
        let kit = self.root.join("kit");
        let folders = fs::read_dir(&kit)
            .at(&kit)?
            .flatten()
            .filter(|entry| entry.path().join("Cargo.toml").is_file());
        let mut crates: Vec<String> =
            folders.map(|entry| format!("kit/{}", entry.file_name().display())).collect();
        crates.sort();
        let mut files = self.workspace_files(&crates)?;
        // The kit's tests need the course.
        files.retain(|path, _| path.iter().nth(2).is_none_or(|folder| folder != "tests"));
        files.insert("README.md".into(), include_bytes!("../templates/kit-readme.md").to_vec());
        files.insert("Cargo.lock".into(), lock_file(&files)?);
        Ok(files)
    }

    /// Writes a Gradescope autograder: the kit, the handout and the hidden positions.
    pub fn export_gradescope(&self, path: &Path) -> Result<(), Error> {
        let mut course = self.handout_files()?.0;
        let hidden = self.hidden_positions()?.text();
        course.extend((!hidden.is_empty()).then(|| (HIDDEN_POSITIONS.into(), hidden.into_bytes())));
        let under = |top: &'static str, files: Files| {
            files.into_iter().map(move |(path, bytes)| (Path::new(top).join(path), bytes))
        };
        let scripts = SCRIPTS
            .map(|(name, text)| (PathBuf::from(name), text.replace("\r\n", "\n").into_bytes()));
        let files = scripts
            .into_iter()
            .chain(under("kit", self.kit_files()?))
            .chain(under("course", course));
        let mut zip = ZipWriter::new(File::create_new(path).at(path)?);
        for (name, bytes) in files {
            let mode = if bytes.starts_with(b"#!/") { 0o755 } else { 0o644 };
            zip.start_file_from_path(name, SimpleFileOptions::default().unix_permissions(mode))
                .at(path)?;
            zip.write_all(&bytes).at(path)?;
        }
        zip.finish().at(path).map(drop)
    }

    /// The rubric as a Classroom 50 test list. It runs the handout's own tests.
    pub fn classroom_tests(&self) -> Result<Value, Error> {
        let rubric = Rubric::read(&self.root, &self.assignment_files()?)?;
        if rubric.tests.len() > CLASSROOM_TESTS {
            return Err(Error::invalid(
                &self.root,
                format!("Classroom 50 takes at most {CLASSROOM_TESTS} tests; join some"),
            ));
        }
        let tests = rubric.tests.iter().map(|(name, points)| {
            // An early `exit(0)` would satisfy cargo, so look for the test's own result.
            let run = format!("cargo test --test suite -- --exact {name} > test.log 2>&1; cat test.log; grep -q 'ok. 1 passed' test.log");
            let points = if points.fract() == 0.0 { json!(*points as u64) } else { json!(points) };
            json!({"name": name, "type": "run", "setup": "cargo test --no-run", "run": run, "timeout": 120, "points": points})
        });
        Ok(json!({"runtime": {"rust": "stable"}, "tests": Value::from_iter(tests)}))
    }
}
