//! The games of `c4kit.play_match`, which the arena's referee decides.
//!
//! All of it runs on the caller's thread, so that a Python function keeps that thread's settings,
//! such as PyTorch's `no_grad`.

use std::sync::OnceLock;
use std::time::Duration;

use c4_arena::{Answer, Entrant, Hosting, NewGame, Played, Player, Reason, Seat, Series};
use c4_rules::{Game, Size};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::{self, integer, quote, seconds, value_error};
use crate::engine::{Engine, USUAL_TIME};
use crate::position::Position;

/// Every game is kept, and these take about 4 GB.
const MOST_GAMES: u64 = 10_000_000;

/// The fields of `c4kit.PlayedGame`.
#[derive(IntoPyObject)]
pub struct GameFields {
    position: Position,
    opened: bool,
    result: &'static str,
    reason: &'static str,
    detail: String,
}

/// The games of a match, from the side of `player`.
#[pyfunction]
pub fn play_games(
    player: &Bound<'_, PyAny>,
    opponent: &Bound<'_, PyAny>,
    games: &Bound<'_, PyAny>,
    size: Option<&Bound<'_, PyAny>>,
    move_time: Option<&Bound<'_, PyAny>>,
    openings: bool,
    seed: Option<&Bound<'_, PyAny>>,
) -> PyResult<Vec<GameFields>> {
    let series = Series {
        sizes: vec![arguments::size(size)?.unwrap_or(Size::STANDARD)],
        move_time: seconds("move_time", move_time)?,
        openings,
        ..Series::of(integer("games", games, 1..=MOST_GAMES)?)
    };
    let exception = OnceLock::new();
    let mut player = Seated { strategy: Strategy::read(player)?, exception: &exception };
    let mut opponent = Seated { strategy: Strategy::read(opponent)?, exception: &exception };
    let played = c4_arena::match_games(&mut player, &mut opponent, &series, arguments::seed(seed)?);
    let games = played.map(fields).collect();
    exception.into_inner().map_or(Ok(games), Err)
}

fn fields(played: Played) -> GameFields {
    GameFields {
        opened: played.opener == Seat::One,
        result: match played.winning_seat() {
            Some(Seat::One) => "win",
            Some(Seat::Two) => "loss",
            None => "draw",
        },
        reason: match played.ending.reason {
            Reason::Four => "four",
            Reason::Full => "full",
            Reason::Illegal => "illegal",
            Reason::Timeout => "timeout",
            Reason::Crash => "crash",
        },
        detail: played.ending.detail,
        position: played.game.into(),
    }
}

enum Strategy {
    Function(Py<PyAny>),
    /// Unlike a function, it can be told how long it has.
    Engine(Py<Engine>),
    BuiltIn(Box<dyn Player>),
}

impl Strategy {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(engine) = value.cast::<Engine>() {
            return Ok(Self::Engine(engine.clone().unbind()));
        } else if value.is_callable() {
            return Ok(Self::Function(value.clone().unbind()));
        }
        let name = value.cast::<PyString>().ok().map(|name| name.to_string());
        let entrant = name.and_then(|name| name.parse::<Entrant>().ok());
        match entrant.filter(|entrant| !entrant.is_human() && !entrant.is_program()) {
            Some(entrant) => Ok(Self::BuiltIn(entrant.player(&Hosting::default()))),
            None => Err(value_error(format!(
                "{} is not a player; give a function, or one of random, left, right, streaks:0 to \
                 streaks:8, engine:1 to engine:9 and engine. For a bot in a file, use `c4 match`",
                quote(value)
            ))),
        }
    }

    fn choose(&mut self, py: Python<'_>, game: &Game, time: Option<Duration>) -> PyResult<Answer> {
        py.check_signals()?;
        match self {
            Self::Function(function) => {
                let returned = function.bind(py).call1((Position::from(game.clone()),))?;
                let not_an_integer = |_| Answer::NotAnInteger(quote(&returned));
                Ok(returned.extract().map_or_else(not_an_integer, Answer::Column))
            }
            Self::Engine(engine) => {
                Ok(Answer::Column(engine.get().choose(py, game.position(), time)? as i64))
            }
            Self::BuiltIn(player) => {
                // Ctrl-C has to wait for this move.
                let time = time.map(|time| time.min(USUAL_TIME));
                Ok(py.detach(|| player.choose(game, time)))
            }
        }
    }
}

/// A strategy in a match. At an exception, Ctrl-C included, it leaves, which ends the match.
struct Seated<'a> {
    strategy: Strategy,
    exception: &'a OnceLock<PyErr>,
}

impl Player for Seated<'_> {
    fn choose(&mut self, game: &Game, time: Option<Duration>) -> Answer {
        Python::attach(|py| self.strategy.choose(py, game, time)).unwrap_or_else(|exception| {
            self.exception.get_or_init(|| exception);
            Answer::Left
        })
    }

    fn new_game(&mut self, game: &NewGame) {
        if let Strategy::BuiltIn(player) = &mut self.strategy {
            player.new_game(game);
        }
    }

    fn own_clock(&self) -> Option<Duration> {
        match &self.strategy {
            Strategy::Function(_) => None,
            // It stops at its deadline, so any delay is the machine's.
            Strategy::Engine(_) => Some(Duration::ZERO),
            Strategy::BuiltIn(player) => player.own_clock(),
        }
    }
}
