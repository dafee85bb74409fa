//! What a set of games adds up to. The games themselves are not kept, but for bounded samples.

mod accuracy;
mod bracket;
mod career;
mod mistakes;
mod rating;
mod report;
mod reviewing;
mod samples;
mod sprt;
mod standings;
mod tally;

use std::hash::BuildHasher;

pub use accuracy::MeasuredAccuracy;
pub(crate) use bracket::TIE_BREAK_GAMES;
pub use bracket::{Bracket, BracketMatch, BracketRound, BracketSlot, DecidedBy, SeededBy};
use c4_rules::Side;
use c4_text::clean_name;
use career::{Career, HeadToHead};
pub use career::{Forfeit, ForfeitCounts, KeptGame};
pub use rating::Rating;
pub use report::Report;
use rustc_hash::{FxBuildHasher, FxHashSet};
use samples::{ReplaySample, ReviewSample};
use serde::Serialize;
pub use sprt::{Conclusion, Sprt, SprtProgress, SprtVerdict};
pub use standings::{Standing, Standings};
pub use tally::Tally;

use crate::Played;

/// Repeats are looked for among this many of a pair's first different games. Deterministic bots
/// have fewer, since openings are limited too.
const REMEMBERED_PER_PAIR: u64 = 12_000;

/// A bot that could not be started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NotLoaded {
    /// Its name.
    pub name: String,
    /// What went wrong, often with a traceback.
    pub problem: String,
}

/// Whether a game tells anything new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// These players had not played this game before.
    New,
    /// The same players have made the same moves, from the same sides.
    Repeat,
}

/// Who is in a knockout, and how long its matches are.
#[derive(Clone, Debug)]
pub(crate) struct KnockoutSetup {
    pub seeded_by: SeededBy,
    /// The players, from the top seed down.
    pub seeds: Vec<usize>,
    pub games_per_match: u64,
}

/// The results of a set of games. Players go by their place in [`Results::names`].
#[derive(Clone, Debug)]
pub struct Results {
    names: Vec<String>,
    careers: Vec<Career>,
    games: u64,
    repeats: u64,
    /// A fingerprint is a hash of a game's players and moves.
    fingerprints: FxHashSet<u64>,
    for_replay: ReplaySample,
    for_review: ReviewSample,
    pub(crate) planned: Option<u64>,
    pub(crate) not_loaded: Vec<NotLoaded>,
    pub(crate) knockout: Option<KnockoutSetup>,
    pub(crate) sprt: Option<SprtProgress>,
    pub(crate) notices: Vec<String>,
}

impl Results {
    /// No games yet.
    pub fn between_players<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut results = Self {
            names: Vec::new(),
            careers: Vec::new(),
            games: 0,
            repeats: 0,
            fingerprints: FxHashSet::default(),
            for_replay: ReplaySample::new(),
            for_review: ReviewSample::default(),
            planned: None,
            not_loaded: Vec::new(),
            knockout: None,
            sprt: None,
            notices: Vec::new(),
        };
        for name in names {
            results.add_player(name);
        }
        results
    }

    /// Adds a player, and returns its place.
    pub(crate) fn add_player(&mut self, name: &str) -> usize {
        self.names.push(clean_name(name));
        self.careers.push(Career::default());
        self.for_review.games.push(Default::default());
        self.names.len() - 1
    }

    /// Counts a game between `players`: who moved first, and who second.
    pub fn add(&mut self, players: [usize; 2], played: &Played) -> Novelty {
        let fingerprint = FxBuildHasher.hash_one((players, &played.game, played.ending.winner));
        let is_repeat = self.fingerprints.contains(&fingerprint);
        if self.head_to_head(players[0], players[1]).different_games < REMEMBERED_PER_PAIR {
            self.fingerprints.insert(fingerprint);
        }

        let game = KeptGame { number: self.games, players, played: played.clone() };
        for side in Side::BOTH {
            self.careers[players[side as usize]].add(&game, side, is_repeat);
        }
        self.for_review.add(&game, fingerprint);
        self.for_replay.add(game);
        self.games += 1;
        self.repeats += u64::from(is_repeat);
        if is_repeat { Novelty::Repeat } else { Novelty::New }
    }

    /// The players.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// How many games there were.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// How many games the schedule has, if the games are those of one contest. In a knockout it
    /// grows with each tie-break.
    pub fn planned(&self) -> Option<u64> {
        self.planned
    }

    /// All of one player's games.
    pub fn total(&self, player: usize) -> Tally {
        self.careers[player].total
    }

    /// One player's games against another.
    pub fn between(&self, player: usize, opponent: usize) -> Tally {
        self.head_to_head(player, opponent).tally
    }

    /// Each opponent that `player` has met, with `player`'s games against it.
    pub fn opponents(&self, player: usize) -> impl Iterator<Item = (usize, Tally)> {
        self.careers[player].against.iter().map(|(&opponent, games)| (opponent, games.tally))
    }

    /// A player's different forfeits: about the first 20, and at least one for each reason.
    pub fn forfeits(&self, player: usize) -> &[Forfeit] {
        &self.careers[player].forfeits
    }

    /// All the games or, past 6,000, a uniform sample of that many.
    pub fn kept_games(&self) -> &[KeptGame] {
        &self.for_replay.games
    }

    /// What a reader of these results must know: games that are missing or left out, for example.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The sequential test's verdict, if there is a test and it has ended.
    pub fn sprt_verdict(&self) -> Option<SprtVerdict> {
        self.sprt.as_ref()?.verdict()
    }

    fn head_to_head(&self, player: usize, opponent: usize) -> HeadToHead {
        self.careers[player].against.get(&opponent).copied().unwrap_or_default()
    }
}
