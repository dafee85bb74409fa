//! All that a search remembers: its own recent results, and the table that threads share.

use std::hint::select_unpredictable;

use super::brood::Child;
use super::memory::Memory;
use super::recent::Recent;
use super::table::{Key, Table};
use crate::board::{Bits, Cpu, Layout, Lines};

/// Up to this horizon a result is soon of no more use, and is kept only among the recent ones.
pub(super) const FLEETING: i32 = 18;

/// Where a position's result is kept.
#[derive(Clone, Copy)]
pub(super) struct Place<B> {
    recent: u32,
    /// Only beyond `FLEETING`.
    pub key: Key<B>,
}

impl<B: Bits> Place<B> {
    pub const NONE: Self = Self { recent: 0, key: Key::NONE };
}

pub(crate) struct Memo<'a, B> {
    recent: Recent<'a, B>,
    pub(super) table: Table<'a, B>,
}

impl<'a, B: Bits> Memo<'a, B> {
    /// The memory that each thread needs for itself.
    pub const OWN_BYTES: usize = Recent::<B>::BYTES;

    pub fn new(shared: &'a Memory, own: &'a mut Memory) -> Self {
        Self { recent: Recent::new(own), table: Table::new(shared.shared()) }
    }

    /// Sets `place` to that of `at`, which starts to come from memory.
    #[inline(always)]
    pub(super) fn locate(
        &self,
        layout: &impl Layout<Bits = B>,
        at: &Child<B>,
        place: &mut Place<B>,
    ) {
        place.recent = self.recent.locate(&at.essence, at.horizon());
        if at.horizon() > FLEETING {
            place.key = self.table.locate(layout, &at.essence, at.horizon());
        }
    }

    /// Whether the attacker wins, if that is known.
    #[inline(always)]
    pub(super) fn recall(
        &self,
        lines: Lines<impl Layout<Bits = B>, impl Cpu<B>>,
        at: &Child<B>,
        place: &Place<B>,
    ) -> Option<bool> {
        let (succeeds, fails) = self.recent.probe(lines, place.recent, &at.essence, at.node.empty);
        if at.horizon() > FLEETING
            && let Some(wins) = self.table.probe(&place.key, at.horizon())
        {
            return Some(wins);
        }
        select_unpredictable(succeeds | fails, Some(succeeds == at.is_attackers()), None)
    }

    /// Keeps whether the attacker `wins`, which took `nodes` nodes to find out.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        layout: &impl Layout<Bits = B>,
        at: &Child<B>,
        place: &Place<B>,
        wins: bool,
        nodes: u64,
    ) {
        self.recent.store(layout, place.recent, &at.essence, wins == at.is_attackers());
        if at.horizon() > FLEETING {
            self.table.store(&place.key, at.horizon(), wins, nodes);
        }
    }
}
