//! What is left of a position once all that cannot bear on its result is taken out.
//!
//! Play never gets past a cell that would give both sides a four, nor past two threats of one side
//! that lie one on the other. A line is *dead* if it has a cell beyond those, or a disc of each
//! side, or a cell that wins for its owner anyway. A disc in no live line only takes up room. A
//! column whose empty cells are in no live line is only a store of *spare* moves, and it does not
//! matter which such column has them.

use std::hint::select_unpredictable;

use super::node::Node;
use crate::board::{Bits, Layout, Lines, Sets, Spread, playable};

/// Two positions with the same essence have the same score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Essence<B> {
    /// The live discs and threats of the side to move.
    pub mine: B,
    pub theirs: B,
    /// The lowest empty cell of each column that has a live one.
    pub fronts: B,
    /// The empty cells of the other columns. Only their number matters.
    pub spare: B,
}

impl<B: Bits> Essence<B> {
    /// All but the spare moves, in two sets. The lowest cell of a column that is in both is its front.
    #[inline(always)]
    pub fn sides(&self) -> [B; 2] {
        [self.mine | self.fronts, self.theirs | self.fronts]
    }

    /// Those of `moves` that need a look: one spare move stands for all. Of an even number the
    /// attacker needs none, since the defender would answer it with another.
    #[inline(always)]
    pub fn distinct(&self, moves: B, is_attackers: bool) -> B {
        let spare = moves & self.spare;
        let is_futile = is_attackers & (self.spare.count() & 1 == 0);
        moves ^ select_unpredictable(is_futile, spare, spare.without_first())
    }
}

impl<S: Sets, L: Layout, C: Spread<L::Bits, Sets = S>> Lines<L, C> {
    /// The empty cells that the side to move could ever get, and those that its opponent could.
    #[inline(always)]
    pub fn room(&self, node: &Node<S>) -> [S; 2] {
        let stacked = |threats: S| threats & threats << 1;
        let (my_stacks, their_stacks) = (stacked(node.my_threats), stacked(node.their_threats));
        let ends = node.my_threats & node.their_threats | my_stacks | their_stacks;
        let reached = node.empty & !self.above(ends);
        [reached & !their_stacks, reached & !my_stacks]
    }

    /// Only for a node with a real choice: a threat on a front would be lost in [`Essence::sides`].
    #[inline(always)]
    pub fn essence(&self, node: &Node<S>) -> Essence<S> {
        let [my_room, their_room] = self.room(node);
        let mine = self.live(node.mine, node.my_threats, my_room);
        let theirs = self.live(node.theirs, node.their_threats, their_room);
        let in_play = node.empty & self.columns((mine | theirs) & node.empty);
        Essence {
            mine: mine & (node.mine | node.my_threats),
            theirs: theirs & (node.theirs | node.their_threats),
            fronts: playable(in_play),
            spare: node.empty ^ in_play,
        }
    }

    /// The cells of one side's live lines, if `room` is the empty cells that it could get.
    #[inline(always)]
    fn live(&self, discs: S, threats: S, room: S) -> S {
        self.cells(self.within(discs | room & !threats)) | threats & room
    }
}
