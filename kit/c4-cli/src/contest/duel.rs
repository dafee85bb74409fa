//! `c4 match`.

use std::process::ExitCode;
use std::time::Duration;

use c4_arena::{Entrant, LogFile, Sprt};

use super::{PLAYERS, Shared, pair};
use crate::flags::WrongCall;

/// Unless --games says otherwise, a sequential test gives up after this many games.
const MOST_SPRT_GAMES: u64 = 100_000;

/// Play two players against each other
#[derive(clap::Args)]
#[command(after_help = format!("{PLAYERS}\n\nExamples:\n  c4 match human engine:5\n  c4 match strategy:bot.py random --games 1000"))]
pub struct Args {
    /// One player
    a: String,

    /// The other
    b: String,

    /// Stop once it is clear whether A's lead is HIGH Elo or only LOW, with a 5% risk either way
    #[arg(long, value_name = "LOW,HIGH", num_args = 0..=1, default_missing_value = "0,50", allow_hyphen_values = true, require_equals = true, value_parser = sprt)]
    sprt: Option<Sprt>,

    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut contest = args.shared.contest(&[args.a.clone(), args.b.clone()], false)?;
    if contest.entrants.len() != 2 {
        return Err(WrongCall(
            "a match takes two players; write NAME=FOLDER if a folder is one bot, or use `c4 tournament`",
        )
        .into());
    }
    contest.sprt = args.sprt;
    if args.sprt.is_some() && args.shared.games.is_none() {
        contest.series.games = MOST_SPRT_GAMES;
    }
    // Openings are for variety, which a game or two do not need and `random` brings by itself.
    let needs_variety =
        contest.series.games > 2 && !contest.entrants.iter().any(Entrant::is_random);
    contest.series.openings &= needs_variety || args.shared.openings;
    let log = args.shared.log.as_deref().map_or(LogFile::None, LogFile::At);
    args.shared.play(&contest, log, Duration::ZERO, None)
}

fn sprt(text: &str) -> Result<Sprt, &'static str> {
    let valid = pair::<f64>(text, ',')
        .filter(|(low, high)| low < high && low.abs().max(high.abs()) <= 1000.0);
    valid
        .map(|(low, high)| Sprt { low, high })
        .ok_or("give two Elo leads, the lower first, such as 0,50")
}
