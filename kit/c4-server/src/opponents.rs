//! Built-in opponents, shared by all rooms so that memory does not grow with their number.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use c4_arena::{Answer, Hosting, Player, timed_answer};
use c4_rules::Game;
use tokio::sync::Semaphore;

use crate::{Opponent, limits};

type Idle = Mutex<Vec<(Opponent, Box<dyn Player>)>>;

pub(crate) struct Opponents {
    idle: Arc<Idle>,
    /// Two queues, so that quick opponents never wait behind the full-strength engine.
    turns: [Arc<Semaphore>; 2],
}

impl Opponents {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(8);
        Self {
            idle: Arc::default(),
            turns: [cores, cores].map(|permits| Arc::new(Semaphore::new(permits))),
        }
    }

    pub async fn answer(&self, opponent: Opponent, game: Game, time: Option<Duration>) -> Answer {
        let turn =
            Arc::clone(&self.turns[usize::from(opponent.0.name == "engine")]).acquire_owned().await;
        let (idle, time) =
            (Arc::clone(&self.idle), time.unwrap_or(Duration::MAX).min(limits::OPPONENT_TIME));
        // The thread keeps the turn, since it goes on even if the room stops waiting.
        let thinking =
            tokio::task::spawn_blocking(move || (think(&idle, opponent, &game, time), turn).0);
        thinking.await.unwrap_or_else(|error| Answer::Crashed(error.to_string()))
    }
}

fn think(idle: &Idle, opponent: Opponent, game: &Game, time: Duration) -> Answer {
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    let found = idle().extract_if(.., |(kind, _)| *kind == opponent).next();
    let mut player =
        found.map_or_else(|| opponent.0.player(&Hosting::default()), |(_, player)| player);
    let (answer, _) = timed_answer(player.as_mut(), game, Some(time));
    idle().push((opponent, player));
    answer
}
