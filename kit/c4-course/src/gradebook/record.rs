//! What is stored about one submission. Everything else in an output folder is derived from these.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::grade::{Grade, TestResult, total};
use crate::intake::{Student, Work};
use crate::remark::Remark;
use crate::similarity::Fingerprint;

/// The format that is written. Format 1 has no such field.
pub(super) const FORMAT: u32 = 2;

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(crate) struct Record {
    pub format: u32,
    /// A submission with the same key takes this one's place.
    pub key: String,
    pub name: String,
    pub student: Student,
    /// Which run first saw the work that has the mark. Runs count from 1.
    pub run: u64,
    /// True until a record that came from format 1 is graded again.
    pub is_from_format_1: bool,
    /// From reading the submission.
    pub remarks: Vec<Remark>,
    /// The marks that this one took the place of.
    pub history: Vec<Remark>,
    /// Why the latest submission has no mark. Any `mark` is then for an earlier one.
    pub problem: Option<String>,
    /// Which run first met that problem.
    #[serde(default)]
    pub problem_run: u64,
    /// What the download says about the latest submission, where `mark` is for an earlier one.
    #[serde(default)]
    pub unread: Option<Student>,
    pub mark: Option<Mark>,
    /// The latest date on the files that have the mark.
    pub dated: Option<SystemTime>,
    /// The digests of the work that this has replaced.
    #[serde(default)]
    pub replaced: Vec<String>,
}

/// What came of building and testing some work. It says nothing about whose work that is.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(crate) struct Mark {
    /// The digest of the course.
    pub course: String,
    /// The `--test-time` that it was marked with.
    pub test_seconds: Option<u64>,
    /// The digest of the student's files.
    pub work: String,
    pub tests: Vec<TestResult>,
    pub accuracy: Option<f64>,
    pub compile_errors: Vec<String>,
    pub remarks: Vec<Remark>,
    pub bot: Bot,
    pub fingerprint: Option<Fingerprint>,
    /// The student's Rust files, by their place in the assignment.
    pub sources: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bot {
    NotBuilt,
    CannotPlay,
    /// The digest under which its program is stored.
    Kept(String),
}

impl Mark {
    pub fn score(&self) -> f64 {
        total(self.tests.iter().map(|test| test.score))
    }

    pub fn bot_digest(&self) -> Option<&str> {
        match &self.bot {
            Bot::Kept(digest) => Some(digest),
            Bot::NotBuilt | Bot::CannotPlay => None,
        }
    }
}

impl Record {
    /// A record with no mark yet.
    pub fn new(key: String, name: String, student: Student) -> Self {
        Self {
            format: FORMAT,
            key,
            name,
            student,
            run: 0,
            is_from_format_1: false,
            remarks: Vec::new(),
            history: Vec::new(),
            problem: None,
            problem_run: 0,
            unread: None,
            mark: None,
            dated: None,
            replaced: Vec::new(),
        }
    }

    /// Takes in the `mark` that the `work` of `student` has earned in `run`. Older work never
    /// replaces the mark of newer, and where it only looks older, the instructor is asked.
    pub fn add_mark(&mut self, mut student: Student, work: Work, mark: Mark, run: u64) {
        student.handed_in = work.committed.clone().or(student.handed_in);
        let is_older = student.is_older_than(self.latest());
        let is_newer = self.latest().is_older_than(&student);
        let looks_older = self.replaced.contains(&mark.work) || self.is_dated_after(work.dated);
        match self.mark.as_ref().map(|known| known.work == mark.work) {
            _ if is_older && (self.mark.is_none() || self.is_from_format_1) => {
                let (latest, problem) = (self.latest().clone(), self.problem.clone());
                self.set_mark(student, work, mark, run);
                self.set_problem(&latest, &problem.unwrap_or_default(), run);
            }
            Some(true) if is_older => self.mark = Some(mark),
            Some(false) if is_older => self.add_history(Remark::OlderDownload),
            Some(false) if looks_older && !is_newer => self.add_history(Remark::UnclearOrder),
            _ => self.set_mark(student, work, mark, run),
        }
    }

    /// Whether its files and those `dated` both have dates, and its own is the later.
    pub fn is_dated_after(&self, dated: Option<SystemTime>) -> bool {
        self.dated.zip(dated).is_some_and(|(own, other)| own > other)
    }

    pub fn is_cloned(&self) -> bool {
        self.remarks.iter().any(|remark| matches!(remark, Remark::Cloned { .. }))
    }

    fn add_history(&mut self, remark: Remark) {
        if !self.history.contains(&remark) {
            self.history.push(remark);
        }
    }

    fn set_mark(&mut self, student: Student, work: Work, mark: Mark, run: u64) {
        match &self.mark {
            Some(earlier) if earlier.work == mark.work => {}
            Some(earlier) if self.is_from_format_1 => {
                let score = earlier.score();
                self.history.extend(
                    (score != mark.score()).then_some(Remark::EarlierVersionGave { score }),
                );
                self.run = run;
            }
            Some(earlier) => {
                self.history = vec![Remark::Replaces { score: earlier.score() }];
                self.replaced.push(earlier.work.clone());
                self.run = run;
            }
            None => self.run = run,
        }
        self.student = student;
        self.is_from_format_1 = false;
        (self.remarks, self.dated) = (work.remarks, work.dated);
        (self.problem, self.unread) = (None, None);
        self.history
            .retain(|remark| !matches!(remark, Remark::OlderDownload | Remark::UnclearOrder));
        self.mark = Some(mark);
    }

    /// Notes why the work of `student` has no mark. An earlier mark is kept, as a torn zip must not cost one.
    pub fn set_problem(&mut self, student: &Student, problem: &str, run: u64) {
        let problem = Some(c4_text::printable(problem));
        if self.problem != problem || self.latest() != student {
            self.problem_run = run;
        }
        let earlier = std::mem::replace(&mut self.student, student.clone());
        if self.mark.is_some() {
            (self.student.is_late, self.student.handed_in) = (earlier.is_late, earlier.handed_in);
            self.unread = Some(student.clone());
        } else {
            self.is_from_format_1 = false;
        }
        self.problem = problem;
    }

    /// What the download says about the latest submission, whether or not that has the mark.
    pub fn latest(&self) -> &Student {
        self.unread.as_ref().unwrap_or(&self.student)
    }

    /// The name of its row, where no roster has a better one.
    pub fn row_name(&self) -> &str {
        if self.student.id.is_some() { &self.student.name } else { &self.name }
    }

    /// The grade from the tests alone. What it has no mark for comes from `blank`.
    pub fn grade(&self, blank: &Grade) -> Grade {
        let mut grade = Grade {
            name: self.name.clone(),
            id: self.student.id.clone(),
            has_submission: true,
            late: self.student.lateness(),
            handed_in: self.student.handed_in.clone(),
            ..blank.clone()
        };
        if let Some(mark) = &self.mark {
            grade.score = mark.score();
            grade.test_score = Some(mark.score());
            grade.max_score = total(mark.tests.iter().map(|test| test.max_score));
            grade.is_final = true;
            grade.tests = mark.tests.clone();
            grade.accuracy = mark.accuracy;
            grade.compile_errors = mark.compile_errors.clone();
            grade.notes = [&self.remarks[..], &mark.remarks, &self.history].concat();
            self.problem.iter().for_each(|problem| grade.wait_for_latest_work(problem));
        } else {
            grade.problem = self.problem.clone();
        }
        grade
    }
}
