//! Starting Python with our modules.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const MODULES: [(&str, &str); 14] = [
    ("c4_boards", include_str!("../python/c4_boards.py")),
    ("c4_bot", include_str!("../python/c4_bot.py")),
    ("c4_desk", include_str!("../python/c4_desk.py")),
    ("c4_games", include_str!("../python/c4_games.py")),
    ("c4_load", include_str!("../python/c4_load.py")),
    ("c4_script", include_str!("../python/c4_script.py")),
    ("fiar_test_runner", include_str!("../python/fiar_test_runner.py")),
    ("fourinarow", include_str!("../python/fourinarow.py")),
    ("run_game", include_str!("../python/run_game.py")),
    ("victory_check", include_str!("../python/victory_check.py")),
    ("strategies", include_str!("../python/strategies/__init__.py")),
    ("strategies.manual", include_str!("../python/strategies/manual.py")),
    ("strategies.methodical", include_str!("../python/strategies/methodical.py")),
    ("strategies.random_strategies", include_str!("../python/strategies/random_strategies.py")),
];

/// Runs `main` of the module that `arguments` start with. Our modules travel in the environment,
/// so nothing is written to disk.
pub(crate) fn command(python: Option<&Path>, options: &[&str], arguments: &[&str]) -> Command {
    let active = std::env::var_os("VIRTUAL_ENV").map(PathBuf::from).into_iter();
    let active = active
        .flat_map(|folder| ["bin/python", "Scripts/python.exe"].map(|program| folder.join(program)))
        .find(|path| path.exists());
    let mut command = Command::new(python.or(active.as_deref()).unwrap_or(Path::new("python3")));
    let modules: Vec<&str> = MODULES.into_iter().flat_map(<[&str; 2]>::from).collect();
    command
        .env("C4_MODULES", modules.join("\x1e"))
        .env("C4_BOOT", include_str!("../python/boot.py"));
    command
        .args(options)
        .args(["-c", "import os; exec(os.environ.pop('C4_BOOT'))"])
        .args(arguments);
    command
}

/// What to say when `program` does not start.
pub(crate) fn missing(program: &OsStr, error: &io::Error) -> String {
    format!("cannot run {}: {error}; install Python 3, or name it with --python", program.display())
}
