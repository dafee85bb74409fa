//! The two tables of results that a search consults: the transposition table, which all threads
//! share, and the thread's own dominance cache.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::children::Child;
use super::dominance_cache::DominanceCache;
use super::memory::Memory;
use super::shared_table::SharedTable;
use super::transposition_table::{Key, TranspositionTable};
use super::tuning::Tuning;
use crate::board::{Bitboard, Cpu, Layout, Lines};

/// Where a position's result is kept in each table.
#[derive(Clone, Copy)]
pub(super) struct Address<B> {
    cache_bucket: u32,
    /// Set only from [`Tuning::table_horizon`] up.
    pub key: Key<B>,
}

impl<B: Bitboard> Address<B> {
    pub const NONE: Self = Self { cache_bucket: 0, key: Key::NONE };
}

pub(super) struct Tables<'a, B> {
    cache: DominanceCache<'a, B>,
    pub(super) transpositions: TranspositionTable<B>,
    table_horizon: i32,
}

impl<'a, B: Bitboard> Tables<'a, B> {
    pub fn new(shared: &SharedTable, own: &'a mut Memory, tuning: &Tuning) -> Self {
        Self {
            cache: DominanceCache::new(own),
            transpositions: TranspositionTable::new(shared.memory()),
            table_horizon: tuning.table_horizon,
        }
    }

    /// Moves to the transposition table that suits a search of so many `nodes`.
    pub(super) fn grow_for(&mut self, shared: &SharedTable, nodes: u64) {
        let table = |memory: &Arc<Memory>| TranspositionTable::<B>::new(Arc::clone(memory));
        let memory = shared.memory_for(nodes, |old, new| table(new).copy_from(&table(old)));
        self.transpositions = table(&memory);
    }

    /// Sets `address` to that of `at`, and prefetches what is there.
    #[inline(always)]
    pub(super) fn locate(
        &self,
        layout: &impl Layout<Bitboard = B>,
        at: &Child<B>,
        address: &mut Address<B>,
    ) {
        address.cache_bucket = self.cache.locate(&at.reduced, at.horizon());
        if at.horizon() >= self.table_horizon {
            address.key = self.transpositions.locate(layout, &at.reduced, at.horizon());
        }
    }

    /// Whether the attacker wins, if either table knows.
    #[inline(always)]
    pub(super) fn probe(
        &self,
        lines: Lines<impl Layout<Bitboard = B>, impl Cpu<B>>,
        at: &Child<B>,
        address: &Address<B>,
    ) -> Option<bool> {
        let (succeeds, fails) =
            self.cache.probe(lines, address.cache_bucket, &at.reduced, at.node.empty);
        if at.horizon() >= self.table_horizon
            && let Some(wins) = self.transpositions.probe(&address.key, at.horizon())
        {
            return Some(wins);
        }
        select_unpredictable(succeeds | fails, Some(succeeds == at.is_attacker_to_move()), None)
    }

    /// Keeps whether the attacker `wins`, which took `nodes` nodes to find out.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        layout: &impl Layout<Bitboard = B>,
        at: &Child<B>,
        address: &Address<B>,
        wins: bool,
        nodes: u64,
    ) {
        let succeeds = wins == at.is_attacker_to_move();
        self.cache.store(layout, address.cache_bucket, &at.reduced, succeeds);
        if at.horizon() >= self.table_horizon {
            self.transpositions.store(&address.key, at.horizon(), wins, nodes);
        }
    }
}
