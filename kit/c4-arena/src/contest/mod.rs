//! Matches and tournaments: many games, side by side, each on disk as it ends.
//!
//! `run` has the steps in order: `loading` starts the players into the `pool`, `planning` says what
//! is to be played and whether the log belongs to that, and `games` plays each stage on threads.

mod events;
mod games;
mod loading;
mod log_writer;
mod old_run;
mod planning;
mod pool;
mod run;
mod run_match;
mod settings;
mod usual_log;

pub use events::{Event, Observer, Round};
pub use run::Finished;
pub use run_match::{match_games, run_match};
pub use settings::{Contest, Format, LogFile, Seeding};
