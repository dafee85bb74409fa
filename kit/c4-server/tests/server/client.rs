//! A server for one test, and clients for it.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use c4_server::{Config, Network, Server};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

pub fn config() -> Config {
    let network = Network { port: 0, web_port: 0, ..Network::default() };
    Config { network, pause: Duration::ZERO, ..Config::default() }
}

pub fn start(config: Config) -> SocketAddr {
    let server = Server::bind(config).unwrap();
    let address = server.address();
    std::thread::spawn(|| server.run());
    address
}

/// The status and the body of the answer to a request, such as `GET /api/rooms`.
pub fn request(server: SocketAddr, start: &str, body: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(server).unwrap();
    let length = body.len();
    let headers =
        format!("host: {server}\r\ncontent-type: application/json\r\ncontent-length: {length}");
    let request = format!("{start} HTTP/1.1\r\n{headers}\r\nconnection: close\r\n\r\n{body}");
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
}

pub struct Client(pub WebSocket<TcpStream>);

impl Client {
    pub fn new(server: SocketAddr, path: &str, hello: impl ToString) -> Self {
        let stream = TcpStream::connect(server).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut client =
            Self(tungstenite::client(format!("ws://{server}{path}"), stream).unwrap().0);
        client.0.send(hello.to_string().into()).unwrap();
        client
    }

    /// An agent that has been given this seat.
    pub fn agent(server: SocketAddr, path: &str, seat: u8) -> Self {
        let mut client = Self::new(server, path, json!({"client": "agent", "agent_name": "bot"}));
        assert_eq!(client.next(), json!({"type": "setup", "player_id": seat}));
        client
    }

    pub fn send(&mut self, message: Value) {
        self.0.send(message.to_string().into()).unwrap();
    }

    pub fn play(&mut self, column: usize) {
        self.send(json!({"action": "move", "column": column}));
    }

    /// The next message; a close comes as its code and reason.
    pub fn next(&mut self) -> Value {
        match self.0.read().unwrap() {
            Message::Text(text) => serde_json::from_str(&text).unwrap(),
            Message::Close(Some(frame)) => {
                json!({"code": u16::from(frame.code), "reason": frame.reason.as_str()})
            }
            _ => self.next(),
        }
    }

    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.next()).find(is_wanted).unwrap()
    }
}
