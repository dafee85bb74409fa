//! Lanes of 128 bits, as two AVX2 registers. No shift is by 0 or by more than 63.

use super::avx2::Vector;
use super::lanes::operators;
use super::{Directions, LANES, Lanes, Sets};

#[derive(Clone, Copy)]
pub(crate) struct Halves {
    pub low: Vector,
    pub high: Vector,
}

#[inline(always)]
fn rest_of_word([a, b, c, d]: [u32; LANES]) -> [u32; LANES] {
    [64 - a, 64 - b, 64 - c, 64 - d]
}

#[inline(always)]
fn join(low: u64, high: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

operators!([] Halves, |a, b|
    Self { low: a.low & b.low, high: a.high & b.high },
    Self { low: a.low | b.low, high: a.high | b.high },
    Self { low: a.low ^ b.low, high: a.high ^ b.high },
    Self { low: !a.low, high: !a.high },
    a.left([b; LANES]),
    a.right([b; LANES])
);

impl Sets for Halves {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let low = self.low.plus(other.low);
        let carry = (self.low & other.low | (self.low | other.low) & !low) >> 63;
        Self { low, high: self.high.plus(other.high).plus(carry) }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        !(!self).plus(other)
    }

    #[inline(always)]
    fn where_empty(self) -> Self {
        let both = (self.low | self.high).where_empty();
        Self { low: both, high: both }
    }
}

impl Directions<u128> for Halves {
    #[inline(always)]
    fn left(self, by: [u32; LANES]) -> Self {
        Self { low: self.low.left(by), high: self.high.left(by) | self.low.right(rest_of_word(by)) }
    }

    #[inline(always)]
    fn right(self, by: [u32; LANES]) -> Self {
        Self {
            low: self.low.right(by) | self.high.left(rest_of_word(by)),
            high: self.high.right(by),
        }
    }

    #[inline(always)]
    fn sideways(self) -> Self {
        Self { low: self.low.sideways(), high: self.high.sideways() }
    }

    #[inline(always)]
    fn union(self) -> u128 {
        join(self.low.union(), self.high.union())
    }
}

impl Lanes<u128> for Halves {
    #[inline(always)]
    fn to_array(self) -> [u128; LANES] {
        let ([a, b, c, d], [e, f, g, h]) = (self.low.to_array(), self.high.to_array());
        [join(a, e), join(b, f), join(c, g), join(d, h)]
    }

    #[inline(always)]
    fn empty_lanes(self) -> u8 {
        (self.low | self.high).empty_lanes()
    }
}
