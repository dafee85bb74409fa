//! A match with no threads and no log.

use crate::schedule::{PairSetup, Start, Starts};
use crate::{Played, Player, Seat, Series, Settings, Tally, play_game};

/// A match between two players that you hold, from `a`'s side.
pub fn run_match(a: &mut dyn Player, b: &mut dyn Player, series: &Series) -> Tally {
    let mut tally = Tally::default();
    for played in match_games(a, b, series, rand::random()) {
        tally.add(played.winning_seat().map(|seat| seat == Seat::One));
    }
    tally
}

/// The games of such a match, each played when it is asked for. `a` has [`Seat::One`], and the same
/// `seed` gives the same starts and random choices. They end early if a game is given up.
pub fn match_games<'a>(
    a: &'a mut dyn Player,
    b: &'a mut dyn Player,
    series: &'a Series,
    seed: u64,
) -> impl Iterator<Item = Played> + 'a {
    let starts = Starts::new(series, 1, seed);
    let setup = PairSetup::new(0, seed);
    (0..series.games).map_while(move |index| {
        let Start { opening, opener, seed } = starts.of_game(setup, index);
        let settings = Settings { opener, move_time: series.move_time, ..Settings::default() };
        play_game([&mut *a, &mut *b], opening, settings, seed, &mut |_| {}).ok()
    })
}
