//! The players that run inside this process.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use c4_engine::{Engine, Level, Limit};
use c4_rules::{Game, Position, Size};
use c4_sandbox::thread_cpu_time;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::player::{NewGame, Player, UNTIMED};
use super::streaks;
use crate::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    Random,
    Left,
    Right,
    Streaks(u32),
    Engine(Option<Level>),
}

/// As in a spec. Identities are made from this text.
impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Left => f.write_str("left"),
            Self::Right => f.write_str("right"),
            Self::Streaks(depth) => write!(f, "streaks:{depth}"),
            Self::Engine(None) => f.write_str("engine"),
            Self::Engine(Some(level)) => write!(f, "engine:{level}"),
        }
    }
}

pub(super) struct BuiltIn {
    strategy: Strategy,
    rng: Xoshiro256PlusPlus,
    engine: Option<Engine>,
    interrupt: Arc<AtomicBool>,
    used: Duration,
}

impl BuiltIn {
    pub fn new(strategy: Strategy, interrupt: &Arc<AtomicBool>) -> Self {
        let engine = match strategy {
            Strategy::Engine(level) => Some(Engine::new(level, rand::random())),
            _ => None,
        };
        let rng = Xoshiro256PlusPlus::seed_from_u64(rand::random());
        Self { strategy, rng, engine, interrupt: Arc::clone(interrupt), used: Duration::ZERO }
    }

    /// Charges only processor time, so that a busy machine causes no timeout.
    fn think(&mut self, search: impl FnOnce(&mut Self) -> Option<usize>) -> Option<usize> {
        let (wall_start, cpu_start) = (Instant::now(), thread_cpu_time());
        let column = search(self);
        self.used = match (cpu_start, thread_cpu_time()) {
            (Some(start), Some(end)) => end - start,
            _ => wall_start.elapsed(),
        };
        column
    }
}

impl Player for BuiltIn {
    fn choose(&mut self, game: &Game, time: Option<Duration>) -> Answer {
        let (position, mut open) = (game.position(), game.position().legal_moves());
        let column = match self.strategy {
            Strategy::Random => random_column(position, &mut self.rng),
            Strategy::Left => open.next(),
            Strategy::Right => open.last(),
            Strategy::Streaks(depth) => self.think(|player| {
                streaks::choose(position, depth, &mut player.rng, &player.interrupt)
            }),
            Strategy::Engine(_) => self.think(|player| {
                let limit = Limit::time(time.unwrap_or(UNTIMED));
                let limit = limit.or_flag(Arc::clone(&player.interrupt));
                player.engine.as_mut()?.choose(position, &limit)
            }),
        };
        // A search that was cut short must not decide a game.
        if self.interrupt.load(Ordering::Relaxed) {
            return Answer::Interrupted;
        }
        Answer::Column(column.map_or(-1, |column| column as i64))
    }

    fn new_game(&mut self, game: &NewGame) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(game.seed);
        self.engine.iter_mut().for_each(|engine| engine.reseed(game.seed));
    }

    fn own_clock(&self) -> Option<Duration> {
        Some(self.used)
    }
}

/// Listing the columns is quicker than stepping to a random one, which no processor can predict.
fn random_column(position: &Position, rng: &mut Xoshiro256PlusPlus) -> Option<usize> {
    let (mut columns, mut count) = ([0; Size::LIMIT], 0);
    for column in position.legal_moves() {
        columns[count] = column;
        count += 1;
    }
    (count > 0).then(|| columns[rng.random_range(0..count)])
}
