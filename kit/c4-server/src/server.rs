//! The server of `c4 serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use c4_arena::Log;

use crate::analysis::Analyst;
use crate::error::Error;
use crate::lobby::Lobby;
use crate::network::{Addresses, Listeners, Network};
use crate::routes::{App, respond};
use crate::rules::Rules;
use crate::services::Services;

/// How to serve.
#[derive(Clone, Debug)]
pub struct Config {
    /// Where to listen.
    pub network: Network,
    /// The wait between two games.
    pub pause: Duration,
    /// The rules of a room that sets none.
    pub rules: Rules,
    /// A game log to add to.
    pub log: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            network: Network::default(),
            pause: Duration::from_secs(2),
            rules: Rules::default(),
            log: None,
        }
    }
}

/// A server that has its ports, and is ready to run.
pub struct Server {
    listeners: Listeners,
    app: App,
}

impl Server {
    /// Takes the ports, and opens the log.
    pub fn bind(config: Config) -> Result<Self, Error> {
        let Config { network, pause, rules, log } = config;
        let listeners = Listeners::bind(network)?;
        let log = log.map(|path| Log::open(&path, |_| Ok(()))).transpose()?;
        let lobby = Lobby::new(rules, Services::new(pause, log));
        let app = App { lobby, analyst: Analyst::new(), addresses: listeners.addresses() };
        Ok(Self { listeners, app })
    }

    /// Where agents connect.
    pub fn address(&self) -> SocketAddr {
        self.listeners.agent_address()
    }

    /// Where the page is.
    pub fn web_address(&self) -> SocketAddr {
        self.listeners.web_address()
    }

    /// The addresses to give to other people.
    pub fn addresses(&self) -> Addresses {
        self.listeners.addresses()
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<(), Error> {
        let router = Router::new().fallback(respond).with_state(Arc::new(self.app));
        tokio::runtime::Runtime::new()?.block_on(async {
            self.listeners.spawn(router)?;
            std::future::pending().await
        })
    }
}
