//! What only Linux can do.

mod confine;
mod landlock;
mod measure;
mod rename;
mod seccomp;
mod supervisor;

pub use confine::keep_offline;
pub(crate) use confine::{CONFINEMENT_ADVICE, spawn_guarded, wrap};
pub use landlock::is_system_file;
pub use measure::available_memory;
pub(crate) use measure::{census, cpu_time, out_of_memory_kills};
