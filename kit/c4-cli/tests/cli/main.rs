//! The real `c4` program.

mod bots;
mod flags;
mod grading;
mod killing;
mod live;
mod scripts;
mod serving;
mod solving;
mod tournaments;

use std::time::Duration;

use snapbox::cmd::Command;
use tempfile::TempDir;

/// `c4` with these words as its arguments.
fn c4(arguments: &str) -> Command {
    Command::new(env!("CARGO_BIN_EXE_c4")).args(arguments.split_whitespace())
}

/// A new folder with these files in it.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// What a command printed, once it has succeeded.
#[track_caller]
fn printed(command: Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

/// Whether `condition` comes true within five minutes.
fn soon(condition: impl Fn() -> bool) -> bool {
    (0..30_000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    })
}
