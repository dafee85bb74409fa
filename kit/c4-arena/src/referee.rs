//! The one referee: a state machine with no I/O and no clock of its own.

use std::fmt;
use std::time::Duration;

use c4_rules::{Game, Outcome, Side};
use serde::{Deserialize, Serialize};

use crate::{HostFault, Seat};

/// How one game is run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// The seat that opens.
    pub opener: Seat,
    /// The time for each move, if there is a limit.
    pub move_time: Option<Duration>,
    /// Whether an illegal move is only refused. Otherwise it loses.
    pub forgives_illegal: bool,
}

/// What a player did on its turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It named a column, from 0.
    Column(i64),
    /// It gave this in place of an integer.
    NotAnInteger(String),
    /// It failed, or ended, like this.
    Crashed(String),
    /// It gave no answer in its time.
    Late,
    /// A person wants to stop. The game has no result.
    Left,
    /// The run is being stopped. The game has no result.
    Interrupted,
    /// It could not be asked, through no fault of its own. The game has no result.
    HostFault(HostFault),
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// Four in a row.
    Four,
    /// The board filled.
    Full,
    /// The loser gave no integer, or no open column.
    Illegal,
    /// The loser ran out of time.
    Timeout,
    /// The loser raised an exception, or exited.
    Crash,
}

impl Reason {
    /// The ways to forfeit.
    pub const FORFEITS: [Self; 3] = [Self::Illegal, Self::Timeout, Self::Crash];
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Four => "four in a row",
            Self::Full => "the board is full",
            Self::Illegal => "illegal move",
            Self::Timeout => "timeout",
            Self::Crash => "crash",
        })
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Who won, if anybody.
    pub winner: Option<Side>,
    /// Why.
    pub reason: Reason,
    /// After a forfeit, what the loser did.
    pub detail: String,
}

/// Decides one game.
#[derive(Clone, Debug)]
pub struct Referee {
    game: Game,
    settings: Settings,
    ending: Option<Ending>,
}

impl Referee {
    /// A referee for a game that goes on from `game`.
    pub fn new(game: Game, settings: Settings) -> Self {
        let mut referee = Self { game, settings, ending: None };
        referee.look_at_board();
        referee
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How the game ended, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The seat that plays `side`.
    pub fn seat_of(&self, side: Side) -> Seat {
        Seat::playing(side, self.settings.opener)
    }

    /// The seat whose turn it is, or would be if the game went on.
    pub fn seat_to_move(&self) -> Seat {
        self.seat_of(self.game.position().turn())
    }

    /// Rules on what `seat` did after thinking for `time`. An `Err` says why nothing changed.
    #[inline]
    pub fn judge(&mut self, seat: Seat, answer: Answer, time: Duration) -> Result<(), String> {
        self.judge_within(self.settings.move_time, seat, answer, time)
    }

    /// The same as [`Self::judge`], for a move that had a `limit` of its own.
    pub(crate) fn judge_within(
        &mut self,
        limit: Option<Duration>,
        seat: Seat,
        answer: Answer,
        time: Duration,
    ) -> Result<(), String> {
        if self.ending.is_some() {
            return Err("the game is over".to_owned());
        } else if seat != self.seat_to_move() {
            return Err("it is not your turn".to_owned());
        }
        let limit = limit.unwrap_or(Duration::MAX);
        let (reason, detail) = match answer {
            Answer::Left => return Err("the player has left".to_owned()),
            Answer::Interrupted => return Err("the move was interrupted".to_owned()),
            Answer::HostFault(fault) => return Err(fault.to_string()),
            Answer::Crashed(how) => (Reason::Crash, how),
            Answer::Column(column) if time <= limit => match self.play(column) {
                Ok(()) => return Ok(()),
                Err(fault) => (Reason::Illegal, fault),
            },
            Answer::NotAnInteger(text) if time <= limit => {
                (Reason::Illegal, format!("{text} is not an integer"))
            }
            _ => (Reason::Timeout, format!("no move within {limit:?}")),
        };
        if reason == Reason::Illegal && self.settings.forgives_illegal {
            return Err(detail);
        }
        self.ending =
            Some(Ending { winner: Some(self.game.position().turn().other()), reason, detail });
        Ok(())
    }

    /// Makes a move that came in time. An illegal one changes nothing.
    #[inline(always)]
    pub(crate) fn play(&mut self, column: i64) -> Result<(), String> {
        let last = self.game.position().size().columns() - 1;
        match usize::try_from(column).ok().filter(|&column| column <= last) {
            None => {
                return Err(format!(
                    "index {column} is no column: they run from 0 to {last} (1 to {} in the bot protocol)",
                    last + 1
                ));
            }
            Some(column) => {
                self.game.play(column).map_err(|rule| format!("{rule} (index {column})"))?
            }
        }
        self.look_at_board();
        Ok(())
    }

    #[inline]
    fn look_at_board(&mut self) {
        if let Some(outcome) = self.game.position().outcome() {
            let reason = if outcome == Outcome::Draw { Reason::Full } else { Reason::Four };
            self.ending = Some(Ending { winner: outcome.winner(), reason, detail: String::new() });
        }
    }
}

impl Answer {
    /// The word after `move` in the bot protocol, which counts columns from 1.
    pub(crate) fn from_word(word: &str) -> Self {
        match word.parse::<i64>() {
            Ok(number) => Self::Column(number.saturating_sub(1)),
            Err(_) => Self::not_an_integer(word),
        }
    }

    /// With `text` cut short, and safe to print.
    pub(crate) fn not_an_integer(text: &str) -> Self {
        Self::NotAnInteger(c4_text::printable(&format!("{text:.60}")))
    }
}
