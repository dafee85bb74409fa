//! The terminal game: its flags and its exit status. **Do not edit this folder.**
#![forbid(unsafe_code)]

mod bot;
mod calls;
mod computer;
mod console;
mod explain;
mod game;
mod position;
mod session;
mod setup;
mod tasks;
mod view;
mod watch;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use computer::{Computer, DEFAULT_DEPTH, MAX_DEPTH};
use console::Stop;
use explain::tree;
use game::Game;

/// The grader sets this variable when it builds a class's bots. Without the rest, they build sooner.
const IS_BOT_ONLY: bool = option_env!("C4_BOT_ONLY").is_some();

/// Play Connect Four against the computer.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  cargo run -p c4-play                    play at once
  cargo run -p c4-play -- --depth 2       against an easier opponent
  cargo run -p c4-play -- --from 4453     from the position after these moves
  cargo run -p c4-play -- --setup         two people, or two computers
  cargo run -p c4-play -- --explain 4453  what the search sees there, and what pruning saves
  cargo run -p c4-play -- --explain 4453 --tree tree.html"
)]
struct Flags {
    /// Choose each player: human or computer, name and difficulty
    #[arg(long)]
    setup: bool,

    /// How far the computer looks: N + 1 moves [default: 7; with --tree, 2; with --bot, as far as time allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,

    /// Repeat the computer's choices among equally good moves
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Start each game from moves such as 4453 (columns from 1), or stacks such as -/-/R/BR/B/-/-
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: Option<String>,

    /// Show each column's score and expected line, and the nodes searched; - is the empty board
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["setup", "from", "bot"])]
    explain: Option<String>,

    /// With --explain, also write a page that steps through the search tree
    #[arg(long, value_name = "FILE.html", requires = "explain")]
    tree: Option<PathBuf>,

    /// Speak the bot protocol on standard input and output, for `c4 match` and tournaments
    #[arg(long, conflicts_with_all = ["setup", "from"])]
    bot: bool,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    tasks::hide_todo_reports();
    match tasks::attempt(|| run(&flags)) {
        Ok(Ok(()) | Err(Stop::Quit)) => ExitCode::SUCCESS,
        Ok(Err(Stop::Io(error))) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            eprintln!("error: {error}");
            let is_wrong_call = matches!(error, Stop::WrongCall { .. });
            ExitCode::from(if is_wrong_call { 2 } else { 1 })
        }
        Err(unwritten) => {
            eprintln!("This needs a task that is not written yet:\n\n  {}\n", unwritten.hint);
            eprintln!("Fill in its TODO. README.md has the command that tests it.");
            ExitCode::FAILURE
        }
    }
}

fn run(flags: &Flags) -> Result<(), Stop> {
    let computer = Computer::new(flags.seed.unwrap_or_else(rand::random));
    if IS_BOT_ONLY {
        return bot::run(computer, flags.depth);
    }
    tasks::try_out_search()?;
    if let Some(text) = &flags.explain {
        return explain_position(&read_position("--explain", text)?, flags);
    }
    let start = read_position("--from", flags.from.as_deref().unwrap_or("-"))?;
    // If task 6 is not written, that is said before a game begins.
    calls::best_move(&start.board(), 0);
    if flags.bot {
        bot::run(computer, flags.depth)
    } else {
        session::run(computer, flags.depth.unwrap_or(DEFAULT_DEPTH), &start, flags.setup)
    }
}

fn read_position(flag: &'static str, text: &str) -> Result<Game, Stop> {
    position::read(text).map_err(|error| Stop::WrongCall { flag, problem: error.to_string() })
}

fn explain_position(game: &Game, flags: &Flags) -> Result<(), Stop> {
    let Some(path) = &flags.tree else {
        return explain::run(game, flags.depth.unwrap_or(DEFAULT_DEPTH));
    };
    let depth = flags.depth.unwrap_or(tree::DEFAULT_DEPTH);
    tree::write(game, depth, path)?;
    explain::run(game, depth)?;
    console::say(format_args!("\nWrote {}. Open it in a browser.", path.display()))
}
