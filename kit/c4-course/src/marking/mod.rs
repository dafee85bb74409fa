//! From one student's files to the result of each test.
//!
//! [`Examiner`] lays the files over the handout, builds as much of them as compiles, and runs each
//! test in a process of its own. Whatever goes wrong is charged to the student only on evidence
//! that their code caused it. Anything else is a [`NoMark`].

mod brackets;
mod builder;
mod diagnostics;
mod examiner;
mod hidden_positions;
mod hidden_tests;
mod libraries;
mod mend;
mod outcome;
mod runner;
mod salvage;
mod stopwatch;
mod suite;
#[cfg(test)]
mod tests;
mod users;

pub(crate) use examiner::Examiner;
pub(crate) use hidden_positions::{HIDDEN_POSITIONS, HiddenPositions};
pub(crate) use mend::balanced;
pub use outcome::Note;
pub(crate) use outcome::{NoMark, TestOutcome};
