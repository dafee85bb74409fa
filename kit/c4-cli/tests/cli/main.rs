//! The real `c4` program.

mod solving;

use snapbox::cmd::Command;

/// `c4` with these words as its arguments.
fn c4(arguments: &str) -> Command {
    Command::new(env!("CARGO_BIN_EXE_c4")).args(arguments.split_whitespace())
}

/// What a command printed, once it has succeeded.
#[track_caller]
fn printed(command: Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}
