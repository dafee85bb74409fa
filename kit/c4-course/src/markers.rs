//! Finding the markers in a course's files.
//!
//! ```text
//! // TODO(student): a hint     optional; it makes the region below a task
//! // BEGIN SOLUTION            what follows is taken out of the handout
//! // END SOLUTION
//!
//! // BEGIN SOLUTION search     taken out in the search edition, and given in any other
//! // END SOLUTION
//!
//! // BEGIN EDITION search      what follows is in the search edition only
//! // END EDITION
//! ```
//!
//! A marker that is only nearly right is an error. Ignoring it would hand out the solution.

use std::ops::RangeInclusive;

const TODO: &str = "// TODO(student):";
pub(crate) const BEGIN: &str = "// BEGIN SOLUTION";
const END: &str = "// END SOLUTION";
const BEGIN_EDITION: &str = "BEGIN EDITION";
const END_EDITION: &str = "END EDITION";

/// One of the assignments that a course can hand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// The search is given.
    Classic,
    /// Students write the search too.
    Search,
}

impl Edition {
    /// The edition of this name in a marker or a rubric.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "classic" => Some(Self::Classic),
            "search" => Some(Self::Search),
            _ => None,
        }
    }
}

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
    /// The one edition whose students write this part, or `None` if all do.
    pub edition: Option<Edition>,
}

impl Region {
    /// Whether the students of `edition` write this part themselves.
    pub fn is_taken_out(&self, edition: Edition) -> bool {
        self.edition.is_none_or(|only| only == edition)
    }
}

/// What one line of a file is.
enum Line<'a> {
    Todo(&'a str),
    BeginSolution(Option<Edition>),
    EndSolution,
    BeginEdition(Edition),
    EndEdition,
    Text(&'a str),
}

impl<'a> Line<'a> {
    /// Reads the line with this `number`, and refuses one that is nearly a marker.
    fn read(line: &'a str, number: usize) -> Result<Self, MarkerError> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let comment = whole_line_comment(line).unwrap_or_default();
        let edition_after = |marker: &str, text: &str| {
            Edition::named(text.strip_prefix(marker)?.strip_prefix(' ')?)
        };
        if let Some(hint) = line.strip_prefix(TODO) {
            Ok(Self::Todo(hint.trim()))
        } else if line == BEGIN {
            Ok(Self::BeginSolution(None))
        } else if let Some(edition) = edition_after(BEGIN, line) {
            Ok(Self::BeginSolution(Some(edition)))
        } else if line == END {
            Ok(Self::EndSolution)
        } else if let Some(edition) = edition_after(BEGIN_EDITION, comment) {
            Ok(Self::BeginEdition(edition))
        } else if comment == END_EDITION {
            Ok(Self::EndEdition)
        } else if let Some(meant) = misspelling_of(line) {
            let problem =
                format!("this looks like a marker; write exactly `{meant}`, on a line of its own");
            Err(MarkerError::new(number, problem))
        } else if resembles_edition_marker(comment) {
            let problem = format!(
                "this looks like a marker; write exactly `{BEGIN_EDITION} classic`, \
                 `{BEGIN_EDITION} search` or `{END_EDITION}`"
            );
            Err(MarkerError::new(number, problem))
        } else {
            Ok(Self::Text(line))
        }
    }
}

/// The text of a Rust, TOML or Markdown comment that has `line` to itself.
fn whole_line_comment(line: &str) -> Option<&str> {
    let markdown = || line.strip_prefix("<!--")?.strip_suffix("-->");
    line.strip_prefix("//").or(line.strip_prefix('#')).or_else(markdown).map(str::trim)
}

enum State {
    Outside,
    InHint { start: usize, hint: Vec<String> },
    InSolution { start: usize, hint: Vec<String>, edition: Option<Edition> },
}

/// The solution regions of `source`, in order.
pub(crate) fn regions(source: &str) -> Result<Vec<Region>, MarkerError> {
    let mut regions = Vec::new();
    let mut state = State::Outside;
    for (line, number) in source.lines().zip(1..) {
        let fault = |problem: &str| Err(MarkerError::new(number, problem));
        state = match (state, Line::read(line, number)?) {
            (State::InSolution { start, hint, edition }, Line::EndSolution) => {
                regions.push(Region { lines: start..=number, hint, edition });
                State::Outside
            }
            (state @ State::InSolution { .. }, Line::Text(_)) => state,
            (State::InSolution { start, .. }, _) => {
                return fault(&format!(
                    "regions cannot nest; close the one from line {start} with `{END}`"
                ));
            }
            (_, Line::EndSolution) => {
                return fault(&format!("this closes no region; add `{BEGIN}` above the solution"));
            }
            (_, Line::Todo("")) => return fault("write the task's hint after the colon"),
            (State::Outside, Line::Todo(hint)) => {
                State::InHint { start: number, hint: vec![hint.to_owned()] }
            }
            (State::Outside, Line::BeginSolution(edition)) => {
                State::InSolution { start: number, hint: Vec::new(), edition }
            }
            (State::Outside, _) => State::Outside,
            (State::InHint { hint, .. }, Line::BeginSolution(edition)) => {
                State::InSolution { start: number, hint, edition }
            }
            (State::InHint { start, mut hint }, Line::Text(text)) => {
                let more = text.strip_prefix("//").ok_or_else(|| lone_hint(start))?;
                hint.push(more.trim().to_owned());
                State::InHint { start, hint }
            }
            (State::InHint { start, .. }, _) => return Err(lone_hint(start)),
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

/// `source` without its edition markers, and without the lines that are for another edition.
pub(crate) fn select(source: &str, edition: Edition) -> Result<String, MarkerError> {
    let mut selected = String::new();
    // The line of the BEGIN EDITION that is in force, and its edition.
    let mut open: Option<(usize, Edition)> = None;
    for (line, number) in source.split_inclusive('\n').zip(1..) {
        let fault = |problem: String| Err(MarkerError::new(number, problem));
        match (open, Line::read(line, number)?) {
            (None, Line::BeginEdition(only)) => open = Some((number, only)),
            (Some(_), Line::EndEdition) => open = None,
            (Some((start, _)), Line::BeginEdition(_)) => {
                return fault(format!(
                    "editions cannot nest; close the one from line {start} with `{END_EDITION}`"
                ));
            }
            (None, Line::EndEdition) => {
                return fault(format!("this closes no edition; add `{BEGIN_EDITION} search`"));
            }
            (Some((_, only)), _) if only != edition => {}
            _ => selected += line,
        }
    }
    match open {
        None => Ok(selected),
        Some((start, _)) => {
            Err(MarkerError::new(start, format!("this edition never ends; add `{END_EDITION}`")))
        }
    }
}

fn lone_hint(line: usize) -> MarkerError {
    MarkerError::new(line, format!("`{BEGIN}` must come straight after this hint"))
}

/// Whether `text` is at most this many typing mistakes from `target`.
fn is_near(text: &str, target: &str, edits: usize) -> bool {
    text.len().abs_diff(target.len()) <= edits && strsim::osa_distance(text, target) <= edits
}

fn lowercase_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).collect()
}

/// Whether a comment is a few words such as "begin search edition" or "END EDITON".
fn resembles_edition_marker(comment: &str) -> bool {
    let words = lowercase_words(comment);
    let has = |target: &str| words.iter().any(|word| is_near(word, target, 1));
    words.len() <= 3 && has("edition") && (has("begin") || has("start") || has("end"))
}

/// The solution marker that `line` resembles, if any.
fn misspelling_of(line: &str) -> Option<&'static str> {
    let comment = ["//", "/*", "#", "<!--"].iter().find_map(|opener| line.split_once(opener))?.1;
    let words = lowercase_words(comment);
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
            let helper = Region { lines: 1..=3, hint: vec![], edition: None };
            let task =
                Region { lines: 6..=8, hint: vec!["one".into(), "two".into()], edition: None };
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
            "// BEGIN SOLUTION serach",
            "// BEGIN EDITION",
            "// BEGIN EDITION serach",
            "# begin search edition",
            "<!-- END EDITON -->",
        ] {
            let error = regions(&format!("{line}\nsecret()")).unwrap_err();
            assert!(error.line == 1 && error.problem.contains("looks like"), "{line}: {error}");
        }
    }

    #[test]
    fn selects_the_lines_of_one_edition() {
        for (open, close) in [("  // ", ""), ("# ", "\r"), ("<!-- ", " -->")] {
            let source = format!(
                "both\n{open}BEGIN EDITION classic{close}\nread\n{open}END EDITION{close}\n\
                 {open}BEGIN EDITION search{close}\nwrite\n{open}END EDITION{close}\nend"
            );
            assert_eq!(select(&source, Edition::Classic).unwrap(), "both\nread\nend");
            assert_eq!(select(&source, Edition::Search).unwrap(), "both\nwrite\nend");
        }
    }

    #[test]
    fn refuses_broken_editions() {
        for (source, line, problem) in [
            ("x\n// BEGIN EDITION search\ny", 2, "never ends"),
            ("// END EDITION", 1, "closes no edition"),
            ("// BEGIN EDITION search\n// BEGIN EDITION classic", 2, "nest"),
        ] {
            let error = select(source, Edition::Classic).unwrap_err();
            assert!(error.line == line && error.problem.contains(problem), "{source}: {error}");
        }
    }

    #[test]
    fn leaves_prose_alone() {
        let prose = "// Any solution will do.\n// TODO: tidy\n// The solution ends here.\n# A solution\n// The solution is short.";
        assert_eq!(regions(prose), Ok(vec![]));
    }
}
