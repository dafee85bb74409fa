//! A live tournament for one test, with a viewer and the presenter's key.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use c4_arena::{Contest, Format, LogFile, Report, Results, Seeding, Series, entrants};
use c4_server::Network;
use c4_server::tournament::{LiveOptions, LiveTournament};
use serde_json::{Value, json};

use crate::client::{Client, request};

pub const PATIENCE: Duration = Duration::from_secs(120);

/// A round robin with no clock, so that a slow machine changes nothing.
pub fn contest(players: &[&str], games: u64) -> Contest {
    let players: Vec<String> = players.iter().map(ToString::to_string).collect();
    let series = Series { move_time: None, openings: true, ..Series::of(games) };
    Contest { series, jobs: 2, seed: Some(1), ..Contest::new(entrants(&players).unwrap()) }
}

pub fn knockout(players: &[&str], games: u64) -> Contest {
    Contest { format: Format::Knockout { seeding: Seeding::Order }, ..contest(players, games) }
}

pub fn options() -> LiveOptions {
    let network = Network { port: 0, web_port: 0, ..Network::default() };
    LiveOptions { network, return_time: PATIENCE, ..LiveOptions::default() }
}

pub struct Day {
    pub address: SocketAddr,
    pub key: String,
    /// The page's state, as of the last message that the viewer has read.
    pub page: Value,
    viewer: Client,
    results: mpsc::Receiver<Results>,
    interrupt: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Day {
    pub fn open(mut contest: Contest, options: LiveOptions) -> Self {
        let log = options.log.clone();
        let mut live = LiveTournament::open(options, &contest, |_| {}).unwrap();
        let address = live.addresses().agents.trim_start_matches("ws://").parse().unwrap();
        let key = live.presenter_link().rsplit('=').next().unwrap().to_owned();
        let interrupt = Arc::clone(&contest.hosting.interrupt);
        let (sender, results) = mpsc::channel();
        let thread = thread::spawn(move || {
            if live.wait_for_start(&mut contest, || false) {
                let log = log.as_deref().map_or(LogFile::None, LogFile::At);
                let results = contest.run(log, &live).unwrap().results;
                if !contest.hosting.interrupt.load(Ordering::Relaxed) {
                    live.finish(&Report::new(&results, Duration::ZERO));
                }
                _ = sender.send(results);
                live.wait_for_interrupt();
            }
        });
        let viewer = Client::new(address, "/api/updates", json!({"client": "watcher"}));
        Self { address, key, page: json!({}), viewer, results, interrupt, thread: Some(thread) }
    }

    /// Reads the viewer's messages until the page's state is as wanted.
    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> &Value {
        let started = std::time::Instant::now();
        while !is_wanted(&self.page) {
            assert!(started.elapsed() < PATIENCE, "the page stays at {}", self.page);
            for (name, part) in self.viewer.next().as_object().unwrap() {
                self.page[name] = part.clone();
            }
        }
        &self.page
    }

    /// Skips what is on the screen until the page is as wanted.
    pub fn skip_until(&mut self, is_wanted: impl Fn(&Value) -> bool) {
        while !is_wanted(&self.page) {
            let id = self.page["featured"]["id"].clone();
            self.command(json!({"action": "skip", "featured": id}));
            self.until(|page| page["featured"]["id"] != id || is_wanted(page));
        }
    }

    pub fn status_of(&self, key: &str, command: Value) -> u16 {
        request(
            self.address,
            "POST /api/command",
            &json!({"key": key, "command": command}).to_string(),
        )
        .0
    }

    #[track_caller]
    pub fn command(&self, command: Value) {
        assert_eq!(self.status_of(&self.key, command), 204);
    }

    pub fn start(&self) {
        self.command(json!({"action": "start"}));
    }

    pub fn details(&self, player: usize) -> Value {
        serde_json::from_str(
            &request(self.address, &format!("GET /api/player?index={player}"), "").1,
        )
        .unwrap()
    }

    /// An agent that has been let in.
    pub fn agent(&self, name: &str) -> Client {
        Client::agent(self.address, &format!("/agent/{name}/word-of-{name}"), 1)
    }

    /// Waits until the bots have finished, whatever the room has seen.
    pub fn results(&self) -> Results {
        self.results.recv_timeout(PATIENCE).unwrap()
    }

    pub fn interrupt(&self) {
        self.interrupt.store(true, Ordering::Relaxed);
    }
}

impl Drop for Day {
    fn drop(&mut self) {
        self.interrupt();
        _ = self.thread.take().map(JoinHandle::join);
    }
}
