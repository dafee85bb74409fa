//! One set of cells for each of the four directions, worked on together.

use std::ops::{BitAnd, BitOr, BitXor};

use super::Bits;

/// The instructions that a search may use. Holding a value proves that the processor has them.
pub(crate) trait Cpu<B: Bits>: Copy + Send + Sync {
    type Lanes: Lanes<B>;

    /// The same cells in each lane.
    fn splat(self, cells: B) -> Self::Lanes;

    /// Calls `work` from a function that is compiled for these instructions. They reach only
    /// code that is inlined into it, so each recursive call has to come through here.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// Four sets of cells: for lines that go up, fall, go across and rise.
pub(crate) trait Lanes<B>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// Each cell moved `steps` places along its lane's direction.
    fn forward(self, stride: u32, steps: u32) -> Self;
    /// Each cell moved `steps` places against its lane's direction.
    fn back(self, stride: u32, steps: u32) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The cells that are in any lane.
    fn union(self) -> B;
    fn to_array(self) -> [B; 4];
}

/// The distance in bits between neighbours in each direction.
#[inline(always)]
pub(crate) fn directions(stride: u32) -> [u32; 4] {
    [1, stride - 1, stride, stride + 1]
}

/// Plain integer instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl<B: Bits> Cpu<B> for Portable {
    type Lanes = Array<B>;

    #[inline(always)]
    fn splat(self, cells: B) -> Array<B> {
        Array([cells; 4])
    }

    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Array<B>(pub [B; 4]);

impl<B: Bits> Array<B> {
    #[inline(always)]
    fn zip<T: Copy>(self, with: [T; 4], join: impl Fn(B, T) -> B) -> Self {
        let lane = |index: usize| join(self.0[index], with[index]);
        Self([lane(0), lane(1), lane(2), lane(3)])
    }
}

impl<B: Bits> Lanes<B> for Array<B> {
    #[inline(always)]
    fn forward(self, stride: u32, steps: u32) -> Self {
        self.zip(directions(stride), |cells, distance| cells << (distance * steps))
    }

    #[inline(always)]
    fn back(self, stride: u32, steps: u32) -> Self {
        self.zip(directions(stride), |cells, distance| cells >> (distance * steps))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.zip(other.0, B::minus)
    }

    #[inline(always)]
    fn union(self) -> B {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }

    #[inline(always)]
    fn to_array(self) -> [B; 4] {
        self.0
    }
}

macro_rules! impl_operator {
    ($operator:ident, $method:ident) => {
        impl<B: Bits> $operator for Array<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other.0, B::$method)
            }
        }
    };
}

impl_operator!(BitAnd, bitand);
impl_operator!(BitOr, bitor);
impl_operator!(BitXor, bitxor);
