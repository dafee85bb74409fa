//! Listening, and accepting connections.

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use c4_arena::Log;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::sync::Semaphore;

use crate::analysis::Analyst;
use crate::lobby::Lobby;
use crate::routes::{App, respond};
use crate::{Rules, limits};

/// How to serve.
#[derive(Clone, Debug)]
pub struct Config {
    /// The address to listen on.
    pub host: String,
    /// The port for agents; 0 picks a free one.
    pub port: u16,
    /// The port for the page; 0 picks a free one.
    pub web_port: u16,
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
            host: "127.0.0.1".to_owned(),
            port: 8765,
            web_port: 8080,
            pause: Duration::from_secs(2),
            rules: Rules::default(),
            log: None,
        }
    }
}

/// Why the server could not start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("port {port} is in use; stop the program that has it, or choose another with {flag}")]
    PortInUse { port: u16, flag: &'static str },
    #[error("cannot listen on {host}, port {port}: {error}; check --host and {flag}")]
    Listen { host: String, port: u16, flag: &'static str, error: io::Error },
    #[error(transparent)]
    Log(#[from] c4_arena::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A server that has its ports, and is ready to run.
pub struct Server {
    /// For agents, and for the page unless that has its own.
    listeners: Vec<TcpListener>,
    addresses: [SocketAddr; 2],
    app: App,
}

impl Server {
    /// Takes the ports, and opens the log.
    pub fn bind(config: Config) -> Result<Self, Error> {
        let Config { host, port, web_port, pause, rules, log } = config;
        let listen = |port: u16, flag| {
            let first = (host.as_str(), port).to_socket_addrs().map(|addresses| addresses.min());
            first.and_then(|address| TcpListener::bind(address.as_slice())).map_err(|error| {
                match error.kind() {
                    io::ErrorKind::AddrInUse => Error::PortInUse { port, flag },
                    _ => Error::Listen { host: host.clone(), port, flag, error },
                }
            })
        };
        let mut listeners = vec![listen(port, "--port")?];
        if web_port != port || port == 0 {
            listeners.push(listen(web_port, "--web-port")?);
        }
        let addresses = [listeners[0].local_addr()?, listeners[listeners.len() - 1].local_addr()?];
        let log = log.map(|path| Log::open(&path, |_| Ok(()))).transpose()?;
        let app = App {
            lobby: Lobby::new(rules, pause, log),
            analyst: Analyst::new(),
            is_loopback: addresses[0].ip().is_loopback(),
        };
        Ok(Self { listeners, addresses, app })
    }

    /// Where agents connect.
    pub fn address(&self) -> SocketAddr {
        self.addresses[0]
    }

    /// Where the page is.
    pub fn web_address(&self) -> SocketAddr {
        self.addresses[1]
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<(), Error> {
        c4_arena::allow_many_open_files();
        let router = Router::new().fallback(respond).with_state(Arc::new(self.app));
        let places = Arc::new(Semaphore::new(limits::CONNECTIONS));
        tokio::runtime::Runtime::new()?.block_on(async {
            for listener in self.listeners {
                listener.set_nonblocking(true)?;
                tokio::spawn(accept(
                    tokio::net::TcpListener::from_std(listener)?,
                    router.clone(),
                    Arc::clone(&places),
                ));
            }
            std::future::pending().await
        })
    }
}

async fn accept(listener: tokio::net::TcpListener, router: Router, places: Arc<Semaphore>) {
    loop {
        let Ok((mut stream, _)) = listener.accept().await else {
            // Most likely no file is free. One may be soon.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let Ok(place) = Arc::clone(&places).try_acquire_owned() else {
            _ = stream
                .write_all(b"HTTP/1.1 503 Too many connections\r\ncontent-length: 0\r\n\r\n")
                .await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone().layer(Extension(Arc::new(place))));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(limits::PATIENCE)
            .max_buf_size(limits::MESSAGE_BYTES);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    }
}
