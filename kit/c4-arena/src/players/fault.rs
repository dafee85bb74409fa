//! Whose fault it is when a player cannot play.

use std::{fmt, io};

use c4_sandbox::Shortage;

use super::bot::Bot;

/// A fault of this machine or of its set-up. It is never charged to a bot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct HostFault {
    /// What ran out, if something did. Running fewer bots at once may then help.
    pub shortage: Option<Shortage>,
    /// What could not be done.
    pub detail: String,
}

impl HostFault {
    pub(crate) fn new(job: &str, error: &io::Error) -> Self {
        Self { shortage: Shortage::behind(error), detail: format!("cannot {job}: {error}") }
    }

    /// For a failure on the files of a bot that has loaded before.
    pub(super) fn of_lost_files(job: &str, error: &io::Error) -> Self {
        let mut fault = Self::new(&c4_text::printable(job), error);
        if fault.shortage.is_none() {
            fault.detail +=
                ". No bot loses for that: put the files back, and run the command again";
        }
        fault
    }
}

impl fmt::Display for HostFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = match self.shortage {
            None => return f.write_str(&self.detail),
            Some(Shortage::Files) => "raise `ulimit -n`, or use fewer --jobs",
            Some(Shortage::Processes) => "raise `ulimit -u`, or use fewer --jobs",
            Some(Shortage::Memory) => "use fewer --jobs, or a smaller --memory",
            Some(Shortage::Disk) => "free some space, or set TMPDIR to another disk",
        };
        write!(f, "{}. No bot loses for that: {advice}", self.detail)
    }
}

/// Why a player did not get ready.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StartError {
    /// The bot does not load, for this reason.
    Bot(String),
    /// It is not the bot's fault.
    Host(HostFault),
    /// [`Hosting::interrupt`](crate::Hosting::interrupt) was raised.
    Interrupted,
}

impl StartError {
    /// Once `bot` has loaded, its files are known to be good, so a failure on them is ours.
    pub(super) fn of_files(bot: &Bot, job: &str, error: &io::Error) -> Self {
        match bot.loaded_files.get() {
            Some(_) => Self::Host(HostFault::of_lost_files(job, error)),
            None => Self::of_bot(job, error),
        }
    }

    /// A failure on a bot's own files is the bot's fault, unless the machine ran out of something.
    pub(super) fn of_bot(job: &str, error: &io::Error) -> Self {
        match HostFault::new(job, error) {
            HostFault { shortage: None, detail } => Self::Bot(detail),
            fault => Self::Host(fault),
        }
    }
}

impl From<HostFault> for StartError {
    fn from(fault: HostFault) -> Self {
        Self::Host(fault)
    }
}
