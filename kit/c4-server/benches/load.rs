//! 1,000 agents in 500 rooms, with 100 viewers, on loopback.
//!
//! `cargo bench -p c4-server -- SECONDS`. The server is a process of its own, started from here.
//! With `C4_BASELINE=PATH`, the server of that `c4` program is measured too.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use c4_server::{Config, Network, Server};
use futures_util::{SinkExt, StreamExt};
use rand::seq::IndexedRandom;
use serde::Deserialize;
use serde_json::json;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

const ROOMS: usize = 500;
const VIEWERS: usize = 100;
const LARGE_ANALYSES: usize = 7;

#[derive(Deserialize)]
struct Incoming {
    #[serde(rename = "type")]
    kind: String,
    player_id: Option<u8>,
    current_turn: Option<u8>,
    #[serde(default)]
    valid_actions: Vec<u8>,
}

/// What the clients of one room have seen.
#[derive(Default)]
struct Seen {
    /// Who sent the move that is on its way, and when.
    sent: Option<(u8, Instant)>,
    delays: Vec<Duration>,
    moves: usize,
}

fn main() {
    if std::env::args().any(|argument| argument == "serve") {
        return serve();
    }
    c4_arena::allow_many_open_files();
    let seconds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(30);
    let mut programs = vec![std::env::current_exe().unwrap()];
    programs.extend(std::env::var_os("C4_BASELINE").map(PathBuf::from));
    for program in programs {
        println!("{}", program.display());
        let (server, address) = start(&program);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let id = server.0.id();
        runtime.block_on(measure(
            &address,
            id,
            Duration::from_secs(1),
            Duration::from_secs(seconds),
        ));
        runtime.block_on(measure(&address, id, Duration::ZERO, Duration::from_secs(5)));
        measure_analysis(&address);
    }
}

/// Stands in for `c4 serve`, which this crate cannot build.
fn serve() {
    let network = Network { port: 0, web_port: 0, ..Network::default() };
    let config = Config { network, pause: Duration::ZERO, ..Config::default() };
    let server = Server::bind(config).unwrap();
    println!("Agents: ws://{}", server.address());
    std::thread::spawn(|| server.run());
    // Until the benchmark ends, however it does.
    _ = std::io::stdin().read_line(&mut String::new());
}

/// A server that is killed when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts a server, and returns its address.
fn start(program: &Path) -> (Running, String) {
    let mut command = Command::new(program);
    command.args(["serve", "--port=0", "--web-port=0", "--pause=0s"]);
    let mut server = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
    let address = lines.find_map(|line| Some(line.ok()?.strip_prefix("Agents: ws://")?.to_owned()));
    (server, address.unwrap())
}

/// Times a 7x6 analysis that is asked for just after others have asked about 10x10 boards.
fn measure_analysis(address: &str) {
    let ask = |query: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        let headers = "host: localhost\r\nconnection: close";
        write!(stream, "GET /api/analysis?{query} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        stream
    };
    let _others: Vec<_> = (0..LARGE_ANALYSES).map(|_| ask("size=10x10")).collect();
    std::thread::sleep(Duration::from_millis(200));
    let started = Instant::now();
    let answer = std::io::read_to_string(ask("moves=4455")).unwrap();
    assert!(answer.contains("wins in 2"));
    println!("a 7x6 analysis behind {LARGE_ANALYSES} of 10x10: {:.2?}", started.elapsed());
}

/// What the threads of a process have used so far, on Linux. The rate of moves can halve from one run
/// to the next, as the clients share the cores, so this is the steadier measure of the server.
fn processor_time(process: u32) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten();
    let nanoseconds = threads.filter_map(|thread| {
        let statistics = std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        statistics.split(' ').next()?.parse::<u64>().ok()
    });
    Duration::from_nanos(nanoseconds.sum())
}

async fn measure(address: &str, server: u32, thinking: Duration, length: Duration) {
    let used_before = processor_time(server);
    let end = Instant::now() + length;
    let rooms: Vec<Arc<Mutex<Seen>>> = (0..ROOMS).map(|_| Arc::default()).collect();
    let mut clients = tokio::task::JoinSet::new();
    for (number, room) in rooms.iter().enumerate() {
        let url = format!("ws://{address}/room/{}-{number}", thinking.as_secs());
        for kind in ["frontend", "agent", "agent"].into_iter().skip(usize::from(number >= VIEWERS))
        {
            clients.spawn(client(url.clone(), kind, Arc::clone(room), thinking, end));
        }
        tokio::time::sleep(thinking / ROOMS as u32).await;
    }
    let mut memory = Vec::new();
    for quarter in (0..4).rev() {
        tokio::time::sleep_until((end - length * quarter / 4).into()).await;
        let status = std::fs::read_to_string(format!("/proc/{server}/status")).unwrap_or_default();
        memory.extend(
            status.lines().find_map(|line| Some(line.strip_prefix("VmRSS:")?.trim().to_owned())),
        );
    }
    tokio::time::sleep(Duration::from_secs(2)).await;
    assert!(clients.try_join_next().is_none(), "a client was dropped");
    clients.shutdown().await;

    let mut delays: Vec<_> =
        rooms.iter().flat_map(|room| room.lock().unwrap().delays.clone()).collect();
    assert_eq!(
        delays.len(),
        rooms.iter().map(|room| room.lock().unwrap().moves).sum::<usize>(),
        "a move was lost"
    );
    delays.sort();
    let rate = delays.len() as f64 / length.as_secs_f64();
    let at = |percent: usize| delays[(delays.len() - 1) * percent / 100];
    println!(
        "thinking {thinking:?}: {rate:.0} moves/s, none lost; relayed in {:.2?} (median), {:.2?} (99%)",
        at(50),
        at(99)
    );
    let used = processor_time(server).saturating_sub(used_before);
    println!("  server processor time a move: {:.1?}", used / delays.len() as u32);
    println!("  server memory after each quarter: {}", memory.join(", "));
}

async fn client(url: String, kind: &str, room: Arc<Mutex<Seen>>, thinking: Duration, end: Instant) {
    let config = WebSocketConfig::default().read_buffer_size(2048);
    let (mut socket, _) =
        tokio_tungstenite::connect_async_with_config(url, Some(config), true).await.unwrap();
    socket.send(json!({"client": kind}).to_string().into()).await.unwrap();
    let mut me = None;
    while let Some(Ok(message)) = socket.next().await {
        let Ok(message) = serde_json::from_slice::<Incoming>(&message.into_data()) else {
            continue;
        };
        assert_ne!(message.kind, "error");
        me = me.or(message.player_id);
        let Some(me) = me else { continue };
        let is_my_turn = message.current_turn == Some(me);
        if is_my_turn || message.kind == "game_over" {
            let mut room = room.lock().unwrap();
            let delay =
                room.sent.take_if(|&mut (sender, _)| sender != me).map(|(_, sent)| sent.elapsed());
            room.delays.extend(delay);
        }
        if is_my_turn && Instant::now() + thinking < end {
            if !thinking.is_zero() {
                tokio::time::sleep(thinking).await;
            }
            let column = message.valid_actions.choose(&mut rand::rng()).copied();
            {
                let mut room = room.lock().unwrap();
                // The same player can end one game and open the next before its opponent has read either.
                let unseen = room.sent.replace((me, Instant::now()));
                room.moves += usize::from(unseen.is_none());
            }
            socket
                .send(json!({"action": "move", "column": column}).to_string().into())
                .await
                .unwrap();
        }
    }
}
