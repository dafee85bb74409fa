//! An agent's WebSocket: its moves go to its link, and what the link sends comes out here.

use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};

use super::link::{Link, Outgoing};
use super::roster::{Registration, Roster};
use crate::messages::{self, Action};
use crate::network::relay::{Effect, KeepAlive, Peer, relay};
use crate::network::socket::{self, Closing};

struct Connection {
    roster: Arc<Roster>,
    link: Arc<Link>,
    outgoing: Outgoing,
}

/// Lets in the agent that `path` names, if it may come in, and serves it until the connection ends.
pub async fn serve(socket: WebSocket, keep_alive: KeepAlive, path: &str, roster: Arc<Roster>) {
    let (link, outgoing) = Link::new();
    let link = Arc::new(link);
    match Registration::in_path(path).and_then(|applicant| roster.admit(applicant, &link)) {
        Ok(()) => relay(socket, Connection { roster, link, outgoing }, keep_alive).await,
        Err(refusal) => socket::close(socket, Closing::for_good(refusal.to_string())).await,
    }
}

impl Peer for Connection {
    async fn next_to_send(&mut self) -> Result<Message, Closing> {
        self.outgoing.recv().await.expect("the link holds the sender")
    }

    fn act(&mut self, message: &[u8]) -> Effect {
        let Ok(Action::Move { column }) = serde_json::from_slice(message) else {
            return Effect::Refused(messages::HOW_TO_MOVE.to_owned());
        };
        match self.link.receive(messages::answer(&column)) {
            Ok(()) => Effect::Progress,
            Err(unwanted) => Effect::Refused(unwanted.to_string()),
        }
    }

    fn receive_pong(&mut self, payload: &[u8]) -> Effect {
        if self.link.start_clock(payload) { Effect::Progress } else { Effect::Nothing }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.roster.disconnect(&self.link, Closing::for_now(""));
    }
}
