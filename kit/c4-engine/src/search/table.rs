//! The transposition table: the results of the longer searches, for all threads.
//!
//! **Why a hit is never false.** An entry holds the whole of [`Essence::sides`], or its mirror
//! image, and the hash only picks a bucket. The number of spare moves, and whether the attacker is
//! to move, are added to the bucket's number: so equal keys in one bucket mean equal essences.
//!
//! Under threads, each bucket is a sequence lock. A writer makes its version odd, writes, and makes
//! it even again; a reader believes only what it read between two looks at the same even version.
//! So it never joins half of one entry to half of another.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::essence::Essence;
use super::memory::prefetch;
use crate::board::{Bits, Layout};

/// Entries in a bucket. With 64-bit boards a bucket is one cache line: the version, the three
/// values in one word, and the three keys.
const WAYS: usize = 3;
const HEADER_WORDS: usize = 2;
/// A value has three fields: `NEVER` less the shortest horizon in which the attacker is known to
/// win, the longest in which it is known not to, and the logarithm of the work spent.
const FIELD_BITS: usize = 7;
const VALUE_BITS: usize = 3 * FIELD_BITS;
const NEVER: i32 = 127;

/// More than the offset of any bucket from where its hash points.
const OFFSETS: usize = 256;

/// An essence up to its mirror image, and its place in one table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<B> {
    sides: [B; 2],
    bucket: usize,
}

impl<B: Bits> Key<B> {
    pub const NONE: Self = Self { sides: [B::NONE; 2], bucket: 0 };

    pub fn bucket(&self) -> usize {
        self.bucket
    }
}

#[inline(always)]
fn word<B: Bits>(sides: [B; 2], index: usize) -> u64 {
    sides[index / B::WORDS].word(index % B::WORDS)
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a, B> {
    words: &'a [AtomicU64],
    bits: PhantomData<B>,
}

impl<'a, B: Bits> Table<'a, B> {
    const KEY_WORDS: usize = 2 * B::WORDS;
    const BUCKET_WORDS: usize = (HEADER_WORDS + WAYS * Self::KEY_WORDS).next_power_of_two();

    pub fn new(words: &'a [AtomicU64]) -> Self {
        Self { words, bits: PhantomData }
    }

    /// The key for `at`, whose bucket starts to come from memory.
    #[inline(always)]
    pub fn locate(&self, layout: &impl Layout<Bits = B>, at: &Essence<B>, horizon: i32) -> Key<B> {
        let [mine, theirs] = at.sides();
        let (my_mirror, their_mirror) = (layout.mirror(mine), layout.mirror(theirs));
        let is_flipped = (my_mirror < mine) | (my_mirror == mine) & (their_mirror < theirs);
        let sides = [
            select_unpredictable(is_flipped, my_mirror, mine),
            select_unpredictable(is_flipped, their_mirror, theirs),
        ];
        let starts = self.words.len() / Self::BUCKET_WORDS - OFFSETS;
        let start = ((u128::from(B::hash(sides)) * starts as u128) >> 64) as usize;
        let key = Key { sides, bucket: start + (2 * at.spare.count() + (horizon & 1)) as usize };
        prefetch(self.bucket(&key));
        key
    }

    #[inline(always)]
    fn bucket(&self, key: &Key<B>) -> &[AtomicU64] {
        &self.words[key.bucket * Self::BUCKET_WORDS..][..Self::BUCKET_WORDS]
    }

    /// The way that holds `key`, or `WAYS` if none does. A new entry decides nothing.
    #[inline(always)]
    fn find(bucket: &[AtomicU64], key: &Key<B>) -> usize {
        let mut found = WAYS;
        for way in 0..WAYS {
            let mut difference = 0;
            for index in 0..Self::KEY_WORDS {
                let stored = bucket[HEADER_WORDS + way * Self::KEY_WORDS + index].load(Relaxed);
                difference |= stored ^ word(key.sides, index);
            }
            found = select_unpredictable(difference == 0, way, found);
        }
        found
    }

    /// Whether the attacker wins within `horizon`, if that is known.
    #[inline(always)]
    pub fn probe(&self, key: &Key<B>, horizon: i32) -> Option<bool> {
        let bucket = self.bucket(key);
        let version = bucket[0].load(Acquire);
        // A miss shifts every value out, which leaves one that decides nothing.
        let value = bucket[1].load(Relaxed) >> (Self::find(bucket, key) * VALUE_BITS);
        let wins = NEVER - field(value, 0) <= horizon;
        if !wins & (field(value, 1) < horizon) {
            return None;
        }
        fence(Acquire);
        (bucket[0].load(Relaxed) == version & !1).then_some(wins)
    }

    /// Keeps the result of a search that visited `nodes` nodes. The newest result always gets a
    /// place, in that of the cheapest.
    #[inline(always)]
    pub fn store(&self, key: &Key<B>, horizon: i32, wins: bool, nodes: u64) {
        let bucket = self.bucket(key);
        let version = bucket[0].load(Relaxed) & !1;
        if bucket[0].compare_exchange(version, version + 1, Acquire, Relaxed).is_err() {
            return; // Another thread is writing here; one lost entry costs only time.
        }
        fence(Release);
        let (values, found) = (bucket[1].load(Relaxed), Self::find(bucket, key));
        let cost = |way: usize| field(values >> (way * VALUE_BITS), 2) * 4 + way as i32;
        let cheapest = (cost(0).min(cost(1)).min(cost(2)) % 4) as usize;
        let way = select_unpredictable(found < WAYS, found, cheapest).min(WAYS - 1);

        let old = values >> (found * VALUE_BITS);
        let (won, held) =
            if wins { (NEVER - horizon, field(old, 1)) } else { (field(old, 0), horizon) };
        let work = field(old, 2).max(nodes.ilog2() as i32 + 1);
        let value = (won | held << FIELD_BITS | work << (2 * FIELD_BITS)) as u64;
        let others = values & !(((1 << VALUE_BITS) - 1) << (way * VALUE_BITS));
        bucket[1].store(others | value << (way * VALUE_BITS), Relaxed);
        for index in 0..Self::KEY_WORDS {
            bucket[HEADER_WORDS + way * Self::KEY_WORDS + index]
                .store(word(key.sides, index), Relaxed);
        }
        bucket[0].store(version + 2, Release);
    }
}

#[inline(always)]
fn field(value: u64, index: usize) -> i32 {
    (value >> (index * FIELD_BITS)) as i32 & ((1 << FIELD_BITS) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Standard;
    use crate::search::Memory;

    /// Few of the positions that plain search can check are deep enough to reach this table.
    #[test]
    fn an_entry_answers_only_for_its_own_essence_and_attacker() {
        let memory = Memory::small(1 << 16);
        let table = Table::<u64>::new(memory.shared());
        let probe = |at: Essence<u64>, horizon| {
            table.probe(&table.locate(&Standard, &at, horizon), horizon)
        };
        let at = Essence { mine: 0b1, theirs: 0b10, fronts: 0b100, spare: 0b11_0000 << 8 };
        table.store(&table.locate(&Standard, &at, 21), 21, true, 1);
        assert_eq!(
            [19, 21, 22, 23].map(|horizon| probe(at, horizon)),
            [None, Some(true), None, Some(true)]
        );
        let [mine, theirs, fronts] =
            [at.mine, at.theirs, at.fronts].map(|cells| Standard.mirror(cells));
        assert_eq!(probe(Essence { mine, theirs, fronts, ..at }, 21), Some(true));
        assert_eq!(probe(Essence { spare: 0b11_1100 << 8, ..at }, 21), None);
        assert_eq!(probe(Essence { theirs: 0, ..at }, 21), None);
    }
}
