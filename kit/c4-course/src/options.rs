//! How to grade.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::intake::Layout;

/// How to grade.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where grades, feedback and the gradebook are kept. The roster and adjustments need one.
    pub output: Option<PathBuf>,
    /// How downloads are laid out. With `None`, their names and shape decide.
    pub layout: Option<Layout>,
    /// A platform's gradebook export, or a plain list. The output folder keeps the last one given.
    pub roster: Option<PathBuf>,
    /// Some or all of the title of the roster's column that gets the marks.
    pub column: Option<String>,
    /// How many submissions are graded at once.
    pub jobs: usize,
    /// The processor time for each test, in seconds. With `None`, a test has five minutes, but is
    /// stopped as soon as one call of the student's code takes three seconds.
    pub test_seconds: Option<u64>,
    /// Whether students' code is kept from the network and from other files.
    pub confined: bool,
    /// Whether students' code is built and run as other users, with no network. This takes root.
    pub unprivileged: bool,
    /// Whether each submission's bot is kept in the output folder.
    pub keep_bots: bool,
    /// Grading stops once this is true.
    pub stop: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            output: None,
            layout: None,
            roster: None,
            column: None,
            jobs: thread::available_parallelism().map_or(1, usize::from),
            test_seconds: None,
            confined: true,
            unprivileged: false,
            keep_bots: false,
            stop: Arc::default(),
        }
    }
}

impl Options {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
