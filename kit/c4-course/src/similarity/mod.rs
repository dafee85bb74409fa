//! Finding submissions that hold the same code. What is found here never changes a mark.
//!
//! Code is compared as tokens, with names, numbers, comments and layout set aside. A token is
//! *shared* if it is in a run of tokens that the other submission has too. A match needs much of
//! the code to be shared, and the same moves in the hidden positions to support that.

mod fingerprint;
mod matches;
mod runs;
#[cfg(test)]
mod tests;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use matches::{Match, Other, find_matches};
pub(crate) use runs::Passage;
