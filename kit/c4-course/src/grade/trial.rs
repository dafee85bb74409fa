//! Running one test, in a process of its own, so that nothing can pass it but reaching its end.
//!
//! The suite is built with one entry point. That reads a secret before any student's code runs,
//! calls the test, and prints the secret. The assignment forbids `unsafe`, so a student's code has
//! no way to learn it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use c4_sandbox::{Confinement, Limits, Process, Reading, Usage};

use super::salvage::BROKEN;
use super::workshop::Built;
use crate::course::Files;
use crate::error::{At, Error};
use crate::rubric::{Rubric, SUITE};

const MEMORY: u64 = 512 << 20;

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
    /// Each position, with its right columns.
    pub hidden: Vec<(String, String)>,
}

/// How a test went.
pub(super) struct Verdict {
    pub failure: Option<String>,
    /// The percentage on the hidden positions, if the test asked.
    pub accuracy: Option<f64>,
}

impl Trial {
    pub fn run(&self, built: &Built, test: &str) -> Result<Verdict, Error> {
        let mut command = Command::new(&built.suite);
        command
            .args(["--nocapture", "--exact", "graded"])
            .current_dir(built.folder.path())
            .env_clear();
        command.envs((!self.hidden.is_empty()).then_some(("C4_HIDDEN_POSITIONS", "1")));
        let confinement = self.is_confined.then(|| Confinement {
            readable: Some(vec![built.suite.clone()]),
            writable: Vec::new(),
        });
        let limits =
            Limits { memory: Some(MEMORY), cpu_seconds: Some(self.cpu_seconds), confinement };
        let mut process = Process::start(command, &limits).at(&built.suite)?;
        let secret = rand::random::<u128>().to_string();
        process.send(format!("{secret} {test}\n").as_bytes());

        let (started, mut next_look, mut accuracy, mut lines) =
            (Instant::now(), Instant::now(), None, 0_u64);
        let exit = loop {
            if Instant::now() >= next_look {
                if process.usage().fair_share(Usage::default(), started.elapsed()).as_secs()
                    >= 2 * self.cpu_seconds
                {
                    break None;
                }
                next_look = Instant::now() + Duration::from_millis(500);
            }
            match process.read_line(next_look) {
                Reading::Line(line) if line == secret => {
                    return Ok(Verdict { failure: None, accuracy });
                }
                Reading::Line(line) if line == "positions?" => {
                    let positions: Vec<&str> =
                        self.hidden.iter().map(|(position, _)| position.as_str()).collect();
                    process.send((positions.join(" ") + "\n").as_bytes());
                }
                // Only once, or the answers could be found by trial.
                Reading::Line(ref line)
                    if let (Some(columns), None) = (line.strip_prefix("percent? "), accuracy) =>
                {
                    let right = columns
                        .chars()
                        .zip(&self.hidden)
                        .filter(|&(column, (_, good))| column != ',' && good.contains(column))
                        .count();
                    let percent =
                        accuracy.insert(100.0 * right as f64 / self.hidden.len().max(1) as f64);
                    process.send(format!("{percent}\n").as_bytes());
                }
                Reading::Line(_) => lines += 1,
                Reading::Ended(exit) => break Some(exit),
                Reading::Late => {}
            }
        };
        let log = process.take_log();
        let failure = match (
            exit,
            log.rsplit_once("' (")
                .or(log.rsplit_once("' panicked"))
                .and_then(|(_, rest)| rest.split_once("panicked at ")),
        ) {
            (exit, _) if exit.is_none_or(|exit| exit.is_out_of_time) => {
                let cause = if lines > 100_000 || log.len() > 4000 {
                    "a flood of output"
                } else {
                    "an endless loop, or code that waits"
                };
                format!("Stopped after {} s of processor time: look for {cause}.", self.cpu_seconds)
            }
            _ if log.contains("has overflowed its stack") => {
                "Stack overflow: a function calls itself without end.".to_owned()
            }
            _ if log.contains("memory allocation of") => {
                format!("Out of memory: a test may use {} MB.", MEMORY >> 20)
            }
            _ if log.contains(BROKEN) => "It needs code that does not compile.".to_owned(),
            (_, Some((_, panic))) => explain(panic),
            (exit, None) => format!(
                "The program ended before the test did ({}). Do not call `exit`.",
                exit.map(|exit| exit.status).unwrap_or_default()
            ),
        };
        Ok(Verdict { failure: Some(failure), accuracy })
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
        Some(hint) => format!("Not written yet. {hint}"),
        None if place.starts_with("tests") => message.to_owned(),
        None => format!("Panic at {place} {message}"),
    }
}
