//! Starting a bot, and waiting until it is ready.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use super::bot::Bot;
use super::files::OwnFiles;
use super::launch::{Launcher, python_for};
use super::session::{Failure, Message, Session};
use super::{HostFault, Hosting, StartError};
use crate::python::Interpreter;

/// Starts one bot, as often as it takes.
pub(super) struct Starter {
    pub bot: Bot,
    pub hosting: Hosting,
    /// Whether a Python bot is to tell of every refusal, even one that it catches.
    pub is_watched: bool,
    /// Kept between starts, since it takes a start of Python to find.
    python: Option<Arc<Interpreter>>,
}

impl Starter {
    pub fn new(bot: &Bot, hosting: &Hosting) -> Self {
        let (bot, hosting) = (bot.clone(), hosting.clone());
        Self { bot, hosting, is_watched: false, python: None }
    }

    pub fn start(&mut self) -> Result<Session, StartError> {
        self.check_files()?;
        let loaded = self.load();
        // Ctrl-C reaches some of our children too, so a failure then shows nothing.
        if self.hosting.is_interrupted() {
            return Err(StartError::Interrupted);
        }
        match loaded {
            Ok(session) => {
                self.bot.loaded_files.get_or_init(|| self.readable_files());
                Ok(session)
            }
            Err(StartError::Bot(problem)) => {
                self.check_files()?;
                Err(StartError::Bot(problem))
            }
            Err(error) => Err(error),
        }
    }

    fn readable_files(&self) -> Vec<PathBuf> {
        let files = OwnFiles::of(&self.bot, self.hosting.confined).unwrap_or_default();
        files.into_paths().filter(|path| File::open(path).is_ok()).collect()
    }

    /// It is not the bot's fault if a file that it has loaded with is now out of our reach.
    fn check_files(&self) -> Result<(), HostFault> {
        for path in self.bot.loaded_files.get().into_iter().flatten() {
            let job = || format!("read {}", path.display());
            File::open(path).map_err(|error| HostFault::of_lost_files(&job(), &error))?;
        }
        Ok(())
    }

    fn load(&mut self) -> Result<Session, StartError> {
        if self.hosting.is_interrupted() {
            return Err(StartError::Interrupted);
        }
        if let (None, Some(python)) = (&self.python, python_for(&self.bot, &self.hosting)) {
            self.python = Some(Interpreter::find(python)?);
        }
        let mut session = Session::start(&Launcher {
            bot: &self.bot,
            hosting: &self.hosting,
            python: self.python.as_deref(),
            is_watched: self.is_watched,
        })?;
        let is_known = self.bot.choice.get().is_some();
        let is_about_loading = |message| match message {
            Message::Move(_) | Message::NotAnInteger { .. } | Message::Reloaded => None,
            message => Some(message),
        };
        let (limit, mut trial) = (self.hosting.start_time, None);
        // Each trial has the whole start time, but a bot cannot have trials without end.
        for _ in 0..1000 {
            match session.wait_for(limit, &self.hosting, is_about_loading) {
                Ok(Message::Ready { choice, needs_restart }) => {
                    if let Some(choice) = choice {
                        self.bot.choice.get_or_init(|| choice);
                    }
                    if needs_restart && !is_known && self.bot.choice.get().is_some() {
                        drop(session);
                        return self.load();
                    }
                    let counted = session.count_processes();
                    counted.map_err(|failure| self.explain(failure, &mut session, None))?;
                    session.end_turn(limit);
                    return Ok(session);
                }
                Ok(Message::Trying { framework, function }) => {
                    trial = Some(format!("{}:FILE:{function}", framework.name()));
                }
                Ok(Message::Undecided) => trial = None,
                // What it printed while loading is about to be printed again.
                Ok(_) => (trial, _) = (None, session.take_output()),
                Err(failure) => return Err(self.explain(failure, &mut session, trial)),
            }
            session.begin_turn("");
        }
        Err(self.explain(Failure::Late, &mut session, trial))
    }

    fn explain(
        &self,
        failure: Failure,
        session: &mut Session,
        trial: Option<String>,
    ) -> StartError {
        let words = session.last_words();
        let problem = match failure {
            Failure::Interrupted => return StartError::Interrupted,
            Failure::Host(fault) => return StartError::Host(fault),
            Failure::Crashed(_) if !words.is_empty() && trial.is_none() => String::new(),
            Failure::Crashed(how) => format!("{how} before it was ready"),
            Failure::Late if self.bot.is_python() => {
                format!(
                    "it did not load within {:?}; allow more --start-time",
                    self.hosting.start_time
                )
            }
            Failure::Late => format!(
                "it did not print `ready` within {:?}; it may need a flag, as in \
                 'cmd:c4-play --bot', or more --start-time",
                self.hosting.start_time
            ),
        };
        let during = trial.map(|spec| {
            let spec = c4_text::clean_name(&spec);
            format!(", in a trial move as {spec}; name its kind and function to skip the trials")
        });
        StartError::Bot(format!("{problem}{}\n{words}", during.unwrap_or_default()).trim().into())
    }
}
