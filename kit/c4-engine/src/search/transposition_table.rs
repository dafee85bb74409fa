//! The transposition table: the results of the longer searches, shared by all threads.
//!
//! ```text
//!  A bucket, which is one cache line with 64-bit boards:
//!  | version | three values | key 0 | key 1 | key 2 |
//! ```
//!
//! **Why a hit is never false.** A key is the whole of [`ReducedPosition::packed`], or its mirror
//! image, and the hash only picks a bucket. The number of spare moves, and whether the attacker is
//! to move, are added to the bucket's number. So equal keys in one bucket mean equal positions.
//!
//! Under threads, each bucket is a sequence lock. A writer makes its version odd, writes, and makes
//! it even again; a reader believes only what it read between two looks at the same even version.
//! So it never joins half of one entry to half of another.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::memory::{Memory, prefetch};
use super::reduced::ReducedPosition;
use crate::board::{Bitboard, Layout};

/// The entries in a bucket.
const WAYS: usize = 3;

// Where each part of a bucket starts, in words.
const VERSION: usize = 0;
const VALUES: usize = 1;
const KEYS: usize = 2;

/// More than the offset of any bucket from where its hash points.
const OFFSETS: usize = 1 << u8::BITS;

/// What is known about one position.
#[derive(Clone, Copy)]
struct Value {
    /// The shortest horizon in which the attacker is known to win.
    wins_within: i32,
    /// The longest horizon in which it is known not to.
    no_win_within: i32,
    /// The logarithm of the nodes that it took to find out.
    work: i32,
}

impl Value {
    const FIELD_BITS: usize = 7;
    const BITS: usize = 3 * Self::FIELD_BITS;
    /// The largest field, and longer than any horizon.
    const NEVER: i32 = (1 << Self::FIELD_BITS) - 1;

    /// The value of entry `way` among a bucket's `values`. All zeros say that nothing is known, and
    /// that is also what the way past the last one reads as.
    #[inline(always)]
    fn unpack(values: u64, way: usize) -> Self {
        let bits = values >> (way * Self::BITS);
        let field = |index: usize| (bits >> (index * Self::FIELD_BITS)) as i32 & Self::NEVER;
        Self { wins_within: Self::NEVER - field(0), no_win_within: field(1), work: field(2) }
    }

    /// `values`, with this as entry `way`.
    #[inline(always)]
    fn pack(self, values: u64, way: usize) -> u64 {
        let bits = (Self::NEVER - self.wins_within)
            | self.no_win_within << Self::FIELD_BITS
            | self.work << (2 * Self::FIELD_BITS);
        let mask: u64 = (1 << Self::BITS) - 1;
        let shift = way * Self::BITS;
        values & !(mask << shift) | (bits as u64) << shift
    }
}

/// A reduced position or its mirror image, whichever is less.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<B> {
    packed: [B; 2],
    /// The hash of `packed`, with the bucket's offset in place of its lowest byte.
    hash: u64,
}

impl<B: Bitboard> Key<B> {
    pub const NONE: Self = Self { packed: [B::NONE; 2], hash: 0 };
    const WORDS: usize = 2 * B::WORDS;

    #[inline(always)]
    fn new(packed: [B; 2], offset: u8) -> Self {
        Self { packed, hash: B::hash(packed) & !u64::from(u8::MAX) | u64::from(offset) }
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        bytemuck::cast_slice(&self.packed)[index]
    }
}

pub(crate) struct TranspositionTable<B> {
    memory: Arc<Memory>,
    bitboard: PhantomData<B>,
}

impl<B: Bitboard> TranspositionTable<B> {
    const BUCKET_WORDS: usize = (KEYS + WAYS * Key::<B>::WORDS).next_power_of_two();

    pub fn new(memory: Arc<Memory>) -> Self {
        Self { memory, bitboard: PhantomData }
    }

    /// The key for `at`, whose bucket is prefetched.
    #[inline(always)]
    pub fn locate(
        &self,
        layout: &impl Layout<Bitboard = B>,
        at: &ReducedPosition<B>,
        horizon: i32,
    ) -> Key<B> {
        let [mine, theirs] = at.packed();
        let (my_mirror, their_mirror) = (layout.mirror(mine), layout.mirror(theirs));
        let is_mirror_less = (my_mirror < mine) | (my_mirror == mine) & (their_mirror < theirs);
        let packed = [
            select_unpredictable(is_mirror_less, my_mirror, mine),
            select_unpredictable(is_mirror_less, their_mirror, theirs),
        ];
        let key = Key::new(packed, (2 * at.spare.count() + (horizon & 1)) as u8);
        prefetch(self.bucket(&key));
        key
    }

    /// The number of the bucket for `key`.
    #[inline(always)]
    fn index(&self, key: &Key<B>) -> usize {
        let starts = self.memory.shared().len() / Self::BUCKET_WORDS - OFFSETS;
        let offset = key.hash % OFFSETS as u64;
        // Scales the hash down to 0..starts, which is quicker than a remainder.
        let start = (u128::from(key.hash - offset) * starts as u128) >> u64::BITS;
        start as usize + offset as usize
    }

    #[inline(always)]
    fn bucket(&self, key: &Key<B>) -> &[AtomicU64] {
        &self.memory.shared()[self.index(key) * Self::BUCKET_WORDS..][..Self::BUCKET_WORDS]
    }

    /// The way that holds `key`, or `WAYS` if none does.
    #[inline(always)]
    fn find(bucket: &[AtomicU64], key: &Key<B>) -> usize {
        let mut found = WAYS;
        for way in 0..WAYS {
            let mut difference = 0;
            for index in 0..Key::<B>::WORDS {
                let stored = bucket[KEYS + way * Key::<B>::WORDS + index].load(Relaxed);
                difference |= stored ^ key.word(index);
            }
            found = select_unpredictable(difference == 0, way, found);
        }
        found
    }

    /// Whether the attacker wins within `horizon`, if that is known.
    #[inline(always)]
    pub fn probe(&self, key: &Key<B>, horizon: i32) -> Option<bool> {
        let bucket = self.bucket(key);
        let version = bucket[VERSION].load(Acquire);
        let value = Value::unpack(bucket[VALUES].load(Relaxed), Self::find(bucket, key));
        let wins = value.wins_within <= horizon;
        if !wins & (value.no_win_within < horizon) {
            return None;
        }
        fence(Acquire);
        let is_untouched = bucket[VERSION].load(Relaxed) == even(version);
        is_untouched.then_some(wins)
    }

    /// Keeps the result of a search that visited `nodes` nodes.
    #[inline(always)]
    pub fn store(&self, key: &Key<B>, horizon: i32, wins: bool, nodes: u64) {
        self.update(
            key,
            #[inline(always)]
            |mut value| {
                if wins {
                    value.wins_within = horizon;
                } else {
                    value.no_win_within = horizon;
                }
                value.work = value.work.max(nodes.ilog2() as i32 + 1);
                value
            },
        );
    }

    /// Takes over the entries of a table of another size, which other threads may still be using.
    pub fn copy_from(&self, other: &Self) {
        for (index, bucket) in other.memory.shared().chunks_exact(Self::BUCKET_WORDS).enumerate() {
            let Some(version) = lock(bucket) else { continue };
            for way in 0..WAYS {
                let value = Value::unpack(bucket[VALUES].load(Relaxed), way);
                if value.work > 0 {
                    let mut packed = [B::NONE; 2];
                    let words = &bucket[KEYS + way * Key::<B>::WORDS..];
                    for (word, stored) in
                        bytemuck::cast_slice_mut::<B, u64>(&mut packed).iter_mut().zip(words)
                    {
                        *word = stored.load(Relaxed);
                    }
                    let offset = index - other.index(&Key::new(packed, 0));
                    self.update(&Key::new(packed, offset as u8), |_| value);
                }
            }
            bucket[VERSION].store(version, Release);
        }
    }

    /// Applies `change` to what is known about `key`. A new position replaces the entry that took
    /// the least work.
    #[inline(always)]
    fn update(&self, key: &Key<B>, change: impl FnOnce(Value) -> Value) {
        let bucket = self.bucket(key);
        let Some(version) = lock(bucket) else { return };
        let values = bucket[VALUES].load(Relaxed);
        let found = Self::find(bucket, key);
        let way = select_unpredictable(found < WAYS, found, cheapest_way(values)).min(WAYS - 1);
        let value = change(Value::unpack(values, found));
        bucket[VALUES].store(value.pack(values, way), Relaxed);
        for index in 0..Key::<B>::WORDS {
            bucket[KEYS + way * Key::<B>::WORDS + index].store(key.word(index), Relaxed);
        }
        bucket[VERSION].store(version + 2, Release);
    }
}

/// Makes a bucket's version odd, and returns the even one that it had. `None` if another thread
/// holds it; one lost entry costs only time.
#[inline(always)]
fn lock(bucket: &[AtomicU64]) -> Option<u64> {
    let version = even(bucket[VERSION].load(Relaxed));
    bucket[VERSION].compare_exchange(version, version + 1, Acquire, Relaxed).ok()?;
    fence(Release);
    Some(version)
}

/// `version` rounded down to one that no writer holds.
#[inline(always)]
fn even(version: u64) -> u64 {
    version & !1
}

/// The first of the ways that took the least work.
#[inline(always)]
fn cheapest_way(values: u64) -> usize {
    // With the way in its low digit, a plain minimum finds it without a branch.
    const RADIX: usize = WAYS.next_power_of_two();
    let rank = |way: usize| Value::unpack(values, way).work as usize * RADIX + way;
    rank(0).min(rank(1)).min(rank(2)) % RADIX
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Standard;

    fn table<B: Bitboard>(bytes: usize) -> TranspositionTable<B> {
        TranspositionTable::new(Arc::new(Memory::small(bytes)))
    }

    #[test]
    fn an_entry_answers_only_for_its_own_position_and_attacker() {
        let table = table::<u64>(1 << 16);
        let probe = |at: ReducedPosition<u64>, horizon| {
            table.probe(&table.locate(&Standard, &at, horizon), horizon)
        };
        let at = ReducedPosition { mine: 0b1, theirs: 0b10, fronts: 0b100, spare: 0b11_0000 << 8 };
        table.store(&table.locate(&Standard, &at, 21), 21, true, 1);
        assert_eq!(
            [19, 21, 22, 23].map(|horizon| probe(at, horizon)),
            [None, Some(true), None, Some(true)]
        );
        let [mine, theirs, fronts] =
            [at.mine, at.theirs, at.fronts].map(|cells| Standard.mirror(cells));
        assert_eq!(probe(ReducedPosition { mine, theirs, fronts, ..at }, 21), Some(true));
        assert_eq!(probe(ReducedPosition { spare: 0b11_1100 << 8, ..at }, 21), None);
        assert_eq!(probe(ReducedPosition { theirs: 0, ..at }, 21), None);
    }

    #[test]
    fn a_copy_has_each_entry_at_its_own_offset() {
        let (small, large) = (table::<u128>(1 << 18), table::<u128>(1_000_000));
        let key = |number: u8, offset: u8| Key::new([u128::from(number) << 62, 1], offset);
        for number in 0..=u8::MAX {
            small.store(&key(number, number), 21, number % 3 == 0, 1);
        }
        large.copy_from(&small);
        for number in 0..=u8::MAX {
            assert_eq!(large.probe(&key(number, number), 21), Some(number % 3 == 0));
            assert_eq!(large.probe(&key(number, number ^ 1), 21), None);
        }
    }

    /// Different keys seldom share a bucket in a search, so this makes them.
    #[test]
    fn every_bit_of_a_key_is_compared() {
        let table = table::<u128>(1 << 16);
        let stored = Key { packed: [0x1234 << 60, 0x5678 << 60], hash: 7 };
        table.store(&stored, 21, true, 1);
        assert_eq!(table.probe(&stored, 21), Some(true));
        for side in 0..2 {
            for bit in 0..u128::BITS {
                let mut other = stored;
                other.packed[side] ^= 1 << bit;
                assert_eq!(table.probe(&other, 21), None);
            }
        }
    }
}
