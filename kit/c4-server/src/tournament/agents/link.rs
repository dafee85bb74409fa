//! One connection to an agent, as the thread that plays its games sees it.
//!
//! An agent has the same time for a move as a bot on this machine, and the network's delay is not
//! part of it. A ping goes out just before each position. The agent's WebSocket library answers it
//! on arrival, and that pong takes the same way back as the move. So the time from the pong to the
//! move is the time that the agent has thought.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::ws::Message;
use c4_arena::Answer;
use tokio::sync::mpsc;

use crate::messages::{self, ToPlayer};
use crate::network::socket::Closing;

/// The clock starts this long after the ping at the latest.
const LONGEST_NETWORK_DELAY: Duration = Duration::from_secs(1);

/// The payload of the ping before a position. Those that keep the connection alive have none.
const CLOCK_PING: &[u8] = b"clock";

/// How often a thread that waits for an agent looks whether the run has been interrupted.
pub const POLL: Duration = Duration::from_millis(50);

/// What the task that holds the socket is to send, and at last why it is to close it.
pub type Outgoing = mpsc::UnboundedReceiver<Result<Message, Closing>>;

/// Where the exchange of `state` and `move` stands. A move does not say which `state` it answers,
/// so an agent is never asked again while it owes one.
#[derive(Debug)]
enum Exchange {
    Idle,
    Asked {
        sent: Instant,
        /// When the pong came.
        clock_started: Option<Instant>,
    },
    /// It answered, after thinking for this long.
    Answered(Answer, Duration),
    /// It ran out of time at this moment, and its move is still to come.
    Overdue(Instant),
    Closed,
}

/// What came of asking for a move.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Move(Answer, Duration),
    TooLate,
    Disconnected,
    Interrupted,
}

/// A move that changes nothing.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnwantedMove {
    #[error("it is not your turn")]
    NotAsked,
    #[error("this move came too late, and that game was lost on time")]
    TooLate,
}

#[derive(Debug)]
pub struct Link {
    outbox: mpsc::UnboundedSender<Result<Message, Closing>>,
    exchange: Mutex<Exchange>,
    changed: Condvar,
}

impl Link {
    /// The queue needs no bound: games wait for the agent's moves, so only a few messages gather.
    pub fn new() -> (Self, Outgoing) {
        let (outbox, outgoing) = mpsc::unbounded_channel();
        (Self { outbox, exchange: Mutex::new(Exchange::Idle), changed: Condvar::new() }, outgoing)
    }

    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends a message that needs no answer. To a closed connection, it sends nothing.
    pub fn send(&self, message: &ToPlayer) {
        _ = self.outbox.send(Ok(Message::text(messages::text(message))));
    }

    pub fn close(&self, closing: Closing) {
        *self.exchange() = Exchange::Closed;
        self.changed.notify_all();
        _ = self.outbox.send(Err(closing));
    }

    /// For how long the agent has owed the move that it lost a game on, if it still does.
    pub fn overdue_for(&self) -> Option<Duration> {
        match *self.exchange() {
            Exchange::Overdue(since) => Some(since.elapsed()),
            _ => None,
        }
    }

    /// Sends `state`, and waits for the move until the agent has thought for `time`.
    pub fn ask(&self, state: &ToPlayer, time: Option<Duration>, interrupt: &AtomicBool) -> Reply {
        let mut exchange = self.exchange();
        if matches!(*exchange, Exchange::Idle) {
            *exchange = Exchange::Asked { sent: Instant::now(), clock_started: None };
            _ = self.outbox.send(Ok(Message::Ping(Bytes::from_static(CLOCK_PING))));
            self.send(state);
        }
        while let Exchange::Asked { sent, clock_started } = *exchange {
            let thought = clock_started.unwrap_or(sent + LONGEST_NETWORK_DELAY).elapsed();
            let time_left = time.unwrap_or(Duration::MAX).saturating_sub(thought);
            if time_left.is_zero() {
                *exchange = Exchange::Overdue(Instant::now());
            } else if interrupt.load(Ordering::Relaxed) {
                return Reply::Interrupted;
            } else {
                let woken = self.changed.wait_timeout(exchange, time_left.min(POLL));
                exchange = woken.unwrap_or_else(PoisonError::into_inner).0;
            }
        }
        match &*exchange {
            Exchange::Answered(answer, taken) => {
                let reply = Reply::Move(answer.clone(), *taken);
                *exchange = Exchange::Idle;
                reply
            }
            Exchange::Closed => Reply::Disconnected,
            _ => Reply::TooLate,
        }
    }

    /// Takes a pong that has just arrived, and says whether it started the agent's clock.
    pub fn start_clock(&self, payload: &[u8]) -> bool {
        match &mut *self.exchange() {
            Exchange::Asked { sent, clock_started: start @ None } if payload == CLOCK_PING => {
                *start = Some(Instant::now().min(*sent + LONGEST_NETWORK_DELAY));
                true
            }
            _ => false,
        }
    }

    /// Takes a move that has just arrived.
    pub fn receive(&self, answer: Answer) -> Result<(), UnwantedMove> {
        let mut exchange = self.exchange();
        match *exchange {
            Exchange::Asked { sent, clock_started } => {
                // An agent that sent no pong has shown no delay.
                *exchange = Exchange::Answered(answer, clock_started.unwrap_or(sent).elapsed());
                self.changed.notify_all();
                Ok(())
            }
            Exchange::Overdue(_) => {
                *exchange = Exchange::Idle;
                Err(UnwantedMove::TooLate)
            }
            _ => Err(UnwantedMove::NotAsked),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn thinking_is_charged_and_the_network_is_not() {
        const DELAY: Duration = Duration::from_millis(60);
        const THINKING: Duration = Duration::from_millis(30);
        let (link, mut outgoing) = Link::new();
        let started = Instant::now();
        let reply = thread::scope(|scope| {
            scope.spawn(|| {
                let Some(Ok(Message::Ping(payload))) = outgoing.blocking_recv() else { panic!() };
                assert!(!link.start_clock(b""), "a keep-alive pong starts no clock");
                thread::sleep(DELAY);
                assert!(link.start_clock(&payload));
                thread::sleep(THINKING);
                assert!(!link.start_clock(&payload), "a second pong gains no time");
                link.receive(Answer::Column(3)).unwrap();
            });
            link.ask(&ToPlayer::Setup { player_id: 1 }, None, &AtomicBool::new(false))
        });
        let Reply::Move(_, charged) = reply else { panic!("{reply:?}") };
        assert!(THINKING <= charged && charged <= started.elapsed() - DELAY, "{charged:?}");
    }
}
