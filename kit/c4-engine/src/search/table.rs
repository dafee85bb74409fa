//! The transposition table: bounds on the scores of positions already searched.
//!
//! **Why a hit is never false.** An entry holds its whole key, and the hash only picks a bucket.
//! The key is each side's live discs together with the empty cells, which fixes every line that
//! either side can still complete and whose turn it is: two positions with one key have the same
//! games ahead of them. Under threads, each bucket is a sequence lock. A writer makes its version
//! odd, writes, and makes it even again; a reader believes only what it read between two looks at
//! the same even version. So it never joins half of one entry to half of another.
#![allow(unsafe_code, reason = "table memory")]

use std::hint::select_unpredictable;
use std::io;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use memmap2::{MmapMut, MmapRaw};

use super::node::Choice;
use crate::board::{Bits, Layout};

/// Entries in a bucket. With 64-bit boards a bucket is one cache line: the version, the three
/// values in one word, and the three keys.
const WAYS: usize = 3;
const HEADER_WORDS: usize = 2;
/// A value is a lower bound, an upper bound and the logarithm of the work spent, of 7 bits each.
const FIELD_BITS: usize = 7;
const VALUE_BITS: usize = 3 * FIELD_BITS;
const BIAS: i32 = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Most entries are for searches that end within this horizon, and are soon of no more use. They
/// keep to a few buckets for each thread, which stay in its own cache however large the table is.
const HOT_HORIZON: i32 = 14;
const HOT_BUCKETS: usize = 1 << 15;

/// A position up to its mirror image and its dead discs, and its place in one table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<B> {
    sides: [B; 2],
    bucket: usize,
}

impl<B> Key<B> {
    pub fn bucket(&self) -> usize {
        self.bucket
    }
}

#[inline(always)]
fn word<B: Bits>(sides: [B; 2], index: usize) -> u64 {
    sides[index / B::WORDS].word(index % B::WORDS)
}

/// Zeroed memory that the system supplies as it is first used.
#[derive(Debug)]
pub(crate) struct Memory {
    map: MmapRaw,
    bytes: usize,
}

impl Memory {
    pub fn new(bytes: usize) -> io::Result<Self> {
        // The spare page lets the table start on a huge page's boundary.
        let map = MmapRaw::from(MmapMut::map_anon(bytes.saturating_add(HUGE_PAGE))?);
        #[cfg(target_os = "linux")]
        let _only_a_hint = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, bytes })
    }

    /// The table as thread number `thread` of `threads` sees it.
    pub fn table<B: Bits>(&self, thread: usize, threads: usize) -> Table<'_, B> {
        let start = self.map.as_mut_ptr();
        // SAFETY: the map has `bytes` bytes after its first aligned address, lives as long as
        // `self`, starts zeroed, and is only ever reached through these atomics.
        let words = unsafe {
            let start = start.add(start.align_offset(HUGE_PAGE)).cast::<AtomicU64>();
            std::slice::from_raw_parts(start, self.bytes / size_of::<AtomicU64>())
        };
        let all = words.len() / Table::<B>::BUCKET_WORDS;
        let each = HOT_BUCKETS.min(all / 2 / threads);
        let (hot, shared) = ((thread * each, each), (threads * each, all - threads * each));
        Table { words, hot, shared, bits: PhantomData }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a, B> {
    words: &'a [AtomicU64],
    /// The first bucket of each part, and how many it has.
    hot: (usize, usize),
    shared: (usize, usize),
    bits: PhantomData<B>,
}

impl<B: Bits> Table<'_, B> {
    const KEY_WORDS: usize = 2 * B::WORDS;
    const BUCKET_WORDS: usize = (HEADER_WORDS + WAYS * Self::KEY_WORDS).next_power_of_two();

    #[inline(always)]
    pub fn key(&self, layout: &impl Layout<Bits = B>, at: &Choice<B>) -> Key<B> {
        let (mine, theirs) = (at.node.mine | at.node.empty, at.node.theirs | at.node.empty);
        let (my_mirror, their_mirror) = (layout.mirror(mine), layout.mirror(theirs));
        let is_flipped = (my_mirror < mine) | (my_mirror == mine) & (their_mirror < theirs);
        let sides = [
            select_unpredictable(is_flipped, my_mirror, mine),
            select_unpredictable(is_flipped, their_mirror, theirs),
        ];
        let mut hash = 0_u64;
        for index in 0..Self::KEY_WORDS {
            hash = (hash.rotate_left(29) ^ word(sides, index)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        let (first, count) = select_unpredictable(at.horizon <= HOT_HORIZON, self.hot, self.shared);
        Key { sides, bucket: first + ((u128::from(hash) * count as u128) >> 64) as usize }
    }

    #[inline(always)]
    fn bucket(&self, key: &Key<B>) -> &[AtomicU64] {
        &self.words[key.bucket * Self::BUCKET_WORDS..][..Self::BUCKET_WORDS]
    }

    /// Starts to fetch the bucket of `key` from memory.
    #[inline(always)]
    pub fn prefetch(&self, key: &Key<B>) {
        for line in self.bucket(key).chunks(8) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
            unsafe {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast());
            }
            #[cfg(not(target_arch = "x86_64"))]
            std::hint::black_box(line[0].load(Relaxed));
        }
    }

    /// The way that holds `key`, or `WAYS` if none does. No key is all zeros, as a new entry is.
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

    /// A stored bound that decides whether the score is at least `beta`.
    #[inline(always)]
    pub fn probe(&self, key: &Key<B>, beta: i32) -> Option<i32> {
        let bucket = self.bucket(key);
        let version = bucket[0].load(Acquire);
        // A miss shifts every value out, which leaves bounds that decide nothing.
        let value = bucket[1].load(Relaxed) >> (Self::find(bucket, key) * VALUE_BITS);
        let (lower, upper) = (field(value, 0) - BIAS, BIAS - field(value, 1));
        if (lower < beta) & (upper >= beta) {
            return None;
        }
        fence(Acquire);
        let is_whole = bucket[0].load(Relaxed) == version & !1;
        is_whole.then_some(if lower >= beta { lower } else { upper })
    }

    /// Keeps the result of a search that visited `nodes` nodes. The newest result always gets a
    /// place, in that of the cheapest.
    #[inline(always)]
    pub fn store(&self, key: &Key<B>, beta: i32, score: i32, nodes: u64) {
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
        let (lower, upper) = if score >= beta {
            (score + BIAS, field(old, 1))
        } else {
            (field(old, 0), BIAS - score)
        };
        let work = field(old, 2).max(nodes.ilog2() as i32 + 1);
        let value = (lower | upper << FIELD_BITS | work << (2 * FIELD_BITS)) as u64;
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
