//! What `c4 match` and `c4 tournament` share.

pub mod duel;
mod live;
pub mod tournament;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anstream::eprintln;
use c4_arena::{
    Contest, Entrant, Entries, Event, Finished, Hosting, LogFile, MOST_GAMES, Observer, Series,
    entries,
};
use c4_rules::{Size, SizeError};
use c4_server::tournament::LiveTournament;

use crate::flags::{self, BotFlags, SandboxFlags};
use crate::watch::Watcher;
use crate::{report, terminal};

pub const PLAYERS: &str = "\
Players (NAME=SPEC gives one a name):
  human, random, left, right     a person; any open column; the leftmost; the rightmost
  engine, engine:1 to engine:9   full strength; weaker levels
  streaks:N                      minimax over N + 1 plies, counting discs in a row
  cmd:COMMAND                    any program that speaks the bot protocol
  strategy:FILE[:FUNCTION]       Python f(board, player_number)
  fiar:FILE[:FUNCTION]           Python f(boardGrid, colour[, isNewGame])
  kaggle:FILE                    Python agent(observation, configuration), or a .tar.gz of one";

const USUAL_GAMES: u64 = 10;

/// Rating more players than this would keep Ctrl-C waiting.
const MOST_RATED_AFTER_STOP: usize = 400;

#[derive(Clone)]
struct Sizes(Vec<Size>);

#[derive(clap::Args)]
struct Shared {
    /// The games that each pair plays, spread evenly over the sizes [default: 10; 50 on all sizes; 1 if shown]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,

    /// A board from 4x4 to 10x10, or `all` for the 25 from 6x6 up
    #[arg(long, value_name = "WxH", default_value = "7x6", value_parser = sizes)]
    size: Sizes,

    /// The time for each move, such as 500ms or 2s; `none` for no limit [default: 1s; Kaggle's own for its bots; none for a person]
    #[arg(long, value_name = "TIME", value_parser = flags::move_time)]
    move_time: Option<Duration>,

    /// Repeat a run's openings, random choices, and who opens [default: 1 in a tournament, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Start every game from the empty board, not from a balanced opening
    #[arg(long)]
    empty_board: bool,

    /// Give openings even to bots that expect the empty board (Kaggle's, and those with isNewGame)
    #[arg(long, conflicts_with = "empty_board")]
    openings: bool,

    /// Draw the board after each move, and pass on what bots print
    #[arg(long)]
    show: bool,

    /// Show each move, and wait this long after it
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    pause: Option<Duration>,

    /// Write each game here as it ends; the same command resumes, and replays a changed bot's games
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// How many games to play at once [default: one for each core]
    #[arg(long, alias = "threads", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=128))]
    jobs: Option<u16>,

    /// The most time for measuring accuracy against perfect play, in 7x6 games; 0 leaves it out [default: no limit in a tournament, else 0]
    #[arg(long, value_name = "TIME", value_parser = flags::time_limit)]
    review_time: Option<Duration>,

    #[command(flatten)]
    sandbox: SandboxFlags,

    #[command(flatten)]
    bots: BotFlags,
}

impl Shared {
    fn is_shown(&self, entrants: &[Entrant]) -> bool {
        self.show || self.pause.is_some() || entrants.iter().any(Entrant::is_human)
    }

    /// A round robin between `players`.
    fn contest(&self, players: &[String], confines_by_default: bool) -> anyhow::Result<Contest> {
        let Entries { entrants, skipped } = entries(players)?;
        for entry in skipped {
            eprintln!("warning: {entry}");
        }
        let is_shown = self.is_shown(&entrants);
        let has_human = entrants.iter().any(Entrant::is_human);
        let sizes = self.size.0.clone();
        let usual_games = if is_shown { 1 } else { USUAL_GAMES.max(2 * sizes.len() as u64) };
        let series = Series {
            games: self.games.unwrap_or(usual_games),
            sizes,
            move_time: flags::limit(self.move_time.unwrap_or(flags::MOVE_TIME)),
            openings: self.openings || !(self.empty_board || has_human),
        };
        let hosting = Hosting {
            confined: self.sandbox.confines(&entrants, confines_by_default)?,
            kaggle_clock: self.move_time.is_none(),
            times_people: self.move_time.is_some(),
            echoes: self.show || self.pause.is_some(),
            // A person at a prompt expects Ctrl-C to end the program there and then.
            interrupt: if has_human { Default::default() } else { terminal::interruption()? },
            ..self.bots.hosting()
        };
        Ok(Contest {
            arguments: players.to_vec(),
            series,
            openings_for_all: self.openings,
            hosting,
            jobs: if is_shown { 1 } else { flags::jobs(self.jobs) },
            seed: self.seed,
            ..Contest::new(entrants)
        })
    }

    /// Plays `contest`, and prints its report. A `live` page follows it, and stays up afterwards.
    fn play(
        &self,
        contest: &Contest,
        log: LogFile,
        usual_review_time: Duration,
        live: Option<&LiveTournament>,
    ) -> anyhow::Result<ExitCode> {
        let pause = self.is_shown(&contest.entrants).then(|| self.pause.unwrap_or_default());
        let watcher = Watcher::new(contest, pause)?;
        let observer = |event: Event<'_>| {
            watcher.observe(event);
            if let Some(live) = live {
                live.observe(event);
            }
        };
        let finished = contest.run(log, &observer);
        drop(watcher);
        let finished = finished?;
        let results = &finished.results;
        let interrupt = &contest.hosting.interrupt;
        let is_stopped = interrupt.load(Relaxed);

        // A person's one game needs no table.
        let has_human = contest.entrants.iter().any(Entrant::is_human);
        let would_delay_stop = is_stopped && results.names().len() > MOST_RATED_AFTER_STOP;
        if results.games() > u64::from(has_human) && !would_delay_stop {
            let review_time = self.review_time.unwrap_or(usual_review_time);
            let review_time = if is_stopped { Duration::ZERO } else { review_time };
            let report = report::with_accuracy(results, review_time, interrupt)?;
            if let Some(live) = live.filter(|_| !is_stopped) {
                live::finish(live, &report);
            }
            write!(stdout(), "{report}")?;
        }
        say_what_is_next(contest, &finished, is_stopped);
        if let Some(live) = live.filter(|_| !interrupt.load(Relaxed)) {
            eprintln!("The page stays up until Ctrl-C.");
            live.wait_for_interrupt();
        }
        Ok(if is_stopped { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn say_what_is_next(contest: &Contest, finished: &Finished, is_stopped: bool) {
    let Some((log, report)) = finished.log.as_deref().zip(finished.report_command()) else {
        if is_stopped {
            eprintln!("\nStopped.");
        }
        return;
    };
    let log = log.display();
    if is_stopped {
        eprintln!("\nStopped. The games so far are in {log}; the same command goes on from there.");
    } else if contest.shard.of > 1 {
        eprintln!(
            "\nThe games are in {log}. For the standings, give `c4 report` every shard's log."
        );
    } else if finished.results.games() > 0 {
        eprintln!("\nThe games are in {log}. For a page: {report} --html report.html");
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
