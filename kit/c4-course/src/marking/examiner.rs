//! A course, ready to examine submissions.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, iter};

use toml_edit::Item;

use super::builder::{Builder, Programs};
use super::diagnostics::{Cause, CompileError};
use super::hidden_positions::HiddenPositions;
use super::hidden_tests::{HIDDEN_TESTS, all_tests};
use super::libraries::{Libraries, share_libraries};
use super::outcome::{Examination, Failure, MachineFault, NoMark, Note, TestOutcome};
use super::runner::{Accuracy, TestRunner, Verdict};
use super::salvage::{Salvaged, Salvager, is_beside};
use super::suite::{self, Test};
use crate::course::{Course, Files, RUBRIC, SUITE, is_rust};
use crate::error::{At, Error};
use crate::options::Options;
use crate::rubric::{Rubric, parse_toml, task_of};
use crate::{digest, outline};

/// Raise this when a change here could change a mark, so that stored marks are made again.
const MARKING_VERSION: u32 = 2;

/// A course, ready to examine submissions. Several threads can use one at once.
pub(crate) struct Examiner {
    options: Options,
    rubric: Rubric,
    /// The rubric's tests and the hidden ones.
    tests: Vec<Test>,
    /// What students were given.
    handout: Files,
    /// The same as it is built: with the prepared suite, the hidden tests and shared libraries.
    workspace: Files,
    /// Where the hidden tests are in it. The name is random, so no student's code can include them.
    hidden_folder: PathBuf,
    libraries: Libraries,
    solution: Option<Files>,
    /// The course's own search, in the edition where students write theirs.
    provided: Files,
    runner: TestRunner,
    digest: String,
    /// Made for the first submission that needs a build.
    prepared: Mutex<Option<Arc<Prepared>>>,
}

struct Prepared {
    builder: Builder,
    /// False where the course is a student's own folder, with their errors in it.
    does_handout_build: bool,
}

/// The results of a submission so far.
struct Results {
    /// By the test's place in the list, once it has run.
    verdicts: Vec<Option<Verdict>>,
    accuracy: Option<Accuracy>,
    compile_errors: Vec<String>,
    notes: Vec<Note>,
}

impl Results {
    fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.verdicts.iter().filter_map(|verdict| match verdict {
            Some(Verdict::Failed(failure)) => Some(failure),
            _ => None,
        })
    }
}

impl Examiner {
    /// Reads the course's files, rubric, hidden tests and hidden positions. It builds nothing yet.
    pub fn new(course: &Course, options: Options) -> Result<Self, Error> {
        let with_solution = course.assignment_files()?;
        let mut handout = with_solution.clone();
        let has_solution = !course.take_out_solution(&mut handout)?.is_empty();
        let rubric = Rubric::read(&course.root, &handout)?;
        let mut solution = with_solution;
        if has_solution {
            course.select_edition(&mut solution)?;
        }
        solution.retain(|path, _| rubric.student_files.contains(path));

        let hidden_files = course.hidden_test_files()?;
        let tests = all_tests(&course.root, &rubric, &hidden_files)?;
        let positions = HiddenPositions::of(course)?;
        let provided = course.provided_files()?;

        let facts = serde_json::json!({
            "version": MARKING_VERSION,
            "files": ([&without_labels(&handout), &hidden_files, &provided].map(digest::of_work)),
            "tests": tests,
            "student_files": rubric.student_files,
            "search_tasks": rubric.search_tasks,
            "positions": positions.text(),
        });
        let digest = digest::of_bytes(facts.to_string().as_bytes());

        let mut workspace = handout.clone();
        let libraries = share_libraries(&mut workspace, &rubric.student_files)?;
        let hidden_folder = Path::new(SUITE).join(format!("hidden-{:x}", rand::random::<u64>()));
        for (path, bytes) in hidden_files {
            let relative = path.strip_prefix(HIDDEN_TESTS).unwrap_or(&path);
            workspace.insert(hidden_folder.join(relative), bytes);
        }
        suite::prepare(&mut workspace, &tests, &hidden_folder)?;

        Ok(Self {
            runner: TestRunner::new(&options, positions),
            options,
            rubric,
            tests,
            handout,
            workspace,
            hidden_folder,
            libraries,
            solution: has_solution.then_some(solution),
            provided,
            digest,
            prepared: Mutex::default(),
        })
    }

    pub fn rubric(&self) -> &Rubric {
        &self.rubric
    }

    /// What students were given.
    pub fn handout(&self) -> &Files {
        &self.handout
    }

    /// The student files as the course's own solution has them. A handout has none.
    pub fn solution(&self) -> Option<&Files> {
        self.solution.as_ref()
    }

    /// What all the tests are worth together, the hidden ones included.
    pub fn total_points(&self) -> f64 {
        self.tests.iter().map(|test| test.points).sum()
    }

    /// Whether accuracy is measured on positions that students have not seen.
    pub fn has_hidden_positions(&self) -> bool {
        !self.runner.positions.is_empty()
    }

    /// Changes with anything in the course that could change a student's results.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Builds and tests a student's `files`, which are named by their paths in the handout.
    pub fn examine(&self, files: &Files) -> Result<Examination, NoMark> {
        let mut results = Results {
            verdicts: iter::repeat_with(|| None).take(self.tests.len()).collect(),
            accuracy: None,
            compile_errors: Vec::new(),
            notes: Vec::new(),
        };
        if self.is_students_own_folder() {
            let added = self.libraries.added.iter().cloned();
            add_new(&mut results.notes, added.map(|name| Note::AddedLibrary { name }));
        }
        let own = self.build(files.clone(), &mut results)?;

        let is_of_search =
            |test: &Test| self.rubric.search_tasks.iter().any(|task| task == task_of(&test.name));
        self.run_tests(own.as_ref(), is_of_search, &mut results)?;
        let is_search_broken = results.failures().next().is_some();

        if is_search_broken && !self.provided.is_empty() {
            let mut work = files.clone();
            work.retain(|path, _| !self.provided.keys().any(|file| is_beside(path, file)));
            work.extend(self.provided.clone());
            let with_provided = self.build(work, &mut results)?;
            results.notes.push(Note::ProvidedSearchUsed);
            self.run_tests(with_provided.as_ref(), |test| !is_of_search(test), &mut results)?;
        } else {
            results.notes.extend(is_search_broken.then_some(Note::ProvidedSearchMissing));
            self.run_tests(own.as_ref(), |test| !is_of_search(test), &mut results)?;
        }

        let can_play = !results.failures().any(Failure::is_unfinished);
        let bot_path = own.as_ref().and_then(|own| own.bot.as_ref()).filter(|_| can_play);
        let bot = bot_path.map(|path| fs::read(path).at(path)).transpose()?;
        Ok(self.conclude(results, bot))
    }

    /// Builds what it can of `work`, and adds the errors and what they cost to `results`.
    fn build(&self, mut work: Files, results: &mut Results) -> Result<Option<Programs>, NoMark> {
        for (path, bytes) in &mut work {
            // The compiler counts a byte order mark in its places, and our tokens do not.
            if is_rust(path) {
                *bytes = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').into();
            }
        }
        let prepared = self.prepared()?;
        let salvager = Salvager {
            builder: &prepared.builder,
            student_files: &self.rubric.student_files,
            blank: prepared.does_handout_build.then_some(&self.handout),
            wants_bot: self.options.keep_bots,
        };
        let salvaged = salvager.build(work);
        outline::forget_sources();
        let Salvaged { programs, errors, items_left_out, files_left_out } = salvaged?;

        let mut notes = Vec::new();
        if errors.iter().any(|error| error.cause == Cause::UnknownLibrary) {
            notes.push(Note::UnknownLibrary { available: self.libraries.shared.clone() });
        }
        if files_left_out.is_empty() && !items_left_out.is_empty() && programs.is_some() {
            notes.push(Note::ItemsLeftOut { names: items_left_out });
        }
        notes.extend(files_left_out.into_iter().map(|file| Note::FileLeftOut { file }));
        add_new(&mut results.notes, notes);
        add_new(
            &mut results.compile_errors,
            errors.into_iter().map(|error| self.public_text(error)),
        );
        Ok(programs)
    }

    /// An error in a hidden test would quote its source.
    fn public_text(&self, error: CompileError) -> String {
        let hidden_name = self.hidden_folder.file_name().unwrap_or_default();
        if error.places.iter().any(|place| place.file.iter().any(|part| part == hidden_name)) {
            return "error: a hidden test does not compile with this code".to_owned();
        }
        error.text
    }

    /// Whether the course is a handout that a student has been working in.
    fn is_students_own_folder(&self) -> bool {
        self.solution.is_none() && !self.has_hidden_positions()
    }

    fn run_tests(
        &self,
        programs: Option<&Programs>,
        is_wanted: impl Fn(&Test) -> bool,
        results: &mut Results,
    ) -> Result<(), NoMark> {
        for (test, verdict) in self.tests.iter().zip(&mut results.verdicts) {
            if is_wanted(test) {
                NoMark::check_not_stopped(&self.options)?;
                *verdict = Some(match programs {
                    Some(programs) => {
                        self.runner.run(programs, &test.name, &mut results.accuracy)?
                    }
                    None => Verdict::Failed(Failure::NotBuilt),
                });
            }
        }
        Ok(())
    }

    fn conclude(&self, results: Results, bot: Option<Vec<u8>>) -> Examination {
        let Results { verdicts, accuracy, compile_errors, mut notes } = results;
        let (mut near_limit, mut too_slow, mut tests) = (None, None, Vec::new());
        for (test, verdict) in self.tests.iter().zip(verdicts.into_iter().flatten()) {
            let Test { name, points, is_hidden } = test.clone();
            let failure = match verdict {
                Verdict::Passed { is_near_time_limit } => {
                    near_limit = near_limit.or(is_near_time_limit.then(|| name.clone()));
                    None
                }
                Verdict::Failed(failure) => Some(failure),
            };
            if matches!(failure, Some(Failure::OutOfTime { .. })) {
                too_slow.get_or_insert(name.clone());
            }
            tests.push(TestOutcome { name, points, is_hidden, failure });
        }
        notes.extend(near_limit.map(|test| Note::NearTimeLimit { test }));
        notes.extend(too_slow.map(|test| Note::TooSlow { test }));
        notes.extend((self.options.keep_bots && bot.is_none()).then_some(Note::NoBot));
        let (accuracy, choices) = accuracy.map(|found| (found.percent, found.choices)).unzip();
        Examination { tests, accuracy, choices, compile_errors, notes, bot }
    }

    fn prepared(&self) -> Result<Arc<Prepared>, NoMark> {
        let mut slot = self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(prepared) = &*slot {
            return Ok(prepared.clone());
        }
        NoMark::check_not_stopped(&self.options)?;
        let example = self.solution.clone().unwrap_or_default();
        let (builder, errors) =
            Builder::new(&self.workspace, example, &self.options).map_err(as_fault_for_all)?;
        if let Some(error) = errors.first().filter(|_| !self.is_students_own_folder()) {
            let text = error.text.replace(&*self.hidden_folder.to_string_lossy(), HIDDEN_TESTS);
            let detail = format!("the course's handout does not build; mend it first\n{text}");
            return Err(NoMark::Course(Error::Tool { command: "cargo build".into(), detail }));
        }
        let prepared = Arc::new(Prepared { builder, does_handout_build: errors.is_empty() });
        Ok(slot.insert(prepared).clone())
    }
}

/// The `handout` without what changes no test's result: the rubric's own text, with its late rule
/// and comments, and the version numbers in the lock file and the workspace's manifest.
fn without_labels(handout: &Files) -> Files {
    let mut files = handout.clone();
    files.retain(|path, _| path != Path::new(RUBRIC) && path != Path::new("Cargo.lock"));
    if let Ok(manifest) = parse_toml(handout, Path::new("Cargo.toml")) {
        let version =
            manifest.get("workspace").and_then(|table| table.get("package")?.get("version"));
        let own_version =
            format!("version = {:?}", version.and_then(Item::as_str).unwrap_or_default());
        files.insert("Cargo.toml".into(), manifest.to_string().replace(&own_version, "").into());
    }
    files
}

/// Without the libraries nobody can be graded, so a fault in building them ends the whole run.
fn as_fault_for_all(no_mark: NoMark) -> NoMark {
    match no_mark {
        NoMark::Machine(MachineFault::System(error)) => NoMark::Course(error),
        NoMark::Machine(MachineFault::Compiler(output)) => {
            let detail = format!(
                "nobody was graded, as the course's libraries did not build. Check the machine's \
                 free disk space and memory, and that `cargo test` builds in the course folder.\n\
                 {output}"
            );
            NoMark::Course(Error::Tool { command: "cargo build".into(), detail })
        }
        other => other,
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
