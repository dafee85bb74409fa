//! The kit and the course, packed for other places. None of these holds the solution.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::course::{Course, Files, RUBRIC, write_files};
use crate::error::{At, Error};
use crate::handout::{PROVIDED_FOLDER, lock_file};
use crate::marking::{Examiner, HIDDEN_POSITIONS, HiddenPositions};
use crate::options::Options;
use crate::rubric::Rubric;

const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("../templates/setup.sh")),
    ("run_autograder", include_str!("../templates/run_autograder")),
];

/// The limits of Classroom 50's schema.
const CLASSROOM_TESTS: usize = 100;
const CLASSROOM_POINTS: f64 = 1000.0;
const CLASSROOM_NAME_BYTES: usize = 100;

/// For the build, and again for each test. It is the grader's own limit, so slow code passes here too.
const CLASSROOM_SECONDS: u64 = 300;

impl Course {
    /// Writes the source of `c4` alone, ready for `cargo install`, to a new or empty folder.
    pub fn export_kit(&self, folder: &Path) -> Result<(), Error> {
        self.check_destination(folder)?;
        write_files(folder, &self.kit_files()?)
    }

    fn kit_files(&self) -> Result<Files, Error> {
        let kit = self.root.join("kit");
        let mut crates = Vec::new();
        for entry in fs::read_dir(&kit).at(&kit)? {
            let entry = entry.at(&kit)?;
            if entry.path().join("Cargo.toml").is_file() {
                crates.push(format!("kit/{}", entry.file_name().display()));
            }
        }
        crates.sort();
        let mut files = self.workspace_files(&crates)?;
        // The kit's tests need the course.
        files.retain(|path, _| path.iter().nth(2).is_none_or(|folder| folder != "tests"));
        files.insert("README.md".into(), include_bytes!("../templates/kit-readme.md").to_vec());
        files.insert("Cargo.lock".into(), lock_file(&files)?);
        Ok(files)
    }

    /// Writes a Gradescope autograder: the kit, the handout, and what is hidden from students.
    pub fn export_gradescope(&self, path: &Path) -> Result<(), Error> {
        let mut files = Files::new();
        for (name, script) in SCRIPTS {
            files.insert(name.into(), script.replace("\r\n", "\n").into_bytes());
        }
        files.extend(under("kit", self.kit_files()?));
        files.extend(under("course", self.files_for_grading()?));

        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            let mode = if bytes.starts_with(b"#!/") { 0o755 } else { 0o644 };
            let options = SimpleFileOptions::default().unix_permissions(mode);
            zip.start_file_from_path(name, options).at(path)?;
            zip.write_all(&bytes).at(path)?;
        }
        let bytes = zip.finish().at(path)?.into_inner();
        File::create_new(path).and_then(|mut file| file.write_all(&bytes)).at(path)
    }

    /// A course that grades as this one does, but has no solution.
    fn files_for_grading(&self) -> Result<Files, Error> {
        // A fault in the hidden files is better found now than by the first student.
        Examiner::new(self, Options::default())?;

        let (mut files, _) = self.handout_files()?;
        let positions = HiddenPositions::of(self)?;
        if !positions.is_empty() {
            files.insert(HIDDEN_POSITIONS.into(), positions.text().into_bytes());
        }
        files.extend(self.hidden_test_files()?);
        files.extend(under(PROVIDED_FOLDER, self.provided_files()?));
        Ok(files)
    }

    /// The rubric as the list that Classroom 50's `--tests` option takes. It runs the handout's own
    /// tests, so the hidden ones are not in it.
    pub fn classroom_tests(&self) -> Result<Value, Error> {
        let mut handout = self.assignment_files()?;
        self.take_out_solution(&mut handout)?;
        let rubric = Rubric::read(&self.root, &handout)?;
        let refusal = |problem: String| {
            Error::invalid(&self.root.join(RUBRIC), format!("Classroom 50 takes {problem}"))
        };
        if rubric.tests.len() > CLASSROOM_TESTS {
            return Err(refusal(format!("at most {CLASSROOM_TESTS} tests; join some")));
        }

        let mut tests = Vec::new();
        for (name, points) in rubric.tests {
            if points.fract() != 0.0 || points > CLASSROOM_POINTS {
                return Err(refusal(format!(
                    "only whole points, up to {CLASSROOM_POINTS}; change the {points} for {name}"
                )));
            } else if name.len() > CLASSROOM_NAME_BYTES {
                return Err(refusal(format!(
                    "names of at most {CLASSROOM_NAME_BYTES} bytes; shorten {name}"
                )));
            }
            // An early `exit(0)` would satisfy cargo, so look for the test's own result.
            let run = format!(
                "cargo test --test suite -- --exact '{name}' > test.log 2>&1; cat test.log; \
                 grep -q 'ok. 1 passed' test.log"
            );
            tests.push(json!({
                "name": name,
                "type": "run",
                "setup": "cargo test --test suite --no-run",
                "run": run,
                "timeout": CLASSROOM_SECONDS,
                "points": points as u64,
            }));
        }
        Ok(Value::Array(tests))
    }
}

/// `files`, moved into `folder`.
fn under(folder: &str, files: Files) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    files.into_iter().map(move |(path, bytes)| (Path::new(folder).join(path), bytes))
}
