//! Our Python modules, which are built into the program and written out when they are needed.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use c4_sandbox::Scratch;

use super::rules_service;

/// The modules that every bot's start imports.
pub(super) const HOST: [(&str, &str); 8] = [
    ("c4_boards.py", include_str!("../../python/c4_boards.py")),
    ("c4_bot.py", include_str!("../../python/c4_bot.py")),
    ("c4_candidates.py", include_str!("../../python/c4_candidates.py")),
    ("c4_choose.py", include_str!("../../python/c4_choose.py")),
    ("c4_load.py", include_str!("../../python/c4_load.py")),
    ("c4_referee.py", include_str!("../../python/c4_referee.py")),
    ("c4_refusals.py", include_str!("../../python/c4_refusals.py")),
    ("c4_trial.py", include_str!("../../python/c4_trial.py")),
];

const OTHERS: [(&str, &str); 9] = [
    ("boot.py", include_str!("../../python/boot.py")),
    ("c4_games.py", include_str!("../../python/c4_games.py")),
    ("c4_probe.py", include_str!("../../python/c4_probe.py")),
    ("c4_script.py", include_str!("../../python/c4_script.py")),
    ("c4_shared_memory.py", include_str!("../../python/c4_shared_memory.py")),
    ("fiar_test_runner.py", include_str!("../../python/fiar_test_runner.py")),
    ("fourinarow.py", include_str!("../../python/fourinarow.py")),
    ("run_game.py", include_str!("../../python/run_game.py")),
    ("victory_check.py", include_str!("../../python/victory_check.py")),
];

const SAMPLES: [(&str, &str); 4] = [
    ("__init__.py", include_str!("../../python/samples/strategies/__init__.py")),
    ("manual.py", include_str!("../../python/samples/strategies/manual.py")),
    ("methodical.py", include_str!("../../python/samples/strategies/methodical.py")),
    ("random_strategies.py", include_str!("../../python/samples/strategies/random_strategies.py")),
];

/// A temporary folder with the modules in it.
#[derive(Debug)]
pub(super) struct Modules(Scratch);

impl Modules {
    pub fn write() -> io::Result<Self> {
        let folder = Scratch::new()?;
        let samples = folder.path().join("samples/strategies");
        fs::create_dir_all(&samples)?;
        for (name, source) in HOST.into_iter().chain(OTHERS) {
            fs::write(folder.path().join(name), source)?;
        }
        for (name, source) in SAMPLES {
            fs::write(samples.join(name), source)?;
        }
        fs::write(folder.path().join("lines.jsonl"), rules_service::winning_lines())?;
        Ok(Self(folder))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    /// Runs `main` of `module`, with the arguments that are added to the command.
    pub fn command(&self, python: &Path, options: &[&str], module: &str) -> Command {
        let mut command = Command::new(python);
        // Without this, Windows would print and read files in its legacy code page.
        command.args(["-X", "utf8"]).args(options).arg(self.folder().join("boot.py")).arg(module);
        command
    }
}
