//! What the referee needs of a player.

use std::time::Duration;

use c4_rules::{Game, Size};

use crate::{Answer, Seat};

/// The time that a player is told to take when there is no clock.
pub(super) const UNTIMED: Duration = Duration::from_secs(1);

/// What a player is told before a game.
#[derive(Clone, Copy, Debug)]
pub struct NewGame {
    /// The board.
    pub size: Size,
    /// The player's seat, whoever opens.
    pub seat: Seat,
    /// For the player's random numbers, so that a run can be repeated.
    pub seed: u64,
}

/// A strategy. Any `FnMut(&Game) -> usize` is one; implement this for one with more to it.
pub trait Player: Send {
    /// The move to make in `game`, within `time` if that is limited.
    fn choose(&mut self, game: &Game, time: Option<Duration>) -> Answer;

    /// Called before each game, off the clock. A player with nothing to reset can leave it out.
    fn new_game(&mut self, _game: &NewGame) {}

    /// The time to charge for the last move, from a player that measures it more fairly than the
    /// wall clock does.
    fn own_clock(&self) -> Option<Duration> {
        None
    }

    /// The limit on its next move, from a player whose framework has a time control of its own.
    fn own_limit(&self) -> Option<Duration> {
        None
    }

    /// Called after this player forfeits. Returns its last output.
    fn forfeited(&mut self) -> String {
        String::new()
    }

    /// The bytes of memory that its own processes held when they were last looked at.
    fn memory(&self) -> u64 {
        0
    }
}

impl<F: FnMut(&Game) -> usize + Send> Player for F {
    fn choose(&mut self, game: &Game, _time: Option<Duration>) -> Answer {
        Answer::Column(i64::try_from(self(game)).unwrap_or(i64::MAX))
    }
}
