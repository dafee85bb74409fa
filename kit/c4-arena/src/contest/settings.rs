//! What a contest is to play.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use crate::digest::Digest;
use crate::plan::{Conditions, FormatKind, OpeningsFor, Shard};
use crate::{Entrant, Hosting, SeededBy, Series, Sprt};

/// A match or a tournament.
#[derive(Clone, Debug)]
pub struct Contest {
    /// At least two, with different names.
    pub entrants: Vec<Entrant>,
    /// The players and folders as the user named them. With the settings they make the contest's
    /// id, which therefore stays when the bots in a folder change.
    pub arguments: Vec<String>,
    /// Who meets whom.
    pub format: Format,
    /// What each pair plays.
    pub series: Series,
    /// Whether the series' openings are also for bots that need the empty board.
    pub openings_for_all: bool,
    /// How bots are run. Its `interrupt` stops the contest.
    pub hosting: Hosting,
    /// How many games are played at once.
    pub jobs: usize,
    /// Without one, a resumed run keeps its seed, and a new one gets a random seed.
    pub seed: Option<u64>,
    /// The part to play. Only a round robin or a gauntlet can be split.
    pub shard: Shard,
    /// Stop a match as soon as this test of the first player against the second is decided.
    pub sprt: Option<Sprt>,
}

/// Who meets whom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    /// Everybody meets everybody.
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
    /// Rounds between players with about the same points.
    Swiss {
        /// By default 3 more than a knockout would take, but fewer than there are players.
        rounds: Option<u16>,
    },
    /// The loser of each match is out. It is fair only with an even number of games.
    Knockout {
        /// Who gets the byes, and who is kept apart until the late rounds.
        seeding: Seeding,
    },
}

/// How a knockout's players are seeded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seeding {
    /// By lot.
    Lot,
    /// In the order of the entrants.
    Order,
    /// By these ranks, which go by name. Players without one come last, and a lot breaks ties.
    Ranking(HashMap<String, usize>),
}

/// Where a contest keeps its games.
#[derive(Clone, Copy, Debug)]
pub enum LogFile<'a> {
    /// Nowhere.
    None,
    /// In [`Contest::usual_log`].
    Usual,
    /// In this file.
    At(&'a Path),
}

impl Contest {
    /// A round robin of ten games a pair on 7x6, from the empty board, one game at a time.
    pub fn new(entrants: Vec<Entrant>) -> Self {
        Self {
            arguments: entrants.iter().map(|entrant| entrant.name.clone()).collect(),
            entrants,
            format: Format::RoundRobin,
            series: Series::of(10),
            openings_for_all: false,
            hosting: Hosting::default(),
            jobs: 1,
            seed: None,
            shard: Shard::WHOLE,
            sprt: None,
        }
    }

    pub(super) fn log_name(&self, id: u64) -> PathBuf {
        // A knockout's own log must not match `--seed-from tournament-*.jsonl`.
        let is_knockout = matches!(self.format, Format::Knockout { .. });
        let kind = if is_knockout { "knockout" } else { "tournament" };
        match self.shard {
            Shard { of: 1, .. } => format!("{kind}-{id:012x}.jsonl").into(),
            Shard { number, of } => format!("{kind}-{id:012x}-{number}of{of}.jsonl").into(),
        }
    }

    pub(super) fn id(&self, seed: u64) -> Digest {
        let label: Vec<String> = self.arguments.iter().map(|text| plain_path(text)).collect();
        self.conditions().contest_id(seed, &label)
    }

    pub(super) fn argument_digests(&self) -> Vec<Digest> {
        self.arguments.iter().map(|text| Digest::of(&plain_path(text))).collect()
    }

    pub(super) fn argument_paths(&self) -> Vec<String> {
        let paths = self.arguments.iter().filter(|text| Path::new(text).exists());
        paths.map(|text| plain_path(text)).filter(|path| !path.is_empty()).collect()
    }

    pub(super) fn conditions(&self) -> Conditions {
        Conditions {
            format: match &self.format {
                Format::RoundRobin => FormatKind::RoundRobin,
                Format::Gauntlet => FormatKind::Gauntlet,
                Format::Swiss { .. } => FormatKind::Swiss,
                Format::Knockout { seeding } => FormatKind::Knockout(match seeding {
                    Seeding::Lot => SeededBy::Lot,
                    Seeding::Order => SeededBy::Order,
                    Seeding::Ranking(_) => SeededBy::Ranking,
                }),
            },
            games: self.series.games,
            sizes: self.series.sizes.iter().map(ToString::to_string).collect(),
            move_microseconds: self.series.move_time.map(|time| time.as_micros() as u64),
            kaggle_clock: self.hosting.kaggle_clock,
            openings: match (self.series.openings, self.openings_for_all) {
                (false, _) => OpeningsFor::Nobody,
                (true, false) => OpeningsFor::ThoseWhoCan,
                (true, true) => OpeningsFor::Everybody,
            },
        }
    }

    /// How many rounds there are for this many `players`.
    pub(super) fn rounds(&self, players: usize) -> u16 {
        let of_knockout = players.next_power_of_two().ilog2() as u16;
        match self.format {
            Format::RoundRobin | Format::Gauntlet => 1,
            Format::Swiss { rounds: Some(rounds) } => rounds,
            Format::Swiss { rounds: None } => {
                (of_knockout + 3).min(players.saturating_sub(1) as u16)
            }
            Format::Knockout { .. } => of_knockout,
        }
    }

    /// Whether an opening could mislead this entrant, so that its games do without.
    pub(super) fn keeps_empty_board(&self, entrant: &Entrant) -> bool {
        !self.openings_for_all && entrant.needs_empty_board()
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.hosting.interrupt.load(Relaxed)
    }
}

/// `bots`, `bots/` and `./bots` are the same folder.
fn plain_path(text: &str) -> String {
    let parts = Path::new(text).components().filter(|&part| part != Component::CurDir);
    parts.collect::<PathBuf>().to_string_lossy().into_owned()
}
