//! What the sandbox kept from a bot.

use std::fmt;
use std::path::{Path, PathBuf};

/// What the system calls the errors that the sandbox causes. A program that is not Python can tell
/// us of them only in its output.
const DENIALS: [&str; 2] = ["Permission denied", "Operation not permitted"];

/// What the system calls a file that is not there.
const ABSENCE: [&str; 2] = ["No such file", "not found"];

/// Something that a confined bot tried to reach, and could not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    /// A file outside its own, or a change to one that it may only read.
    File(PathBuf),
    /// A file that is there for a bot that is not confined, but is not one of this bot's own.
    NotCopied(PathBuf),
    /// The network, or another program.
    Outside,
    /// Something, to judge by its output.
    Unknown,
}

impl Refusal {
    /// Of a program that speaks the bot protocol.
    pub(super) fn in_output(output: &str) -> Option<Self> {
        DENIALS.iter().chain(&ABSENCE).any(|error| output.contains(error)).then_some(Self::Unknown)
    }

    /// Of a file that a bot did not find at `name` in its working folder, though it is in one of
    /// the `folders` where it would have looked with no sandbox.
    pub(super) fn of_missing(name: &Path, folders: &[&Path]) -> Option<Self> {
        let original = folders.iter().map(|folder| folder.join(name)).find(|it| it.exists())?;
        let shown = original.strip_prefix(".").unwrap_or(&original).to_owned();
        Some(Self::NotCopied(shown))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::File(path) => format!(
                "The sandbox refused {}: a bot writes only in its own folder, and reads more only \
                 with --allow-read.",
                path.display()
            ),
            Self::NotCopied(path) => format!(
                "The sandbox hid {}. If it is this bot's, put both in a folder of their own, \
                 and call the bot bot.py. If it is for every bot, name it with --allow-read.",
                path.display()
            ),
            Self::Outside => "The sandbox refused it the network, or another program.".to_owned(),
            Self::Unknown => "The sandbox may be the cause: a bot has no network, and reads only \
                              its own files and those of --allow-read."
                .to_owned(),
        };
        f.write_str(&c4_text::printable(&text))
    }
}
