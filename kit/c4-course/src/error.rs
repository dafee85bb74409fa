//! Why a job on a course could not be done.

use std::io;
use std::path::{Path, PathBuf};

use crate::MarkerError;

/// A job that could not be done, with its cause and the next step.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(
        "{0} is not in a course: no folder at or above it has tests/rubric.toml; \
         go to the course folder, or name it with --course"
    )]
    NoCourse(PathBuf),
    #[error("{0} is not an empty folder; name a new or empty one, so that no work is overwritten")]
    NotEmpty(PathBuf),
    #[error("{0} is inside one of the assignment's crates; name a folder outside them")]
    InsideAssignment(PathBuf),
    #[error(
        "{0} has no marked solution to take out; is it a handout? Name the course with --course"
    )]
    NoSolution(PathBuf),
    #[error("{path}:{error}; nothing was written")]
    Marker { path: PathBuf, error: MarkerError },
    #[error("{path}: {problem}")]
    Invalid { path: PathBuf, problem: String },
    #[error("{path}: {error}")]
    Io { path: PathBuf, error: io::Error },
    #[error("`{command}` failed: {detail}")]
    Tool { command: String, detail: String },
}

impl Error {
    pub(crate) fn invalid(path: &Path, problem: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), problem: problem.to_string() }
    }
}

/// Names the file that an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|error| Error::Io { path: path.to_owned(), error: error.into() })
    }
}
