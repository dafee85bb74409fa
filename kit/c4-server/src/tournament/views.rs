//! The JSON that the page reads, whether it is live or a report. `web/tournament/state.js` has the
//! same types. Players go by their place in [`Setup::names`].
//!
//! A whole class reads it. So it has nothing that a bot printed: a traceback quotes its source.

use std::collections::BTreeMap;

use c4_arena::{Ending, KeptGame, Reason, Results, Seat, Standing, Standings};
use serde::Serialize;

use super::invitation::Invitation;
use crate::messages::GameView;

/// What seldom changes.
#[derive(Debug, Serialize)]
pub struct Setup<'a> {
    pub title: &'a str,
    pub names: &'a [String],
    pub not_loaded: Vec<&'a str>,
    pub notices: &'a [String],
    pub invitation: Option<&'a Invitation>,
}

pub fn names_not_loaded(standings: &Standings) -> Vec<&str> {
    standings.not_loaded.iter().map(|bot| bot.name.as_str()).collect()
}

#[derive(Debug, Default, Serialize)]
pub struct StandingsView {
    games: u64,
    planned: Option<u64>,
    rows: Vec<Row>,
}

/// Player, rank, Elo, its margin, wins, draws, losses, forfeits, milliseconds a move, and accuracy
/// with its margin. It has no field names, because every phone in the room gets every row.
#[derive(Debug, Serialize)]
struct Row(usize, usize, i64, i64, u64, u64, u64, u64, f64, Option<[f64; 2]>);

impl StandingsView {
    pub fn new(standings: &Standings) -> Self {
        let rows = standings.rows.iter().map(Row::new).collect();
        Self { games: standings.games, planned: standings.planned, rows }
    }
}

impl Row {
    fn new(row: &Standing) -> Self {
        let Standing { rating, tally, forfeits, .. } = row;
        let two_places = |number: f64| (100.0 * number).round() / 100.0;
        Self(
            row.player,
            row.rank,
            rating.elo.round() as i64,
            rating.margin.round() as i64,
            tally.wins,
            tally.draws,
            tally.losses,
            forfeits.illegal + forfeits.timeout + forfeits.crash,
            two_places(row.ms_per_move),
            row.accuracy.map(|accuracy| [accuracy.percent, accuracy.margin].map(two_places)),
        )
    }
}

#[derive(Debug, Serialize)]
pub struct EndingView {
    /// 0 for who moved first, and 1 for the other.
    winner: Option<usize>,
    reason: Reason,
}

impl EndingView {
    pub fn new(ending: &Ending) -> Self {
        Self { winner: ending.winner.map(|side| side as usize), reason: ending.reason }
    }
}

#[derive(Debug, Serialize)]
struct FinishedGame {
    id: u64,
    #[serde(flatten)]
    game: GameView,
    players: [usize; 2],
    opening: usize,
    ending: EndingView,
}

impl FinishedGame {
    fn new(KeptGame { number, players, played }: &KeptGame) -> Self {
        Self {
            id: *number,
            game: GameView::new(&played.game, Seat::One),
            players: *players,
            opening: played.opening,
            ending: EndingView::new(&played.ending),
        }
    }
}

/// What the views of some players show, beyond their rows of the standings.
#[derive(Debug, Serialize)]
pub struct Details<'a> {
    players: BTreeMap<usize, PlayerDetails<'a>>,
    games: Vec<FinishedGame>,
}

#[derive(Debug, Serialize)]
struct PlayerDetails<'a> {
    /// Each opponent, with the wins, draws and losses against it.
    opponents: Vec<(usize, u64, u64, u64)>,
    forfeits: Vec<ForfeitView>,
    mistakes: &'a [String],
}

/// A player's forfeits for one reason, and the first of them.
#[derive(Debug, Serialize)]
struct ForfeitView {
    count: u64,
    game: FinishedGame,
}

impl<'a> Details<'a> {
    /// For the players that `is_wanted`.
    pub fn new(
        results: &'a Results,
        standings: &'a Standings,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Self {
        let rows = standings.rows.iter().filter(|row| is_wanted(row.player));
        let kept = results.kept_games().iter();
        let games = kept.filter(|game| game.players.into_iter().any(&is_wanted));
        let mut games: Vec<_> = games.map(FinishedGame::new).collect();
        games.sort_by_key(|game| game.id);
        let players = rows.map(|row| (row.player, PlayerDetails::new(results, row))).collect();
        Self { players, games }
    }
}

impl<'a> PlayerDetails<'a> {
    fn new(results: &'a Results, row: &'a Standing) -> Self {
        let opponents = results.opponents(row.player);
        let opponents = opponents.map(|(other, it)| (other, it.wins, it.draws, it.losses));
        let counts = [
            (Reason::Crash, row.forfeits.crash),
            (Reason::Timeout, row.forfeits.timeout),
            (Reason::Illegal, row.forfeits.illegal),
        ];
        let forfeits = counts.into_iter().filter_map(|(reason, count)| {
            let mut examples = results.forfeits(row.player).iter().map(|forfeit| &forfeit.example);
            let first = examples.find(|game| game.played.ending.reason == reason)?;
            (count > 0).then(|| ForfeitView { count, game: FinishedGame::new(first) })
        });
        Self {
            opponents: opponents.collect(),
            forfeits: forfeits.collect(),
            mistakes: &row.mistakes,
        }
    }
}
