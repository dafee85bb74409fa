//! Building a submission with cargo.
//!
//! Most of a build would go on code that is the same for every student. So the libraries are built
//! once, and the course's programs are built incrementally, from the compiler's cache of one example
//! submission. Every build starts from those two and nothing else: no student's build can affect
//! another's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs};

use c4_sandbox::{Confinement, Limits, Process, Reading, Scratch};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, MetadataCommand, Package};
use walkdir::WalkDir;

use super::diagnostics::{Cause, CompileError};
use super::outcome::{MachineFault, NoMark};
use super::users::User;
use crate::course::{Files, scratch, write_files};
use crate::error::{At, Error};
use crate::options::Options;
use crate::tool;

/// For each compiler process. An honest build takes a few seconds and under 300 MB.
const CPU_SECONDS: u64 = 60;
const MEMORY: u64 = 2 << 30;

/// Only for a build that is stuck without working, so it is far beyond any busy machine.
const LONGEST_BUILD: Duration = Duration::from_secs(1800);

/// How often a build is checked for a request to stop.
const CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// The most errors of one crate that are kept.
const MOST_ERRORS: usize = 100;

/// The variables that a student's build gets. The rest may hold the instructor's secrets.
const PASSED_ON: [&str; 8] = [
    "PATH",
    "HOME",
    "CARGO_HOME",
    "SYSTEMROOT",
    "USERPROFILE",
    "PROGRAMDATA",
    "SDKROOT",
    "DEVELOPER_DIR",
];

/// Link-time optimisation would redo most of what the incremental cache saves.
const PROFILE: [&str; 5] =
    ["debug=false", "strip=true", "opt-level=3", "incremental=true", "lto=\"off\""];

/// For crates that are only libraries. They hold the board, on which the tests spend their time,
/// and it runs faster when it is optimised as a whole.
const LIBRARY_PROFILE: [&str; 2] = ["incremental=false", "codegen-units=1"];

/// Where cargo keeps the compiler's incremental cache.
const INCREMENTAL_CACHE: &str = "target/debug/incremental";

const LOCK_FILE: &str = "Cargo.lock";

/// A submission's programs. They are removed when this is dropped.
pub(super) struct Programs {
    pub folder: Scratch,
    pub suite: PathBuf,
    /// `None` if it was not asked for, or does not compile.
    pub bot: Option<PathBuf>,
}

/// What came of a build that the machine did not hinder.
pub(super) enum Build {
    Succeeded(Programs),
    /// There is at least one error, and each is about the source.
    Failed(Vec<CompileError>),
}

pub(super) struct Builder {
    options: Options,
    toolchain: PathBuf,
    /// Cargo's arguments that set the profile.
    profile: Vec<String>,
    /// The blank handout with its suite, which every build starts from.
    handout: Files,
    /// Files to lay over it for the incremental cache. The more like a student's, the more is saved.
    example: Files,
    /// Holds `target`, with only the libraries in it.
    libraries: Scratch,
    idle_folders: Mutex<Vec<BuildFolder>>,
}

/// A place for one build at a time. An incremental cache is valid only at the path where it was
/// made, so each has its own.
struct BuildFolder(Scratch);

impl BuildFolder {
    fn workspace(&self) -> PathBuf {
        self.0.path().join("workspace")
    }

    /// The incremental cache of the example. Builds get links to its files, and replace those.
    fn saved_cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    /// Cargo trusts file dates, so nothing of a build may stay for the next.
    fn clear(&self) -> Result<(), Error> {
        fs::remove_dir_all(self.workspace()).at(&self.workspace())
    }

    fn save_cache(&self) -> Result<(), Error> {
        let cache = self.workspace().join(INCREMENTAL_CACHE);
        fs::create_dir_all(&cache).at(&cache)?;
        if self.saved_cache().exists() {
            fs::remove_dir_all(self.saved_cache()).at(&self.saved_cache())?;
        }
        fs::rename(&cache, self.saved_cache()).at(&cache)
    }
}

impl Builder {
    /// Builds the libraries of `handout`. Also returns the errors in the handout itself.
    pub fn new(
        handout: &Files,
        example: Files,
        options: &Options,
    ) -> Result<(Self, Vec<CompileError>), NoMark> {
        let folder = BuildFolder(scratch()?);
        let workspace = folder.workspace();
        write_files(&workspace, handout)?;
        let sysroot = tool::run(Command::new("rustc").args(["--print", "sysroot"]))?;
        let mut builder = Self {
            options: options.clone(),
            toolchain: sysroot.trim().into(),
            profile: Vec::new(),
            handout: handout.clone(),
            example,
            libraries: scratch()?,
            idle_folders: Mutex::default(),
        };
        let crates = builder.crates_in(&workspace)?;
        builder.profile = profile_arguments(&crates);

        // No submission is here yet, so this one build may fetch what it needs.
        let mut cargo = builder.cargo(&workspace, "build");
        cargo.arg(format!("--jobs={}", options.jobs.max(1)));
        cargo.envs(env::vars_os().filter(|(name, _)| is_for_fetching(&name.to_string_lossy())));
        let errors = match builder.run_build(cargo, &workspace, &Limits::default())? {
            Build::Succeeded(_) => Vec::new(),
            Build::Failed(errors) => errors,
        };

        folder.save_cache()?;
        let packages = crates.iter().map(|package| format!("--package={}", package.name));
        tool::run(builder.cargo(&workspace, "clean").arg("--offline").args(packages))?;
        let (target, lock_file) = (workspace.join("target"), workspace.join(LOCK_FILE));
        fs::rename(&target, builder.libraries.path().join("target")).at(&target)?;
        builder.handout.insert(LOCK_FILE.into(), fs::read(&lock_file).at(&lock_file)?);
        folder.clear()?;
        if errors.is_empty() && !builder.example.is_empty() {
            builder.fill_cache(&folder)?;
        }
        builder.idle_folders = Mutex::new(vec![folder]);
        Ok((builder, errors))
    }

    fn crates_in(&self, workspace: &Path) -> Result<Vec<Package>, Error> {
        let mut cargo = self.cargo(workspace, "metadata");
        let json = tool::run(cargo.args(["--no-deps", "--offline", "--format-version=1"]))?;
        let metadata = MetadataCommand::parse(json)
            .map_err(|error| Error::invalid(&workspace.join("Cargo.toml"), error))?;
        Ok(metadata.packages)
    }

    /// Builds the handout with `work` laid over it.
    pub fn build(&self, work: &Files) -> Result<Build, NoMark> {
        let idle_folders = || self.idle_folders.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = idle_folders().pop();
        let folder = match idle {
            Some(folder) => folder,
            None => {
                let folder = BuildFolder(scratch()?);
                self.fill_cache(&folder)?;
                folder
            }
        };
        let build = self.build_in(&folder, work)?;
        folder.clear()?;
        idle_folders().push(folder);
        Ok(build)
    }

    fn fill_cache(&self, folder: &BuildFolder) -> Result<(), NoMark> {
        self.build_in(folder, &self.example)?;
        folder.save_cache()?;
        Ok(folder.clear()?)
    }

    fn build_in(&self, folder: &BuildFolder, work: &Files) -> Result<Build, NoMark> {
        let workspace = folder.workspace();
        write_files(&workspace, &self.handout)?;
        write_files(&workspace, work)?;
        link_tree(&self.libraries.path().join("target"), &workspace.join("target"))?;
        if folder.saved_cache().exists() {
            link_tree(&folder.saved_cache(), &workspace.join(INCREMENTAL_CACHE))?;
        }

        let limits = Limits {
            memory: Some(MEMORY),
            cpu_seconds: Some(CPU_SECONDS),
            confinement: self.options.confined.then(|| self.confinement(&workspace)),
        };
        let mut cargo = self.cargo(&workspace, "build");
        cargo.args(["--offline", "--jobs=1"]);
        self.run_build(cargo, &workspace, &limits)
    }

    fn confinement(&self, workspace: &Path) -> Confinement {
        let usual_home = || Some(env::home_dir()?.join(".cargo"));
        let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(usual_home);
        let cargo_home = cargo_home.unwrap_or_default();
        let mut readable = vec![self.toolchain.clone()];
        readable.extend(["registry", "git", "config.toml", "config"].map(|to| cargo_home.join(to)));
        Confinement { readable: Some(readable), writable: vec![workspace.to_owned()] }
    }

    fn cargo(&self, workspace: &Path, subcommand: &str) -> Command {
        let mut cargo = Command::new(self.toolchain.join("bin/cargo"));
        cargo.args([subcommand, "--quiet"]).args(&self.profile);
        cargo.current_dir(workspace).env_clear();
        cargo.envs(PASSED_ON.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        cargo.env("RUSTC", self.toolchain.join("bin/rustc")).env("RUSTC_WRAPPER", "");
        // With this, the course's program can leave out all that a bot does not need.
        cargo.env("C4_BOT_ONLY", "1");
        cargo.env("TMPDIR", workspace).env("TMP", workspace);
        let target = workspace.join("target");
        cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
        cargo
    }

    /// Runs a `cargo build`. It has failed through the source only if the compiler says where.
    fn run_build(
        &self,
        mut cargo: Command,
        workspace: &Path,
        limits: &Limits,
    ) -> Result<Build, NoMark> {
        if self.options.unprivileged {
            User::Compiler.give(workspace).at(workspace)?;
            User::Compiler.apply_to(&mut cargo).at(workspace)?;
            cargo.env("CARGO_NET_OFFLINE", "true");
        }
        cargo.args(["--message-format=json", "--keep-going", "--test=suite"]);
        cargo.args(self.options.keep_bots.then_some("--bins"));
        let mut process = Process::start(cargo, limits).at(&self.toolchain.join("bin/cargo"))?;

        let started = Instant::now();
        let (mut suite, mut bot, mut errors) = (None, None, Vec::new());
        let has_succeeded = loop {
            NoMark::check_not_stopped(&self.options)?;
            let line = match process.read_line(Instant::now() + CHECK_INTERVAL) {
                Reading::Line(line) => line,
                Reading::Ended(exit) => break exit.status.success(),
                Reading::Late if started.elapsed() > LONGEST_BUILD => break false,
                Reading::Late => continue,
            };
            match serde_json::from_str(&line) {
                Ok(Message::CompilerArtifact(artifact)) if artifact.target.is_test() => {
                    suite = artifact.executable;
                }
                Ok(Message::CompilerArtifact(artifact)) => bot = bot.or(artifact.executable),
                Ok(Message::CompilerMessage(report))
                    if report.message.level == DiagnosticLevel::Error
                        && errors.iter().filter(|(of, _)| *of == report.target).count()
                            < MOST_ERRORS =>
                {
                    errors.push((report.target, CompileError::new(&report.message)));
                }
                _ => {}
            }
        };

        if let Some((_, error)) = errors.iter().find(|(_, error)| error.cause == Cause::Machine) {
            return Err(MachineFault::Compiler(last_words(&error.text)).into());
        }
        // Whether a bot was asked for must not change the mark, so the suite alone decides.
        if suite.is_none() {
            errors.retain(|(target, _)| !target.is_bin());
        }
        if errors.is_empty() && (!has_succeeded || suite.is_none()) {
            return Err(MachineFault::Compiler(last_words(&process.take_log())).into());
        }
        let Some(suite) = suite else {
            // Cargo takes the crates in no fixed order.
            errors.sort_by(|(one, _), (other, _)| one.name.cmp(&other.name));
            return Ok(Build::Failed(errors.into_iter().map(|(_, error)| error).collect()));
        };
        let folder = scratch()?;
        let suite = move_program(suite.as_ref(), folder.path())?;
        let bot = bot.filter(|_| self.options.keep_bots);
        let bot = bot.map(|bot| move_program(bot.as_ref(), folder.path())).transpose()?;
        Ok(Build::Succeeded(Programs { folder, suite, bot }))
    }
}

fn profile_arguments(crates: &[Package]) -> Vec<String> {
    let mut profile = Vec::from(PROFILE.map(str::to_owned));
    for package in crates {
        if !package.targets.iter().any(|target| target.is_bin() || target.is_test()) {
            let name = &package.name;
            profile.extend(LIBRARY_PROFILE.map(|setting| format!("package.{name}.{setting}")));
        }
    }
    profile.iter().map(|setting| format!("--config=profile.dev.{setting}")).collect()
}

/// Whether a download may need this variable, such as a proxy. Those that change a build may not.
fn is_for_fetching(name: &str) -> bool {
    let of_cargo = ["CARGO_HTTP_", "CARGO_NET_", "CARGO_REGISTR"];
    let changes_builds = ["RUST", "CARGO_", "TMP"];
    of_cargo.iter().any(|start| name.starts_with(start))
        || !changes_builds.iter().any(|start| name.starts_with(start))
}

/// Cargo's output with each line cut short in the middle, since it quotes whole command lines.
fn last_words(log: &str) -> String {
    const KEPT: usize = 100;
    let shorten = |line: &str| {
        let characters: Vec<char> = line.chars().collect();
        match characters.len() {
            length if length <= 2 * KEPT => line.to_owned(),
            length => {
                let end = String::from_iter(&characters[length - KEPT..]);
                format!("{line:.KEPT$} ... {end}")
            }
        }
    };
    let lines: Vec<String> = log.lines().filter(|line| !line.is_empty()).map(shorten).collect();
    lines[lines.len().saturating_sub(6)..].join("\n")
}

fn move_program(program: &Path, folder: &Path) -> Result<PathBuf, Error> {
    let moved = folder.join(program.file_name().unwrap_or_default());
    fs::rename(program, &moved).at(program)?;
    // A confined linker cannot set a file's mode.
    c4_sandbox::make_executable(&moved).at(&moved)?;
    Ok(moved)
}

/// Copies a folder with hard links. They keep the dates by which cargo knows what is up to date.
fn link_tree(from: &Path, to: &Path) -> Result<(), Error> {
    for entry in WalkDir::new(from) {
        let entry = entry.at(from)?;
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy).at(&copy)?;
        } else if entry.file_name().to_string_lossy().starts_with('.') {
            // Cargo locks or rewrites these, so builds cannot share them.
            fs::copy(entry.path(), &copy).at(&copy)?;
        } else {
            fs::hard_link(entry.path(), &copy).at(&copy)?;
        }
    }
    Ok(())
}
