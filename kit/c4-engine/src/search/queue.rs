//! Moves that wait to be tried.

use c4_rules::Size;

/// The moves of one node, by their index, waiting to be tried in order of rating.
pub(crate) struct Queue {
    ranks: [i32; Size::LIMIT],
    /// The highest of them. Most nodes need no other, so nothing is sorted.
    best: i32,
}

impl Queue {
    const INDEX_BITS: i32 = 4;
    const GONE: i32 = i32::MIN;
    /// Far below every real rank.
    const PUT_OFF: i32 = -(1 << 28);

    #[inline(always)]
    pub fn new() -> Self {
        Self { ranks: [Self::GONE; _], best: Self::GONE }
    }

    #[inline(always)]
    pub fn push(&mut self, index: usize, rating: i32) {
        let rank = rating << Self::INDEX_BITS | index as i32;
        (self.ranks[index], self.best) = (rank, self.best.max(rank));
    }

    /// The best rank that is left.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<i32> {
        let rank = match std::mem::replace(&mut self.best, Self::GONE) {
            Self::GONE => self.ranks.into_iter().fold(Self::GONE, i32::max),
            best => best,
        };
        self.ranks[Self::index(rank)] = Self::GONE;
        (rank != Self::GONE).then_some(rank)
    }

    #[inline(always)]
    pub fn index(rank: i32) -> usize {
        (rank & ((1 << Self::INDEX_BITS) - 1)) as usize
    }

    /// Puts a popped rank back behind all the others, unless that has been done once already.
    pub fn put_off(&mut self, rank: i32) -> bool {
        let is_first_time = rank > Self::PUT_OFF / 2;
        if is_first_time {
            self.ranks[Self::index(rank)] = rank + Self::PUT_OFF;
        }
        is_first_time
    }
}
