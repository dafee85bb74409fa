//! Finding lines of four. A line is named by its first cell, in the lane of its direction.

use super::{Bits, Cpu, Lanes, Layout};

/// A layout and the instructions to work on it with.
#[derive(Clone, Copy)]
pub(crate) struct Lines<L, C> {
    pub layout: L,
    pub cpu: C,
}

impl<B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Lines<L, C> {
    /// The cells that would give `discs` a four. Some may be taken, or off the board.
    #[inline(always)]
    pub fn threats(&self, discs: B) -> B {
        let (discs, stride) = (self.cpu.splat(discs), self.layout.stride());
        let (behind, ahead) = (discs.forward(stride, 1), discs.back(stride, 1));
        let two_behind = behind & discs.forward(stride, 2);
        let two_ahead = ahead & discs.back(stride, 2);
        (two_behind & (discs.forward(stride, 3) | ahead)
            | two_ahead & (discs.back(stride, 3) | behind))
            .union()
    }

    /// The lines that lie wholly within `cells`.
    #[inline(always)]
    pub fn within(&self, cells: B) -> C::Lanes {
        let (cells, stride) = (self.cpu.splat(cells), self.layout.stride());
        let pairs = cells & cells.back(stride, 1);
        pairs & pairs.back(stride, 2)
    }

    /// The lines that hold at least one of `cells`, and those that hold at least two.
    #[inline(always)]
    pub fn holding(&self, cells: B) -> [C::Lanes; 2] {
        let (cells, stride) = (self.cpu.splat(cells), self.layout.stride());
        let (either, both) = (cells | cells.back(stride, 1), cells & cells.back(stride, 1));
        let either_later = either.back(stride, 2);
        [either | either_later, both | both.back(stride, 2) | either & either_later]
    }

    /// The lines still open to the owner of `discs` that hold at least none, one and two of them.
    #[inline(always)]
    pub fn open(&self, discs: B, empty: B) -> [C::Lanes; 3] {
        let (open, [one, two]) = (self.within(discs | empty), self.holding(discs));
        [open, open & one, open & two]
    }

    /// Every cell of `lines`.
    #[inline(always)]
    pub fn cells(&self, lines: C::Lanes) -> B {
        let stride = self.layout.stride();
        let pairs = lines | lines.forward(stride, 1);
        (pairs | pairs.forward(stride, 2)).union()
    }

    #[inline(always)]
    pub fn count(&self, lines: C::Lanes) -> i32 {
        let [a, b, c, d] = lines.to_array();
        a.count() + b.count() + c.count() + d.count()
    }

    /// `lines`, less those with one of `lower` running parallel beneath them.
    #[inline(always)]
    pub fn not_above(&self, lines: C::Lanes, lower: C::Lanes) -> C::Lanes {
        let masks = self.layout.masks();
        let stopped = lower | self.cpu.splat(masks.lid);
        lines & (stopped ^ stopped.minus(self.cpu.splat(masks.bottom)))
    }
}
