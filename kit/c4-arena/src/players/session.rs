//! One run of a bot's program: its lines, and the clock on which they are awaited.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use c4_sandbox::{Census, Exit, FairClock, Process, Reading, Shortage};
use serde::Deserialize;

use super::bot::{Choice, Framework, Source, folder_of};
use super::launch::{Launch, Launcher};
use super::private_copy::PrivateCopy;
use super::refusals::Refusal;
use super::{HostFault, Hosting, StartError};
use crate::Answer;
use crate::python::rules_service::Question;

/// An answer within this time is charged as on the wall, which saves looking at the processes.
const QUICK: Duration = Duration::from_millis(2);

/// However busy the machine, a bot is waited for only this many times its limit, and this much more.
const MOST_STRETCH: u32 = 100;
const MOST_DELAY: Duration = Duration::from_secs(10);

/// A job scheduler or a shutdown signals every process in turn, and ours may come this much later.
const SHUTDOWN_DELAY: Duration = Duration::from_secs(1);

/// A bot that always answers quickly has its processes counted once in this many turns.
const TURNS_BETWEEN_COUNTS: u32 = 200;

/// A bot's cap on processes. A pool of workers has one for each core unless it is told otherwise.
static MOST_PROCESSES: LazyLock<usize> =
    LazyLock::new(|| 64 + std::thread::available_parallelism().map_or(1, usize::from));

/// A line from a bot that means something. The Python host sends all but moves as JSON.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Message {
    #[serde(skip)]
    Move(Answer),
    NotAnInteger {
        text: String,
    },
    /// With `needs_restart`, trial moves have left the process unfit to play.
    Ready {
        choice: Option<Choice>,
        needs_restart: bool,
    },
    Trying {
        framework: Framework,
        function: String,
    },
    /// The trials are over, and no function was chosen.
    Undecided,
    Reloading,
    Reloaded,
    /// The system denied it this file, or with an empty path, something else.
    Denied {
        path: PathBuf,
    },
    Missing {
        path: PathBuf,
    },
    #[serde(untagged)]
    Question(Question),
}

/// Why no message came.
#[derive(Clone, Debug)]
pub(super) enum Failure {
    Late,
    Crashed(String),
    Interrupted,
    Host(HostFault),
}

impl From<Failure> for Answer {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Late => Self::Late,
            Failure::Crashed(how) => Self::Crashed(how),
            Failure::Interrupted => Self::Interrupted,
            Failure::Host(fault) => Self::HostFault(fault),
        }
    }
}

pub(super) struct Session {
    process: Process,
    clock: FairClock,
    is_python: bool,
    is_confined: bool,
    turns_since_count: u32,
    /// As of the last count of its processes.
    pub memory: u64,
    pub refusals: BTreeSet<Refusal>,
    /// The folder of its main file, where it really lies.
    origin: PathBuf,
    /// After `process`, so that it is removed once that has ended.
    copy: Option<PrivateCopy>,
}

impl Session {
    pub fn start(launcher: &Launcher) -> Result<Self, StartError> {
        let Launch { command, limits, copy } = launcher.prepare()?;
        let bot = launcher.bot;
        let process = Process::start(command, &limits).map_err(|error| match &bot.source {
            Source::Python { .. } => HostFault::new("run Python", &error).into(),
            Source::Command(words) => {
                match StartError::of_bot(
                    &format!("run {}", words[0].trim_start_matches("./")),
                    &error,
                ) {
                    StartError::Bot(problem) => {
                        let refusal =
                            Refusal::in_output(&problem).filter(|_| limits.confinement.is_some());
                        let note =
                            refusal.map(|refusal| format!("\n{refusal}")).unwrap_or_default();
                        StartError::Bot(format!("{problem}; check its path{note}"))
                    }
                    fault => fault,
                }
            }
        })?;
        Ok(Self {
            clock: FairClock::new(&process),
            process,
            is_python: bot.is_python(),
            is_confined: limits.confinement.is_some(),
            turns_since_count: 0,
            memory: 0,
            refusals: BTreeSet::new(),
            origin: bot.main_file().map_or(Path::new("."), folder_of).to_owned(),
            copy,
        })
    }

    /// Lets the bot run, with `request` to read and its clock at zero.
    pub fn begin_turn(&mut self, request: &str) {
        self.clock.restart();
        // In this order, or the request could make it fork just as a pause is lifted.
        self.process.resume();
        self.send(request);
    }

    /// Pauses the bot, and returns the time to charge for its turn.
    pub fn end_turn(&mut self, limit: Duration) -> Duration {
        let elapsed = self.clock.elapsed();
        let charge = if elapsed < QUICK { elapsed.min(limit) } else { self.clock.charge() };
        self.process.pause();
        charge
    }

    fn send(&mut self, text: &str) {
        // A bot that has ended is reported when its output is read, with the cause.
        if let Err(error) = self.process.send(text.as_bytes()) {
            self.process.note(&format!("(the referee could not write to it: {error})"));
        }
    }

    /// The next message that `wanted` takes, if it comes before the bot is charged `limit`.
    pub fn wait_for<T>(
        &mut self,
        limit: Duration,
        hosting: &Hosting,
        wanted: impl Fn(Message) -> Option<T>,
    ) -> Result<T, Failure> {
        self.turns_since_count += 1;
        if self.turns_since_count > TURNS_BETWEEN_COUNTS {
            self.count_processes()?;
        }
        // A shorter wait would cost a quick bot's move the setting of a hardware timer.
        let mut next_sample = Instant::now() + limit.clamp(QUICK, FairClock::SAMPLE_INTERVAL);
        loop {
            match self.process.read_line(next_sample) {
                Reading::Line(line) => match self.understand(&line).and_then(&wanted) {
                    Some(found) => return Ok(found),
                    // Lines that were waiting at the time for a sample are still read, but not
                    // for ever.
                    None if next_sample.elapsed() < QUICK => continue,
                    None => {}
                },
                Reading::Ended(exit) => return Err(Self::explain(exit, hosting)),
                Reading::Late => {}
            }
            if hosting.is_interrupted() {
                return Err(Failure::Interrupted);
            }
            let census = self.clock.sample(&mut self.process);
            self.check(&census)?;
            let charge = self.clock.charge();
            let patience = limit.saturating_mul(MOST_STRETCH).saturating_add(MOST_DELAY);
            if charge > limit || self.clock.elapsed() > patience {
                return self.last_look(wanted).ok_or(Failure::Late);
            }
            next_sample =
                Instant::now() + (limit - charge).clamp(QUICK, FairClock::SAMPLE_INTERVAL);
        }
    }

    /// An answer may have come while we were not running. The referee judges it by its charge.
    fn last_look<T>(&mut self, wanted: impl Fn(Message) -> Option<T>) -> Option<T> {
        let Reading::Line(line) = self.process.read_line(Instant::now()) else { return None };
        self.understand(&line).and_then(wanted)
    }

    /// Deals with what needs no more than that, and hands over the rest.
    fn understand(&mut self, line: &str) -> Option<Message> {
        // Any longer line is the bot thinking aloud.
        let column = line.strip_prefix("move ").map(str::trim).filter(|word| !word.contains(' '));
        if let Some(word) = column {
            return Some(Message::Move(Answer::from_word(word)));
        } else if line == "ready" && !self.is_python {
            return Some(Message::Ready { choice: None, needs_restart: false });
        }
        match self.is_python.then(|| serde_json::from_str(line).ok()).flatten() {
            Some(Message::Question(question)) => self.send(&question.reply()?),
            Some(Message::Denied { path }) => self.note_denied(path),
            Some(Message::Missing { path }) => self.note_missing(&path),
            Some(message) => return Some(message),
            None if line.is_empty() => {}
            None => self.process.note(line),
        }
        None
    }

    fn note_denied(&mut self, path: PathBuf) {
        let name = self.copy.as_ref().and_then(|copy| path.strip_prefix(&copy.working_folder).ok());
        let refusal = match name {
            _ if path.as_os_str().is_empty() => Refusal::Outside,
            Some(name) => Refusal::File(name.to_owned()),
            None => Refusal::File(path),
        };
        self.note_refusal(Some(refusal));
    }

    fn note_missing(&mut self, path: &Path) {
        let Some(copy) = &self.copy else { return };
        let Ok(name) = path.strip_prefix(&copy.working_folder) else { return };
        let folders = [self.origin.as_path(), Path::new(".")];
        self.note_refusal(Refusal::of_missing(name, &folders));
    }

    fn note_refusal(&mut self, refusal: Option<Refusal>) {
        const MOST_KEPT: usize = 20;
        self.refusals
            .extend(refusal.filter(|_| self.is_confined && self.refusals.len() < MOST_KEPT));
    }

    fn explain(exit: Exit, hosting: &Hosting) -> Failure {
        let ended = Instant::now();
        while exit.is_terminated() && !hosting.is_interrupted() && ended.elapsed() < SHUTDOWN_DELAY
        {
            std::thread::sleep(FairClock::SAMPLE_INTERVAL);
        }
        if hosting.is_interrupted() {
            return Failure::Interrupted;
        }
        let shortage = exit.is_machine_out_of_memory.then_some(Shortage::Memory);
        match shortage.or_else(Shortage::now) {
            None => Failure::Crashed(format!("it ended ({})", exit.status)),
            shortage => {
                let detail = "a bot ended while the machine was short of resources".to_owned();
                Failure::Host(HostFault { shortage, detail })
            }
        }
    }

    /// Returns how many threads its processes have.
    pub fn count_processes(&mut self) -> Result<usize, Failure> {
        let census = self.clock.sample(&mut self.process);
        self.check(&census).map(|()| census.threads())
    }

    fn check(&mut self, census: &Census) -> Result<(), Failure> {
        (self.turns_since_count, self.memory) = (0, census.memory());
        if census.exceeds(*MOST_PROCESSES) {
            return Err(Failure::Crashed(format!(
                "it ran more than {} processes",
                *MOST_PROCESSES
            )));
        }
        Ok(())
    }

    /// Its latest output, with its files under the paths that its author knows.
    pub fn take_output(&mut self) -> String {
        let output = self.process.take_log_so_far();
        self.with_original_paths(output)
    }

    fn with_original_paths(&self, output: String) -> String {
        let Some(copy) = &self.copy else { return output };
        let origin = self.origin.strip_prefix(".").unwrap_or(&self.origin).join("");
        output.replace(&*copy.working_folder.join("").to_string_lossy(), &origin.to_string_lossy())
    }

    /// Its latest output, and what the sandbox has to do with it.
    pub fn last_words(&mut self) -> String {
        let output = self.process.take_log();
        let output = self.with_original_paths(output);
        self.note_refusal(Refusal::in_output(&output).filter(|_| !self.is_python));
        let notes = self.refusals.iter().map(Refusal::to_string);
        [output].into_iter().chain(notes).collect::<Vec<_>>().join("\n").trim().to_owned()
    }
}
