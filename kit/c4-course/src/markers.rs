//! Finding the marked solution regions in a source file.
//!
//! A marker that is only nearly right is an error. Ignoring it would hand out the solution.

use std::ops::RangeInclusive;

const TODO: &str = "// TODO(student):";
pub(crate) const BEGIN: &str = "// BEGIN SOLUTION";
const END: &str = "// END SOLUTION";

/// A fault in a file's markers.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}: {problem}")]
pub struct MarkerError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong and how to mend it.
    pub problem: String,
}

impl MarkerError {
    pub(crate) fn new(line: usize, problem: impl Into<String>) -> Self {
        Self { line, problem: problem.into() }
    }
}

/// A part of the solution.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Region {
    /// From the BEGIN line to the END line, counted from 1.
    pub lines: RangeInclusive<usize>,
    /// The lines of the hint above it; none around helpers and imports.
    pub hint: Vec<String>,
}

enum State {
    Outside,
    InHint { start: usize, hint: Vec<String> },
    InSolution { start: usize, hint: Vec<String> },
}

/// The regions of `source`, in order.
pub(crate) fn regions(source: &str) -> Result<Vec<Region>, MarkerError> {
    let mut regions = Vec::new();
    let mut state = State::Outside;
    for (line, number) in source.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
        let fault = |problem: &str| Err(MarkerError::new(number, problem));
        let todo = line.strip_prefix(TODO).map(str::trim);
        state = match (state, line, todo) {
            (State::Outside, BEGIN, _) => State::InSolution { start: number, hint: Vec::new() },
            (State::InHint { hint, .. }, BEGIN, _) => State::InSolution { start: number, hint },
            (State::InSolution { start, hint }, END, _) => {
                regions.push(Region { lines: start..=number, hint });
                State::Outside
            }
            (State::InSolution { start, .. }, BEGIN, _)
            | (State::InSolution { start, .. }, _, Some(_)) => {
                return fault(&format!(
                    "regions cannot nest; close the one from line {start} with `{END}`"
                ));
            }
            (_, END, _) => {
                return fault(&format!("this closes no region; add `{BEGIN}` above the solution"));
            }
            (_, _, Some("")) => return fault("write the task's hint after the colon"),
            (State::Outside, _, Some(hint)) => {
                State::InHint { start: number, hint: vec![hint.to_owned()] }
            }
            (State::InHint { start, .. }, _, Some(_)) => return Err(lone_hint(start)),
            _ if let Some(meant) = misspelling_of(line) => {
                return fault(&format!(
                    "this looks like a marker; write exactly `{meant}`, on a line of its own"
                ));
            }
            (State::InHint { start, mut hint }, ..) => {
                let more = line.strip_prefix("//").ok_or_else(|| lone_hint(start))?;
                hint.push(more.trim().to_owned());
                State::InHint { start, hint }
            }
            (state, ..) => state,
        };
    }
    match state {
        State::Outside => Ok(regions),
        State::InHint { start, .. } => Err(lone_hint(start)),
        State::InSolution { start, .. } => {
            Err(MarkerError::new(start, format!("this region never ends; add `{END}`")))
        }
    }
}

fn lone_hint(line: usize) -> MarkerError {
    MarkerError::new(line, format!("`{BEGIN}` must come straight after this hint"))
}

/// The marker that `line` resembles, if any.
fn misspelling_of(line: &str) -> Option<&'static str> {
    let is_near = |text: &str, target: &str, edits: usize| {
        text.len().abs_diff(target.len()) <= edits && strsim::osa_distance(text, target) <= edits
    };
    let comment = ["//", "/*", "#", "<!--"].iter().find_map(|opener| line.split_once(opener))?.1;
    let words = comment.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let words: Vec<String> = words.map(str::to_ascii_lowercase).collect();
    // Prose may well say "end solution", but not as its opening words, or in capitals.
    let openings = (1..=words.len().min(3)).map(|count| words[..count].concat());
    let spellings = [
        (
            BEGIN,
            &[
                "beginsolution",
                "startsolution",
                "solutionbegin",
                "solutionstart",
                "beginofsolution",
            ][..],
        ),
        (END, &["endsolution", "stopsolution", "solutionend", "endofsolution"]),
        (TODO, &["todostudent"]),
    ];
    for opening in openings {
        for (marker, spellings) in spellings {
            let edits = if marker == BEGIN { 2 } else { 1 };
            if spellings.iter().any(|spelling| is_near(&opening, spelling, edits)) {
                return Some(marker);
            }
        }
    }
    let shouts =
        comment.split(|c: char| !c.is_ascii_alphabetic()).any(|word| is_near(word, "SOLUTION", 2));
    shouts.then_some(BEGIN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_tasks_and_helpers_with_any_line_ends() {
        let source = "// BEGIN SOLUTION\nuse a;\n// END SOLUTION\n  // TODO(student): one\n  // two\n  // BEGIN SOLUTION \n  x\n  // END SOLUTION";
        for source in [source.to_owned(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
            let helper = Region { lines: 1..=3, hint: vec![] };
            let task = Region { lines: 6..=8, hint: vec!["one".into(), "two".into()] };
            assert_eq!(regions(&source), Ok(vec![helper, task]));
        }
    }

    #[test]
    fn refuses_broken_structure() {
        for (source, line, problem) in [
            ("// BEGIN SOLUTION\nx", 1, "never ends"),
            ("x\n// END SOLUTION", 2, "closes no region"),
            ("// BEGIN SOLUTION\n// BEGIN SOLUTION\n// END SOLUTION\n// END SOLUTION", 2, "nest"),
            ("// BEGIN SOLUTION\n// TODO(student): x\n// END SOLUTION", 2, "nest"),
            ("// TODO(student): x\nsecret()\n", 1, "straight after"),
            ("// TODO(student): x", 1, "straight after"),
            ("// TODO(student):\n// BEGIN SOLUTION\n// END SOLUTION", 1, "hint"),
        ] {
            let error = regions(source).unwrap_err();
            assert!(error.line == line && error.problem.contains(problem), "{source}: {error}");
        }
    }

    #[test]
    fn refuses_misspelled_markers() {
        for line in [
            "// BEGIN SOLUTON",
            "//BEGIN SOLUTION",
            "// begin solution",
            "// BEGIN_SOLUTION",
            "/// BEGIN SOLUTION",
            "/* BEGIN SOLUTION */",
            "x(); // BEGIN SOLUTION",
            "// Start solution",
            "// SOLUTION BEGIN",
            "// BEIGN SOLUTION",
            "// BEGIN SOLUTION helpers",
            "// EDN SOLUTION",
            "// end of solution",
            "# END SOLUTION",
            "// TODO(studnet): x",
            "// TODO (student): x",
            "// todo(student) x",
            "// SOLUTION",
            "// beginsolution",
        ] {
            let error = regions(&format!("{line}\nsecret()")).unwrap_err();
            assert!(error.line == 1 && error.problem.contains("looks like"), "{line}: {error}");
        }
    }

    #[test]
    fn leaves_prose_alone() {
        let prose = "// Any solution will do.\n// TODO: tidy\n// The solution ends here.\n# A solution\n// The solution is short.";
        assert_eq!(regions(prose), Ok(vec![]));
    }
}
