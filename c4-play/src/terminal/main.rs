//! The terminal game: its flags and its exit status. **Do not edit this folder.**
#![forbid(unsafe_code)]

mod bot;
mod computer;
mod console;
mod game;
mod session;
mod setup;
mod tasks;
mod view;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use computer::{Computer, DEFAULT_DEPTH, MAX_DEPTH};
use console::Stop;
use game::Game;

/// Play Connect Four against the computer.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  cargo run -p c4-play                    play at once
  cargo run -p c4-play -- --depth 2       against an easier opponent
  cargo run -p c4-play -- --from 4453     from the position after these moves
  cargo run -p c4-play -- --setup         two people, or two computers"
)]
struct Flags {
    /// Choose each player: human or computer, name and difficulty
    #[arg(long)]
    setup: bool,

    /// How far the computer looks: N + 1 moves [default: 7; with --bot, as far as time allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,

    /// Repeat the computer's choices among equally good moves
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Start each game after these moves (columns from 1)
    #[arg(long, value_name = "MOVES")]
    from: Option<String>,

    /// Speak the bot protocol on standard input and output, for `c4 match` and tournaments
    #[arg(long, conflicts_with_all = ["setup", "from"])]
    bot: bool,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    if let Some(hint) = tasks::next_task() {
        eprintln!("The game needs all six tasks. Next up:\n\n  {hint}\n");
        let number = hint.chars().find(char::is_ascii_digit).unwrap_or('1');
        eprintln!("Fill in its TODO, then check it with `cargo test task{number}`.");
        return ExitCode::FAILURE;
    }
    let start = match Game::from_moves(flags.from.as_deref().unwrap_or("-")) {
        Ok(start) if start.is_over() => {
            eprintln!("error: --from: that game is over; leave out its last move");
            return ExitCode::from(2);
        }
        Ok(start) => start,
        Err(error) => {
            eprintln!("error: --from: {error}");
            return ExitCode::from(2);
        }
    };
    let computer = Computer::new(flags.seed.unwrap_or_else(rand::random));
    let ended = if flags.bot {
        bot::run(computer, flags.depth)
    } else {
        let depth = flags.depth.unwrap_or(DEFAULT_DEPTH);
        session::run(computer, depth, &start, flags.setup)
    };
    match ended {
        Ok(()) | Err(Stop::Quit) => ExitCode::SUCCESS,
        Err(Stop::Io(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
