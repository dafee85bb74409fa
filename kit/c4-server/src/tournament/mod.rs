//! The tournament page: live on the projector, or as a report in one file.
//!
//! ```no_run
//! use c4_arena::{Contest, LogFile, Report, entrants};
//! use c4_server::tournament::{LiveOptions, LiveTournament};
//!
//! let mut contest = Contest::new(entrants(&["random".to_owned(), "engine:3".to_owned()])?);
//! let mut live = LiveTournament::open(LiveOptions::default(), &contest, |news| eprintln!("{news}"))?;
//! println!("to start, open {}", live.presenter_link());
//! live.wait_for_start(&mut contest, || false);
//! let results = contest.run(LogFile::None, &live)?.results;
//! live.finish(&Report::new(&results, std::time::Duration::ZERO));
//! live.wait_for_interrupt();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agents;
mod director;
mod feed;
mod invitation;
mod live;
mod page;
mod reviewer;
mod routes;
mod saved;
mod show;
mod state;
mod views;

pub use live::{LiveOptions, LiveTournament, Resumption};
pub use page::{USUAL_TITLE, report_page};
