//! `c4 tournament`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anstream::eprintln;
use anyhow::bail;
use c4_arena::{Entrant, Format, LogFile, Results, Seeding, Shard};

use super::live::LiveFlags;
use super::{PLAYERS, Shared, pair};
use crate::flags::WrongCall;

/// Play many players against each other, and rate them
#[derive(clap::Args)]
#[command(after_help = format!("{PLAYERS}\n  FOLDER                         every bot in it\n\nExamples:\n  c4 tournament bots/ random engine:3 --log league.jsonl\n  c4 tournament bots/ --format knockout --seed-from league.jsonl\n  c4 tournament bots/ --serve --host 0.0.0.0"))]
pub struct Args {
    /// Players, or folders of bots
    #[arg(required_unless_present = "serve", value_name = "PLAYER")]
    players: Vec<String>,

    /// Who meets whom
    #[arg(long, value_enum, default_value = "round-robin")]
    format: FormatName,

    /// The rounds of a Swiss tournament [default: 3 more than a knockout would take]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Option<u16>,

    /// Seed a knockout by the standings in these logs [default: by lot]
    #[arg(long, value_name = "LOG", num_args = 1..)]
    seed_from: Vec<PathBuf>,

    /// Play only part I of N; `c4 report` merges the parts' logs
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: Shard,

    /// Write no log [default: tournament-ID.jsonl, or knockout-ID.jsonl]
    #[arg(long, conflicts_with = "log")]
    no_log: bool,

    #[command(flatten)]
    shared: Shared,

    #[command(flatten)]
    live: LiveFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FormatName {
    /// Everybody meets everybody
    RoundRobin,
    /// The first player meets each of the others
    Gauntlet,
    /// A few rounds between players with about the same points
    Swiss,
    /// A seeded bracket, in which the loser of each match is out
    Knockout,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.check()?;
    let mut contest = args.shared.contest(&args.players, true)?;
    contest.format = match args.format {
        FormatName::RoundRobin => Format::RoundRobin,
        FormatName::Gauntlet => Format::Gauntlet,
        FormatName::Swiss => Format::Swiss { rounds: args.rounds },
        FormatName::Knockout => Format::Knockout { seeding: args.seeding(&contest.entrants)? },
    };
    if args.format == FormatName::Knockout {
        // The one game that is usual with --show would favour whoever opens.
        contest.series.games = contest.series.games.next_multiple_of(2);
    }
    // The same command must draw up the same schedule, on every shard and after every stop.
    contest.seed.get_or_insert(1);
    contest.shard = args.shard;
    let log = match &args.shared.log {
        Some(path) => LogFile::At(path),
        None if args.no_log => LogFile::None,
        None => LogFile::Usual,
    };
    let live = args.live.start(&mut contest, log)?;
    // One shard's games are not worth a review: `c4 report` measures those of all.
    let usual_review_time = if contest.shard.of > 1 { Duration::ZERO } else { Duration::MAX };
    args.shared.play(&contest, log, usual_review_time, live.as_ref())
}

impl Args {
    /// Refuses flags that do not go with the format.
    fn check(&self) -> Result<(), WrongCall> {
        let is_swiss = self.format == FormatName::Swiss;
        let is_knockout = self.format == FormatName::Knockout;
        let is_seeded = !self.seed_from.is_empty();
        let has_odd_games = self.shared.games.is_some_and(|games| games % 2 == 1);
        Err(WrongCall(if (is_swiss || is_knockout) && self.shard.of > 1 {
            "each round of this format needs all earlier results, so it cannot be sharded; use a round robin"
        } else if !is_swiss && self.rounds.is_some() {
            "--rounds is for --format swiss; use --games for a longer tournament"
        } else if !is_knockout && is_seeded {
            "only a knockout has seeds; add --format knockout"
        } else if is_knockout && has_odd_games {
            "a knockout needs an even number of --games, so that both players open equally often"
        } else {
            return Ok(());
        }))
    }

    fn seeding(&self, entrants: &[Entrant]) -> anyhow::Result<Seeding> {
        if self.seed_from.is_empty() {
            return Ok(Seeding::Lot);
        }
        let warn = |warning: String| eprintln!("warning: --seed-from: {warning}");
        let standings = Results::from_logs(&self.seed_from, warn)?.standings();
        standings.notices.into_iter().for_each(warn);
        let ranked = standings.rows.into_iter().filter(|row| row.tally.games() > 0);
        let ranks: HashMap<String, usize> = ranked.map(|row| (row.name, row.rank)).collect();

        let names = entrants.iter().map(|entrant| entrant.name.as_str());
        let unranked: Vec<&str> = names.filter(|name| !ranks.contains_key(*name)).collect();
        if !unranked.is_empty() {
            if unranked.len() == entrants.len() {
                bail!("none of these players has games in the --seed-from log; players go by name");
            }
            warn(format!("seeded last, for want of games there: {}", unranked.join(", ")));
        }
        Ok(Seeding::Ranking(ranks))
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    match pair::<u32>(text, '/') {
        Some((number, of)) if (1..=of).contains(&number) => Ok(Shard { number, of }),
        _ => Err("give I/N with I from 1 to N, such as 2/8"),
    }
}
