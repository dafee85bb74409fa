//! `c4 solve`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use c4_engine::{Bounds, Goal, Limit, Solver};
use c4_rules::{Game, Position, is_stacks};

use crate::flags::SolverFlags;
use crate::input;
use crate::solve_progress::Progress;

/// Print the exact score of each position, as `POSITION SCORE`
///
/// A score is for the side to move: 0 is a draw, and the further from 0, the sooner the game ends.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  c4 solve 4453\n  c4 solve -/-/R/BR/B/-/-\n  c4 solve -a --size 6x5 -\n  c4 solve < positions.txt"
)]
pub struct Args {
    /// Moves such as 4453, - for the empty board, or stacks such as -/-/R/BR/B/-/- [default: one from each line of standard input]
    positions: Vec<String>,

    /// Print only the sign: 1 for a win, 0 for a draw, -1 for a loss
    #[arg(short, long)]
    weak: bool,

    /// Print a score for each column, with - for a full one
    #[arg(short, long)]
    all: bool,

    #[command(flatten)]
    solver: SolverFlags,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let solver = Arc::new(args.solver.solver()?);
    let reads_lines = args.positions.is_empty();
    let (unit, inputs): (_, Box<dyn Iterator<Item = _> + Send>) = if reads_lines {
        ("line", Box::new(input::positions()))
    } else {
        ("argument", Box::new(args.positions.iter().cloned().map(Ok)))
    };
    let progress = Progress::new(Arc::clone(&solver), unit)?;
    let is_blank_line =
        |text: &anyhow::Result<String>| reads_lines && text.as_ref().is_ok_and(String::is_empty);
    let inputs = inputs.zip(1..).filter(|(text, _)| !is_blank_line(text));
    let mut status = ExitCode::SUCCESS;
    solver.for_each_in_order(
        inputs,
        |(text, number): (anyhow::Result<String>, u64)| {
            let job = progress.job(number);
            text.and_then(|text| {
                answer(args, &solver, &text, &|column, bounds| job.report(column, bounds))
            })
            .with_context(|| format!("{unit} {number}"))
        },
        |answer| {
            progress.deliver(|| match answer {
                Ok(line) => io::stdout().write_all(line.as_bytes()),
                Err(error) => {
                    status = ExitCode::FAILURE;
                    writeln!(io::stderr(), "error: {error:#}")
                }
            })
        },
    )?;
    Ok(status)
}

/// The line for one position. `report` is told what is proved so far, and with `--all` for which column.
fn answer(
    args: &Args,
    solver: &Solver,
    text: &str,
    report: &dyn Fn(Option<usize>, Bounds),
) -> anyhow::Result<String> {
    let game = Game::parse_position(solver.size(), text)?;
    let position = game.position();
    if position.outcome().is_some() {
        if is_stacks(text) {
            bail!("this game is over; take off its last disc");
        }
        bail!(
            "the game ends with move {}; leave that move out, or use `c4 review`",
            position.plies()
        );
    }
    let name = if is_stacks(text) { position.stacks() } else { game.to_string() };
    let score = |position: &Position, report: &dyn Fn(Bounds)| {
        let goal = if args.weak { Goal::Verdict } else { Goal::Score };
        let score = solver.bounds_with_progress(position, goal, &Limit::NONE, report).lower;
        if args.weak { score.verdict() as i32 } else { score.0 }
    };
    if !args.all {
        return Ok(format!("{name} {}\n", score(position, &|bounds| report(None, bounds))));
    }
    let column = |column| {
        let Ok(child) = position.after(column) else { return "-".to_owned() };
        (-score(&child, &|bounds| report(Some(column), -bounds))).to_string()
    };
    let scores: Vec<String> = (0..solver.size().columns()).map(column).collect();
    Ok(format!("{name} {}\n", scores.join(" ")))
}
