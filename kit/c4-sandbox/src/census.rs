//! A snapshot of a program and all that it has started.

use std::time::Duration;

/// A census stops at this many processes, so that it is quick however many there are.
pub(crate) const MOST_COUNTED: usize = 2000;

/// The system rounds the time of ended children down to a multiple of this, in two parts.
pub(crate) const TICK: Duration = Duration::from_millis(10);

/// A program and all that it has started, at one moment. Only on Linux does it have any members.
#[derive(Clone, Debug, Default)]
pub struct Census {
    pub(crate) members: Vec<Member>,
    /// Whether every process was read. One may end while they are being counted.
    pub(crate) is_complete: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    pub id: u32,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub ended_children_cpu: Duration,
    /// None, if it has ended and nobody has waited for it yet.
    pub threads: usize,
    /// Whether any of its threads is running, or would be if the machine let it.
    pub is_runnable: bool,
    /// Whether a signal has stopped any of its threads.
    pub is_stopped: bool,
    pub memory: u64,
}

impl Census {
    /// Whether it has more than `most` processes running, or thousands that it never waited for.
    pub fn exceeds(&self, most: usize) -> bool {
        let running = self.members.iter().filter(|member| member.threads > 0).count();
        running > most || self.members.len() == MOST_COUNTED
    }

    /// The threads of all its processes.
    pub fn threads(&self) -> usize {
        self.members.iter().map(|member| member.threads).sum()
    }

    /// The resident bytes of all its processes, without their libraries.
    pub fn memory(&self) -> u64 {
        self.members.iter().map(|member| member.memory).sum()
    }

    pub(crate) fn is_asleep(&self) -> bool {
        self.is_complete
            && !self.members.iter().any(|member| member.is_runnable || member.is_stopped)
    }

    pub(crate) fn has_stopped_member(&self) -> bool {
        self.members.iter().any(|member| member.is_stopped)
    }

    /// All the processor time that it has ever used.
    pub(crate) fn total_cpu(&self) -> Duration {
        self.members.iter().map(|member| member.cpu + member.ended_children_cpu).sum()
    }
}
