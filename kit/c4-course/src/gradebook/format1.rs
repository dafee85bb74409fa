//! Records of format 1, which version 0.1 wrote: a finished grade, under the name of its folder.

use serde::Deserialize;

use super::grade::TestResult;
use super::record::{Bot, Mark, Record};
use crate::intake::{Layout, Student, key_of_name};
use crate::names;
use crate::remark::Remark;

/// Format 1 has its remarks only as sentences, so they are told apart by how they start.
const REPLACES: &str = "This replaces a submission that had ";
const STANDS: &str = "This mark is for an earlier submission. The latest was not graded: ";

#[derive(Deserialize)]
pub(super) struct OldRecord {
    course: String,
    work: String,
    grade: OldGrade,
}

#[derive(Deserialize)]
struct OldGrade {
    name: String,
    tests: Vec<TestResult>,
    accuracy: Option<f64>,
    problem: Option<String>,
    notes: Vec<String>,
    compile_errors: Vec<String>,
}

impl OldRecord {
    pub fn name(&self) -> &str {
        &self.grade.name
    }

    /// The same record in today's format.
    pub fn upgrade(self, bot: Bot) -> Record {
        let OldGrade { name, tests, accuracy, mut problem, notes, compile_errors } = self.grade;
        let mark = problem.is_none().then(|| Mark {
            course: self.course,
            test_seconds: None,
            work: self.work,
            tests,
            accuracy,
            compile_errors,
            remarks: Vec::new(),
            bot,
            fingerprint: None,
            sources: Default::default(),
        });
        let (mut remarks, mut history) = (Vec::new(), Vec::new());
        for note in notes {
            let replaced =
                note.strip_prefix(REPLACES).map(|score| score.trim_end_matches('.').parse());
            match (replaced, note.strip_prefix(STANDS)) {
                (Some(Ok(score)), _) => history.push(Remark::Replaces { score }),
                (_, Some(latest)) => problem = Some(latest.to_owned()),
                _ => remarks.push(Remark::Text(note)),
            }
        }
        let student = Student::new(Layout::Folders, &name, None);
        let record = Record::new(key_of_name(&names::file_safe(&name)), name, student);
        Record { is_from_format_1: true, remarks, history, problem, mark, ..record }
    }
}

/// Who a name of format 1 stands for, if it is Moodle's folder or has the form of Canvas's `name_USER`.
pub(super) fn platform_student(name: &str) -> Option<Student> {
    let (layout, who) = match name.split_once("_assignsubmission_") {
        Some((who, _)) => (Layout::Moodle, who),
        None => (Layout::Canvas, name),
    };
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| id.parse::<u64>().is_ok())?;
    Some(Student::new(layout, name, Some(id)))
}
