//! WebSocket rooms for Connect Four agents, and a page to watch, play and analyse.
//!
//! ```no_run
//! let server = c4_server::Server::bind(c4_server::Config::default())?;
//! println!("the page is at http://{}", server.web_address());
//! server.run()?;
//! # Ok::<(), c4_server::Error>(())
//! ```

mod agent;
mod analysis;
mod assets;
mod client;
mod error;
mod limits;
mod lobby;
mod messages;
mod network;
mod opponents;
mod page_messages;
mod pasted;
mod room;
mod routes;
mod rules;
mod server;
mod services;

pub mod tournament;

pub use agent::{Agent, AgentError, Event};
pub use error::Error;
pub use network::{Addresses, Network, PublicUrl};
pub use rules::{Opponent, Rules};
pub use server::{Config, Server};

/// Property tests see the same inputs in each run, unless `PROPTEST_RNG_SEED` is set.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(4), ..Config::default() }
}
