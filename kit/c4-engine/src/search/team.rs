//! Parallel search, in the manner of ABDADA.
//!
//! Every thread searches the same tree from the root, and they share the transposition table. A
//! thread marks the move that it is searching as *claimed*. Another that comes to a claimed move
//! searches the node's other moves first, and by then the result is usually in the table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

const SLOTS: usize = 8191;
const FREE: u64 = u64::MAX;

/// The threads of one search. A mistaken claim only changes the order of moves, so it is enough to
/// know a position by its hash.
pub(crate) struct Team {
    claims: [AtomicU64; SLOTS],
    is_done: AtomicBool,
    pub threads: usize,
}

/// Marks a position as being searched, until it is dropped.
pub(crate) struct Claim<'a>(&'a AtomicU64);

impl Team {
    pub fn new(threads: usize) -> Self {
        Self {
            claims: [const { AtomicU64::new(FREE) }; SLOTS],
            is_done: AtomicBool::new(false),
            threads,
        }
    }

    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.claims[hash as usize % SLOTS]
    }

    pub fn is_claimed(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    pub fn claim(&self, hash: u64) -> Claim<'_> {
        self.slot(hash).store(hash, Relaxed);
        Claim(self.slot(hash))
    }

    /// Tells the other threads to stop.
    pub fn finish(&self) {
        self.is_done.store(true, Relaxed);
    }

    pub fn is_done(&self) -> bool {
        self.is_done.load(Relaxed)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(FREE, Relaxed);
    }
}
