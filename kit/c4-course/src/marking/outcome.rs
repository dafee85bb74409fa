//! What comes of examining a submission: its results, or the reason that there are none.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::options::Options;

/// The results of one submission.
#[derive(Clone, Debug)]
pub(crate) struct Examination {
    /// Each test, in the rubric's order.
    pub tests: Vec<TestOutcome>,
    /// The percentage of right moves on the hidden positions, if it was measured.
    pub accuracy: Option<f64>,
    /// The column that it chose in each hidden position, one digit for each.
    pub choices: Option<String>,
    /// The compiler's errors, as it prints them.
    pub compile_errors: Vec<String>,
    /// What else the student should know.
    pub notes: Vec<Note>,
    /// The program that plays as its bot, if that was asked for and it can play.
    pub bot: Option<Vec<u8>>,
}

/// The result of one test.
#[derive(Clone, Debug)]
pub(crate) struct TestOutcome {
    /// `task::function`.
    pub name: String,
    /// What the test is worth.
    pub points: f64,
    /// Whether the test is kept out of the handout.
    pub is_hidden: bool,
    /// Why it failed, or `None` if it passed.
    pub failure: Option<Failure>,
}

/// Why a test failed. It displays as feedback for the student.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The test found a wrong result, and says what.
    WrongResult { report: String },
    /// It reached a `todo!()` with this hint.
    NotWritten { hint: String },
    /// It reached a function that was left out because it does not compile.
    NeedsBrokenCode,
    /// Nothing of the submission could be built.
    NotBuilt,
    /// The student's code panicked at this file, line and column.
    Panic { place: String, report: String },
    /// It panicked while it had the hidden positions, which its message could give away.
    PanicOnHiddenPositions,
    /// One call of the student's code did not return in this time.
    Stuck { seconds: u64, is_flooding: bool },
    /// The whole test did not end in this time.
    OutOfTime { seconds: u64, is_flooding: bool },
    /// It used up its stack.
    StackOverflow,
    /// It asked for more than this much memory.
    OutOfMemory { megabytes: u64 },
    /// The program ended in this way before the test did.
    EndedEarly { status: String },
}

impl Failure {
    /// Whether the test reached code that is not there.
    pub fn is_unfinished(&self) -> bool {
        matches!(self, Self::NotWritten { .. } | Self::NeedsBrokenCode | Self::NotBuilt)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let likely_cause = |is_flooding: bool| match is_flooding {
            true => "an endless loop with a flood of output",
            false => "an endless loop, or code that waits",
        };
        match self {
            Self::WrongResult { report } => f.write_str(report),
            Self::NotWritten { hint } => write!(f, "Not written yet. {hint}"),
            Self::NeedsBrokenCode => f.write_str("It needs code that does not compile."),
            Self::NotBuilt => f.write_str("It could not be built."),
            Self::Panic { place, report } => write!(f, "Panic at {place}: {report}"),
            Self::PanicOnHiddenPositions => f.write_str(
                "Your code panicked, or gave no legal move, in one of the grader's own positions. \
                 Run this test yourself to look for the cause.",
            ),
            Self::Stuck { seconds, is_flooding } => write!(
                f,
                "One call of your code had not returned after {seconds} s: look for {}.",
                likely_cause(*is_flooding)
            ),
            Self::OutOfTime { seconds, is_flooding } => write!(
                f,
                "Stopped after {seconds} s of processor time: look for very slow code, {}.",
                likely_cause(*is_flooding)
            ),
            Self::StackOverflow => {
                f.write_str("Stack overflow: a function calls itself without end.")
            }
            Self::OutOfMemory { megabytes } => {
                write!(f, "Out of memory: a test may use {megabytes} MB.")
            }
            Self::EndedEarly { status } => {
                write!(f, "The program ended before the test did ({status}). Do not call `exit`.")
            }
        }
    }
}

/// A remark on a submission. It displays as a sentence for the student.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant documents its fields")]
#[non_exhaustive]
pub enum Note {
    /// These functions and other items do not compile, so it was built without them.
    ItemsLeftOut { names: Vec<String> },
    /// No smaller part of this file could be left out to make it compile.
    FileLeftOut { file: PathBuf },
    /// It uses a library other than the `available` ones.
    UnknownLibrary { available: Vec<String> },
    /// A handout's own manifest adds this library, which the course's copy may lack.
    AddedLibrary { name: String },
    /// This test passed, but came near a time limit.
    NearTimeLimit { test: String },
    /// This test ran out of time, and was not seen to be stuck.
    TooSlow { test: String },
    /// The student's search fails a test, so the other tasks used the course's.
    ProvidedSearchUsed,
    /// The same, in a handout, which has no other search to use.
    ProvidedSearchMissing,
    /// A bot was asked for, but the submission cannot play.
    NoBot,
}

impl Note {
    /// Whether the mark may be unfair, so that a person should look at the submission.
    pub(crate) fn needs_a_look(&self) -> bool {
        matches!(
            self,
            Self::FileLeftOut { .. } | Self::UnknownLibrary { .. } | Self::TooSlow { .. }
        )
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ItemsLeftOut { names } => {
                write!(f, "Graded without what does not compile: {}.", names.join(", "))
            }
            Self::FileLeftOut { file } => write!(
                f,
                "{} does not compile with the course's code, so all its tasks count as not done.",
                file.display()
            ),
            Self::UnknownLibrary { available } => write!(
                f,
                "It uses a library that the grader does not have. Use only these: {}.",
                available.join(", ")
            ),
            Self::AddedLibrary { name } => write!(
                f,
                "If you added the library {name}, do without it: the course's grader does not \
                 read your Cargo.toml."
            ),
            Self::NearTimeLimit { test } => {
                write!(f, "The code is slow: {test} passed, but came near the time limit.")
            }
            Self::TooSlow { test } => {
                write!(f, "The code may be right but too slow: {test} ran out of time.")
            }
            Self::ProvidedSearchUsed => f.write_str(
                "The search fails a test, so the other tasks were graded with the course's search.",
            ),
            Self::ProvidedSearchMissing => f.write_str(
                "The search fails a test. The course's grader will use its own search for the \
                 other tasks, so the real mark may be higher.",
            ),
            Self::NoBot => f.write_str("It cannot play yet, so it has no bot."),
        }
    }
}

/// Why a submission has no mark. None of these is a result, so none may be stored as one.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoMark {
    /// Grading was asked to stop.
    #[error("grading was stopped")]
    Stopped,
    /// Something went wrong that cannot be charged to the student.
    #[error(transparent)]
    Machine(#[from] MachineFault),
    /// The course or the toolchain has a fault, so nobody can be graded.
    #[error(transparent)]
    Course(Error),
}

/// A failure with no evidence that the student's code caused it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MachineFault {
    /// A scratch file could not be written, or a program could not be started.
    #[error("the machine failed ({0}); {NEXT_STEP}")]
    System(#[from] Error),
    /// The build failed, with this output, but not because of an error in the source.
    #[error("the compiler stopped with no error in the student's code; {NEXT_STEP}\n{0}")]
    Compiler(String),
    /// This test could not start, was killed, or was refused something within its limits.
    #[error("the machine could not run {test} ({detail}); {NEXT_STEP}")]
    Test {
        /// The test's name.
        test: String,
        /// What happened.
        detail: String,
    },
}

const NEXT_STEP: &str = "check its free disk space, memory and open files, then grade again";

/// Whether `message` quotes an error of the system's that a wrong path or address cannot cause.
pub(super) fn quotes_machine_fault(message: &str) -> bool {
    // These are how Rust displays such an error, and how it debugs one.
    let mut starts = ["(os error ", "Os { code: "].into_iter();
    let Some((_, rest)) = starts.find_map(|start| message.rsplit_once(start)) else { return false };
    let digits: String = rest.chars().take_while(char::is_ascii_digit).collect();
    let Ok(error) = digits.parse().map(io::Error::from_raw_os_error) else { return false };
    !matches!(
        error.kind(),
        ErrorKind::NotFound
            | ErrorKind::PermissionDenied
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename
    )
}

impl NoMark {
    pub(super) fn check_not_stopped(options: &Options) -> Result<(), Self> {
        if options.is_stopped() { Err(Self::Stopped) } else { Ok(()) }
    }
}

impl From<Error> for NoMark {
    fn from(error: Error) -> Self {
        Self::Machine(MachineFault::System(error))
    }
}
