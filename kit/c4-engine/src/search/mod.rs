//! The exact search: alpha-beta with a null window.
//!
//! It answers one question: can one side, the *attacker*, force a win within so many plies, the
//! *horizon*? The other side is the *defender*. The horizon is odd when the attacker is to move.
//! The side to move *succeeds* if it is the attacker and wins in time, or is the defender and
//! prevents that.
//!
//! Start with `simple.rs`, which has every pruning rule on one page. `fast.rs` is the search that
//! runs, and `docs/solver.md` explains both.

mod children;
mod dominance_cache;
mod expand;
mod fast;
mod follow_up;
mod history;
mod memory;
mod move_ordering;
mod move_queue;
mod node;
mod reduced;
mod shared_table;
#[cfg(test)]
pub(crate) mod simple;
mod tables;
mod team;
mod thread_memory;
mod transposition_table;
mod tuning;

pub(crate) use fast::{Search, Shared};
#[cfg(feature = "tools")]
pub(crate) use move_ordering::{HISTORY, WEIGHT_SETS, Weights};
pub(crate) use move_queue::MoveQueue;
pub(crate) use node::Node;
pub(crate) use shared_table::{FIRST_BYTES, SharedTable};
pub(crate) use team::Team;
pub(crate) use thread_memory::ThreadMemory;
pub(crate) use tuning::Tuning;
