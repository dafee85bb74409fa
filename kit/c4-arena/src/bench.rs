//! The players that one thread keeps started.

use crate::schedule::BLOCK;
use crate::{Contest, Player};

/// All threads together keep about this many bots, which fits the usual limit on open files.
const MOST_STARTED: usize = 128;

pub(crate) struct Bench<'a> {
    contest: &'a Contest,
    /// The most recently used come first.
    started: Vec<(usize, Box<dyn Player>)>,
}

impl<'a> Bench<'a> {
    pub fn new(contest: &'a Contest) -> Self {
        Self { contest, started: Vec::new() }
    }

    /// The two players, started if need be. Those who make way are rested, and in the end stopped.
    pub fn seat(&mut self, pair: [usize; 2]) -> [&mut dyn Player; 2] {
        if !self.started.iter().map(|(player, _)| player).take(2).eq(&pair) {
            self.started
                .iter_mut()
                .take(2)
                .filter(|(player, _)| !pair.contains(player))
                .for_each(|(_, player)| player.rest());
            for wanted in pair.into_iter().rev() {
                let player = match self.started.iter().position(|&(player, _)| player == wanted) {
                    Some(place) => self.started.remove(place).1,
                    None => self.contest.entrants[wanted].player(&self.contest.hosting),
                };
                self.started.insert(0, (wanted, player));
            }
            self.started.truncate((MOST_STARTED / self.contest.jobs.max(1)).clamp(2, 2 * BLOCK));
        }
        let [(_, a), (_, b), ..] = &mut self.started[..] else {
            unreachable!("two were just seated")
        };
        [a.as_mut(), b.as_mut()]
    }
}
