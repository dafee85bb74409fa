//! The command that starts a bot, where it runs, and what it may touch.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use c4_sandbox::{Confinement, Limits};

use super::bot::{Bot, Source, folder_of, is_archive, is_path, is_python, is_script, stem};
use super::files::OwnFiles;
use super::private_copy::PrivateCopy;
use super::{HostFault, Hosting, StartError, imports};
use crate::python::Interpreter;

/// The variables that a confined bot gets from our environment. Programs need them to start.
const KEPT_VARIABLES: [&str; 7] =
    ["PATH", "LANG", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "JAVA_HOME", "SystemRoot"];

/// A launcher may run these from wherever they are installed.
const RUNTIMES: [&str; 10] =
    ["bun", "deno", "dotnet", "java", "julia", "lua", "node", "perl", "php", "ruby"];

/// What a start needs besides the bot.
pub(super) struct Launcher<'a> {
    pub bot: &'a Bot,
    pub hosting: &'a Hosting,
    pub python: Option<&'a Interpreter>,
    /// Whether a Python bot is to tell of every refusal, even one that it catches.
    pub is_watched: bool,
}

pub(super) struct Launch {
    pub command: Command,
    pub limits: Limits,
    /// `None` for a bot that runs in our own working folder.
    pub copy: Option<PrivateCopy>,
}

/// The Python that a bot needs: `Some(None)` is the default one. A command needs one only to be
/// confined, since then it has to be allowed that Python's files.
pub(super) fn python_for<'a>(bot: &'a Bot, hosting: &'a Hosting) -> Option<Option<&'a Path>> {
    let names_python = |word: &str| stem(Path::new(word)).starts_with("python");
    let is_python_script = |file: &Path| {
        is_python(file) || is_script(file) && imports::words(file).iter().any(|it| names_python(it))
    };
    match &bot.source {
        Source::Python { .. } => Some(hosting.python.as_deref()),
        Source::Command(_) if !hosting.confined => None,
        Source::Command(words) if bot.is_typed && names_python(&words[0]) => {
            Some(Some(Path::new(&words[0])))
        }
        Source::Command(words) => {
            let is_in_words = words.iter().flat_map(|word| word.split(' ')).any(names_python);
            (is_in_words || bot.main_file().is_some_and(is_python_script))
                .then_some(hosting.python.as_deref())
        }
    }
}

impl Launcher<'_> {
    pub fn prepare(&self) -> Result<Launch, StartError> {
        let Self { bot, hosting, .. } = *self;
        let runs_in_copy =
            hosting.confined || bot.folder.is_some() || bot.main_file().is_some_and(is_archive);
        let copy = runs_in_copy.then(|| self.private_copy()).transpose()?;
        let mut readable = Vec::new();
        let mut command = self.command(copy.as_ref(), &mut readable);
        let mut confinement = None;
        if let Some(copy) = &copy {
            command.current_dir(&copy.working_folder);
            if hosting.confined {
                self.clean_environment(&mut command, copy);
                readable.extend(self.installations());
                readable.extend(hosting.readable.iter().cloned());
                let writable = vec![copy.root.clone()];
                confinement = Some(Confinement { readable: Some(readable), writable });
            }
        }
        // One core each is fair, and keeps numerical libraries within the memory cap.
        command.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1");
        command.env("PYTHONUTF8", "1").env_remove("PYTHONPYCACHEPREFIX");
        let limits = Limits { memory: Some(hosting.memory), cpu_seconds: None, confinement };
        Ok(Launch { command, limits, copy })
    }

    fn private_copy(&self) -> Result<PrivateCopy, StartError> {
        let mut copy = PrivateCopy::empty()
            .map_err(|error| HostFault::new("write in the temporary folder", &error))?;
        let mut fill = || {
            let files = OwnFiles::of(self.bot, self.hosting.confined)?;
            copy.fill(&files)?;
            self.share_working_folder(&copy, &files)
        };
        let name = self.bot.main_file().unwrap_or(Path::new("its files")).display();
        fill().map_err(|error| StartError::of_files(self.bot, &format!("copy {name}"), &error))?;
        Ok(copy)
    }

    /// What the bot may read beside it or in our working folder keeps its relative path.
    fn share_working_folder(&self, copy: &PrivateCopy, files: &OwnFiles) -> io::Result<()> {
        let mut shared = self.hosting.readable.clone();
        if !self.hosting.confined {
            let named = files.scripts().flat_map(imports::words).map(PathBuf::from);
            shared.extend(named.filter(|path| path.is_relative() && path.file_name().is_some()));
        }
        let beside = self.bot.main_file().map(folder_of);
        for folder in beside.into_iter().chain([Path::new(".")]) {
            let folder = folder.canonicalize()?;
            for path in shared.iter().flat_map(|path| path.canonicalize()) {
                if folder.starts_with(&path) {
                    for entry in fs::read_dir(&folder)? {
                        let entry = entry?;
                        copy.share(&entry.path(), Path::new(&entry.file_name()))?;
                    }
                } else if let Ok(name) = path.strip_prefix(&folder) {
                    copy.share(&path, name)?;
                }
            }
        }
        Ok(())
    }

    /// Adds to `readable` what the command names.
    fn command(&self, copy: Option<&PrivateCopy>, readable: &mut Vec<PathBuf>) -> Command {
        let copied_main = copy.and_then(|copy| copy.main.as_deref());
        let words = match (&self.bot.source, self.python) {
            (Source::Command(words), _) => words,
            (Source::Python { framework, file, function }, python) => {
                let choice = self.bot.choice.get();
                let framework = choice.map(|choice| choice.framework).or(*framework);
                let function = choice.map(|choice| &choice.function).or(function.as_ref());
                let sandbox = match (self.hosting.confined, self.is_watched) {
                    (false, _) => "off",
                    (true, false) => "on",
                    (true, true) => "watched",
                };
                let mut command = python.expect("a Python bot is given a Python").bot_host();
                command.arg(framework.map_or("", |framework| framework.name()));
                command.arg(copied_main.unwrap_or(Path::new(file)));
                command.args([function.map_or("", String::as_str), sandbox]);
                return command;
            }
        };
        let mut words: Vec<OsString> = words.iter().map(OsString::from).collect();
        // It runs in another folder, so each path has to be a full one.
        for (place, word) in words.iter_mut().enumerate().filter(|_| copy.is_some()) {
            let path = PathBuf::from(&word);
            if let Some(main) = copied_main.filter(|_| self.bot.main_file() == Some(&path)) {
                *word = main.into();
            } else if place == 0 {
                *word = self.program(&path, readable).into();
            } else if let Some(path) = std::path::absolute(&path).ok().filter(|it| it.exists()) {
                *word = path.clone().into();
                readable.push(path);
            }
        }
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command
    }

    fn program(&self, word: &Path, readable: &mut Vec<PathBuf>) -> PathBuf {
        if let Some(python) = self.python.filter(|_| stem(word).starts_with("python")) {
            return python.installation.executable.clone();
        }
        let found =
            if is_path(word) { std::path::absolute(word).ok() } else { which::which(word).ok() };
        readable.extend(found.iter().flat_map(|program| installation_of(program)));
        found.unwrap_or_else(|| word.to_owned())
    }

    /// The files of the languages that the bot is written in.
    fn installations(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        if let Some(python) = self.python {
            paths.extend(python.installation.readable.iter().cloned());
        }
        if let Some(launcher) = self.bot.main_file().filter(|it| is_script(it) && !is_python(it)) {
            let words = imports::words(launcher);
            let named = RUNTIMES.into_iter().filter(|runtime| words.contains(*runtime));
            paths.extend(named.flat_map(which::which).flat_map(|it| installation_of(&it)));
        }
        let libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        paths.extend(env::split_paths(&libraries).filter(|path| path.is_absolute()));

        // A search path may well include the course, or the other bots.
        let here = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
        let holds_secrets = |folder: &Path| {
            here.starts_with(folder) || self.bot.entered.iter().any(|bot| bot.starts_with(folder))
        };
        paths.retain(|path| path.canonicalize().is_ok_and(|path| !holds_secrets(&path)));
        paths.extend(self.python.map(|python| python.modules_folder().to_owned()));
        paths
    }

    fn clean_environment(&self, command: &mut Command, copy: &PrivateCopy) {
        command.env_clear();
        let granted = self.hosting.variables.iter().map(String::as_str);
        for name in KEPT_VARIABLES.into_iter().chain(granted) {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        command.env("HOME", copy.temporary_folder()).env("TMPDIR", copy.temporary_folder());
        if let Some(python) = self.python.map(|python| &python.installation) {
            command.env("PYTHONUSERBASE", &python.user_base).env("C4_CONFINED", "1");
            // So `python3` in a launcher is the Python that it may read.
            let path = env::var_os("PATH").unwrap_or_default();
            let first = [folder_of(&python.executable).to_owned()];
            let folders = first.into_iter().chain(env::split_paths(&path));
            command.envs(env::join_paths(folders).map(|path| ("PATH", path)));
        }
    }
}

/// A program, and the libraries of an installation that has it in `bin`.
fn installation_of(program: &Path) -> Vec<PathBuf> {
    let Ok(program) = program.canonicalize() else { return Vec::new() };
    let prefix = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let libraries = prefix.map(|prefix| ["lib", "conf"].map(|folder| prefix.join(folder)));
    libraries.into_iter().flatten().chain([program.clone()]).collect()
}
