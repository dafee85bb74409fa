//! Which agents have entered, and which of them are connected.
//!
//! A name belongs to whoever knows the secret that it entered with. A network address would prove
//! nothing: a class may share one, and a laptop may change its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use c4_arena::MOST_PLAYERS;
use c4_text::clean_name;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::link::Link;
use crate::messages::ToPlayer;
use crate::network::socket::Closing;

/// Who an agent is. A resumed run needs this.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Registration {
    pub name: String,
    secret: String,
}

#[derive(Clone)]
pub enum Presence {
    Connected(Arc<Link>),
    /// Since this time.
    Away(Instant),
}

/// Why an agent does not get in. A close frame has room for 123 bytes.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(
        "end the address with /agent/NAME/SECRET: your name in this tournament, and a word that you make up"
    )]
    NoNameOrSecret,
    #[error("the tournament has started, and no agent of this name entered it")]
    Started,
    #[error("this name is taken; choose another, or give the secret that it entered with")]
    NameTaken,
    #[error("the tournament is full")]
    Full,
}

/// An agent as viewers see it: without its secret.
#[derive(Debug, Serialize)]
pub struct AgentView {
    name: String,
    is_connected: bool,
}

struct Entry {
    registration: Registration,
    presence: Presence,
}

struct Entries {
    list: Vec<Entry>,
    /// Whether new agents may enter.
    is_open: bool,
}

/// It is shared by the agents' connections, the games and the presenter.
pub struct Roster {
    /// The names of the bots on this machine.
    local_names: Vec<String>,
    entries: Mutex<Entries>,
    /// Tells the presenter who comes and goes.
    tell: Box<dyn Fn(String) + Send + Sync>,
}

impl Registration {
    /// The one that `/agent/NAME/SECRET` gives.
    pub(super) fn in_path(path: &str) -> Result<Self, Refusal> {
        let parts = path.strip_prefix("/agent/").and_then(|rest| rest.split_once('/'));
        let (name, secret) = parts.unwrap_or_default();
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
        let name = clean_name(&decoded(name)).trim().to_owned();
        let secret = decoded(secret.trim_end_matches('/')).into_owned();
        let is_placeholder = name == "NAME" || secret == "SECRET";
        if name.is_empty() || secret.is_empty() || is_placeholder {
            return Err(Refusal::NoNameOrSecret);
        }
        Ok(Self { name, secret })
    }
}

impl Entry {
    fn link(&self) -> Option<&Arc<Link>> {
        match &self.presence {
            Presence::Connected(link) => Some(link),
            Presence::Away(_) => None,
        }
    }
}

impl Roster {
    /// `earlier` has the agents of a run that is being resumed. No others can enter that.
    pub fn new(
        local_names: Vec<String>,
        earlier: Option<Vec<Registration>>,
        tell: impl Fn(String) + Send + Sync + 'static,
    ) -> Self {
        let is_open = earlier.is_none();
        let away = |registration| Entry { registration, presence: Presence::Away(Instant::now()) };
        let list = earlier.into_iter().flatten().map(away).collect();
        Self { local_names, entries: Mutex::new(Entries { list, is_open }), tell: Box::new(tell) }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_open(&self) -> bool {
        self.entries().is_open
    }

    /// How many players there are, bots and agents together.
    pub fn players(&self) -> usize {
        self.local_names.len() + self.entries().list.len()
    }

    /// Takes no more entries, if there are two players or more. Says whether there are. The time
    /// that an absent agent has to come back starts now.
    pub fn close(&self) -> bool {
        let mut entries = self.entries();
        if self.local_names.len() + entries.list.len() < 2 {
            return false;
        }
        entries.is_open = false;
        for entry in entries.list.iter_mut().filter(|entry| entry.link().is_none()) {
            entry.presence = Presence::Away(Instant::now());
        }
        true
    }

    /// Lets an agent enter or come back. One that comes back may not have been missed yet, as when
    /// its Wi-Fi failed, so its new connection replaces any old one.
    pub(super) fn admit(&self, applicant: Registration, link: &Arc<Link>) -> Result<(), Refusal> {
        // Before the roster has the link, so that no game can send a `state` ahead of it.
        link.send(&ToPlayer::Setup { player_id: 1 });
        let presence = Presence::Connected(Arc::clone(link));
        let wanted = applicant.name.to_lowercase();
        let is_wanted = |name: &String| name.to_lowercase() == wanted;

        let mut entries = self.entries();
        let Entries { list, is_open } = &mut *entries;
        let is_full = self.local_names.len() + list.len() >= MOST_PLAYERS;
        let news = match list.iter_mut().find(|entry| is_wanted(&entry.registration.name)) {
            Some(entry) if entry.registration.secret == applicant.secret => {
                if let Some(old) = entry.link() {
                    old.close(Closing::for_good("another copy of this agent has connected"));
                }
                entry.presence = presence;
                format!("{} is back.", entry.registration.name)
            }
            Some(_) => return Err(Refusal::NameTaken),
            None if !*is_open => return Err(Refusal::Started),
            None if self.local_names.iter().any(is_wanted) => return Err(Refusal::NameTaken),
            None if is_full => return Err(Refusal::Full),
            None => {
                let news = format!("{} has entered.", applicant.name);
                list.push(Entry { registration: applicant, presence });
                news
            }
        };
        drop(entries);
        (self.tell)(news);
        Ok(())
    }

    /// Ends a connection, if it has not ended yet. Before the start, its agent leaves the list.
    /// After that, its name is kept for it.
    pub(super) fn disconnect(&self, link: &Arc<Link>, closing: Closing) {
        let mut entries = self.entries();
        link.close(closing);
        let has_link = |entry: &Entry| entry.link().is_some_and(|own| Arc::ptr_eq(own, link));
        let Some(index) = entries.list.iter().position(has_link) else { return };
        let news = format!("{} has disconnected.", entries.list[index].registration.name);
        if entries.is_open {
            entries.list.remove(index);
        } else {
            entries.list[index].presence = Presence::Away(Instant::now());
        }
        drop(entries);
        (self.tell)(news);
    }

    /// Takes an agent off the list. Says whether that was possible: it is only before the start.
    pub fn remove(&self, name: &str) -> bool {
        let entries = self.entries();
        let entry = entries.list.iter().find(|entry| entry.registration.name == name);
        let link = entry.filter(|_| entries.is_open).and_then(Entry::link).cloned();
        drop(entries);
        let Some(link) = link else { return false };
        self.disconnect(&link, Closing::for_good("the presenter has removed this agent"));
        true
    }

    /// `agent` is its place among the registrations.
    pub(super) fn presence(&self, agent: usize) -> Presence {
        self.entries().list[agent].presence.clone()
    }

    pub fn are_all_connected(&self) -> bool {
        self.entries().list.iter().all(|entry| entry.link().is_some())
    }

    pub fn registrations(&self) -> Vec<Registration> {
        self.entries().list.iter().map(|entry| entry.registration.clone()).collect()
    }

    pub fn views(&self) -> Vec<AgentView> {
        let view = |entry: &Entry| AgentView {
            name: entry.registration.name.clone(),
            is_connected: entry.link().is_some(),
        };
        self.entries().list.iter().map(view).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_fuzzed_path_gives_a_name_that_a_log_keeps(
            path in "(/agent/)?(%[0-9a-f]{2}|%20|[a-z]{1,40}|.){0,8}/?(%..|.){0,4}",
        ) {
            if let Ok(Registration { name, secret }) = Registration::in_path(&path) {
                assert!(!name.is_empty() && !secret.is_empty());
                assert_eq!(clean_name(&name), name);
            }
        }
    }
}
