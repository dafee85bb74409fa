//! The results that the room has seen, kept apart from those that it has not.

use c4_arena::{BracketMatch, Played, Results};
use serde::Serialize;

use super::knockout::{CountedGame, Knockout, MatchGame, MatchId};

/// Outside a knockout, the final is one game in this many: the last tenth.
const FINAL_SHARE: u64 = 10;

/// Whether the final is held back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    Off,
    /// It will be, when the room gets there.
    Armed,
    /// The room is waiting for it.
    Holding,
    /// The room has seen some of it.
    TooLate,
}

#[derive(Debug)]
enum Unseen {
    /// A round robin, a gauntlet or a Swiss: only the games of a held final wait.
    League {
        games_before_final: u64,
        held: Vec<CountedGame>,
    },
    Knockout {
        games: Box<Knockout>,
        has_final_begun: bool,
    },
}

#[derive(Debug)]
pub struct Ledger {
    shown: Results,
    unseen: Unseen,
    is_final_held: bool,
}

impl Ledger {
    /// `results` has no games yet.
    pub fn new(results: Results, is_final_held: bool) -> Self {
        let unseen = if results.bracket().is_some() {
            let games = Box::new(Knockout::new(results.clone()));
            Unseen::Knockout { games, has_final_begun: false }
        } else {
            let planned = results.planned().unwrap_or(u64::MAX);
            let games_before_final = planned - planned.div_ceil(FINAL_SHARE);
            Unseen::League { games_before_final, held: Vec::new() }
        };
        Self { shown: results, unseen, is_final_held }
    }

    /// All that a viewer may be told.
    pub fn shown(&self) -> &Results {
        &self.shown
    }

    pub fn is_knockout(&self) -> bool {
        matches!(self.unseen, Unseen::Knockout { .. })
    }

    pub fn has_unseen_games(&self) -> bool {
        match &self.unseen {
            Unseen::League { held, .. } => !held.is_empty(),
            Unseen::Knockout { games, .. } => games.has_unseen_games(&self.shown),
        }
    }

    pub fn add(&mut self, players: [usize; 2], played: Played) {
        match &mut self.unseen {
            Unseen::Knockout { games, .. } => games.add(CountedGame { players, played }),
            Unseen::League { games_before_final, held } => {
                if self.is_final_held && self.shown.games() >= *games_before_final {
                    held.push(CountedGame { players, played });
                } else {
                    self.shown.add(players, &played);
                }
            }
        }
    }

    pub fn hold(&self) -> Hold {
        let (has_begun, is_next) = match &self.unseen {
            Unseen::League { games_before_final, .. } => {
                let games = self.shown.games();
                (games > *games_before_final, games == *games_before_final)
            }
            Unseen::Knockout { has_final_begun, .. } => {
                let the_final = self.the_final();
                let has_games = the_final.is_some_and(|it| it.games > 0);
                (*has_final_begun || has_games, the_final.and_then(|it| it.players()).is_some())
            }
        };
        match (has_begun, self.is_final_held, is_next) {
            (true, ..) => Hold::TooLate,
            (_, false, _) => Hold::Off,
            (_, true, false) => Hold::Armed,
            (_, true, true) => Hold::Holding,
        }
    }

    fn the_final(&self) -> Option<BracketMatch> {
        self.shown.bracket()?.rounds.pop()?.matches.pop()
    }

    /// Holds the final back or lets it go. It cannot be held once the room has seen some of it.
    pub fn set_hold(&mut self, is_held: bool) {
        self.is_final_held = is_held && self.hold() != Hold::TooLate;
        if let Unseen::League { held, .. } = &mut self.unseen
            && !self.is_final_held
        {
            for game in held.drain(..) {
                self.shown.add(game.players, &game.played);
            }
        }
    }

    /// In a knockout, the match to feature next, if the bots have finished one.
    pub fn next_match(&self) -> Option<MatchId> {
        let Unseen::Knockout { games, .. } = &self.unseen else { return None };
        games.next_match(&self.shown.bracket()?)
    }

    /// The game to feature for a match, unless the match is unfinished or held back.
    pub fn open_match(
        &mut self,
        id: MatchId,
        is_presenters_choice: bool,
    ) -> Option<(CountedGame, MatchGame)> {
        let Unseen::Knockout { games, has_final_begun } = &mut self.unseen else { return None };
        let is_final = id.is_final(&self.shown.bracket()?);
        if is_final && self.is_final_held {
            return None;
        }
        let opened = games.open_match(id, is_presenters_choice, &self.shown)?;
        *has_final_begun |= is_final;
        Some(opened)
    }

    /// Counts a featured game of the bracket, which the room has now seen to its end.
    pub fn close_game(&mut self, game: MatchGame) {
        if let Unseen::Knockout { games, .. } = &mut self.unseen {
            games.close_game(game, &mut self.shown);
        }
    }

    /// Counts a knockout's games between `players` at once: the room saw them in an earlier run.
    pub fn reveal_match(&mut self, players: [usize; 2]) {
        if let Unseen::Knockout { games, .. } = &mut self.unseen {
            games.reveal_match(players, &mut self.shown);
        }
    }
}
