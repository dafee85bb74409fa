//! A grade in words, for the student.

use std::fmt;

use super::grade::{Grade, HandMark, TestResult};
use crate::remark::Remark;

impl Grade {
    /// What the student is told. It leaves out the instructor's reasons, and other people's marks.
    pub(crate) fn feedback(&self) -> String {
        let mut told = self.clone();
        // Feedback from format 1 may have gone out already, so it stays as it was.
        told.is_final |= told.notes.contains(&Remark::FromEarlierVersion);
        told.notes.retain(Remark::is_for_student);
        told.to_string()
    }

    fn write_failures(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Tests that fail for the same reason share one explanation.
        let failures: Vec<&TestResult> = self.failures().collect();
        for alike in failures.chunk_by(|a, b| a.output == b.output) {
            for TestResult { name, max_score, .. } in alike {
                match max_score {
                    0.0 => writeln!(f, "FAILED {name} (no points)")?,
                    points => writeln!(f, "FAILED {name} (-{points})")?,
                }
            }
            writeln!(f, "\n    {}\n", alike[0].output.replace('\n', "\n    "))?;
        }
        Ok(())
    }

    fn write_points(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (task, score, max_score) in self.tasks() {
            writeln!(f, "{task:24}{score:>4} / {max_score}")?;
        }
        for HandMark { name, score, max_score } in &self.by_hand {
            let score = score.map_or("-".to_owned(), |score| score.to_string());
            writeln!(f, "{name:24}{score:>4} / {max_score}")?;
        }
        if let Some(accuracy) = self.accuracy {
            writeln!(f, "Accuracy against perfect play: {accuracy:.1}%")?;
        }
        writeln!(f)
    }

    fn write_next_step(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.failures().find(|test| test.max_score > 0.0 && !test.is_hidden) {
            Some(_) if !self.compile_errors.is_empty() => {
                writeln!(f, "Next: mend the compiler's errors; `cargo check` shows them.")
            }
            Some(test) => writeln!(f, "Next: run `cargo test {}` and mend that first.", test.name),
            None => Ok(()),
        }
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
        if self.test_score.is_some() {
            self.write_failures(f)?;
            self.write_points(f)?;
        }
        let so_far = if self.is_final { "" } else { " so far" };
        writeln!(f, "{}: {} / {}{so_far}", self.name, self.score, self.max_score)?;
        self.write_next_step(f)
    }
}
