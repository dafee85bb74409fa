//! A set of cells in one integer.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::atomic::AtomicU64;

/// `u64` where the board fits, and `u128` where it does not.
pub(crate) trait Bits:
    Copy
    + Debug
    + Default
    + Ord
    + Send
    + Sync
    + From<u16>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const ONE: Self;
    /// How many 64-bit words it takes.
    const WORDS: usize;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn count(self) -> i32;
    /// The number of the lowest bit.
    fn first_index(self) -> u32;
    /// The `index`th group of 64 bits, from the low end.
    fn word(self, index: usize) -> u64;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.minus(Self::ONE)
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
        impl Bits for $integer {
            const NONE: Self = 0;
            const ONE: Self = 1;
            const WORDS: usize = size_of::<Self>() / size_of::<AtomicU64>();

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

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
