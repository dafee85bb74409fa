//! One thread's latest results. Each also answers for every position that is plainly no harder.
//!
//! Take two reduced positions with the same fronts, as many spare moves and the same horizon. One
//! *dominates* the other if the side to move has there all the live discs and threats that it has
//! in the other, and its opponent has no more. A success then carries over to the dominating
//! position, and a failure to the dominated one.
//!
//! **Why a hit is never false.** An entry holds the whole of [`ReducedPosition::packed`], and the
//! hash only picks a bucket. The spare moves and the horizon are added to the bucket's number, so
//! equal fronts in one bucket mean that those are equal too.

use super::memory::{Memory, prefetch};
use super::reduced::ReducedPosition;
use crate::board::{Bitboard, Cpu, LANES, Lanes, Layout, Lines};

/// More than there are ever spare moves, or plies in a horizon.
const RANGE: usize = 128;

/// Four entries, newest first: their bitboards for the side to move, and then those for its
/// opponent. The side that failed also has the bits off the board set, which records the result.
type Bucket<B> = [[B; LANES]; 2];

pub(crate) struct DominanceCache<'a, B>(&'a mut [Bucket<B>]);

impl<'a, B: Bitboard> DominanceCache<'a, B> {
    /// The memory that so many `buckets` take.
    pub fn bytes(buckets: usize) -> usize {
        assert!(buckets.is_power_of_two() && buckets >= RANGE * RANGE);
        buckets * size_of::<Bucket<B>>()
    }

    pub fn new(memory: &'a mut Memory) -> Self {
        Self(bytemuck::cast_slice_mut(memory.own()))
    }

    /// The number of the bucket for `at`, which is prefetched.
    #[inline(always)]
    pub fn locate(&self, at: &ReducedPosition<B>, horizon: i32) -> u32 {
        let buckets = self.0.len();
        let start = (B::hash([at.fronts]) >> (u64::BITS - buckets.trailing_zeros())) as usize;
        let offset = RANGE * at.spare.count() as usize + horizon as usize;
        let bucket = (start + offset) & (buckets - 1);
        prefetch(&self.0[bucket]);
        bucket as u32
    }

    /// Whether an entry shows that the side to move succeeds, and whether one shows that it fails.
    /// All four entries are compared at once, one in each lane.
    #[inline(always)]
    pub fn probe(
        &self,
        Lines { layout, cpu }: Lines<impl Layout<Bitboard = B>, impl Cpu<B>>,
        bucket: u32,
        at: &ReducedPosition<B>,
        empty: B,
    ) -> (bool, bool) {
        let [my_old, their_old] = self.0[bucket as usize];
        let (my_old, their_old) = (cpu.lanes(my_old), cpu.lanes(their_old));
        let fronts = cpu.lanes([at.fronts; LANES]);
        let mine = cpu.lanes([at.mine; LANES]) | fronts;
        let theirs = cpu.lanes([at.theirs; LANES]) | fronts;
        let failure_mark = cpu.lanes([!layout.masks().all; LANES]);

        // Only a front, or a threat above one, is in both of an entry's bitboards.
        let above_fronts = cpu.lanes([empty ^ at.spare ^ at.fronts; LANES]);
        let other_fronts = (my_old & their_old & !above_fronts) ^ fronts;

        // What stops an entry from proving each result. The wrong mark is one such thing.
        let worse_now = my_old & !mine | (theirs | failure_mark) & !their_old;
        let better_now = (mine | failure_mark) & !my_old | their_old & !theirs;
        let succeeds = (worse_now | other_fronts).empty_lanes().any();
        let fails = (better_now | other_fronts).empty_lanes().any();
        (succeeds, fails)
    }

    /// Keeps a result in place of the oldest.
    #[inline(always)]
    pub fn store(
        &mut self,
        layout: &impl Layout<Bitboard = B>,
        bucket: u32,
        at: &ReducedPosition<B>,
        succeeds: bool,
    ) {
        let mut sides = at.packed();
        let failed_side = usize::from(succeeds);
        sides[failed_side] = sides[failed_side] | !layout.masks().all;
        for (row, newest) in self.0[bucket as usize].iter_mut().zip(sides) {
            *row = [newest, row[0], row[1], row[2]];
        }
    }
}
