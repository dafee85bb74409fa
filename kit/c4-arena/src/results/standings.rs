//! The players in order, as plain data.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Bracket, ForfeitCounts, MeasuredAccuracy, NotLoaded, Rating, Results, Tally};

/// Everything that a table of standings shows.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standings {
    /// How many games were counted.
    pub games: u64,
    /// How many the schedule has, if that is known.
    pub planned: Option<u64>,
    /// How many of the games merely repeat an earlier one.
    pub repeats: u64,
    /// Best first. A bot that did not load, and has no games, has no row.
    pub rows: Vec<Standing>,
    /// The bots that could not be started.
    pub not_loaded: Vec<NotLoaded>,
    /// In a knockout, its bracket.
    pub bracket: Option<Bracket>,
    /// What a reader must know: games that are missing or left out, for example.
    pub notices: Vec<String>,
}

/// One player's row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// Its place in [`Results::names`].
    pub player: usize,
    /// From 1: by Elo or, in a knockout, by the round that it reached. Equals share a rank.
    pub rank: usize,
    /// Its name.
    pub name: String,
    /// Its strength.
    pub rating: Rating,
    /// All its games.
    pub tally: Tally,
    /// The losses that were forfeits.
    pub forfeits: ForfeitCounts,
    /// Its mean thinking time.
    pub ms_per_move: f64,
    /// Only in a [`Report`](super::Report), and only if it had a win or a draw to keep.
    pub accuracy: Option<MeasuredAccuracy>,
    /// Only in a report: up to three of its mistakes, the commonest first.
    pub mistakes: Vec<String>,
}

/// What a rank goes by. More is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    NoGames,
    /// In hundredths, so that rounding errors break no ties.
    Elo(i64),
    RoundsSurvived(usize),
}

impl Results {
    /// The standings, without accuracy. This takes milliseconds, so it can be called as games end.
    pub fn standings(&self) -> Standings {
        let bracket = self.bracket();
        let survived = bracket.as_ref().map(|bracket| bracket.rounds_survived(self.names.len()));
        let by_rating = |row: &Standing| match row.tally.games() {
            0 => Merit::NoGames,
            _ => Merit::Elo((100.0 * row.rating.elo).round() as i64),
        };
        let merit = |row: &Standing| match &survived {
            Some(survived) => Merit::RoundsSurvived(survived[row.player]),
            None => by_rating(row),
        };

        let ratings = self.ratings().into_iter().enumerate();
        let mut rows: Vec<_> = ratings.map(|(player, rating)| self.row(player, rating)).collect();
        let did_not_load = |name: &str| self.not_loaded.iter().any(|bot| bot.name == name);
        rows.retain(|row| row.tally.games() > 0 || !did_not_load(&row.name));
        rows.sort_by_cached_key(|row| (Reverse((merit(row), by_rating(row))), row.name.clone()));
        for place in 0..rows.len() {
            let is_tied = place > 0 && merit(&rows[place]) == merit(&rows[place - 1]);
            rows[place].rank = if is_tied { rows[place - 1].rank } else { place + 1 };
        }

        Standings {
            games: self.games,
            planned: self.planned,
            repeats: self.repeats,
            rows,
            not_loaded: self.not_loaded.clone(),
            bracket,
            notices: self.notices.clone(),
        }
    }

    fn row(&self, player: usize, rating: Rating) -> Standing {
        let career = &self.careers[player];
        Standing {
            player,
            rank: 0,
            name: self.names[player].clone(),
            rating,
            tally: career.total,
            forfeits: career.forfeit_counts,
            ms_per_move: 1000.0 * career.time.as_secs_f64() / career.turns.max(1) as f64,
            accuracy: None,
            mistakes: Vec::new(),
        }
    }
}
