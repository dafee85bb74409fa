//! The games of a knockout that the room has not seen yet, and the order in which it sees them.
//!
//! Bots can finish a whole bracket in a second. The room gets it round by round: the game that
//! decided a match is played out, and only then does the match's result count. Until then the
//! room does not get the score before that game either, since whoever leads in it goes on to win.

use std::collections::HashMap;

use c4_arena::{Bracket, BracketMatch, Played, Reason, Results};
use serde::{Deserialize, Serialize};

/// In a round of up to this many matches, each is featured. In a larger round, one stands for all.
const MATCHES_FEATURED: usize = 4;
/// The final is shown at more length: this many games from its start, and then the deciding one.
const FIRST_GAMES_OF_FINAL: usize = 2;

/// A match by its place in the bracket, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct MatchId {
    pub round: usize,
    pub index: usize,
}

/// A game with who moved first and who second.
#[derive(Clone, Debug)]
pub struct CountedGame {
    pub players: [usize; 2],
    pub played: Played,
}

/// A game of the bracket to feature.
#[derive(Clone, Copy, Debug)]
pub struct MatchGame {
    pub id: MatchId,
    /// Its place in the match.
    number: usize,
    /// Whether the other results of its round come out when it ends.
    stands_for_round: bool,
}

#[derive(Debug, Default)]
struct MatchGames {
    games: Vec<CountedGame>,
    /// How many of them the room has seen.
    shown: usize,
}

#[derive(Debug)]
pub struct Knockout {
    /// With every game, seen or not.
    all: Results,
    /// By their players, the lower number first.
    matches: HashMap<[usize; 2], MatchGames>,
}

fn sorted(mut players: [usize; 2]) -> [usize; 2] {
    players.sort_unstable();
    players
}

fn bracket_of(results: &Results) -> Bracket {
    results.bracket().expect("these are the results of a knockout")
}

impl MatchId {
    fn find(self, bracket: &Bracket) -> Option<&BracketMatch> {
        bracket.rounds.get(self.round)?.matches.get(self.index)
    }

    pub fn is_final(self, bracket: &Bracket) -> bool {
        self.round + 1 == bracket.rounds.len()
    }
}

impl MatchGames {
    /// The game after which `winner` could no longer be caught, or else the last.
    fn decider(&self, winner: usize) -> usize {
        let mut lead = 0;
        let settles = |(number, game): (usize, &CountedGame)| {
            if let Some(side) = game.played.ending.winner {
                lead += if game.players[side as usize] == winner { 1 } else { -1 };
            }
            let games_left = self.games.len() - number - 1;
            lead > games_left as i64
        };
        self.games.iter().enumerate().position(settles).unwrap_or(self.games.len() - 1)
    }

    /// Lets the room see the first `count` games.
    fn reveal(&mut self, count: usize, shown: &mut Results) {
        for game in self.games.iter().take(count).skip(self.shown) {
            shown.add(game.players, &game.played);
        }
        self.shown = self.shown.max(count.min(self.games.len()));
    }
}

impl Knockout {
    /// `results` has no games yet.
    pub fn new(results: Results) -> Self {
        Self { all: results, matches: HashMap::new() }
    }

    pub fn add(&mut self, game: CountedGame) {
        self.all.add(game.players, &game.played);
        self.matches.entry(sorted(game.players)).or_default().games.push(game);
    }

    /// Lets the room see all the games so far between `players`.
    pub fn reveal_match(&mut self, players: [usize; 2], shown: &mut Results) {
        if let Some(games) = self.matches.get_mut(&sorted(players)) {
            games.reveal(usize::MAX, shown);
        }
    }

    pub fn has_unseen_games(&self, shown: &Results) -> bool {
        shown.games() < self.all.games()
    }

    /// The matches of `round` that are decided, though the room does not know how.
    fn unseen_matches(&self, round: usize, shown: &Bracket) -> Vec<(MatchId, BracketMatch)> {
        let matches = bracket_of(&self.all).rounds.swap_remove(round).matches;
        let with_ids =
            matches.into_iter().enumerate().map(|(index, it)| (MatchId { round, index }, it));
        let is_unseen = |id: MatchId| id.find(shown).is_some_and(|it| it.winner.is_none());
        with_ids.filter(|(id, it)| it.winner.is_some() && is_unseen(*id)).collect()
    }

    /// The match to feature next, from the earliest round that the room has not seen whole.
    pub fn next_match(&self, shown: &Bracket) -> Option<MatchId> {
        let is_open = |it: &BracketMatch| it.winner.is_none();
        let round = shown.rounds.iter().position(|round| round.matches.iter().any(is_open))?;
        let mut unseen = self.unseen_matches(round, shown);
        if shown.rounds[round].matches.len() > MATCHES_FEATURED {
            unseen.sort_by_key(|(_, decided)| self.dullness(decided));
        }
        unseen.first().map(|&(id, _)| id)
    }

    /// Least for a close match that was not decided by a forfeit.
    fn dullness(&self, decided: &BracketMatch) -> Option<(bool, u64)> {
        let [a, b] = decided.players()?;
        let games = self.matches.get(&sorted([a, b]))?;
        let decider = &games.games[games.decider(decided.winner?)];
        let tally = self.all.between(a, b);
        let is_forfeit = Reason::FORFEITS.contains(&decider.played.ending.reason);
        Some((is_forfeit, tally.wins.abs_diff(tally.losses)))
    }

    /// The game to feature for a match, if the room knows its players and the bots have finished it.
    pub fn open_match(
        &self,
        id: MatchId,
        is_presenters_choice: bool,
        shown: &Results,
    ) -> Option<(CountedGame, MatchGame)> {
        let bracket = bracket_of(shown);
        let players = id.find(&bracket)?.players()?;
        let winner = id.find(&bracket_of(&self.all))?.winner?;
        let games = self.matches.get(&sorted(players))?;

        let decider = games.decider(winner);
        let is_early_in_final = id.is_final(&bracket) && games.shown < FIRST_GAMES_OF_FINAL;
        let number = if is_early_in_final { games.shown.min(decider) } else { decider };
        let is_large_round = bracket.rounds[id.round].matches.len() > MATCHES_FEATURED;
        let stands_for_round = is_large_round && !is_presenters_choice;
        Some((games.games[number].clone(), MatchGame { id, number, stands_for_round }))
    }

    /// Gives the room the result of a featured game, and those that come out with it.
    pub fn close_game(&mut self, game: MatchGame, shown: &mut Results) -> Option<()> {
        let decided = *game.id.find(&bracket_of(&self.all))?;
        let games = self.matches.get_mut(&sorted(decided.players()?))?;
        let is_decider = game.number == games.decider(decided.winner?);
        games.reveal(if is_decider { usize::MAX } else { game.number + 1 }, shown);
        if game.stands_for_round {
            for (_, other) in self.unseen_matches(game.id.round, &bracket_of(shown)) {
                self.reveal_match(other.players()?, shown);
            }
        }
        Some(())
    }
}
