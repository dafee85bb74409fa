//! Grading a class: [`intake`](crate::intake) finds its submissions, [`marking`](crate::marking)
//! tests each, and the [`gradebook`](crate::gradebook) turns the results into people's marks.

mod former;
mod preview;
mod run;

use std::path::{Path, PathBuf};

pub use preview::{Preview, PreviewRow};
use run::Run;

use crate::course::Course;
use crate::error::Error;
use crate::gradebook::adjustments::{self, ADJUSTMENTS, Adjustments};
use crate::gradebook::{self, Grade, Inputs, Record, Roster, Store, TestResult, total};
use crate::intake::{Assignment, Class};
use crate::marking::Examiner;
use crate::options::Options;

/// A course, ready to grade with.
pub struct Grader {
    options: Options,
    examiner: Examiner,
}

/// What came of grading.
#[derive(Debug)]
pub struct Report {
    /// One for each submission, in their order. If grading was stopped, only those that were done.
    pub grades: Vec<Grade>,
    /// Everybody in the output folder or on the roster, by name. With no folder, it is `grades`.
    pub class: Vec<Grade>,
    /// What was concluded about the roster and the output folder, in sentences.
    pub notices: Vec<String>,
    /// How many submissions the machine failed to grade. The next run tries them again.
    pub machine_faults: usize,
}

impl Grader {
    /// Reads the course's files, rubric and hidden positions.
    pub fn new(course: &Course, options: Options) -> Result<Self, Error> {
        // Once a folder has bots, new work gets one too, so that no bot is older than its mark.
        let needs_bots = |output| options.keep_bots || Store::has_bots(output);
        let keep_bots = options.output.as_deref().is_some_and(needs_bots);
        let examiner = Examiner::new(course, Options { keep_bots, ..options.clone() })?;
        Ok(Self { options, examiner })
    }

    /// Whether grades rest on positions that students have not seen. If not, they are provisional.
    pub fn has_hidden_positions(&self) -> bool {
        self.examiner.has_hidden_positions()
    }

    /// The submissions in `paths`: downloads from a platform, folders, zips, and lists of git URLs.
    pub fn find(&self, paths: &[PathBuf]) -> Result<Class, Error> {
        let canvas_users = self.roster()?.map(|roster| roster.canvas_users()).unwrap_or_default();
        Class::find(
            paths,
            self.options.layout,
            &self.examiner.rubric().student_files,
            &canvas_users,
        )
    }

    /// Who is in `class`, and what would be graded for each. Nothing is built, cloned or written.
    pub fn preview(&self, class: &Class) -> Result<Preview, Error> {
        Ok(preview::preview(class, self.assignment(), self.roster()?.as_ref(), self.full_mark()))
    }

    /// Grades a class, and calls `done` as each grade is known. If stopped, it returns those it has.
    pub fn grade(&self, class: &Class, done: impl Fn(&Grade) + Sync) -> Result<Vec<Grade>, Error> {
        self.run(class, done).map(|report| report.grades)
    }

    /// Like [`grade`](Self::grade), with the rest of the gradebook too. An empty `class` only brings
    /// the output folder up to date with the roster, the adjustments and the late rule.
    pub fn run(&self, class: &Class, done: impl Fn(&Grade) + Sync) -> Result<Report, Error> {
        // A slip in the roster or the adjustments shows now, and not after the builds.
        let mut roster = self.roster()?;
        let output = self.options.output.as_deref();
        output.map(|output| self.adjustments(output)).transpose()?;
        let store = output.map(Store::open).transpose()?;
        if let (Some(roster), Some(output)) = (&roster, output) {
            roster.save(output)?;
        }

        let blank = self.blank_grade();
        let run = Run::new(class, &self.examiner, &self.options, self.assignment(), store);
        let records = run.grade_all(|record| done(&record.grade(&blank)))?;
        let machine_faults = run.machine_faults();
        let (Some(store), Some(output)) = (run.into_store(), output) else {
            let grades: Vec<Grade> = records.iter().map(|record| record.grade(&blank)).collect();
            return Ok(Report {
                class: grades.clone(),
                grades,
                notices: Vec::new(),
                machine_faults,
            });
        };

        if let Some(roster) =
            roster.as_mut().filter(|_| !self.options.is_stopped() && machine_faults == 0)
        {
            roster.end_run(store.last_run());
            roster.save(output)?;
        }
        let published = gradebook::publish(
            &store,
            &Inputs {
                roster: roster.as_ref(),
                // The instructor may have typed more while the builds ran.
                adjustments: &self.adjustments(output)?,
                policy: &self.examiner.rubric().policy,
                handout: self.examiner.handout(),
                blank: &blank,
                full_mark: self.full_mark(),
                course: self.examiner.digest(),
                restores_bots: self.options.keep_bots,
            },
        )?;
        let grade = |record: &Record| match published.by_record.get(&record.key) {
            Some(&row) => published.grades[row].clone(),
            None => record.grade(&blank),
        };
        let grades = records.iter().map(grade).collect();
        Ok(Report { grades, class: published.grades, notices: published.notices, machine_faults })
    }

    fn roster(&self) -> Result<Option<Roster>, Error> {
        let Options { roster, column, output, .. } = &self.options;
        Roster::open(roster.as_deref(), column.as_deref(), output.as_deref())
    }

    fn adjustments(&self, output: &Path) -> Result<Adjustments, Error> {
        adjustments::read(
            &output.join(ADJUSTMENTS),
            &self.examiner.rubric().policy,
            self.full_mark(),
        )
    }

    fn assignment(&self) -> Assignment<'_> {
        Assignment {
            student_files: &self.examiner.rubric().student_files,
            handout: self.examiner.handout(),
            is_handout_blank: self.examiner.solution().is_some(),
        }
    }

    /// The tests' points, and those of the items marked by hand.
    fn full_mark(&self) -> f64 {
        let by_hand = self.examiner.rubric().policy.by_hand.iter().map(|item| item.points);
        total(by_hand.chain([self.examiner.total_points()]))
    }

    /// The grade of somebody whose tests were not run.
    fn blank_grade(&self) -> Grade {
        let tests = self.examiner.rubric().tests.iter();
        Grade {
            tests: tests.map(|(name, points)| TestResult::not_run(name, *points)).collect(),
            max_score: total([self.examiner.total_points()]),
            ..Grade::default()
        }
    }
}
