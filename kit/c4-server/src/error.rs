//! Why a server could not start.

use std::io;
use std::path::PathBuf;

/// Why the server could not start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("port {port} is in use; stop the program that has it, or choose another with {flag}")]
    PortInUse { port: u16, flag: &'static str },
    #[error("cannot listen on {host}, port {port}: {error}; check --host and {flag}")]
    Listen { host: String, port: u16, flag: &'static str, error: io::Error },
    #[error(
        "cannot read {path}: {problem}; it lists the agents of an earlier run, so restore it, or name a new file with --log"
    )]
    CannotResume { path: PathBuf, problem: String },
    #[error("an agent called {0} plays in this tournament already; rename the bot of that name")]
    NameTaken(String),
    #[error(transparent)]
    Log(#[from] c4_arena::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}
