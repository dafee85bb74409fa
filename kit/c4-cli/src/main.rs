//! The `c4` command: flags in, one library call, text out.

mod starter;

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
}

fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Starter(args) => starter::run(&args),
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
