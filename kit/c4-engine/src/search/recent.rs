//! One thread's latest results. Each answers for every position that is plainly no harder.
//!
//! Take two positions with the same fronts, as many spare moves and the same horizon. If one side
//! has in the second all the live discs and threats that it has in the first, and its opponent has
//! no others, then whatever it can achieve in the first it can achieve in the second.
//!
//! **Why a hit is never false.** An entry holds the whole of [`Essence::sides`], and the hash only
//! picks a bucket. The spare moves and the horizon are added to the bucket's number, so equal
//! fronts in one bucket mean that those are equal too.

use super::essence::Essence;
use super::memory::{Memory, prefetch};
use crate::board::{Bits, Cpu, LANES, Lanes, Layout, Lines, Spread};

const BUCKETS: usize = 1 << 14;

/// More than there are ever spare moves, or plies in a horizon.
const RANGE: usize = 128;
const _: () = assert!(RANGE * RANGE <= BUCKETS);

/// For the side to move and for its opponent, a set for each entry, newest first. The side that did
/// not get its way also has the bits that top the columns, which marks the result.
type Bucket<B> = [[B; LANES]; 2];

pub(crate) struct Recent<'a, B>(&'a mut [Bucket<B>; BUCKETS]);

impl<'a, B: Bits> Recent<'a, B> {
    pub const BYTES: usize = size_of::<[Bucket<B>; BUCKETS]>();

    pub fn new(memory: &'a mut Memory) -> Self {
        Self(bytemuck::cast_slice_mut(memory.own()).first_chunk_mut().expect("it has BYTES"))
    }

    /// The bucket for `at`, which starts to come from memory.
    #[inline(always)]
    pub fn locate(&self, at: &Essence<B>, horizon: i32) -> u32 {
        let start = (B::hash([at.fronts]) >> (64 - BUCKETS.ilog2())) as u32;
        let place = start + RANGE as u32 * at.spare.count() as u32 + horizon as u32;
        prefetch(&self.0[place as usize % BUCKETS]);
        place
    }

    /// Whether an entry shows that the side to move gets its way, and whether one shows that it does not.
    #[inline(always)]
    pub fn probe(
        &self,
        Lines { layout, cpu }: Lines<impl Layout<Bits = B>, impl Cpu<B>>,
        place: u32,
        at: &Essence<B>,
        empty: B,
    ) -> (bool, bool) {
        let bucket = &self.0[place as usize % BUCKETS];
        let (my_old, their_old) = (cpu.lanes(bucket[0]), cpu.lanes(bucket[1]));
        let (fronts, mark) = (cpu.spread(at.fronts), cpu.spread(layout.masks().lid));
        let (mine, theirs) = (cpu.spread(at.mine) | fronts, cpu.spread(at.theirs) | fronts);
        // Only a front, or a threat above one, is in both sets.
        let above_fronts = cpu.spread(empty ^ at.spare ^ at.fronts);
        let moved = my_old & their_old & !above_fronts ^ fronts;
        let losses = my_old & !mine | (theirs | mark) & !their_old;
        let gains = (mine | mark) & !my_old | their_old & !theirs;
        ((losses | moved).empty_lanes() != 0, (gains | moved).empty_lanes() != 0)
    }

    /// Keeps a result in place of the oldest.
    #[inline(always)]
    pub fn store(
        &mut self,
        layout: &impl Layout<Bits = B>,
        place: u32,
        at: &Essence<B>,
        succeeds: bool,
    ) {
        let mut sides = at.sides();
        sides[usize::from(succeeds)] = sides[usize::from(succeeds)] | layout.masks().lid;
        for (row, newest) in self.0[place as usize % BUCKETS].iter_mut().zip(sides) {
            *row = [newest, row[0], row[1], row[2]];
        }
    }
}
