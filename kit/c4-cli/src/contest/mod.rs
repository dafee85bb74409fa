//! `c4 match` and `c4 tournament`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use c4_arena::{Contest, Entrant, Format, Hosting, Report, Results, Series, Sprt, entrants};
use c4_rules::{Size, SizeError};

use crate::flags::{self, BotFlags, WrongCall};
use crate::watch::Watcher;

pub const PLAYERS: &str = "\
Players (NAME=SPEC gives one a name):
  human, random, left, right     a person; any open column; the leftmost; the rightmost
  engine, engine:1 to engine:9   full strength; weaker levels
  streaks:N                      minimax to depth N, counting discs in a row
  cmd:COMMAND                    any program that speaks the bot protocol
  strategy:FILE[:FUNCTION]       Python f(board, player_number)
  fiar:FILE[:FUNCTION]           Python f(boardGrid, colour[, isNewGame])
  kaggle:FILE                    Python agent(observation, configuration)";

#[derive(Clone)]
struct Sizes(Vec<Size>);

#[derive(clap::Args)]
struct Shared {
    /// The games that each pair plays, spread evenly over the sizes [default: 10; 50 on all sizes; 1 if shown]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,

    /// A board from 4x4 to 10x10, or `all` for the 25 from 6x6 up
    #[arg(long, value_name = "WxH", default_value = "7x6", value_parser = sizes)]
    size: Sizes,

    /// The time for each move; 0 for no limit [default: 1s, and none for a person]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    move_time: Option<Duration>,

    /// Repeat a run's openings and dice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Start every game from the empty board, not from a balanced opening
    #[arg(long)]
    empty_board: bool,

    /// Draw the board after each move
    #[arg(long)]
    show: bool,

    /// Show each move, and wait this long after it
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    pause: Option<Duration>,

    /// Write each game here as it ends; the same command resumes an unfinished run
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=128))]
    jobs: Option<u16>,

    /// How long to spend on measuring accuracy against perfect play [default: 5s in a tournament, else 0]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    review_time: Option<Duration>,

    #[command(flatten)]
    bots: BotFlags,
}

/// Play two players against each other
#[derive(clap::Args)]
#[command(after_help = format!("{PLAYERS}\n\nExamples:\n  c4 match human engine:5\n  c4 match strategy:bot.py random --games 1000"))]
pub struct MatchArgs {
    /// One player
    a: String,

    /// The other
    b: String,

    /// Stop once it is clear whether A's lead is HIGH Elo or only LOW, with a 5% risk either way
    #[arg(long, value_name = "LOW,HIGH", num_args = 0..=1, default_missing_value = "0,50", allow_hyphen_values = true, require_equals = true, value_parser = sprt)]
    sprt: Option<Sprt>,

    /// Confine bots as a tournament does
    #[arg(long)]
    sandbox: bool,

    #[command(flatten)]
    shared: Shared,
}

/// Play many players against each other, and rate them
#[derive(clap::Args)]
#[command(after_help = format!("{PLAYERS}\n  FOLDER                         every bot in it\n\nExample:\n  c4 tournament bots/ random engine:3"))]
pub struct TournamentArgs {
    /// Players, or folders of bots
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,

    /// Who meets whom
    #[arg(long, value_enum, default_value = "round-robin")]
    format: Pairing,

    /// The rounds of a Swiss tournament [default: 3 more than a knockout would take]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Option<u16>,

    /// Play only part I of N; `c4 report` merges the parts' logs
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (u64, u64),

    /// Write no log [default: tournament-ID.jsonl]
    #[arg(long, conflicts_with = "log")]
    no_log: bool,

    /// Let bots use the network, write anywhere, and signal other programs
    #[arg(long)]
    no_sandbox: bool,

    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Pairing {
    /// Everybody meets everybody
    RoundRobin,
    /// The first player meets each of the others
    Gauntlet,
    /// A few rounds between players with about the same points
    Swiss,
}

pub fn run_match(args: &MatchArgs) -> anyhow::Result<ExitCode> {
    let mut contest = args.shared.contest(&[args.a.clone(), args.b.clone()], args.sandbox)?;
    if contest.entrants.len() != 2 {
        return Err(WrongCall(
            "a match takes two players; for a folder of bots, use `c4 tournament`",
        )
        .into());
    }
    // Openings are for variety, which a game or two do not need and `random` brings by itself.
    contest.sprt = args.sprt;
    if args.sprt.is_some() && args.shared.games.is_none() {
        contest.series.games = 100_000;
    }
    contest.series.openings &=
        contest.series.games > 2 && !contest.entrants.iter().any(Entrant::is_random);
    if let Some(fault) = contest.drop_broken_entrants().into_iter().next() {
        return Err(fault.into());
    }
    let (results, status) =
        args.shared.play(&contest, args.shared.log.as_deref(), Duration::ZERO)?;
    if let Some(sprt @ Sprt { low, high }) = args.sprt {
        let name = &contest.entrants[0].name;
        match sprt.decision(results.between(0, 1)) {
            Some(true) => writeln!(stdout(), "\nSPRT: {name} leads by more than {low} Elo.")?,
            Some(false) => writeln!(stdout(), "\nSPRT: {name} does not lead by {high} Elo.")?,
            None => writeln!(stdout(), "\nSPRT: not clear yet; allow more --games.")?,
        }
    }
    Ok(status)
}

pub fn run_tournament(args: &TournamentArgs) -> anyhow::Result<ExitCode> {
    let is_swiss = args.format == Pairing::Swiss;
    if is_swiss && args.shard.1 > 1 {
        return Err(WrongCall(
            "a Swiss round needs all earlier results, so it cannot be sharded; use a round robin",
        )
        .into());
    } else if !is_swiss && args.rounds.is_some() {
        return Err(WrongCall(
            "--rounds is for --format swiss; use --games for a longer tournament",
        )
        .into());
    }
    let mut contest = args.shared.contest(&args.players, !args.no_sandbox)?;
    let first = contest.entrants.first().cloned();
    for fault in contest.drop_broken_entrants() {
        eprintln!(
            "warning: {}\n",
            c4_sandbox::printable(&fault.to_string()).replace('\n', "\n    ")
        );
    }
    if args.format == Pairing::Gauntlet && contest.entrants.first() != first.as_ref() {
        anyhow::bail!("the gauntlet's own player does not load; mend it first");
    }
    let knockout = contest.entrants.len().next_power_of_two().ilog2() as usize;
    contest.format = match args.format {
        Pairing::RoundRobin => Format::RoundRobin,
        Pairing::Gauntlet => Format::Gauntlet,
        Pairing::Swiss => Format::Swiss(
            args.rounds
                .map_or((knockout + 3).min(contest.entrants.len().saturating_sub(1)), usize::from),
        ),
    };
    // Every shard must draw up the same schedule.
    contest.seed.get_or_insert(1);
    contest.shard = args.shard;
    let part = if args.shard.1 > 1 {
        format!("-{}of{}", args.shard.0 + 1, args.shard.1)
    } else {
        String::new()
    };
    let usual = || format!("tournament-{:012x}{part}.jsonl", contest.digest()).into();
    let log = (!args.no_log).then(|| args.shared.log.clone().unwrap_or_else(usual));
    Ok(args.shared.play(&contest, log.as_deref(), Duration::from_secs(5))?.1)
}

impl Shared {
    fn is_shown(&self, entrants: &[Entrant]) -> bool {
        self.show || self.pause.is_some() || entrants.iter().any(Entrant::is_human)
    }

    fn contest(&self, players: &[String], confined: bool) -> anyhow::Result<Contest> {
        let entrants = entrants(players)?;
        if confined && entrants.iter().any(Entrant::is_program) {
            flags::require_confinement()?;
        }
        let is_shown = self.is_shown(&entrants);
        let series = Series {
            games: self.games.unwrap_or(if is_shown {
                1
            } else {
                10.max(2 * self.size.0.len() as u64)
            }),
            sizes: self.size.0.clone(),
            move_time: flags::limit(self.move_time.unwrap_or(Duration::from_secs(1))),
            openings: !self.empty_board && !entrants.iter().any(Entrant::is_human),
        };
        let hosting =
            Hosting { confined, times_people: self.move_time.is_some(), ..self.bots.hosting() };
        let jobs = if is_shown { 1 } else { flags::jobs(self.jobs) };
        Ok(Contest {
            entrants,
            format: Format::RoundRobin,
            series,
            hosting,
            jobs,
            seed: self.seed,
            shard: (0, 1),
            sprt: None,
        })
    }

    fn play(
        &self,
        contest: &Contest,
        log: Option<&Path>,
        usual_review_time: Duration,
    ) -> anyhow::Result<(Results, ExitCode)> {
        let pause = self.is_shown(&contest.entrants).then(|| self.pause.unwrap_or_default());
        let has_human = contest.entrants.iter().any(Entrant::is_human);
        let watcher = Watcher::new(pause, has_human)?;
        let results = contest.run(log, &watcher)?;
        let is_interrupted = watcher.finish();
        if results.games() > u64::from(has_human) {
            let review_time = if is_interrupted {
                Duration::ZERO
            } else {
                self.review_time.unwrap_or(usual_review_time)
            };
            write!(stdout(), "{}", Report::new(&results, review_time))?;
        }
        match (log, is_interrupted) {
            (Some(log), false) => eprintln!(
                "\nThe games are in {0}. For a page: c4 report {0} --html report.html",
                log.display()
            ),
            (Some(log), true) => eprintln!(
                "\nStopped. The games so far are in {}; the same command goes on from there.",
                log.display()
            ),
            (None, true) => eprintln!("\nStopped."),
            (None, false) => {}
        }
        Ok((results, if is_interrupted { ExitCode::FAILURE } else { ExitCode::SUCCESS }))
    }
}

fn sizes(text: &str) -> Result<Sizes, SizeError> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Sizes(Size::at_least(6).collect()));
    }
    text.split(',').map(str::parse).collect::<Result<_, _>>().map(Sizes)
}

fn pair<T: std::str::FromStr>(text: &str, separator: char) -> Option<(T, T)> {
    let (first, second) = text.split_once(separator)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let valid = pair::<u32>(text, '/').filter(|&(part, parts)| (1..=parts).contains(&part));
    valid
        .map(|(part, parts)| ((part - 1).into(), parts.into()))
        .ok_or("give I/N with I from 1 to N, such as 2/8")
}

fn sprt(text: &str) -> Result<Sprt, &'static str> {
    let valid = pair::<f64>(text, ',')
        .filter(|(low, high)| low < high && low.abs().max(high.abs()) <= 1000.0);
    valid
        .map(|(low, high)| Sprt { low, high })
        .ok_or("give two Elo leads, the lower first, such as 0,50")
}
