//! One grade, and the ways that it is shown.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// One submission's result. It displays as feedback for the student.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Grade {
    /// The submission's name.
    pub name: String,
    /// The points earned.
    pub score: f64,
    /// The points of the whole rubric.
    pub max_score: f64,
    /// Each test, in the rubric's order.
    pub tests: Vec<TestResult>,
    /// The percentage of right moves on the hidden positions, if it was measured.
    pub accuracy: Option<f64>,
    /// Why the submission could not be graded, if so. It then needs a person's look.
    pub problem: Option<String>,
    /// Missing files, and changes to fixed ones.
    pub notes: Vec<String>,
    /// What the compiler objected to.
    pub compile_errors: Vec<String>,
}

/// One test's result.
#[derive(Clone, Debug, Deserialize, Serialize)]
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
}

/// Whether a test ran to its end.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Status {
    Passed,
    Failed,
}

impl TestResult {
    pub(super) fn new(name: &str, points: f64, failure: Option<String>) -> Self {
        let (status, score) =
            if failure.is_none() { (Status::Passed, points) } else { (Status::Failed, 0.0) };
        let output = failure.unwrap_or_default();
        Self { name: name.to_owned(), score, max_score: points, status, output }
    }

    fn task(&self) -> &str {
        self.name.split("::").next().unwrap_or_default()
    }
}

/// A sum of points, without the dust that adding fractions leaves.
pub(super) fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, points| sum + points) * 1000.0).round() / 1000.0
}

impl Grade {
    /// Each task, with the points earned and the points to be had.
    pub fn tasks(&self) -> impl Iterator<Item = (&str, f64, f64)> {
        let tasks = self.tests.chunk_by(|a, b| a.task() == b.task());
        tasks.map(|tests| {
            (
                tests[0].task(),
                total(tests.iter().map(|test| test.score)),
                total(tests.iter().map(|test| test.max_score)),
            )
        })
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.status == Status::Failed)
    }

    /// What an instructor should know at a glance, in one line.
    pub fn remarks(&self) -> String {
        let problem = self
            .problem
            .iter()
            .map(|problem| format!("NOT GRADED: {}", problem.replace('\n', " ")));
        let compile =
            (!self.compile_errors.is_empty()).then(|| "Some code does not compile.".to_owned());
        problem.chain(compile).chain(self.notes.iter().cloned()).collect::<Vec<_>>().join(" ")
    }

    /// The contents of Gradescope's `results.json`.
    pub fn to_gradescope(&self) -> Value {
        let test = |(test, number): (&TestResult, usize)| {
            json!({
                "name": test.name, "number": number.to_string(), "score": test.score, "max_score": test.max_score,
                "status": test.status, "output": test.output, "output_format": "text", "visibility": "visible",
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

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(problem) = &self.problem {
            return writeln!(f, "{} could not be graded: {problem}", self.name);
        }
        for note in &self.notes {
            writeln!(f, "Note: {note}\n")?;
        }
        for error in &self.compile_errors {
            writeln!(f, "{error}\n")?;
        }
        // Tests that fail for the same reason share one explanation.
        for same in self.failures().collect::<Vec<_>>().chunk_by(|a, b| a.output == b.output) {
            for TestResult { name, max_score, .. } in same {
                match max_score {
                    0.0 => writeln!(f, "FAILED {name} (no points)")?,
                    points => writeln!(f, "FAILED {name} (-{points})")?,
                }
            }
            writeln!(f, "\n    {}\n", same[0].output.replace('\n', "\n    "))?;
        }
        for (task, score, most) in self.tasks() {
            writeln!(f, "{task:24}{score:>4} / {most}")?;
        }
        if let Some(accuracy) = self.accuracy {
            writeln!(f, "Accuracy against perfect play: {accuracy:.1}%")?;
        }
        writeln!(f, "\n{}: {} / {}", self.name, self.score, self.max_score)?;
        match self.failures().find(|test| test.max_score > 0.0) {
            Some(_) if !self.compile_errors.is_empty() => {
                writeln!(f, "Next: mend the compiler's errors; `cargo check` shows them.")
            }
            Some(test) => writeln!(f, "Next: run `cargo test {}` and mend that first.", test.name),
            None => Ok(()),
        }
    }
}
