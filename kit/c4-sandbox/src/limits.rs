//! What a program may use and touch.

use std::path::PathBuf;

/// What a program, and each one that it starts, may use. The default is no limit.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Bytes of memory for each process. macOS does not enforce it.
    pub memory: Option<u64>,
    /// Seconds of processor time for each process, which a busy machine does not use up. Windows
    /// does not enforce it.
    pub cpu_seconds: Option<u64>,
    /// What it may touch.
    pub confinement: Option<Confinement>,
}

/// No network, no signals to other programs, and only these files.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// The files and folders that it may read and run, besides the system's. `None` allows all.
    pub readable: Option<Vec<PathBuf>>,
    /// The folders that it may also change.
    pub writable: Vec<PathBuf>,
}
