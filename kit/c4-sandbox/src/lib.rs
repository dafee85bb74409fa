//! Running other people's programs: deadlines, limits and confinement.
//!
//! ```
//! use std::process::Command;
//! use std::time::{Duration, Instant};
//!
//! use c4_sandbox::{Limits, Process, Reading};
//!
//! let mut cargo = Command::new("cargo");
//! cargo.arg("--version");
//! let mut process = Process::start(cargo, &Limits::default())?;
//! let line = process.read_line(Instant::now() + Duration::from_secs(60));
//! assert!(matches!(line, Reading::Line(text) if text.starts_with("cargo")));
//! # Ok::<(), std::io::Error>(())
//! ```

mod census;
mod clock;
mod limits;
mod pause;
mod process;
mod proof;
mod scratch;
mod shortage;
mod system;

pub use census::Census;
pub use clock::FairClock;
pub use limits::{Confinement, Limits};
pub use process::{Exit, Process, Reading};
pub use proof::{CannotConfine, can_confine};
pub use scratch::Scratch;
pub use shortage::Shortage;
pub use system::{
    allow_many_open_files, available_memory, is_executable, is_system_file, keep_offline, link,
    make_executable, open_file_limit, thread_cpu_time,
};
