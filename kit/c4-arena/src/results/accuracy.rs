//! Each player's 7x6 games, measured against perfect play.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::convert::Infallible;
use std::time::{Duration, Instant};

use c4_engine::{Accuracy, Limit, Options, ReviewedMove, Solver};
use c4_rules::{Game, Position, Size};

use super::Results;

/// How many typical mistakes are given for each player.
const TYPICAL: usize = 3;

/// How one player compares with perfect play.
#[derive(Clone, Debug, Default)]
pub(super) struct Assessment {
    pub accuracy: Accuracy,
    /// The commonest first, and then the earliest.
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug)]
pub(super) struct Mistake {
    pub before: Game,
    pub played: ReviewedMove,
    pub times: u64,
}

impl Results {
    /// Reviews as many of the kept games as `time` allows, shared evenly among the players.
    /// Returns each player's assessment, and how many games they rest on.
    pub(super) fn assess(&self, time: Duration) -> (Vec<Assessment>, u64) {
        let mut assessments = vec![Assessment::default(); self.names.len()];
        let mut games: Vec<_> = self
            .kept
            .iter()
            .filter(|(_, played)| played.game.position().size() == Size::STANDARD)
            .collect();
        let mut counts = vec![0; self.names.len()];
        games.sort_by_cached_key(|(players, _)| {
            players.iter().for_each(|&player| counts[player] += 1);
            counts[players[0]].min(counts[players[1]])
        });
        let Ok(solver) = Solver::new(Size::STANDARD, Options::default()) else {
            return (assessments, 0);
        };
        let (started, limit) = (Instant::now(), Limit::time(time));
        let mut mistakes: HashMap<(usize, Position, usize), Mistake> = HashMap::new();
        let mut reviewed = 0;
        let Ok(()) = solver.for_each_in_order(
            games.into_iter().take_while(|_| started.elapsed() < time),
            |game| (game, solver.review(&game.1.game, &limit)),
            |((players, played), review)| {
                reviewed += u64::from(review.is_exact());
                for (ply, &step) in review
                    .moves
                    .iter()
                    .enumerate()
                    .skip(played.opening)
                    .filter(|_| review.is_exact())
                {
                    let player = players[step.side as usize];
                    assessments[player].accuracy.add(&step);
                    if step.is_mistake() {
                        let before = played.game.rewound(ply);
                        let key = (player, *before.position(), step.column);
                        mistakes
                            .entry(key)
                            .or_insert(Mistake { before, played: step, times: 0 })
                            .times += 1;
                    }
                }
                Ok::<(), Infallible>(())
            },
        );
        let mut mistakes: Vec<_> = mistakes.into_iter().collect();
        mistakes.sort_by_cached_key(|(_, mistake)| {
            (
                Reverse(mistake.times),
                mistake.before.moves().len(),
                mistake.before.to_string(),
                mistake.played.column,
            )
        });
        for ((player, ..), mistake) in mistakes {
            let typical = &mut assessments[player].mistakes;
            if typical.len() < TYPICAL {
                typical.push(mistake);
            }
        }
        (assessments, reviewed)
    }
}
