//! Lanes as a plain array.

use super::lanes::operators;
use super::{Bits, Cpu, Directions, Instructions, LANES, Lanes, Sets};

/// Plain integer instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl<B: Bits> Cpu<B> for Portable {
    type Lanes = Array<B>;

    #[inline(always)]
    fn lanes(self, cells: [B; LANES]) -> Array<B> {
        Array(cells)
    }
}

impl Instructions for Portable {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Array<S>(pub [S; LANES]);

/// A closure would not be compiled for the caller's instructions unless it were inlined.
macro_rules! each_lane {
    ($index:ident => $lane:expr) => {
        Array([
            {
                let $index = 0;
                $lane
            },
            {
                let $index = 1;
                $lane
            },
            {
                let $index = 2;
                $lane
            },
            {
                let $index = 3;
                $lane
            },
        ])
    };
}

operators!([S: Sets] Array<S>, |a, b|
    each_lane!(i => a.0[i] & b.0[i]),
    each_lane!(i => a.0[i] | b.0[i]),
    each_lane!(i => a.0[i] ^ b.0[i]),
    each_lane!(i => !a.0[i]),
    each_lane!(i => a.0[i] << b),
    each_lane!(i => a.0[i] >> b)
);

impl<S: Sets> Sets for Array<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        each_lane!(i => self.0[i].plus(other.0[i]))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        each_lane!(i => self.0[i].minus(other.0[i]))
    }

    #[inline(always)]
    fn where_empty(self) -> Self {
        each_lane!(i => self.0[i].where_empty())
    }
}

impl<S: Sets> Directions<S> for Array<S> {
    #[inline(always)]
    fn left(self, by: [u32; LANES]) -> Self {
        each_lane!(i => self.0[i] << by[i])
    }

    #[inline(always)]
    fn right(self, by: [u32; LANES]) -> Self {
        each_lane!(i => self.0[i] >> by[i])
    }

    #[inline(always)]
    fn sideways(self) -> Self {
        let [up, falling, across, rising] = self.0;
        Self([up & !up, falling, across, rising])
    }

    #[inline(always)]
    fn union(self) -> S {
        (self.0[0] | self.0[1]) | (self.0[2] | self.0[3])
    }
}

impl<B: Bits> Lanes<B> for Array<B> {
    #[inline(always)]
    fn to_array(self) -> [B; LANES] {
        self.0
    }

    #[inline(always)]
    fn empty_lanes(self) -> u8 {
        each_lane!(i => u64::from(!self.0[i].any()) << i).union() as u8
    }
}
