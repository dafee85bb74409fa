//! Sets of cells as bits, one at a time or several side by side.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::Pod;

/// One set of cells, or several that are worked on alike. Nothing here branches.
pub(crate) trait Sets:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Every bit for each set that is empty, and none for the others.
    fn where_empty(self) -> Self;

    #[inline(always)]
    fn without_first(self) -> Self {
        let minus_one = self | !self;
        self & self.plus(minus_one)
    }

    /// `yes` where this has bits, and `no` where it has not.
    #[inline(always)]
    fn pick(self, yes: Self, no: Self) -> Self {
        self & yes | !self & no
    }
}

/// A single set: `u64` where the board fits, and `u128` where it does not.
pub(crate) trait Bits: Sets + Pod + Debug + Ord + Send + Sync + From<u16> {
    const NONE: Self;
    const ONE: Self;
    /// How many 64-bit words it takes.
    const WORDS: usize;

    fn count(self) -> i32;
    /// The number of the lowest bit.
    fn first_index(self) -> u32;
    /// The `index`th group of 64 bits, from the low end.
    fn word(self, index: usize) -> u64;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// A hash of some sets. Its high bits are the good ones.
    #[inline(always)]
    fn hash<const COUNT: usize>(sets: [Self; COUNT]) -> u64 {
        let mut hash = 0_u64;
        for index in 0..COUNT * Self::WORDS {
            let word = sets[index / Self::WORDS].word(index % Self::WORDS);
            hash = (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        hash
    }

    /// Each cell of the set, as a set of its own.
    #[inline(always)]
    fn each(self) -> Each<Self> {
        Each(self)
    }
}

pub(crate) struct Each<B>(B);

impl<B: Bits> Iterator for Each<B> {
    type Item = B;

    #[inline(always)]
    fn next(&mut self) -> Option<B> {
        let all = self.0;
        self.0 = all.without_first();
        all.any().then_some(all ^ self.0)
    }
}

macro_rules! impl_bits {
    ($integer:ty) => {
        impl Sets for $integer {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn where_empty(self) -> Self {
                Self::from(self == 0).wrapping_neg()
            }
        }

        impl Bits for $integer {
            const NONE: Self = 0;
            const ONE: Self = 1;
            const WORDS: usize = size_of::<Self>() / size_of::<u64>();

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn first_index(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                (self >> (64 * index)) as u64
            }
        }
    };
}

impl_bits!(u64);
impl_bits!(u128);
