//! An agent as the referee sees it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use c4_arena::{Answer, NewGame, Player, Seat};
use c4_rules::{Game, Side};

use super::link::{Link, Reply};
use crate::messages::{ToPlayer, View};

/// `game` as the agent who plays `side` sees it: from seat 1.
pub fn view_for(side: Side, game: &Game) -> View {
    View::new(game, if side == Side::First { Seat::One } else { Seat::Two })
}

pub fn state_for(side: Side, game: &Game, move_time: Option<Duration>) -> ToPlayer {
    let View { board, valid_actions, current_turn } = view_for(side, game);
    let move_time_ms = move_time.map(|time| time.as_millis() as u64);
    ToPlayer::State { board, valid_actions, current_turn, move_time_ms }
}

pub struct RemotePlayer<F> {
    /// Gives the connection with which the agent has just begun a game, if it has one.
    find_link: F,
    /// One connection plays a whole game. An agent that comes back has missed part of it.
    link: Option<Arc<Link>>,
    interrupt: Arc<AtomicBool>,
    last_move_time: Duration,
}

impl<F> RemotePlayer<F> {
    pub fn new(find_link: F, interrupt: Arc<AtomicBool>) -> Self {
        Self { find_link, link: None, interrupt, last_move_time: Duration::ZERO }
    }
}

impl<F: Fn() -> Option<Arc<Link>> + Send> Player for RemotePlayer<F> {
    fn new_game(&mut self, _game: &NewGame) {
        self.link = (self.find_link)();
    }

    fn choose(&mut self, game: &Game, time: Option<Duration>) -> Answer {
        self.last_move_time = Duration::ZERO;
        let Some(link) = &self.link else {
            return Answer::Crashed("the agent was not connected when the game began".to_owned());
        };
        match link.ask(&state_for(game.position().turn(), game, time), time, &self.interrupt) {
            Reply::Move(answer, taken) => {
                self.last_move_time = taken;
                answer
            }
            Reply::TooLate => {
                self.last_move_time = time.unwrap_or_default();
                Answer::Late
            }
            Reply::Disconnected => {
                Answer::Crashed("the agent's connection ended during the game".to_owned())
            }
            Reply::Interrupted => Answer::Interrupted,
        }
    }

    fn own_clock(&self) -> Option<Duration> {
        Some(self.last_move_time)
    }
}
