//! Finding lines of four. A line is named by its first cell, in the lane of its direction.

use super::{Abreast, Bits, Cpu, Directions, Lanes, Layout, Sets, Spread};

/// A layout and the instructions to work on it with.
#[derive(Clone, Copy)]
pub(crate) struct Lines<L, C> {
    pub layout: L,
    pub cpu: C,
}

/// The lowest empty cell of each column.
#[inline(always)]
pub(crate) fn playable<S: Sets>(empty: S) -> S {
    empty & !(empty << 1)
}

impl<S: Sets, L: Layout, C: Spread<L::Bits, Sets = S>> Lines<L, C> {
    /// The whole of each column that has one of `cells`.
    #[inline(always)]
    pub fn columns(&self, cells: S) -> S {
        let masks = self.layout.masks();
        let lids = cells.plus(self.cpu.each(masks.all)) & self.cpu.each(masks.lid);
        lids.minus(lids >> masks.size.rows() as u32)
    }

    /// In each column, the bits above the lowest of `cells`. Some are off the board.
    #[inline(always)]
    pub fn above(&self, cells: S) -> S {
        let stopped = cells | self.cpu.each(self.layout.masks().lid);
        !(stopped ^ stopped.minus(self.cpu.each(self.layout.masks().bottom)))
    }

    /// The cells that would give `discs` a four. Some may be taken, or off the board.
    #[inline(always)]
    pub fn threats(&self, discs: S) -> S {
        let (discs, stride) = (self.cpu.spread(discs), self.layout.stride());
        // Nothing is above an empty cell.
        let (behind, ahead) = (discs.forward(stride, 1), discs.sideways().back(stride, 1));
        let pairs = discs & behind;
        let (two_behind, two_ahead) = (pairs.forward(stride, 1), pairs.sideways().back(stride, 2));
        (two_behind & (discs.forward(stride, 3) | ahead)
            | two_ahead & (discs.back(stride, 3) | behind))
            .union()
    }

    /// The lines that lie wholly within `cells`.
    #[inline(always)]
    pub fn within(&self, cells: S) -> C::Directions {
        let (cells, stride) = (self.cpu.spread(cells), self.layout.stride());
        let pairs = cells & cells.back(stride, 1);
        pairs & pairs.back(stride, 2)
    }

    /// The lines that hold at least one of `cells`, and those that hold at least two.
    #[inline(always)]
    pub fn holding(&self, cells: S) -> [C::Directions; 2] {
        let (cells, stride) = (self.cpu.spread(cells), self.layout.stride());
        let (either, both) = (cells | cells.back(stride, 1), cells & cells.back(stride, 1));
        let either_later = either.back(stride, 2);
        [either | either_later, both | both.back(stride, 2) | either & either_later]
    }

    /// The lines still open to the owner of `discs` that hold at least none, one and two of them.
    #[inline(always)]
    pub fn open(&self, discs: S, empty: S) -> [C::Directions; 3] {
        let (open, [one, two]) = (self.within(discs | empty), self.holding(discs));
        [open, open & one, open & two]
    }

    /// Every cell of `lines`.
    #[inline(always)]
    pub fn cells(&self, lines: C::Directions) -> S {
        let stride = self.layout.stride();
        let pairs = lines | lines.forward(stride, 1);
        (pairs | pairs.forward(stride, 2)).union()
    }

    /// `lines`, less those with one of `lower` running parallel beneath them.
    #[inline(always)]
    pub fn not_above(&self, lines: C::Directions, lower: C::Directions) -> C::Directions {
        let (masks, cpu) = (self.layout.masks(), self.cpu);
        let stopped = lower | cpu.spread(cpu.each(masks.lid));
        lines & (stopped ^ stopped.minus(cpu.spread(cpu.each(masks.bottom))))
    }
}

impl<B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Lines<L, C> {
    #[inline(always)]
    pub fn count(&self, lines: C::Lanes) -> i32 {
        let [a, b, c, d] = lines.to_array();
        a.count() + b.count() + c.count() + d.count()
    }

    /// The same operations on four positions at once.
    #[inline(always)]
    pub fn abreast(self) -> Lines<L, Abreast<C>> {
        Lines { layout: self.layout, cpu: Abreast(self.cpu) }
    }
}
