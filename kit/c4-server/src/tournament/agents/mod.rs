//! Students' WebSocket agents as players of a tournament.
//!
//! An agent is told once that it is player 1, and sees every game from that seat: its discs are
//! the 1s, whoever opens. So it needs no second `setup`, which the original server never sent.

mod connection;
mod games;
mod link;
mod player;
mod roster;

pub(super) use connection::serve;
pub(super) use games::AgentGames;
pub(super) use roster::{Registration, Roster};
