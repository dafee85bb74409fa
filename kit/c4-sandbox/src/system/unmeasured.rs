//! What only Linux can tell or do, for the other systems. There, a bot's clock is a wall clock.

use std::io;
use std::process::Command;
use std::time::Duration;

use crate::census::Census;

/// Keeps `command` from the network and from hindering other programs. Only Linux can.
pub fn keep_offline(_: &mut Command) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The bytes of memory that are free for more programs. Only Linux can tell.
pub fn available_memory() -> Option<u64> {
    None
}

pub(crate) fn out_of_memory_kills() -> Option<u64> {
    None
}

pub(crate) fn cpu_time(_: u32) -> Option<Duration> {
    None
}

pub(crate) fn census(_: u32) -> Census {
    Census::default()
}
