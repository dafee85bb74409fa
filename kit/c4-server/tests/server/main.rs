//! A real server on a loopback port that the system picks.

mod client;
mod fuzzing;
mod protocol;
mod safety;
mod tournament;
