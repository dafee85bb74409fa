//! One client's part in a room: its seat, what it asks for, and what it is to be sent.

use std::collections::VecDeque;
use std::future::pending;
use std::sync::Arc;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc};

use crate::limits;
use crate::lobby::Lobby;
use crate::messages::{self, Action, HOW_TO_GREET, HOW_TO_MOVE, Hello, Identity};
use crate::network::relay::{Effect, KeepAlive, Peer, relay};
use crate::network::socket::{self, Closing};
use crate::page_messages::SeatNotice;
use crate::room::{Outbox, Role, SharedRoom, Ticket};
use crate::rules::Parameters;

/// Serves one WebSocket in the room named `room`, from its first message to its last.
pub(crate) async fn serve(mut socket: WebSocket, lobby: &Lobby, room: &str, query: Parameters) {
    let Some(hello) = socket::first_message(&mut socket).await else {
        return socket::close(socket, Closing::for_good(HOW_TO_GREET)).await;
    };
    let keep_alive = KeepAlive::for_client(&hello);
    match lobby.enter(room).and_then(|room| Client::join(room, query, hello)) {
        Ok(client) => relay(socket, client, keep_alive).await,
        Err(reason) => socket::close(socket, Closing::for_good(reason)).await,
    }
}

struct Seated {
    ticket: Ticket,
    /// The other end of the seat's [`Outbox`].
    inbox: mpsc::Receiver<Utf8Bytes>,
}

struct Client {
    room: Arc<SharedRoom>,
    /// The rules that it asks for when it takes a seat.
    query: Parameters,
    person: Option<Identity>,
    seated: Option<Seated>,
    /// The room's updates. An agent gets none.
    updates: Option<broadcast::Receiver<Utf8Bytes>>,
    /// Messages that go before all others.
    urgent: VecDeque<Utf8Bytes>,
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(seated) = &self.seated {
            self.room.lock().disconnect(seated.ticket);
        }
    }
}

impl Client {
    /// Enters `room`. An `Err` says why an agent got no seat.
    fn join(room: Arc<SharedRoom>, query: Parameters, hello: Hello) -> Result<Self, String> {
        let urgent = VecDeque::new();
        let mut client = Self { room, query, person: None, seated: None, updates: None, urgent };
        match hello {
            Hello::Agent { agent_name } => {
                client.sit(agent_name.as_str().unwrap_or_default(), Role::Agent)?;
            }
            Hello::Frontend | Hello::Watcher => client.watch(),
            Hello::Person(person) => {
                let (outbox, inbox) = seat_channel();
                let ticket = client.room.lock().come_back(&person, outbox);
                client.seated = ticket.map(|ticket| Seated { ticket, inbox });
                client.person = Some(person);
                client.announce_seat();
                client.watch();
            }
        }
        Ok(client)
    }

    fn watch(&mut self) {
        let (first, later) = self.room.lock().watch();
        self.urgent.push_back(first);
        self.updates = Some(later);
    }

    fn sit(&mut self, name: &str, role: Role) -> Result<(), String> {
        let (outbox, inbox) = seat_channel();
        let ticket = self.room.lock().sit(name, role, &self.query, outbox)?;
        self.seated = Some(Seated { ticket, inbox });
        Ok(())
    }

    /// Tells a person which seat this connection has now.
    fn announce_seat(&mut self) {
        let Some(person) = &self.person else { return };
        let seat = self.seated.as_ref().map(|seated| seated.ticket.seat.number());
        let is_elsewhere = seat.is_none() && self.room.lock().has_seat_for(person);
        self.urgent.push_back(messages::text(&SeatNotice { seat, is_elsewhere }).into());
    }

    fn carry_out(&mut self, action: Action) -> Result<Effect, String> {
        let ticket = self.seated.as_ref().map(|seated| seated.ticket);
        match (action, ticket, self.person.clone()) {
            (Action::Move { column }, Some(ticket), _) => {
                self.room.lock().play(ticket, messages::answer(&column))?;
                return Ok(Effect::Progress);
            }
            (Action::Again, Some(ticket), Some(_)) => self.room.lock().ask_for_rematch(ticket),
            (Action::Leave, Some(ticket), _) => self.room.lock().leave(ticket),
            (Action::Sit { name }, None, Some(person)) => {
                self.sit(&name, Role::Person(person))?;
                self.announce_seat();
            }
            (Action::Resume, None, Some(person)) => {
                let (outbox, inbox) = seat_channel();
                let ticket = self.room.lock().take_over(&person, outbox);
                self.seated = ticket.map(|ticket| Seated { ticket, inbox });
                self.announce_seat();
            }
            (_, _, None) => return Err(HOW_TO_MOVE.to_owned()),
            (_, Some(_), _) => return Err("you have a seat already".to_owned()),
            (_, None, _) => return Err("you have no seat".to_owned()),
        }
        Ok(Effect::Nothing)
    }
}

impl Peer for Client {
    async fn next_to_send(&mut self) -> Result<Message, Closing> {
        loop {
            if let Some(message) = self.urgent.pop_front() {
                return Ok(Message::Text(message));
            }
            let for_seat = tokio::select! {
                biased;
                message = next_for_seat(&mut self.seated) => message,
                update = next_update(&mut self.updates) => {
                    return update.map(Message::Text).ok_or_else(|| Closing::for_now(""));
                }
            };
            match (for_seat, &self.person) {
                (Some(message), _) => return Ok(Message::Text(message)),
                (None, None) => {
                    return Err(Closing::for_now("this connection no longer has its seat"));
                }
                // A person who has lost the seat stays as a viewer.
                (None, Some(_)) => {
                    self.seated = None;
                    self.announce_seat();
                }
            }
        }
    }

    fn act(&mut self, message: &[u8]) -> Effect {
        let is_only_viewer = self.seated.is_none() && self.person.is_none();
        if is_only_viewer {
            return Effect::Nothing;
        }
        let action = serde_json::from_slice(message).or(Err(HOW_TO_MOVE.to_owned()));
        action.and_then(|action| self.carry_out(action)).unwrap_or_else(Effect::Refused)
    }
}

fn seat_channel() -> (Outbox, mpsc::Receiver<Utf8Bytes>) {
    mpsc::channel(limits::BACKLOG)
}

/// `None` when the seat is lost. With no seat, it never ends.
async fn next_for_seat(seated: &mut Option<Seated>) -> Option<Utf8Bytes> {
    match seated {
        Some(seated) => seated.inbox.recv().await,
        None => pending().await,
    }
}

/// For a client that gets no updates, it never ends.
async fn next_update(updates: &mut Option<broadcast::Receiver<Utf8Bytes>>) -> Option<Utf8Bytes> {
    let Some(updates) = updates else { return pending().await };
    loop {
        match updates.recv().await {
            // Each update is whole, so a slow viewer can skip some.
            Err(RecvError::Lagged(_)) => {}
            received => return received.ok(),
        }
    }
}
