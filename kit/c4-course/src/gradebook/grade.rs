//! One student's grade.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::marking::TestOutcome;
use crate::remark::Remark;
use crate::rubric::task_of;

/// One student's result. It displays as feedback, with the remarks for the instructor too.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Grade {
    /// No two in a gradebook have the same.
    pub name: String,
    /// What the platform or the roster knows the student by.
    pub id: Option<String>,
    /// The mark: the tests and the items marked by hand, less any late penalty, or else an override.
    pub score: f64,
    /// The points of the whole rubric.
    pub max_score: f64,
    /// Whether there is a mark, and it waits for nothing. Only such marks go back to the platform.
    pub is_final: bool,
    /// False for somebody on the roster who handed in nothing.
    pub has_submission: bool,
    /// The points from the tests alone, if they were run.
    pub test_score: Option<f64>,
    /// Each test, in the rubric's order.
    pub tests: Vec<TestResult>,
    /// Each item that is marked by hand.
    pub by_hand: Vec<HandMark>,
    /// The percentage of right moves on the hidden positions, if it was measured.
    pub accuracy: Option<f64>,
    /// What the platform says, if the work is late.
    pub late: Option<String>,
    /// When the work was handed in, if the platform says.
    pub handed_in: Option<String>,
    /// The points that the late rule took off.
    pub late_penalty: f64,
    /// Why there is no mark, if so. The score of 0 then means nothing.
    pub problem: Option<String>,
    /// Everything else that there is to know.
    #[serde(serialize_with = "as_sentences")]
    pub notes: Vec<Remark>,
    /// What the compiler objected to.
    pub compile_errors: Vec<String>,
}

/// One test's result.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct TestResult {
    /// `task::test`.
    pub name: String,
    /// The points earned: all or none.
    pub score: f64,
    /// The points to be had.
    pub max_score: f64,
    /// `passed` or `failed`.
    pub status: Status,
    /// Why it failed.
    pub output: String,
    /// Whether it is one of the instructor's own, and not in the handout.
    #[serde(default)]
    pub is_hidden: bool,
}

/// Whether a test ran to its end.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Status {
    Passed,
    Failed,
}

/// The points for an item that the instructor marks.
#[derive(Clone, Debug, Serialize)]
pub struct HandMark {
    /// As in the rubric.
    pub name: String,
    /// `None` until it is marked.
    pub score: Option<f64>,
    /// The points to be had.
    pub max_score: f64,
}

impl TestResult {
    /// A test that was not run, as the submission could not be graded.
    pub(crate) fn not_run(name: &str, points: f64) -> Self {
        Self {
            name: name.to_owned(),
            score: 0.0,
            max_score: points,
            status: Status::Failed,
            output: "It was not run.".to_owned(),
            is_hidden: false,
        }
    }

    fn task(&self) -> &str {
        task_of(&self.name)
    }
}

impl From<TestOutcome> for TestResult {
    fn from(outcome: TestOutcome) -> Self {
        let TestOutcome { name, points, is_hidden, failure } = outcome;
        let (status, score, output) = match failure {
            None => (Status::Passed, points, String::new()),
            Some(failure) => (Status::Failed, 0.0, failure.to_string()),
        };
        Self { name, score, max_score: points, status, output, is_hidden }
    }
}

/// A sum of points, without the rounding error that adding fractions leaves.
pub(crate) fn total(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().fold(0.0, |sum, points| sum + points) * 1000.0).round() / 1000.0
}

/// Every task. Grades from before a change to the rubric may have others than the rest.
pub fn task_names(grades: &[Grade]) -> Vec<&str> {
    let mut names = Vec::new();
    for task in grades.iter().flat_map(|grade| &grade.tests).map(TestResult::task) {
        if !names.contains(&task) {
            names.push(task);
        }
    }
    names
}

fn as_sentences<S: Serializer>(remarks: &[Remark], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(remarks.iter().map(Remark::to_string))
}

impl Grade {
    /// The score, if it is a mark.
    pub fn mark(&self) -> Option<f64> {
        self.problem.is_none().then_some(self.score)
    }

    pub(super) fn hold_back(&mut self, reason: Remark) {
        self.notes.push(reason);
        self.is_final = false;
    }

    /// Holds the mark back, as later work has a `problem` and no mark.
    pub(super) fn wait_for_latest_work(&mut self, problem: &str) {
        self.hold_back(Remark::AwaitsLatestWork);
        self.notes.push(Remark::EarlierMarkStands { problem: problem.to_owned() });
    }

    /// Each task, with the points earned and the points to be had.
    pub fn tasks(&self) -> impl Iterator<Item = (&str, f64, f64)> {
        task_names(std::slice::from_ref(self)).into_iter().map(|task| {
            let tests = || self.tests.iter().filter(|test| test.task() == task);
            (task, total(tests().map(|test| test.score)), total(tests().map(|test| test.max_score)))
        })
    }

    /// The points for `task`, if its tests were run.
    pub fn task_score(&self, task: &str) -> Option<f64> {
        self.test_score?;
        self.tasks().find(|(name, ..)| *name == task).map(|(_, score, _)| score)
    }

    /// The tests that were run, and failed.
    pub(crate) fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| self.test_score.is_some() && test.status == Status::Failed)
    }

    /// What an instructor should know at a glance, in one line. What holds the mark back leads.
    pub fn remarks(&self) -> String {
        let mut sentences = Vec::new();
        match &self.problem {
            Some(problem) if self.has_submission => {
                sentences.push(format!("NOT GRADED: {problem}"))
            }
            Some(_) => sentences.push("Handed in nothing.".to_owned()),
            None => {}
        }
        if !self.compile_errors.is_empty() {
            sentences.push("Some code does not compile.".to_owned());
        }
        let mut notes = Vec::from_iter(&self.notes);
        notes.sort_by_key(|note| !note.holds_mark_back());
        sentences.extend(notes.into_iter().map(Remark::to_string));
        sentences.join(" ").replace('\n', " ")
    }

    /// Whether the instructor should check something before the mark goes out.
    pub(crate) fn needs_a_look(&self) -> bool {
        self.has_submission && self.problem.is_some()
            || !self.compile_errors.is_empty()
            || self.notes.iter().any(Remark::needs_a_look)
    }

    /// The contents of Gradescope's `results.json`.
    pub fn to_gradescope(&self) -> Value {
        let test = |(test, number): (&TestResult, usize)| {
            json!({
                "name": test.name,
                "number": number.to_string(),
                "score": test.score,
                "max_score": test.max_score,
                "status": test.status,
                "output": test.output,
                "output_format": "text",
                "visibility": if test.is_hidden { "after_published" } else { "visible" },
            })
        };
        json!({
            "score": self.score,
            "output": format!("{}\n\n{}", self.remarks(), self.compile_errors.join("\n\n")).trim(),
            "output_format": "text",
            "tests": Value::from_iter(self.tests.iter().zip(1..).map(test)),
            "leaderboard": [{"name": "Accuracy", "value": self.accuracy.unwrap_or(0.0), "order": "desc"}],
        })
    }
}
