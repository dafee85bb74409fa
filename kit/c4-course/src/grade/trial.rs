//! Running one test, in a process of its own, so that nothing can pass it but reaching its end.
//!
//! The suite is built with one entry point. That reads a secret before any student's code runs,
//! calls the test, and prints the secret. The assignment forbids `unsafe`, so a student's code has
//! no way to learn it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use c4_sandbox::{Confinement, Exit, Limits, Process, Reading, Usage};

use super::hidden::Hidden;
use super::salvage::BROKEN;
use super::workshop::Built;
use crate::course::Files;
use crate::error::{At, Error};
use crate::rubric::{Rubric, SUITE};

const MEMORY: u64 = 512 << 20;

const NOT_WRITTEN: &str = "Not written yet.";
const NEEDS_BROKEN: &str = "It needs code that does not compile.";

/// Whether a test failed with this `output` because it reached code that is not there.
pub(super) fn is_unfinished(output: &str) -> bool {
    output.starts_with(NOT_WRITTEN) || output == NEEDS_BROKEN
}

/// Turns the suite's tests into plain functions, and adds the entry point that calls them.
pub(super) fn add_entry_point(files: &mut Files, rubric: &Rubric) {
    for (_, bytes) in files.iter_mut().filter(|(path, _)| path.starts_with(SUITE)) {
        *bytes = String::from_utf8_lossy(bytes).replace("#[test]", "pub(crate)").into_bytes();
    }
    let arms: String =
        rubric.tests.iter().map(|(test, _)| format!("{test:?} => {test}().report(),\n")).collect();
    let entry = format!(
        "#[test] fn graded() {{
            use std::process::{{ExitCode, Termination}};
            let order = std::io::stdin().lines().next().unwrap().unwrap();
            let (secret, test) = order.split_once(' ').unwrap();
            assert!(match test {{ {arms} _ => ExitCode::FAILURE }} == ExitCode::SUCCESS);
            println!(\"\\n{{secret}}\");
        }}"
    );
    files.entry(Path::new(SUITE).join("main.rs")).or_default().extend(entry.bytes());
}

/// How tests are run.
pub(super) struct Trial {
    pub is_confined: bool,
    pub cpu_seconds: u64,
    pub hidden: Hidden,
}

impl Trial {
    /// Runs `test`, and returns why it failed if it did. The first test that asks sets `accuracy`.
    pub fn run(
        &self,
        built: &Built,
        test: &str,
        accuracy: &mut Option<f64>,
    ) -> Result<Option<String>, Error> {
        let mut process = self.start(built, *accuracy)?;
        let secret = rand::random::<u128>().to_string();
        process.send(format!("{secret} {test}\n").as_bytes());

        let (started, mut next_look) = (Instant::now(), Instant::now());
        let (mut has_asked, mut lines) = (false, 0_u64);
        let exit = loop {
            if Instant::now() >= next_look {
                let used = process.usage().fair_share(Usage::default(), started.elapsed());
                if used.as_secs() >= 2 * self.cpu_seconds {
                    break None;
                }
                next_look = Instant::now() + Duration::from_millis(500);
            }
            match process.read_line(next_look) {
                Reading::Line(line) if line == secret => return Ok(None),
                Reading::Line(line) if line == "positions?" => {
                    process.send((self.hidden.questions() + "\n").as_bytes());
                }
                // Only once, or the answers could be found by trial.
                Reading::Line(ref line)
                    if let (Some(columns), false) = (line.strip_prefix("percent? "), has_asked) =>
                {
                    let percent = self.hidden.percent_right(columns);
                    (has_asked, *accuracy) = (true, accuracy.or(Some(percent)));
                    process.send(format!("{percent}\n").as_bytes());
                }
                Reading::Line(_) => lines += 1,
                Reading::Ended(exit) => break Some(exit),
                Reading::Late => {}
            }
        };
        Ok(Some(self.diagnose(exit, &process.take_log(), lines)))
    }

    fn start(&self, built: &Built, accuracy: Option<f64>) -> Result<Process, Error> {
        let suite = &built.programs.suite;
        let mut command = Command::new(suite);
        command.args(["--nocapture", "--exact", "graded"]);
        command.current_dir(built.folder.path()).env_clear();
        command.envs((!self.hidden.0.is_empty()).then_some(("C4_HIDDEN_POSITIONS", "1")));
        command.envs(accuracy.map(|percent| ("C4_ACCURACY", percent.to_string())));
        let confinement = Confinement { readable: Some(vec![suite.clone()]), writable: Vec::new() };
        let limits = Limits {
            memory: Some(MEMORY),
            cpu_seconds: Some(self.cpu_seconds),
            confinement: self.is_confined.then_some(confinement),
        };
        Process::start(command, &limits).at(suite)
    }

    /// Why a test failed, from its end if it came to one, its last output, and how many lines it printed.
    fn diagnose(&self, exit: Option<Exit>, log: &str, lines: u64) -> String {
        let Some(exit) = exit.filter(|exit| !exit.is_out_of_time) else {
            let is_flood = lines > 100_000 || log.len() > 4000;
            let cause =
                if is_flood { "a flood of output" } else { "an endless loop, or code that waits" };
            return format!(
                "Stopped after {} s of processor time: look for {cause}.",
                self.cpu_seconds
            );
        };
        let last_thread = log.rsplit_once("' (").or(log.rsplit_once("' panicked"));
        if log.contains("has overflowed its stack") {
            "Stack overflow: a function calls itself without end.".to_owned()
        } else if log.contains("memory allocation of") {
            format!("Out of memory: a test may use {} MB.", MEMORY >> 20)
        } else if log.contains(BROKEN) {
            NEEDS_BROKEN.to_owned()
        } else if let Some((_, panic)) =
            last_thread.and_then(|(_, rest)| rest.split_once("panicked at "))
        {
            explain(panic)
        } else {
            format!("The program ended before the test did ({}). Do not call `exit`.", exit.status)
        }
    }
}

/// `panic` is a place, and then a message.
fn explain(panic: &str) -> String {
    let (place, message) = panic.split_once('\n').unwrap_or((panic, ""));
    let message = message
        .split("note: run with `RUST_BACKTRACE")
        .next()
        .unwrap_or_default()
        .trim_matches('\n');
    match message.strip_prefix("not yet implemented: ") {
        Some(hint) => format!("{NOT_WRITTEN} {hint}"),
        None if place.starts_with("tests") => message.to_owned(),
        None => format!("Panic at {place} {message}"),
    }
}
