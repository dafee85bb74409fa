//! Which files are a bot's own. They make up its identity, and its private copy.
//!
//! A bot with a folder owns all that is in there. A confined bot with no folder owns its one file:
//! what lies beside it may be a rival or the solution. One that is not confined can read those
//! anyway, so the code that it imports or launches counts as its own.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::bot::{Bot, folder_of, is_game_log, is_path, is_python, is_script};
use super::imports::{self, Found};

/// The most bytes in a bot's own files.
pub(super) const MOST_BYTES: u64 = 2 << 30;

/// The most files that a bot may have.
pub(super) const MOST_FILES: usize = 20_000;

/// What tools leave in a folder.
const LITTER: [&str; 7] =
    ["__pycache__", "__MACOSX", ".git", ".DS_Store", ".mypy_cache", ".ruff_cache", ".pytest_cache"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    File(PathBuf),
    Folder,
    /// A link in the bot's folder to this place outside it. Its copy stays a link, so that the
    /// sandbox decides whether the bot may follow it.
    Link(PathBuf),
}

#[derive(Debug, Default)]
pub(super) struct OwnFiles {
    /// By their paths in the private copy.
    pub entries: BTreeMap<PathBuf, Entry>,
    /// Which of them is the bot's main file.
    pub main: Option<PathBuf>,
}

impl OwnFiles {
    pub fn of(bot: &Bot, is_confined: bool) -> io::Result<Self> {
        let Some(main) = bot.main_file() else { return Ok(Self::default()) };
        let beside = folder_of(main).canonicalize()?;
        let main = beside.join(main.file_name().unwrap_or_default());
        main.metadata()?;
        let mut own = Self::default();
        let root = match &bot.folder {
            Some(folder) => {
                let folder = folder.canonicalize()?;
                own.add_folder(&folder)?;
                folder
            }
            None => beside.clone(),
        };
        let name = main.strip_prefix(&root).map_err(io::Error::other)?;
        own.entries.entry(name.to_owned()).or_insert_with(|| Entry::File(main.clone()));
        own.main = Some(name.to_owned());

        if !is_confined {
            let place_in_copy = name.parent().unwrap_or(name);
            for Found { name, path } in helpers(&main, &[&beside, Path::new(".")]) {
                own.entries.entry(place_in_copy.join(name)).or_insert(Entry::File(path));
            }
        }
        Ok(own)
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let mut bytes = 0;
        for found in walk(folder) {
            let found = found?;
            let path = found.path();
            let entry = if found.file_type().is_dir() {
                Entry::Folder
            } else if found.file_type().is_file() {
                bytes += found.metadata()?.len();
                Entry::File(path.to_owned())
            } else if found.path_is_symlink()
                && let Ok(target) = path.canonicalize()
            {
                match target.strip_prefix(folder) {
                    Ok(name) => {
                        let up: PathBuf = (1..found.depth()).map(|_| "..").collect();
                        Entry::Link(Path::new(".").join(up).join(name))
                    }
                    Err(_) => Entry::Link(target),
                }
            } else {
                continue;
            };
            self.entries.insert(path.strip_prefix(folder).unwrap_or(path).to_owned(), entry);
            check_size(self.entries.len(), bytes)?;
        }
        Ok(())
    }

    /// A launcher may run a program from anywhere, and a bot that is not confined may read any
    /// file. Those that its scripts name are as many as can be known.
    pub fn named_inputs(&self, bot: &Bot, is_confined: bool) -> Vec<PathBuf> {
        let mut named = Vec::new();
        for script in self.scripts().filter(|script| !is_confined || !is_python(script)) {
            if bot.folder.is_none() {
                named.extend(imports::named_files(script).into_iter().map(|file| file.path));
            }
            for word in imports::words(script) {
                let is_program = !is_python(script) && !Path::new(&word).exists();
                named.extend(if is_program { users_program(&word) } else { Some(word.into()) });
            }
        }
        // A log changes with every run, and does not change how a bot plays.
        let is_log =
            |path: &Path| path.extension().is_some_and(|it| it == "log") || is_game_log(path);
        named.retain(|path| {
            is_ordinary_file(path) && !c4_sandbox::is_system_file(path) && !is_log(path)
        });
        named
    }

    /// Where the plain files among them lie.
    pub fn into_paths(self) -> impl Iterator<Item = PathBuf> {
        self.entries.into_values().filter_map(|entry| match entry {
            Entry::File(path) => Some(path),
            Entry::Folder | Entry::Link(_) => None,
        })
    }

    /// The files that are Python scripts or launchers.
    pub fn scripts(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter_map(|(name, entry)| match entry {
            Entry::File(path) if is_python(path) => Some(path.as_path()),
            Entry::File(path) if Some(name) == self.main.as_ref() && is_script(path) => Some(path),
            _ => None,
        })
    }
}

/// The program that `word` runs, unless it is the system's, which differs from machine to machine.
pub(super) fn users_program(word: &str) -> Option<PathBuf> {
    let path = if is_path(Path::new(word)) { word.into() } else { which::which(word).ok()? };
    Some(path).filter(|path| !c4_sandbox::is_system_file(path))
}

/// Files such as those in `/proc` claim to be empty or vast, and reading them may never end.
pub(super) fn is_ordinary_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && (1..=MOST_BYTES).contains(&file.len()))
}

pub(super) fn check_size(files: usize, bytes: u64) -> io::Result<()> {
    if files > MOST_FILES || bytes > MOST_BYTES {
        return Err(io::Error::other(format!(
            "a bot may have {MOST_FILES} files and {} GiB; move the rest out of its folder",
            MOST_BYTES >> 30
        )));
    }
    Ok(())
}

pub(super) fn is_litter(name: &OsStr) -> bool {
    LITTER.iter().any(|litter| name == *litter)
}

/// All that is under `folder`, in order, but for litter, virtual environments and game logs.
pub(super) fn walk(folder: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let belongs = |entry: &DirEntry| {
        let is_environment = entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").exists();
        !is_litter(entry.file_name()) && !is_environment && !is_game_log(entry.path())
    };
    WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(belongs)
}

/// The code that `main` names beside it, if it is a launcher.
fn launched(main: &Path) -> Vec<Found> {
    let mut programs = Vec::new();
    if is_script(main) && !is_python(main) {
        let is_code = |file: &Found| {
            let is_jar = file.path.extension().is_some_and(|ending| ending == "jar");
            is_python(&file.path) || is_jar || c4_sandbox::is_executable(&file.path)
        };
        let is_beside = |file: &Found| file.name.components().count() == 1;
        programs.extend(imports::named_files(main).into_iter().filter(is_beside).filter(is_code));
    }
    programs
}

/// What `main` launches from beside it, or imports from one of `folders`.
pub(super) fn helpers(main: &Path, folders: &[&Path]) -> Vec<Found> {
    let mut helpers = launched(main);
    let files = helpers.iter().map(|file| file.path.as_path()).chain([main]);
    let scripts: Vec<_> = files.filter(|file| is_python(file)).map(Path::to_owned).collect();
    let mut roots = folders.to_vec();
    // The strategy runner's bots lie in `strategies`, and import from beside that.
    let beside = folder_of(main);
    roots.extend(beside.parent().filter(|_| beside.ends_with("strategies")));
    helpers.extend(imports::modules(&scripts, &roots));
    helpers
}
