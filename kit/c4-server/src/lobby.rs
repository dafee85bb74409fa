//! All the rooms, and what they share.

use std::collections::{BTreeMap, HashMap};
use std::io::{Write, stderr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use c4_arena::{Log, Origin, Played, Record};
use serde_json::Value;

use crate::opponents::Opponents;
use crate::room::{Room, Shared};
use crate::{Rules, limits};

/// The room of every path that names no other.
pub(crate) const DEFAULT_ROOM: &str = "default";

pub(crate) struct Services {
    pub pause: Duration,
    pub opponents: Opponents,
    /// With the id of its next game, by which a report counts each game once.
    log: Option<Mutex<(Log, Origin)>>,
}

impl Services {
    pub fn log(&self, names: [&str; 2], played: &Played) {
        let Some(log) = &self.log else { return };
        let (log, origin) = &mut *log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = log.append(&Record { names, played, origin: Some(*origin) }) {
            _ = writeln!(stderr(), "error: a game could not be logged: {error}");
        }
        origin.game += 1;
    }
}

pub(crate) struct Lobby {
    usual: Rules,
    services: Arc<Services>,
    rooms: Mutex<BTreeMap<String, Arc<Shared>>>,
}

impl Lobby {
    pub fn new(usual: Rules, pause: Duration, log: Option<Log>) -> Self {
        let log =
            log.map(|log| Mutex::new((log, Origin { run: rand::random(), seed: 0, game: 0 })));
        let services = Arc::new(Services { pause, opponents: Opponents::new(), log });
        let default = Room::open(usual.clone(), Arc::clone(&services));
        Self { usual, services, rooms: Mutex::new([(DEFAULT_ROOM.to_owned(), default)].into()) }
    }

    fn rooms(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Shared>>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The room of this name, opened if need be.
    pub fn enter(&self, name: &str) -> Result<Arc<Shared>, String> {
        if name.chars().count() > limits::ROOM_NAME_CHARACTERS || name.contains(char::is_control) {
            return Err(format!(
                "a room's name is up to {} printable characters",
                limits::ROOM_NAME_CHARACTERS
            ));
        }
        let mut rooms = self.rooms();
        if !rooms.contains_key(name) && rooms.len() >= limits::ROOMS {
            let is_empty = |(name, room): &(&String, &Arc<Shared>)| {
                *name != DEFAULT_ROOM && Arc::strong_count(room) == 1 && !room.lock().has_players()
            };
            let oldest = rooms
                .iter()
                .filter(is_empty)
                .min_by_key(|(_, room)| room.lock().last_step)
                .map(|(name, _)| name.clone());
            rooms.remove(&oldest.ok_or_else(|| {
                format!("all {} rooms are in use; join one, or try later", limits::ROOMS)
            })?);
        }
        let open = || Room::open(self.usual.clone(), Arc::clone(&self.services));
        Ok(Arc::clone(rooms.entry(name.to_owned()).or_insert_with(open)))
    }

    /// Gives `room` the rules that a joining player asks for. One who asks for none takes an
    /// occupied room as it is, and an empty one with the server's usual rules.
    pub fn settle_rules(
        &self,
        room: &mut Room,
        query: &HashMap<String, String>,
    ) -> Result<(), String> {
        if room.has_players() {
            let agrees = room.rules().with(query)? == *room.rules();
            return agrees.then_some(()).ok_or_else(|| {
                "this room is in use with other settings; leave them out, or name another room"
                    .to_owned()
            });
        }
        let rules = self.usual.with(query)?;
        if rules != *room.rules() {
            room.set_rules(rules);
        }
        Ok(())
    }

    pub fn summaries(&self) -> Value {
        let rooms = self.rooms().clone();
        rooms.iter().map(|(name, room)| room.lock().summary(name)).collect()
    }

    pub fn history(&self, name: &str) -> Value {
        self.rooms().get(name).map_or(Value::Array(Vec::new()), |room| room.lock().history())
    }
}
