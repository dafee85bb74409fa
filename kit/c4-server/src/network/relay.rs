//! An open WebSocket: passing messages both ways, keeping it alive, and ending it with a reason.

use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket, close_code};
use tokio::time::{MissedTickBehavior, interval};

use super::socket::{self, Closing};
use crate::limits;
use crate::messages::{self, Hello, ToPlayer};

/// The server's side of one connection.
pub(crate) trait Peer: Send {
    /// The next message for the client, or why the connection is to end. The wait may be cancelled,
    /// and that must lose nothing.
    fn next_to_send(&mut self) -> impl Future<Output = Result<Message, Closing>> + Send;

    /// Carries out a message from the client.
    fn act(&mut self, message: &[u8]) -> Effect;

    /// For a peer that sends pings of its own.
    fn receive_pong(&mut self, _payload: &[u8]) -> Effect {
        Effect::Nothing
    }
}

/// What a message from a client did.
#[derive(PartialEq)]
pub(crate) enum Effect {
    /// A game was waiting for it. Only these messages may come at any rate.
    Progress,
    Nothing,
    /// Nothing, for this reason, which the client is told.
    Refused(String),
}

/// How each end finds out that the other is gone.
pub(crate) struct KeepAlive {
    ping_every: Duration,
    /// Whether a heartbeat goes with each ping. The original protocol has none.
    sends_heartbeats: bool,
    longest_silence: Duration,
}

impl KeepAlive {
    pub fn for_client(hello: &Hello) -> Self {
        let (ping_every, sends_heartbeats, longest_silence) = match hello {
            Hello::Agent { .. } | Hello::Frontend => (limits::PING_EVERY, false, limits::SILENCE),
            Hello::Watcher => (limits::HEARTBEAT_EVERY, true, limits::SILENCE),
            Hello::Person(_) => (limits::HEARTBEAT_EVERY, true, limits::PERSON_SILENCE),
        };
        Self { ping_every, sends_heartbeats, longest_silence }
    }
}

/// Limits the rate of messages that no game was waiting for: a token bucket.
struct FloodGuard {
    tokens: f64,
    refilled_at: Instant,
}

impl FloodGuard {
    /// Counts one such message, and says whether the client is still within the limit.
    fn allows_another(&mut self, now: Instant) -> bool {
        let earned = (now - self.refilled_at).as_secs_f64() * limits::IDLE_MESSAGES_A_SECOND;
        self.tokens = (self.tokens + earned).min(limits::IDLE_MESSAGES) - 1.0;
        self.refilled_at = now;
        self.tokens >= 0.0
    }
}

/// Passes messages between `socket` and `peer` until one of them ends the connection. The peer is
/// dropped before the socket is closed, which can take a while.
pub(crate) async fn relay(mut socket: WebSocket, peer: impl Peer, keep_alive: KeepAlive) {
    let closing = exchange(&mut socket, peer, keep_alive).await;
    socket::close(socket, closing).await;
}

async fn exchange(socket: &mut WebSocket, mut peer: impl Peer, keep_alive: KeepAlive) -> Closing {
    let past_limit = |reason: &str| Closing { code: close_code::POLICY, reason: reason.to_owned() };
    let too_slow = || past_limit("too slow to read");
    let mut pings = interval(keep_alive.ping_every);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // The first tick would come at once.
    pings.reset();
    let mut last_heard = Instant::now();
    let mut flood_guard = FloodGuard { tokens: limits::IDLE_MESSAGES, refilled_at: last_heard };
    loop {
        let outgoing = tokio::select! {
            biased;
            next = peer.next_to_send() => match next {
                Ok(message) => message,
                Err(closing) => return closing,
            },
            received = socket.recv() => {
                last_heard = Instant::now();
                let effect = match received {
                    Some(Ok(Message::Close(_))) | None => return Closing::for_good(""),
                    Some(Err(_)) => return unreadable(),
                    Some(Ok(Message::Ping(_))) => Effect::Nothing,
                    Some(Ok(Message::Pong(payload))) => peer.receive_pong(&payload),
                    Some(Ok(message)) => peer.act(&message.into_data()),
                };
                if effect != Effect::Progress && !flood_guard.allows_another(last_heard) {
                    return past_limit("too many messages; move only when a state names you");
                }
                let Effect::Refused(message) = effect else { continue };
                Message::text(messages::text(&ToPlayer::Error { message }))
            }
            _ = pings.tick() => {
                if last_heard.elapsed() > keep_alive.longest_silence {
                    return Closing::for_now("silent for too long");
                }
                let heartbeat = Message::Text(socket::HEARTBEAT);
                if keep_alive.sends_heartbeats && !socket::send(socket, heartbeat).await {
                    return too_slow();
                }
                Message::Ping(Default::default())
            }
        };
        if !socket::send(socket, outgoing).await {
            return too_slow();
        }
    }
}

fn unreadable() -> Closing {
    let reason = format!("send UTF-8 JSON of up to {} bytes", limits::MESSAGE_BYTES);
    Closing { code: close_code::SIZE, reason }
}
