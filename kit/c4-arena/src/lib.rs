//! A referee for any Connect Four bot, with matches, tournaments and ratings.
//!
//! A strategy is a closure that returns a column, or a type that implements [`Player`]:
//!
//! ```
//! use c4_arena::{Entrant, Hosting, Series, run_game, run_match};
//! use c4_rules::Game;
//!
//! let mut central = |game: &Game| game.position().legal_moves().min_by_key(|column| column.abs_diff(3)).unwrap();
//! let mut random = "random".parse::<Entrant>()?.start(&Hosting::default())?;
//!
//! let played = run_game(&mut central, random.as_mut()).unwrap();
//! println!("{}\n{}", played.game.picture(), played.ending.reason);
//!
//! let tally = run_match(&mut central, random.as_mut(), &Series::of(1000));
//! assert!(tally.wins > tally.losses);
//! # Ok::<(), c4_arena::Error>(())
//! ```

mod contest;
mod digest;
mod error;
mod game;
mod log;
mod merge;
mod number_set;
mod plan;
mod players;
mod python;
mod referee;
mod results;
mod schedule;
mod scorekeeper;
mod seat;

pub use c4_sandbox::{Shortage, allow_many_open_files};
pub use contest::{
    Contest, Event, Finished, Format, LogFile, Observer, Round, Seeding, match_games, run_match,
};
pub use error::Error;
pub use game::{Played, run_game, timed_answer};
use game::{Unfinished, play_game};
pub use log::{Log, Origin, Record, read_log};
pub use plan::{Changes, MOST_GAMES, Shard};
use players::StartError;
pub use players::{
    Checkup, Entrant, Entries, HostFault, Hosting, Identity, NewGame, Player, Refusal, SkipReason,
    Skipped, check, entrants, entries, identities,
};
pub use python::run_script;
pub use referee::{Answer, Ending, Reason, Referee, Settings};
pub use results::{
    Bracket, BracketMatch, BracketRound, BracketSlot, Conclusion, DecidedBy, Forfeit,
    ForfeitCounts, KeptGame, MeasuredAccuracy, NotLoaded, Novelty, Rating, Report, Results,
    SeededBy, Sprt, SprtProgress, SprtVerdict, Standing, Standings, Tally,
};
pub use schedule::Series;
pub use scorekeeper::Counted;
pub use seat::Seat;

/// The most players in one tournament or report.
pub const MOST_PLAYERS: usize = 2000;
