//! Four sets of cells, worked on together: the four directions of one position, or four positions.

use super::portable::Array;
use super::{Bits, Sets};

pub(crate) const LANES: usize = 4;

/// The distance in bits between neighbours on a line that goes up, falls, goes across or rises.
#[inline(always)]
fn distances(stride: u32, steps: u32) -> [u32; LANES] {
    [steps, steps * (stride - 1), steps * stride, steps * (stride + 1)]
}

/// An `S` for each direction.
pub(crate) trait Directions<S>: Sets {
    /// Each direction's cells shifted up by its own number of bits.
    fn left(self, by: [u32; LANES]) -> Self;
    fn right(self, by: [u32; LANES]) -> Self;
    /// Without the cells for lines that go up.
    fn sideways(self) -> Self;
    /// The cells that are in any direction.
    fn union(self) -> S;

    /// Each cell moved `steps` places along its direction.
    #[inline(always)]
    fn forward(self, stride: u32, steps: u32) -> Self {
        self.left(distances(stride, steps))
    }

    /// Each cell moved `steps` places against its direction.
    #[inline(always)]
    fn back(self, stride: u32, steps: u32) -> Self {
        self.right(distances(stride, steps))
    }
}

/// Four single sets.
pub(crate) trait Lanes<B>: Directions<B> {
    fn to_array(self) -> [B; LANES];
    /// Whether no lane has a cell.
    #[inline(always)]
    fn is_empty(self) -> bool {
        self.empty_lanes() == (1 << LANES) - 1
    }

    /// A bit for each lane that has no cells.
    fn empty_lanes(self) -> u8;
}

/// A way to find lines: in one position, or in several at once.
pub(crate) trait Spread<B>: Copy {
    /// A set for each position.
    type Sets: Sets;
    type Directions: Directions<Self::Sets>;

    /// The same cells for each position.
    fn each(self, cells: B) -> Self::Sets;
    /// The same cells for each direction.
    fn spread(self, cells: Self::Sets) -> Self::Directions;
}

/// The instructions that a search may use. Holding a value proves that the processor has them.
pub(crate) trait Instructions: Copy + Send + Sync {
    /// Calls `work` from a function that is compiled for these instructions. They reach only
    /// code that is inlined into it, so each recursive call has to come through here.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// Instructions, with their lanes for sets of type `B`.
pub(crate) trait Cpu<B>: Instructions {
    type Lanes: Lanes<B>;

    fn lanes(self, cells: [B; LANES]) -> Self::Lanes;
}

/// One position, with a lane for each direction.
impl<B: Bits, C: Instructions + Cpu<B>> Spread<B> for C {
    type Sets = B;
    type Directions = C::Lanes;

    #[inline(always)]
    fn each(self, cells: B) -> B {
        cells
    }

    #[inline(always)]
    fn spread(self, cells: B) -> C::Lanes {
        self.lanes([cells; LANES])
    }
}

/// Four positions, with a lane for each.
#[derive(Clone, Copy)]
pub(crate) struct Abreast<C>(pub C);

impl<B: Bits, C: Cpu<B>> Spread<B> for Abreast<C> {
    type Sets = C::Lanes;
    type Directions = Array<C::Lanes>;

    #[inline(always)]
    fn each(self, cells: B) -> C::Lanes {
        self.0.spread(cells)
    }

    #[inline(always)]
    fn spread(self, cells: C::Lanes) -> Array<C::Lanes> {
        Array([cells; LANES])
    }
}

/// Writes the operators of [`Sets`] for a type, from one expression for each.
macro_rules! operators {
    ([$($generics:tt)*] $type:ty, |$a:ident, $b:ident| $and:expr, $or:expr, $xor:expr, $not:expr, $left:expr, $right:expr) => {
        operators!(@ [$($generics)*] $type, BitAnd, bitand, $a, $and, $b: Self);
        operators!(@ [$($generics)*] $type, BitOr, bitor, $a, $or, $b: Self);
        operators!(@ [$($generics)*] $type, BitXor, bitxor, $a, $xor, $b: Self);
        operators!(@ [$($generics)*] $type, Not, not, $a, $not);
        operators!(@ [$($generics)*] $type, Shl, shl, $a, $left, $b: u32);
        operators!(@ [$($generics)*] $type, Shr, shr, $a, $right, $b: u32);
    };
    (@ [$($generics:tt)*] $type:ty, $operator:ident, $method:ident, $a:ident, $body:expr $(, $b:ident: $other:ty)?) => {
        impl<$($generics)*> std::ops::$operator$(<$other>)? for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $b: $other)?) -> Self {
                let $a = self;
                $body
            }
        }
    };
}
pub(super) use operators;
