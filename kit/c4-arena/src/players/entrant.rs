//! A player that is entered, but not started.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::bot::{
    Bot, COURSE_PROGRAM, Choice, Framework, Source, folder_of, is_main_file, is_same, is_script,
    stem,
};
use super::built_in::{BuiltIn, Strategy};
use super::files::{Entry, OwnFiles};
use super::human::Human;
use super::program::Program;
use super::spec::{self, Spec};
use super::{Hosting, Player, StartError, release};
use crate::{Error, Shortage};

/// A named player that has not been started, from text such as `engine:3` or `ada=strategy:bot.py`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    /// Its name in results.
    pub name: String,
    pub(super) release_name: String,
    pub(super) maker: Maker,
    is_marked_for_empty_board: bool,
}

impl Eq for Entrant {}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Maker {
    Spec(Spec),
    Custom(Custom),
}

type Factory = dyn Fn(&Hosting) -> Box<dyn Player> + Send + Sync;

#[derive(Clone)]
pub(super) struct Custom {
    pub identity: String,
    make: Arc<Factory>,
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Custom").field(&self.identity).finish()
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Entrant {
    /// How many files we hold open for each started program, at most.
    pub(crate) const OPEN_FILES: u64 = 5;

    /// How many more a thread needs for a moment, to start a program or to read its clock.
    pub(crate) const OPEN_FILES_TO_START: u64 = 10;

    pub(super) fn new(name: &str, release_name: &str, maker: Maker) -> Self {
        let name = c4_text::clean_name(name);
        Self {
            name: if name.is_empty() { "unnamed".to_owned() } else { name },
            release_name: c4_text::clean_name(release_name),
            maker,
            is_marked_for_empty_board: false,
        }
    }

    /// The player that `text` names, unless that is a folder.
    pub(super) fn from_spec(name: Option<&str>, text: &str) -> Result<Self, Error> {
        let mut spec =
            spec::parse(text).map_err(|problem| Error::Spec { text: text.to_owned(), problem })?;
        // A folder with too much in it to be a bot's, such as Downloads, only happens to hold one.
        if let Spec::Bot(bot) = &mut spec
            && bot.folder.is_some()
            && OwnFiles::of(bot, true).is_err_and(|error| Shortage::behind(&error).is_none())
        {
            bot.folder = None;
        }
        let release_name = release::usual_name(text, &spec);
        let usual_name = match &spec {
            Spec::Bot(bot) => bot.main_file().and_then(name_of_file),
            _ => None,
        };
        let usual_name = usual_name.as_ref().unwrap_or(&release_name);
        Ok(Self::new(name.unwrap_or(usual_name), name.unwrap_or(&release_name), Maker::Spec(spec)))
    }

    /// An entrant whose players come from `make`, which is called for each copy that is needed.
    /// A resumed run keeps its games for as long as `identity` stays the same.
    pub fn custom(
        name: &str,
        identity: &str,
        make: impl Fn(&Hosting) -> Box<dyn Player> + Send + Sync + 'static,
    ) -> Self {
        let custom = Custom { identity: identity.to_owned(), make: Arc::new(make) };
        Self::new(name, name, Maker::Custom(custom))
    }

    /// The same entrant, as one that [needs the empty board](Self::needs_empty_board).
    #[must_use]
    pub fn with_empty_board(self) -> Self {
        Self { is_marked_for_empty_board: true, ..self }
    }

    /// Starts the player, and waits until it is ready.
    pub fn start(&self, hosting: &Hosting) -> Result<Box<dyn Player>, Error> {
        self.try_start(hosting).map_err(|error| self.error_from(error))
    }

    pub(super) fn error_from(&self, error: StartError) -> Error {
        match error {
            StartError::Bot(problem) => Error::Load { name: self.name.clone(), problem },
            StartError::Host(fault) => Error::Host(fault),
            StartError::Interrupted => Error::Interrupted,
        }
    }

    /// The same as [`Self::start`], with an error that says only whose fault it is.
    pub(crate) fn try_start(&self, hosting: &Hosting) -> Result<Box<dyn Player>, StartError> {
        match self.bot() {
            Some(bot) => Ok(Box::new(Program::new(bot, hosting).started()?)),
            None => Ok(self.player(hosting)),
        }
    }

    /// The player. A program starts with its first game, and forfeits each one that it does not
    /// load for.
    pub fn player(&self, hosting: &Hosting) -> Box<dyn Player> {
        match &self.maker {
            Maker::Spec(Spec::Human) => Box::new(Human {
                name: self.name.clone(),
                is_timed: hosting.times_people,
                used: Duration::ZERO,
            }),
            Maker::Spec(Spec::BuiltIn(strategy)) => {
                Box::new(BuiltIn::new(*strategy, &hosting.interrupt))
            }
            Maker::Spec(Spec::Bot(bot)) => Box::new(Program::new(bot, hosting)),
            Maker::Custom(custom) => (custom.make)(hosting),
        }
    }

    /// Whether it is a person.
    pub fn is_human(&self) -> bool {
        self.maker == Maker::Spec(Spec::Human)
    }

    /// Whether it is somebody's code, run as a process.
    pub fn is_program(&self) -> bool {
        self.bot().is_some()
    }

    /// Whether it is `random`.
    pub fn is_random(&self) -> bool {
        self.maker == Maker::Spec(Spec::BuiltIn(Strategy::Random))
    }

    /// Whether its framework starts every game from the empty board and lets it keep state, so
    /// that an opening could mislead it. For a Python bot, ask once it or a clone has been started.
    pub fn needs_empty_board(&self) -> bool {
        let is_kaggle = |bot: &Bot| {
            matches!(bot.source, Source::Python { framework: Some(Framework::Kaggle), .. })
        };
        self.is_marked_for_empty_board
            || self.bot().is_some_and(is_kaggle)
            || self.choice().is_some_and(|choice| choice.needs_empty_board)
    }

    /// What a Python bot was taken for, once it or a clone has been started. It reads as in "a
    /// kaggle bot whose function is `agent`".
    pub fn description(&self) -> Option<String> {
        self.choice().map(Choice::to_string)
    }

    /// When the newest of the files in a bot's identity was changed.
    pub(crate) fn last_modified(&self, hosting: &Hosting) -> Option<SystemTime> {
        let bot = self.bot()?;
        let own = OwnFiles::of(bot, hosting.confined).ok()?;
        let named = own.named_inputs(bot, hosting.confined);
        let paths = own.entries.into_values().filter_map(|entry| match entry {
            Entry::File(path) | Entry::Link(path) => Some(path),
            Entry::Folder => None,
        });
        paths.chain(named).filter_map(|path| path.metadata().ok()?.modified().ok()).max()
    }

    /// The same bot, with the folder of its main file as its own even if we are working in there,
    /// as it would be entered from a class's folder.
    #[must_use]
    pub fn as_submitted(mut self) -> Self {
        if let Some(bot) = self.bot_mut().filter(|bot| !bot.is_typed && bot.folder.is_none()) {
            let main = bot.main_file().filter(|file| is_main_file(file) && is_script(file));
            let is_home = |folder: &&Path| folder.canonicalize().ok() == std::env::home_dir();
            bot.folder = main.map(folder_of).filter(|it| !is_home(it)).map(Path::to_owned);
        }
        self
    }

    /// Its name in a log of version 0.1.0.
    pub fn release_name(&self) -> &str {
        &self.release_name
    }

    /// What version 0.1.0 hashed into the id of a run.
    pub fn release_identity(&self) -> Vec<u8> {
        match &self.maker {
            Maker::Spec(spec) => release::identity(&self.release_name, spec),
            Maker::Custom(custom) => custom.identity.clone().into_bytes(),
        }
    }

    pub(super) fn bot(&self) -> Option<&Bot> {
        match &self.maker {
            Maker::Spec(Spec::Bot(bot)) => Some(bot),
            _ => None,
        }
    }

    pub(super) fn bot_mut(&mut self) -> Option<&mut Bot> {
        match &mut self.maker {
            Maker::Spec(Spec::Bot(bot)) => Some(bot),
            _ => None,
        }
    }

    fn choice(&self) -> Option<&Choice> {
        self.bot()?.choice.get()
    }
}

/// A name such as `bot` says nothing about whose it is, so the folder's name is used, unless we
/// work in that folder.
fn name_of_file(file: &Path) -> Option<String> {
    let is_kept_bot = stem(file) == COURSE_PROGRAM && file.iter().any(|part| part == "bots");
    let is_here = is_same(folder_of(file), Path::new("."));
    if file.is_file() && !is_here && (is_main_file(file) || is_kept_bot) {
        name_of_folder(folder_of(file))
    } else {
        Some(stem(file)).filter(|stem| !stem.is_empty())
    }
}

pub(super) fn name_of_folder(folder: &Path) -> Option<String> {
    let full_path = folder.canonicalize().ok()?;
    Some(folder.file_name().or(full_path.file_name())?.to_string_lossy().into_owned())
}
