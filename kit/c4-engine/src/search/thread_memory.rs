//! What one thread keeps from one search to the next.

use super::dominance_cache::DominanceCache;
use super::history::History;
use super::memory::Memory;
use crate::board::Bitboard;

/// Keeping the history makes a search choose the moves that the one before it chose, whose results
/// are in the tables.
#[derive(Debug)]
pub(crate) struct ThreadMemory {
    pub(super) dominance_cache: Memory,
    pub(super) history: History,
}

impl ThreadMemory {
    /// For a dominance cache of so many `buckets` of bitboards of type `B`.
    pub fn new<B: Bitboard>(buckets: usize) -> Self {
        let dominance_cache = Memory::small(DominanceCache::<B>::bytes(buckets));
        Self { dominance_cache, history: History::new() }
    }
}
