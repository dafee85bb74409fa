//! A bot as a closure: `cargo run -p c4-arena --example closure_bot`.

use c4_arena::{Entrant, Error, Hosting, Series, run_match};
use c4_rules::{Game, Position};

fn main() -> Result<(), Error> {
    // End the game if possible; else avoid letting the opponent do so; else play near the middle.
    let mut bot = |game: &Game| {
        let is_over = |position: &Position| position.outcome().is_some();
        let rank = |(column, child): &(usize, Position)| {
            (
                !is_over(child),
                child.children().any(|(_, reply)| is_over(&reply)),
                column.abs_diff(3),
            )
        };
        game.position().children().min_by_key(rank).map_or(0, |(column, _)| column)
    };
    let mut random = "random".parse::<Entrant>()?.start(&Hosting::default())?;
    println!("{:?}", run_match(&mut bot, random.as_mut(), &Series::of(1000)));
    Ok(())
}
