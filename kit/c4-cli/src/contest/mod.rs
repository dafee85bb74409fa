//! What `c4 match` and `c4 tournament` share.

pub mod duel;
pub mod tournament;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anstream::eprintln;
use c4_arena::{Contest, Entrant, Format, Hosting, Report, Results, Series, entrants};
use c4_rules::{Size, SizeError};

use crate::flags::{self, BotFlags};
use crate::watch::Watcher;

pub const PLAYERS: &str = "\
Players (NAME=SPEC gives one a name):
  human, random, left, right     a person; any open column; the leftmost; the rightmost
  engine, engine:1 to engine:9   full strength; weaker levels
  streaks:N                      minimax over N + 1 plies, counting discs in a row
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

    /// The time for each move, such as 500ms or 2s; `none` or 0 for no limit [default: 1s, and none for a person]
    #[arg(long, value_name = "TIME", value_parser = flags::time_limit)]
    move_time: Option<Duration>,

    /// Repeat a run's openings, dice, and who opens [default: 1 in a tournament, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Start every game from the empty board, not from a balanced opening
    #[arg(long)]
    empty_board: bool,

    /// Draw the board after each move, and pass on what bots print
    #[arg(long)]
    show: bool,

    /// Show each move, and wait this long after it
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    pause: Option<Duration>,

    /// Write each game here as it ends; the same command resumes an unfinished run
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// How many games to play at once [default: one for each core]
    #[arg(long, alias = "threads", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=128))]
    jobs: Option<u16>,

    /// How long to spend on measuring accuracy against perfect play, in 7x6 games [default: 2s in a tournament, else 0]
    #[arg(long, value_name = "TIME", value_parser = flags::time_limit)]
    review_time: Option<Duration>,

    /// Keep bots from the network, other programs, and writing outside $TMPDIR [default in a tournament]
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,

    /// Run bots with your own rights [default in a match]
    #[arg(long)]
    no_sandbox: bool,

    #[command(flatten)]
    bots: BotFlags,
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
        let hosting = Hosting {
            confined,
            times_people: self.move_time.is_some(),
            echoes: self.show || self.pause.is_some(),
            ..self.bots.hosting()
        };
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
            (_, false) if results.games() == 0 => {}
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
