//! A bot that is somebody's code: what to run, and where it lies.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fmt};

use serde::{Deserialize, Serialize};

/// In a folder with several bots' worth of files, the one that plays, best first.
pub(super) const MAIN_FILES: [&str; 4] = ["bot", "agent", "main", "submission"];

/// The assignment's program, which is a bot when given `--bot`.
pub(super) const COURSE_PROGRAM: &str = "c4-play";

/// The framework that a Python bot was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Framework {
    Strategy,
    Fiar,
    Kaggle,
}

impl Framework {
    pub const ALL: [Self; 3] = [Self::Strategy, Self::Fiar, Self::Kaggle];

    /// As in a spec.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Strategy => "strategy",
            Self::Fiar => "fiar",
            Self::Kaggle => "kaggle",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// A program that speaks the bot protocol, and its arguments.
    Command(Vec<String>),
    /// What is `None` is worked out from the file.
    Python { framework: Option<Framework>, file: String, function: Option<String> },
}

/// What the Python host found when it loaded a bot.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Choice {
    pub framework: Framework,
    pub function: String,
    pub needs_empty_board: bool,
    pub evidence: Evidence,
}

/// What a [`Choice`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Evidence {
    /// The spec left no other choice.
    Spec,
    /// The file passes the function to its framework's runner.
    Runner,
    /// It did best in the trial moves.
    Trial,
    /// It made no legal trial move under any framework.
    Nothing,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let function = c4_text::clean_name(&self.function);
        write!(f, "a {} bot whose function is `{function}`", self.framework.name())?;
        f.write_str(match self.evidence {
            Evidence::Spec => "",
            Evidence::Runner => ", which it passes to its runner",
            Evidence::Trial => ", going by trial moves",
            Evidence::Nothing => {
                ", though it made no legal trial move; to override, write KIND:FILE:FUNCTION"
            }
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Bot {
    pub source: Source,
    /// The folder that is all its own, if it has one. Otherwise it is a *loose* bot.
    pub folder: Option<PathBuf>,
    /// Whether that folder lies in a class's. Then it is a student's, whoever else is entered.
    pub is_in_class: bool,
    /// Whether the user typed its command, so that the program is one that they trust.
    pub is_typed: bool,
    /// The full path of each entrant's own folder or loose file, this one's included.
    pub entered: Arc<[PathBuf]>,
    /// Set by the first start, so that later ones need no trial.
    pub choice: Arc<OnceLock<Choice>>,
    /// Its own files as they were when it first loaded.
    pub loaded_files: Arc<OnceLock<Vec<PathBuf>>>,
}

impl Bot {
    pub fn new(source: Source, folder: Option<PathBuf>) -> Self {
        Self {
            source,
            folder,
            is_in_class: false,
            is_typed: false,
            entered: Arc::default(),
            choice: Arc::default(),
            loaded_files: Arc::default(),
        }
    }

    /// A bot whose file was named. `ada/bot.py` has `ada` as its own folder, unless we work in
    /// there: then the folder may hold anything of the user's.
    pub fn named(source: Source) -> Self {
        let loose = Self::new(source, None);
        let main = loose.main_file().filter(|file| is_main_file(file) && is_script(file));
        let folder = main.and_then(|file| folder_of(file).canonicalize().ok());
        let users_places = [env::current_dir().ok(), env::home_dir(), Some(env::temp_dir())];
        let is_users = |folder: &PathBuf| {
            let mut places = users_places.iter().flatten().flat_map(|place| place.canonicalize());
            places.any(|place| place.starts_with(folder))
        };
        Self { folder: folder.filter(|folder| !is_users(folder)), ..loose }
    }

    pub fn is_python(&self) -> bool {
        matches!(self.source, Source::Python { .. })
    }

    /// The file with its code. In `python3 bot.py` that is the argument.
    pub fn main_file(&self) -> Option<&Path> {
        let words = match &self.source {
            Source::Python { file, .. } => return Some(Path::new(file)),
            Source::Command(words) => words,
        };
        let program = Some(Path::new(&words[0])).filter(|path| is_path(path) && path.is_file());
        let argument = words[1..].iter().map(Path::new).find(|path| path.is_file());
        program.filter(|program| is_script(program)).or(argument).or(program)
    }

    /// The full path of what no other bot may read.
    pub fn place(&self) -> Option<PathBuf> {
        self.folder.as_deref().or(self.main_file())?.canonicalize().ok()
    }
}

impl PartialEq for Bot {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

/// Whether a command's first word is a path, as against a name to look up on `PATH`.
pub(super) fn is_path(program: &Path) -> bool {
    program.components().nth(1).is_some()
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

pub(super) fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// A file's name without its ending, which for an archive is `.tar.gz`.
pub(super) fn stem(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    let stem = if is_archive(file) { Path::new(stem).file_stem().unwrap_or(stem) } else { stem };
    stem.to_string_lossy().into_owned()
}

pub(super) fn is_main_file(file: &Path) -> bool {
    MAIN_FILES.contains(&stem(file).to_lowercase().as_str())
}

pub(super) fn is_python(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
}

/// Whether it is named as a Kaggle submission with several files is.
pub(super) fn is_archive(file: &Path) -> bool {
    let name = file.to_string_lossy().to_lowercase();
    name.ends_with(".tar.gz") || name.ends_with(".tgz")
}

pub(super) fn is_script(file: &Path) -> bool {
    is_python(file) || starts_with(file, b"#!")
}

pub(super) fn is_game_log(file: &Path) -> bool {
    let is_new_log = || {
        file.extension().is_some_and(|ending| ending == "jsonl")
            && file.metadata().is_ok_and(|file| file.len() == 0)
    };
    let is_log = [br#"{"format":1,"#, br#"{"format":2,"#].iter().any(|it| starts_with(file, it));
    is_log || is_new_log()
}

fn starts_with<const N: usize>(file: &Path, start: &[u8; N]) -> bool {
    let mut found = [0; N];
    file.is_file()
        && File::open(file).and_then(|mut file| file.read_exact(&mut found)).is_ok()
        && found == *start
}
