//! Running a trusted program of the Rust toolchain.

use std::process::Command;

use crate::error::Error;

/// What `command` prints, once it has succeeded.
pub(crate) fn run(command: &mut Command) -> Result<String, Error> {
    let words: Vec<_> = std::iter::once(command.get_program())
        .chain(command.get_args())
        .map(|word| word.display().to_string())
        .collect();
    let failed = |detail: String| Error::Tool { command: words.join(" "), detail };
    let output = command
        .output()
        .map_err(|error| failed(format!("{error}; install Rust from rustup.rs")))?;
    if !output.status.success() {
        return Err(failed(format!(
            "{}\nRun `cargo test` in the course folder first.",
            String::from_utf8_lossy(&output.stderr)
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
