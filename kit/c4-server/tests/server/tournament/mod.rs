//! A live tournament, as its agents, its viewers and its presenter meet it.

mod agents;
pub mod day;
mod show;
