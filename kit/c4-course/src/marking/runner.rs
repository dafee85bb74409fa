//! Running one test, in a process of its own, so that nothing can pass it but reaching its end.
//!
//! The other side of this exchange is `templates/grader.rs`.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use c4_sandbox::{Confinement, Exit, Limits, Process, Reading};
use c4_text::printable;

use super::builder::Programs;
use super::hidden_positions::HiddenPositions;
use super::mend::BROKEN;
use super::outcome::{Failure, MachineFault, NoMark, quotes_machine_fault};
use super::stopwatch::{CHECK_INTERVAL, Stopwatch};
use super::suite::ENTRY_POINT;
use super::users::User;
use crate::course::SUITE;
use crate::error::At;
use crate::options::Options;

const MEMORY: u64 = 512 << 20;

/// The processor time for a whole test, and for one call of the student's code, unless the options
/// say otherwise. They leave room for code that is several hundred times slower than the solution.
const TEST_SECONDS: u64 = 300;
const CALL_SECONDS: u64 = 3;

/// A test that uses more than this share of a time limit gets a warning.
const NEAR_THE_LIMIT: f64 = 0.3;

/// A test that prints more lines than this between two signs of progress is flooding.
const FLOOD_LINES: u64 = 10_000;

/// A submission's moves in the hidden positions.
#[derive(Clone)]
pub(super) struct Accuracy {
    pub choices: String,
    pub percent: f64,
}

pub(super) enum Verdict {
    Passed { is_near_time_limit: bool },
    Failed(Failure),
}

/// A line that the suite printed.
enum Report<'a> {
    Passed,
    Started,
    Progress,
    Panic(Panic),
    AsksForPositions,
    /// The digits of its moves. It waits to hear the percentage that are right.
    Choices(&'a str),
    Other,
}

struct Panic {
    place: String,
    message: String,
}

impl<'a> Report<'a> {
    fn parse(line: &'a str, secret: &str) -> Self {
        if let Some(panic) = line.strip_prefix("c4-grader panic ") {
            let panic = printable(&panic.replace('\u{1f}', "\n"));
            let (place, message) = panic.split_once('\n').unwrap_or((&panic, ""));
            let message = message.trim_matches('\n').to_owned();
            return Self::Panic(Panic { place: place.to_owned(), message });
        } else if let Some(choices) = line.strip_prefix("percent? ") {
            return Self::Choices(choices);
        }
        match line {
            "c4-grader started" => Self::Started,
            "c4-grader progress" => Self::Progress,
            "positions?" => Self::AsksForPositions,
            _ if line == secret => Self::Passed,
            _ => Self::Other,
        }
    }
}

/// What has been seen of a running test.
#[derive(Default)]
struct Seen {
    has_started: bool,
    has_positions: bool,
    has_chosen: bool,
    lines_since_progress: u64,
    /// Where the student's code first panicked.
    first_panic_place: Option<String>,
    last_panic: Option<Panic>,
}

/// How a test's process came to its end.
enum Ending {
    Passed { is_near_time_limit: bool },
    Stuck,
    OutOfTime,
    Exited(Exit),
}

pub(super) struct TestRunner {
    options: Options,
    pub positions: HiddenPositions,
    test_seconds: u64,
    call_seconds: Option<u64>,
}

impl TestRunner {
    pub fn new(options: &Options, positions: HiddenPositions) -> Self {
        Self {
            options: options.clone(),
            positions,
            test_seconds: options.test_seconds.unwrap_or(TEST_SECONDS),
            call_seconds: options.test_seconds.is_none().then_some(CALL_SECONDS),
        }
    }

    /// Runs `test`. The first test that plays the hidden positions sets `accuracy`.
    pub fn run(
        &self,
        programs: &Programs,
        test: &str,
        accuracy: &mut Option<Accuracy>,
    ) -> Result<Verdict, NoMark> {
        let mut process = self.start(programs, accuracy.as_ref())?;
        let mut seen = Seen::default();
        let ending = self.watch(&mut process, test, &mut seen, accuracy)?;
        let log = process.take_log();
        drop(process);

        let machine_fault = |detail: String| MachineFault::Test { test: test.to_owned(), detail };
        let is_flooding = seen.lines_since_progress > FLOOD_LINES || log.len() > 4000;
        let failure = match ending {
            Ending::Passed { is_near_time_limit } => {
                return Ok(Verdict::Passed { is_near_time_limit });
            }
            _ if !seen.has_started => {
                return Err(machine_fault(format!("it did not start: {log:.300}")).into());
            }
            Ending::Stuck => Failure::Stuck { seconds: CALL_SECONDS, is_flooding },
            Ending::OutOfTime => Failure::OutOfTime { seconds: self.test_seconds, is_flooding },
            Ending::Exited(exit) if was_killed(&exit) => {
                return Err(machine_fault(format!("it was killed, {}", exit.status)).into());
            }
            Ending::Exited(exit) => explain_exit(&exit, seen, &log),
        };
        if let Failure::Panic { report, .. } = &failure
            && quotes_machine_fault(report)
        {
            return Err(machine_fault(format!("{report:.300}")).into());
        }
        if matches!(failure, Failure::OutOfMemory { .. }) && !self.has_its_memory(programs)? {
            let detail = format!("it cannot give a test {} MB of memory", MEMORY >> 20);
            return Err(machine_fault(detail).into());
        }
        Ok(Verdict::Failed(failure))
    }

    /// Whether the machine lets a test have most of its allowance. No student's code runs for this.
    fn has_its_memory(&self, programs: &Programs) -> Result<bool, NoMark> {
        let mut process = self.start(programs, None)?;
        let bytes = (MEMORY / 8 * 7).to_string();
        let ending = self.watch(&mut process, &bytes, &mut Seen::default(), &mut None)?;
        Ok(matches!(ending, Ending::Passed { .. }))
    }

    fn start(&self, programs: &Programs, accuracy: Option<&Accuracy>) -> Result<Process, NoMark> {
        let suite = &programs.suite;
        let mut command = Command::new(suite);
        command.args(["--nocapture", "--exact", ENTRY_POINT]);
        command.current_dir(programs.folder.path()).env_clear();
        command.envs((!self.positions.is_empty()).then_some(("C4_HIDDEN_POSITIONS", "1")));
        command.envs(accuracy.map(|known| ("C4_ACCURACY", known.percent.to_string())));
        let confinement = Confinement { readable: Some(vec![suite.clone()]), writable: Vec::new() };
        let limits = Limits {
            memory: Some(MEMORY),
            cpu_seconds: Some(self.test_seconds),
            confinement: self.options.confined.then_some(confinement),
        };
        if self.options.unprivileged {
            User::Test.apply_to(&mut command).at(suite)?;
        }
        Ok(Process::start(command, &limits).at(suite)?)
    }

    /// Orders `process` to run `test`, and answers it until it ends or runs out of time.
    fn watch(
        &self,
        process: &mut Process,
        test: &str,
        seen: &mut Seen,
        accuracy: &mut Option<Accuracy>,
    ) -> Result<Ending, NoMark> {
        let secret = format!("secret-{}", rand::random::<u128>());
        send(process, &format!("{secret} {test}"));

        let test_limit = Duration::from_secs(self.test_seconds);
        let call_limit = self.call_seconds.map_or(Duration::MAX, Duration::from_secs);
        let mut stopwatch = Stopwatch::start(process);
        let mut is_near_time_limit = false;
        let mut next_check = Instant::now() + CHECK_INTERVAL;
        loop {
            if Instant::now() >= next_check {
                NoMark::check_not_stopped(&self.options)?;
                stopwatch.update(process);
                let Stopwatch { in_all, since_progress, .. } = stopwatch;
                if seen.has_started && since_progress >= call_limit {
                    return Ok(Ending::Stuck);
                } else if in_all >= test_limit.saturating_mul(2) {
                    // The system enforces processor time. This is for a test that only waits.
                    return Ok(Ending::OutOfTime);
                }
                is_near_time_limit |= in_all.div_duration_f64(test_limit) > NEAR_THE_LIMIT
                    || since_progress.div_duration_f64(call_limit) > NEAR_THE_LIMIT;
                next_check = Instant::now() + CHECK_INTERVAL;
            }
            let line = match process.read_line(next_check) {
                Reading::Line(line) => line,
                Reading::Ended(exit) if exit.is_out_of_time => return Ok(Ending::OutOfTime),
                Reading::Ended(exit) => return Ok(Ending::Exited(exit)),
                Reading::Late => continue,
            };
            match Report::parse(&line, &secret) {
                Report::Passed => return Ok(Ending::Passed { is_near_time_limit }),
                Report::Started | Report::Progress => {
                    (seen.has_started, seen.lines_since_progress) = (true, 0);
                    stopwatch.since_progress = Duration::ZERO;
                }
                Report::Panic(panic) => {
                    if !Path::new(&panic.place).starts_with(SUITE) {
                        seen.first_panic_place.get_or_insert(panic.place.clone());
                    }
                    seen.last_panic = Some(panic);
                }
                Report::AsksForPositions if !seen.has_positions => {
                    seen.has_positions = true;
                    send(process, &self.positions.questions());
                }
                // Only once, or the answers could be found by trial.
                Report::Choices(choices) if !seen.has_chosen => {
                    seen.has_chosen = true;
                    let percent = self.positions.percent_right(choices);
                    accuracy.get_or_insert(Accuracy { choices: choices.to_owned(), percent });
                    send(process, &percent.to_string());
                }
                _ => seen.lines_since_progress += 1,
            }
        }
    }
}

fn send(process: &mut Process, line: &str) {
    // A test that has ended is found out when its output is read, with the cause.
    if let Err(error) = process.send(format!("{line}\n").as_bytes()) {
        process.note(&format!("(the grader could not write to it: {error})"));
    }
}

/// Whether something outside ended the process, as a system that is short of memory does.
#[cfg(unix)]
fn was_killed(exit: &Exit) -> bool {
    use std::os::unix::process::ExitStatusExt;
    // Safe Rust ends itself with SIGABRT, or with SIGSEGV for a stack that overflows.
    const OWN_SIGNALS: [i32; 2] = [6, 11];
    exit.status.signal().is_some_and(|signal| !OWN_SIGNALS.contains(&signal))
}

#[cfg(not(unix))]
fn was_killed(_: &Exit) -> bool {
    false
}

/// Why a test's process ended by itself without passing. `log` is the end of its standard error.
///
/// Rust's runtime tells these causes apart only in words, so they are read here and nowhere else.
fn explain_exit(exit: &Exit, seen: Seen, log: &str) -> Failure {
    if log.contains("has overflowed its stack") {
        return Failure::StackOverflow;
    } else if log.contains("memory allocation of") {
        return Failure::OutOfMemory { megabytes: MEMORY >> 20 };
    }
    let Some(Panic { message, .. }) = seen.last_panic else {
        return Failure::EndedEarly { status: exit.status.to_string() };
    };
    let is_verdict_on_choices = seen.has_chosen && seen.first_panic_place.is_none();
    if message == BROKEN {
        Failure::NeedsBrokenCode
    } else if seen.has_positions && !is_verdict_on_choices {
        Failure::PanicOnHiddenPositions
    } else if let Some(hint) = message.strip_prefix("not yet implemented") {
        Failure::NotWritten { hint: hint.trim_start_matches(": ").to_owned() }
    } else if let Some(place) = seen.first_panic_place {
        // The suite may go on to show the board and the likely mistake.
        let advice = log.rsplit_once("c4-grader panic").map_or("", |(_, advice)| advice);
        Failure::Panic { place, report: message + advice }
    } else {
        Failure::WrongResult { report: message }
    }
}
