//! The `c4` command: flags in, one library call, text out.

mod check;
mod contest;
mod explain;
mod export;
mod flags;
mod grade;
mod input;
mod report;
mod run;
mod serve;
mod solve;
mod solve_progress;
mod starter;
mod terminal;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::eprintln;
use clap::{CommandFactory, Parser, Subcommand};

/// A Connect Four course kit.
#[derive(Parser)]
#[command(
    name = "c4",
    version,
    after_help = "Examples:\n  c4 starter ../my-c4\n  c4 match human engine:4\n  c4 serve"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Starter(starter::Args),
    Grade(grade::Args),
    Export(export::Args),
    Solve(solve::Args),
    /// Show a position, what each move leads to, and the best line
    #[command(alias = "analyse", after_help = "Example:\n  c4 analyze 4453")]
    Analyze(explain::Args),
    /// Go through a game, and mark the moves that changed its result
    #[command(after_help = "Example:\n  c4 review 4453621127")]
    Review(explain::Args),
    Check(check::Args),
    Match(contest::duel::Args),
    Tournament(contest::tournament::Args),
    Report(report::Args),
    Run(run::Args),
    Serve(serve::ServeArgs),
    Agent(serve::AgentArgs),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(c4 completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "c4", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    let done = match Cli::parse_from(std::env::args_os().map(input::protect_stacks)).command {
        Command::Starter(args) => starter::run(&args),
        Command::Grade(args) => grade::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Completions { shell } => completions(shell),
        Command::Solve(args) => solve::run(&args),
        Command::Analyze(args) => explain::analyze(&args),
        Command::Review(args) => explain::review(&args),
        Command::Check(args) => check::run(&args),
        Command::Match(args) => contest::duel::run(&args),
        Command::Tournament(args) => contest::tournament::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Serve(args) => serve::serve(args),
        Command::Agent(args) => serve::agent(&args),
    };
    done.unwrap_or_else(|error| {
        // Whoever read our output has seen enough, as in `c4 ... | head`.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {}", c4_text::printable(&format!("{error:#}")));
        let is_wrong_call = error.is::<flags::WrongCall>()
            || matches!(error.downcast_ref(), Some(c4_arena::Error::Spec { .. }));
        ExitCode::from(if is_wrong_call { 2 } else { 1 })
    })
}
