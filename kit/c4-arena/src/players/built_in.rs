//! The players that run inside this process.

use std::time::{Duration, Instant};

use c4_engine::{Engine, Level, Limit};
use c4_rules::Game;
use c4_sandbox::thread_cpu_time;
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::{RngExt, SeedableRng};

use super::{NewGame, Player, UNTIMED, streaks};
use crate::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Random,
    Left,
    Right,
    Streaks(u32),
    Engine(Option<Level>),
}

pub(super) struct BuiltIn {
    kind: Kind,
    dice: Dice,
    engine: Option<Engine>,
    used: Duration,
}

impl BuiltIn {
    pub fn new(kind: Kind) -> Self {
        let engine = if let Kind::Engine(level) = kind {
            Some(Engine::new(level, rand::random()))
        } else {
            None
        };
        Self { kind, dice: Dice::seed_from_u64(rand::random()), engine, used: Duration::ZERO }
    }

    /// Charges only processor time, so that a busy machine causes no timeout.
    fn think(&mut self, search: impl FnOnce(&mut Self) -> Option<usize>) -> Option<usize> {
        let (wall, processor) = (Instant::now(), thread_cpu_time());
        let column = search(self);
        self.used = thread_cpu_time()
            .zip(processor)
            .map_or(wall.elapsed(), |(after, before)| after - before);
        column
    }
}

impl Player for BuiltIn {
    fn choose(&mut self, game: &Game, time: Option<Duration>) -> Answer {
        let (position, mut open) = (game.position(), game.position().legal_moves());
        let column = match self.kind {
            Kind::Random => open.nth(self.dice.random_range(0..open.len().max(1))),
            Kind::Left => open.next(),
            Kind::Right => open.last(),
            Kind::Streaks(depth) => {
                self.think(|player| streaks::choose(position, depth, &mut player.dice))
            }
            Kind::Engine(_) => self.think(|player| {
                player.engine.as_mut()?.choose(position, &Limit::time(time.unwrap_or(UNTIMED)))
            }),
        };
        Answer::Column(column.map_or(-1, |column| column as i64))
    }

    fn new_game(&mut self, game: &NewGame) {
        self.dice = Dice::seed_from_u64(game.seed);
        self.engine.iter_mut().for_each(|engine| engine.reseed(game.seed));
    }

    fn own_clock(&self) -> Option<Duration> {
        Some(self.used)
    }
}
