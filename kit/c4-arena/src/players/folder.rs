//! A list of entrants from specs, files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, fs};

use super::bot::{
    Bot, COURSE_PROGRAM, MAIN_FILES, folder_of, is_game_log, is_main_file, is_python, is_same, stem,
};
use super::entrant::{Entrant, Maker, name_of_folder};
use super::spec::{Spec, source_of_file, split_name};
use super::{files, imports};
use crate::{Error, MOST_PLAYERS};

/// Files that come with the frameworks, and are no bots.
const FRAMEWORK_FILES: [&str; 5] =
    ["run_game", "victory_check", "fourinarow", "fiar_test_runner", "game_master"];

/// Scripts and folders that test, show or package a student's bot, besides `test_*` and `*_test`.
const TOOLING: [&str; 8] =
    ["setup", "conftest", "noxfile", "test", "tests", "demo", "example", "examples"];

/// How many folders deep a student's bot is looked for.
const MOST_DEPTH: usize = 4;

/// Who is entered, and what is not.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// In the order named, each with a name of its own.
    pub entrants: Vec<Entrant>,
    /// What lies in a named folder, and does not play.
    pub skipped: Vec<Skipped>,
}

/// A file or folder that was not entered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// Where it is.
    pub path: PathBuf,
    /// Why it does not play.
    pub reason: SkipReason,
}

/// Why a file or folder was not entered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SkipReason {
    #[error("it is no Python file, .tar.gz or executable program")]
    NotABot,
    #[error("it holds no Python file, .tar.gz or executable program")]
    NoBotInside,
    #[error("its name starts with `_` or `.`")]
    Hidden,
    #[error("it is part of a framework")]
    Framework,
    #[error("it is a helper of {0}")]
    HelperOf(String),
    #[error("it cannot be read: {0}")]
    Unreadable(String),
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{} is not entered: {}", self.path.display(), self.reason);
        f.write_str(&c4_text::printable(&text))
    }
}

impl FromStr for Entrant {
    type Err = Error;

    /// A folder is taken as one bot's own.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, text) = split_name(text);
        let folder = Path::new(text);
        let error = match Self::from_spec(name, text) {
            Err(error) if folder.is_dir() => error,
            parsed => return parsed,
        };
        let mut found = Entries::default();
        found.add_own_folder(folder);
        let problem = match (found.entrants.as_slice(), found.skipped.last()) {
            ([only], _) => return Ok(only.clone().renamed(name)),
            ([], None) => return Err(error),
            ([], Some(skipped)) => skipped.reason.to_string(),
            (several, _) => {
                let names: Vec<_> = several.iter().map(|entrant| entrant.name.as_str()).collect();
                format!("it holds several bots ({}); name the file of one", names.join(", "))
            }
        };
        Err(Error::Spec { text: text.to_owned(), problem })
    }
}

impl Entrant {
    fn renamed(mut self, name: Option<&str>) -> Self {
        self.name = name.map_or(self.name, c4_text::clean_name);
        self
    }
}

/// The entrants that `arguments` name; see [`entries`].
pub fn entrants(arguments: &[String]) -> Result<Vec<Entrant>, Error> {
    Ok(entries(arguments)?.entrants)
}

/// The entrants that `arguments` name. A folder enters each bot in it, and one from each of its
/// subfolders. Equal names are numbered.
pub fn entries(arguments: &[String]) -> Result<Entries, Error> {
    // One bot in a class's folder may be called `bot.py`. Several such folders are students' own.
    let are_students = arguments.iter().filter(|it| has_main_file(Path::new(it))).nth(1).is_some();
    let mut all = Entries::default();
    for argument in arguments {
        let (name, text) = split_name(argument);
        match Entrant::from_spec(name, text) {
            Ok(entrant) => all.entrants.push(entrant),
            Err(_) if Path::new(argument).is_dir() => {
                all.add_named_folder(Path::new(argument), are_students)?
            }
            Err(_) => all.entrants.push(argument.parse()?),
        }
        if all.entrants.len() > MOST_PLAYERS {
            return Err(Error::TooManyPlayers);
        }
    }
    let entrants = &mut all.entrants;
    keep_apart(entrants);
    c4_text::number_repeats(entrants.iter_mut().map(|one| &mut one.name), str::to_owned);
    c4_text::number_repeats(entrants.iter_mut().map(|one| &mut one.release_name), str::to_owned);
    Ok(all)
}

/// Tells each bot where the others are, so that it gets no copy of them.
fn keep_apart(entrants: &mut [Entrant]) {
    let places_of = |entrants: &[Entrant]| -> Arc<[PathBuf]> {
        entrants.iter().filter_map(|entrant| entrant.bot()?.place()).collect()
    };
    let places = places_of(entrants);
    let holds_another =
        |folder: PathBuf| places.iter().any(|it| *it != folder && it.starts_with(&folder));
    for entrant in entrants.iter_mut() {
        if let Some(bot) = entrant.bot_mut()
            && bot.folder.is_some()
            && !bot.is_in_class
            && bot.place().is_some_and(holds_another)
        {
            // The folder is not its own, so neither is the folder's name.
            bot.folder = None;
            entrant.name = entrant.release_name.clone();
        }
    }
    let places = places_of(entrants);
    for bot in entrants.iter_mut().filter_map(Entrant::bot_mut) {
        bot.entered = Arc::clone(&places);
    }
}

impl Entries {
    /// A class's folder, unless it holds just one bot with its helpers and tooling, or has a main
    /// file and is among other students' folders.
    fn add_named_folder(&mut self, folder: &Path, is_among_students: bool) -> Result<(), Error> {
        let paths = listing(folder).map_err(|error| Error::Io { path: folder.into(), error })?;
        let mut class = Self::default();
        for path in paths {
            if let Some(reason) = reason_to_skip(&path) {
                class.skip(&path, reason);
            } else if path.is_dir() {
                class.add_own_folder(&path);
            } else {
                class.add(&stem(&path), &stem(&path), &path, None);
            }
        }
        let files: Vec<&Path> =
            class.entrants.iter().filter_map(|entrant| entrant.bot()?.main_file()).collect();
        let mut own = Self::default();
        own.add_own_folder(folder);
        let main = match own.entrants.as_slice() {
            [only] => only.bot().and_then(Bot::main_file),
            _ => None,
        };
        let owns_folder = |main: &&Path| {
            let helpers = helpers_of(main);
            let is_main = is_main_file(main) || stem(main) == COURSE_PROGRAM;
            let belongs = |file: &&Path| {
                file == main || helpers.iter().any(|it| is_same(it, file)) || is_tooling(file)
            };
            let is_alone = (is_main || !helpers.is_empty()) && files.iter().all(belongs);
            is_same(folder_of(main), folder) && (is_alone || (is_main && is_among_students))
        };

        match main.filter(owns_folder) {
            Some(main) => {
                let name = name_of_folder(folder).unwrap_or_else(|| stem(main));
                let is_kept_bot = folder.join(COURSE_PROGRAM).is_file();
                let release_name = if is_kept_bot { name.clone() } else { stem(main) };
                self.add(&name, &release_name, main, Some(folder));
                for helper in files.iter().filter(|file| **file != main && !is_kept_bot) {
                    self.skip(helper, SkipReason::HelperOf(name.clone()));
                }
            }
            None => {
                let bots = class.entrants.iter_mut().filter_map(Entrant::bot_mut);
                bots.for_each(|bot| bot.is_in_class = true);
                self.entrants.append(&mut class.entrants);
                self.skipped.append(&mut class.skipped);
            }
        }
        Ok(())
    }

    /// One student's folder. All its files belong to its bot, or to each of its bots.
    fn add_own_folder(&mut self, folder: &Path) {
        // Tests, demonstrations and packaging play only if there is nothing else.
        let found = match shallowest_bots(folder, |path| !is_tooling(path)) {
            Ok(files) if files.is_empty() => shallowest_bots(folder, |_| true),
            found => found,
        };
        let mut files = match found {
            Ok(files) if files.is_empty() => return self.skip(folder, SkipReason::NoBotInside),
            Ok(files) => files,
            Err(error) => return self.skip(folder, SkipReason::Unreadable(error.to_string())),
        };
        let is_called = |file: &PathBuf, name: &str| stem(file).eq_ignore_ascii_case(name);
        let mut main_names = MAIN_FILES.into_iter().chain([COURSE_PROGRAM]);
        let main = main_names.find(|name| files.iter().any(|file| is_called(file, name)));
        if let Some(main) = main {
            files.retain(|file| is_called(file, main));
        }
        let helpers = files.iter().flat_map(|file| helpers_of(file));
        let helpers: HashSet<PathBuf> = helpers.flat_map(fs::canonicalize).collect();
        let is_helper = |file: &PathBuf| file.canonicalize().is_ok_and(|it| helpers.contains(&it));
        let mut players: Vec<&PathBuf> = files.iter().filter(|file| !is_helper(file)).collect();
        if players.is_empty() {
            players = files.iter().collect();
        }

        // Version 0.1.0 entered the tooling too, and then named each bot by its file.
        let is_entered_tooling = |path: &PathBuf| {
            is_tooling(path) && !files.contains(path) && source_of_file(path).is_some()
        };
        let has_tooling = listing(folder).unwrap_or_default().iter().any(is_entered_tooling);
        let was_alone = files.len() == 1 && (main.is_some() || !has_tooling);

        let student = name_of_folder(folder).unwrap_or_default();
        for file in &players {
            let inner = file.strip_prefix(folder).unwrap_or(file).with_file_name(stem(file));
            let long_name = format!("{student}/{}", inner.display());
            let name = if players.len() == 1 { &student } else { &long_name };
            let release_name = if was_alone { &student } else { &long_name };
            self.add(name, release_name, file, Some(folder));
        }
    }

    fn add(&mut self, name: &str, release_name: &str, file: &Path, folder: Option<&Path>) {
        let Some(source) = source_of_file(file) else {
            return self.skip(file, SkipReason::NotABot);
        };
        let bot = Bot::new(source, folder.map(Path::to_owned));
        self.entrants.push(Entrant::new(name, release_name, Maker::Spec(Spec::Bot(bot))));
    }

    fn skip(&mut self, path: &Path, reason: SkipReason) {
        self.skipped.push(Skipped { path: path.to_owned(), reason });
    }
}

/// The bots in `folder`, or if it has none, those of the first level below it that has any.
/// Only the `wanted` files and folders are looked at.
fn shallowest_bots(folder: &Path, wanted: fn(&Path) -> bool) -> std::io::Result<Vec<PathBuf>> {
    let mut folders = vec![folder.to_owned()];
    for _ in 0..MOST_DEPTH {
        let mut level = Vec::new();
        for folder in &folders {
            level.extend(listing(folder)?);
        }
        level.retain(|path| reason_to_skip(path).is_none() && !path.join("pyvenv.cfg").exists());
        level.retain(|path| wanted(path));
        let bots: Vec<PathBuf> =
            level.extract_if(.., |path| source_of_file(path).is_some()).collect();
        if !bots.is_empty() {
            return Ok(bots);
        }
        folders = level.into_iter().filter(|path| path.is_dir() && !path.is_symlink()).collect();
    }
    Ok(Vec::new())
}

/// A folder's entries in order, but for those that a tool put there.
fn listing(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !files::is_litter(&entry.file_name()) && !is_game_log(&entry.path()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn has_main_file(folder: &Path) -> bool {
    let plays = |path: &PathBuf| is_main_file(path) && is_python(path) && !is_tooling(path);
    listing(folder).unwrap_or_default().iter().any(plays)
}

fn is_tooling(path: &Path) -> bool {
    let name = stem(path).to_lowercase();
    let is_test = name.starts_with("test_") || name.ends_with("_test");
    TOOLING.contains(&name.as_str()) || is_test || only_runs_a_bot(path)
}

/// Whether `file` imports code from beside it, and has no function of its own that could play.
fn only_runs_a_bot(file: &Path) -> bool {
    if !is_python(file) || !file.is_file() {
        return false;
    }
    let source = imports::text_of(file);
    let takes_a_board = |definition: &str| {
        let parameters = definition.split(['(', ')']).nth(1).unwrap_or_default();
        parameters.contains([',', '*']) || parameters.trim_start().starts_with("obs")
    };
    let assigns_a_bot =
        |line: &str| line.split_once('=').is_some_and(|(name, _)| name.trim_end() == "play");
    let has_function =
        source.split("def ").skip(1).any(takes_a_board) || source.lines().any(assigns_a_bot);
    // A Kaggle submission's main file may do nothing but import its agent.
    let signs_of_a_script = FRAMEWORK_FILES.into_iter().chain(["__main__", "input("]);
    let has_sign = signs_of_a_script.into_iter().any(|it| source.contains(it));
    let is_script = !is_main_file(file) || has_sign;
    !has_function && is_script && !helpers_of(file).is_empty()
}

fn reason_to_skip(path: &Path) -> Option<SkipReason> {
    let name = stem(path);
    if name.starts_with(['.', '_']) {
        Some(SkipReason::Hidden)
    } else {
        FRAMEWORK_FILES.contains(&name.as_str()).then_some(SkipReason::Framework)
    }
}

fn helpers_of(main: &Path) -> Vec<PathBuf> {
    let found = files::helpers(main, &[folder_of(main)]).into_iter().map(|file| file.path);
    found.filter(|helper| !is_same(helper, main)).collect()
}
