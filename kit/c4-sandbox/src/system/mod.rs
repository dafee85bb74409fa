//! All the code in the kit that differs between operating systems.
//!
//! | | Starts programs and talks to them | Confines them | Measures them |
//! |---|---|---|---|
//! | Linux | `unix` | `linux` | `linux` |
//! | macOS | `unix` | `macos` | `unmeasured` |
//! | Windows | `windows` | refuses | `unmeasured` |

#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(unix, not(target_os = "linux")))]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(not(target_os = "linux"))]
mod unmeasured;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
use self::{linux as kernel, linux as measure, unix as family};
#[cfg(all(unix, not(target_os = "linux")))]
use self::{macos as kernel, unix as family, unmeasured as measure};
#[cfg(windows)]
use self::{unmeasured as measure, windows as family, windows as kernel};

pub(crate) use family::{
    Pauser, Pipes, ProcessGroup, ScratchCleaner, is_killed, is_out_of_files, is_out_of_time, start,
};
pub use family::{
    allow_many_open_files, is_executable, link, make_executable, open_file_limit, thread_cpu_time,
};
pub(crate) use kernel::CONFINEMENT_ADVICE;
pub use kernel::is_system_file;
pub use measure::{available_memory, keep_offline};
pub(crate) use measure::{census, cpu_time, out_of_memory_kills};

/// The most input that is kept for a program that is slow to read it.
const UNSENT_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Out,
    Err,
}
