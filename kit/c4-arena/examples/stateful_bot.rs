//! A bot with a memory: `cargo run -p c4-arena --example stateful_bot`.

use std::time::Duration;

use c4_arena::{Answer, Entrant, Error, Hosting, NewGame, Player, Series, run_match};
use c4_rules::{Game, Size};

/// Plays one column further right each time.
struct Sweeper {
    next: usize,
}

impl Player for Sweeper {
    fn new_game(&mut self, _game: &NewGame) {
        self.next = 0;
    }

    fn choose(&mut self, game: &Game, _time: Option<Duration>) -> Answer {
        let open = game.position().legal_moves();
        let column = open.min_by_key(|&column| column < self.next).unwrap_or(0);
        self.next = column + 1;
        Answer::Column(column as i64)
    }
}

fn main() -> Result<(), Error> {
    let mut opponent = "engine:1".parse::<Entrant>()?.start(&Hosting::default())?;
    let series = Series { sizes: Size::at_least(6).collect(), ..Series::of(500) };
    println!("{:?}", run_match(&mut Sweeper { next: 0 }, opponent.as_mut(), &series));
    Ok(())
}
