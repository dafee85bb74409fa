//! What viewers are sent. The page's state has parts, and a viewer gets those that have changed
//! since its last message. Each is written once for all viewers, and a slow viewer just skips ahead.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::ws::Message;
use serde::Serialize;
use tokio::sync::watch;

use crate::messages;
use crate::network::relay::{Effect, Peer};
use crate::network::socket::Closing;

/// The JSON of each part, by the part's name.
#[derive(Clone, Debug, Default)]
pub struct Parts(BTreeMap<&'static str, Arc<str>>);

impl Parts {
    pub fn set(&mut self, name: &'static str, value: &impl Serialize) {
        let json = messages::text(value);
        // An unchanged part keeps its allocation, which is how viewers tell that it is unchanged.
        if self.0.get(name).is_none_or(|old| **old != json) {
            self.0.insert(name, json.into());
        }
    }

    /// One JSON object with the parts that differ from `earlier`, if any do.
    fn changes_since(&self, earlier: &Self) -> Option<String> {
        let is_known = |name, json| earlier.0.get(name).is_some_and(|old| Arc::ptr_eq(old, json));
        let changed = self.0.iter().filter(|&(name, json)| !is_known(name, json));
        let members: Vec<_> = changed.map(|(name, json)| format!("\"{name}\":{json}")).collect();
        (!members.is_empty()).then(|| format!("{{{}}}", members.join(",")))
    }
}

#[derive(Debug, Default)]
pub struct Feed(watch::Sender<Parts>);

impl Feed {
    /// Changes some parts. Viewers get all the changes in one message, so that they fit together.
    pub fn publish(&self, change: impl FnOnce(&mut Parts)) {
        let mut parts = self.0.borrow().clone();
        change(&mut parts);
        if parts.changes_since(&self.0.borrow()).is_some() {
            self.0.send_replace(parts);
        }
    }

    pub fn viewer(&self) -> Viewer {
        Viewer { latest: self.0.subscribe(), sent: Parts::default() }
    }
}

pub struct Viewer {
    latest: watch::Receiver<Parts>,
    sent: Parts,
}

impl Peer for Viewer {
    async fn next_to_send(&mut self) -> Result<Message, Closing> {
        loop {
            let latest = self.latest.borrow_and_update().clone();
            if let Some(changes) = latest.changes_since(&self.sent) {
                self.sent = latest;
                return Ok(changes.into());
            }
            self.latest.changed().await.map_err(|_| Closing::for_now(""))?;
        }
    }

    fn act(&mut self, _message: &[u8]) -> Effect {
        Effect::Nothing
    }
}
