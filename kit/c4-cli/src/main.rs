//! The `c4` command: flags in, one library call, text out.

mod explain;
mod flags;
mod solve;
mod starter;
mod terminal;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A Connect Four course kit.
#[derive(Parser)]
#[command(name = "c4", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Starter(starter::Args),
    Solve(solve::Args),
    /// Show a position, what each move leads to, and the best line
    #[command(after_help = "Example:\n  c4 analyze 4453")]
    Analyze(explain::Args),
    /// Go through a game, and mark the moves that changed its result
    #[command(after_help = "Example:\n  c4 review 4453621127")]
    Review(explain::Args),
}

fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Starter(args) => starter::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Analyze(args) => explain::analyze(&args),
        Command::Review(args) => explain::review(&args),
    };
    done.unwrap_or_else(|error| {
        // Whoever read our output has seen enough, as in `c4 ... | head`.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
