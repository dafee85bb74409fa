//! Listening, and accepting connections.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde::Serialize;
use tokio::io::AsyncWriteExt;
use tokio::sync::Semaphore;

use super::guard::{self, Guard};
use super::public_url::PublicUrl;
use super::socket::ConnectionPermit;
use crate::error::Error;
use crate::limits;

/// Where a server listens.
#[derive(Clone, Debug)]
pub struct Network {
    /// The address to listen on.
    pub host: String,
    /// The port for agents; 0 picks a free one.
    pub port: u16,
    /// The port for the page; 0 picks a free one.
    pub web_port: u16,
    /// The address at which browsers reach the server, if that is a name or a reverse proxy.
    pub public_url: Option<PublicUrl>,
}

impl Default for Network {
    fn default() -> Self {
        Self { host: "127.0.0.1".to_owned(), port: 8765, web_port: 8080, public_url: None }
    }
}

/// The addresses to give to other people.
#[derive(Clone, Debug, Serialize)]
pub struct Addresses {
    /// Of the page, with a `/` at its end.
    pub page: String,
    /// For agents: the default room.
    pub agents: String,
    /// Whether they work on this machine only.
    pub is_local: bool,
    /// Whether they come from the public URL. Otherwise they are a best guess.
    pub is_public: bool,
}

/// The open ports of a server. Both answer alike.
pub(crate) struct Listeners {
    /// For agents, and for the page unless that shares the port.
    sockets: Vec<TcpListener>,
    agent_address: SocketAddr,
    web_address: SocketAddr,
    guard: Guard,
}

impl Listeners {
    /// Takes the ports.
    pub fn bind(network: Network) -> Result<Self, Error> {
        let Network { host, port, web_port, public_url } = network;
        let mut sockets = vec![listen(&host, port, "--port")?];
        if web_port != port || port == 0 {
            sockets.push(listen(&host, web_port, "--web-port")?);
        }
        let agent_address = sockets[0].local_addr()?;
        let web_address = sockets[sockets.len() - 1].local_addr()?;
        let guard = Guard { listens_on: host, public_url };
        Ok(Self { sockets, agent_address, web_address, guard })
    }

    /// Where agents connect.
    pub fn agent_address(&self) -> SocketAddr {
        self.agent_address
    }

    /// Where the page is.
    pub fn web_address(&self) -> SocketAddr {
        self.web_address
    }

    /// The public URL, or else where other machines are most likely to reach the server.
    pub fn addresses(&self) -> Addresses {
        if let Some(url) = &self.guard.public_url {
            let (page, agents) = (url.to_string(), url.for_agents());
            return Addresses { page, agents, is_local: false, is_public: true };
        }
        let bound = self.web_address.ip();
        let ip = if bound.is_unspecified() { own_address() } else { bound };
        Addresses {
            page: format!("http://{}/", SocketAddr::new(ip, self.web_address.port())),
            agents: format!("ws://{}", SocketAddr::new(ip, self.agent_address.port())),
            is_local: ip.is_loopback(),
            is_public: false,
        }
    }

    /// Answers with `router` on both ports, from tasks of the current Tokio runtime, until that ends.
    ///
    /// The router sees only requests that passed the checks, with no path prefix.
    pub fn spawn(self, router: Router) -> io::Result<()> {
        c4_arena::allow_many_open_files();
        // The outer router makes the checks run before the inner one looks at the path.
        let checks = middleware::from_fn_with_state(Arc::new(self.guard), guard::check);
        let router = Router::new().fallback_service(router).layer(checks);
        let permits = Arc::new(Semaphore::new(limits::CONNECTIONS));
        for socket in self.sockets {
            socket.set_nonblocking(true)?;
            let socket = tokio::net::TcpListener::from_std(socket)?;
            tokio::spawn(accept(socket, router.clone(), Arc::clone(&permits)));
        }
        Ok(())
    }
}

fn listen(host: &str, port: u16, flag: &'static str) -> Result<TcpListener, Error> {
    // Of several addresses, the least is the IPv4 one.
    let address = (host, port).to_socket_addrs().map(Iterator::min);
    let socket = address.and_then(|address| TcpListener::bind(address.as_slice()));
    socket.map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => Error::PortInUse { port, flag },
        _ => Error::Listen { host: host.to_owned(), port, flag, error },
    })
}

/// This machine's address on its first network, or loopback if it is on none.
fn own_address() -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = interfaces.iter().find(|interface| {
        let is_outward = !interface.is_loopback() && !interface.is_link_local();
        is_outward && interface.is_oper_up() && interface.ip().is_ipv4()
    });
    usable.map_or(IpAddr::from([127, 0, 0, 1]), if_addrs::Interface::ip)
}

async fn accept(listener: tokio::net::TcpListener, router: Router, permits: Arc<Semaphore>) {
    loop {
        let Ok((mut stream, _)) = listener.accept().await else {
            // Most likely no file is free. One may be soon.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let Ok(permit) = Arc::clone(&permits).try_acquire_owned() else {
            let refusal = b"HTTP/1.1 503 Too many connections\r\ncontent-length: 0\r\n\r\n";
            _ = stream.write_all(refusal).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let permit = ConnectionPermit { _permit: Arc::new(permit) };
        let router = router.clone().layer(Extension(permit));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(limits::IO_TIMEOUT)
            .max_buf_size(limits::MESSAGE_BYTES);
        let connection =
            http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
        tokio::spawn(connection.with_upgrades());
    }
}
