//! One fixed plan for the opponent: answer every move in the same column.
//!
//! ```text
//!  f f f f f f f     Pair the empty cells of each column from the top. When the mover takes
//!  m m m m m m m     the lower cell of a pair (m), the follower takes the upper one (f). That
//!  f f f f f f f     leaves a single cell (s) at the foot of some columns. If there is an even
//!  m m m m m m m     number of those, the follower answers one with another, and always has a
//!  f f s o s f f     reply. So the follower gets every f, and at best the mover gets the rest.
//!  m m o x x m m
//! ```
//!
//! An odd number of single cells can be made even. In a column where the follower already has a
//! threat on an m, pair the cells the other way. That leaves the top cell without a partner, which
//! is harmless only because the threat ends the game below it.

use super::node::Node;
use crate::board::{Directions, Layout, Lines, Sets, Spread, playable};

/// What the plan does for the follower.
pub(crate) struct FollowUp<S> {
    /// Empty if the side to move cannot win.
    pub chances: S,
    /// Not empty if the follower then gets a four.
    pub fours: S,
    /// The cells that are still empty when that comes, at the least.
    pub unreached: S,
}

impl<S: Sets, L: Layout, C: Spread<L::Bits, Sets = S>> Lines<L, C> {
    /// `is_odd` has every bit if the number of empty cells is odd, and otherwise none.
    #[inline(always)]
    pub fn follow_up(&self, node: &Node<S>, is_odd: S) -> FollowUp<S> {
        let covered = node.empty ^ playable(node.empty);
        let upper = self.cpu.each(self.layout.masks().top_parity);
        let threats = node.their_threats & covered & !upper & is_odd;
        let replies = covered & (upper ^ self.columns(threats ^ threats.without_first()));
        let unreached = node.empty & self.above(replies & node.their_threats);
        let their_fours = self.within(node.theirs | replies).sideways();
        let my_fours = self.within(node.mine | node.empty & !replies & !unreached);
        FollowUp {
            // Columns fill from the bottom, so the lower of two parallel fours comes first.
            chances: self.not_above(my_fours, their_fours).union() | is_odd & threats.where_empty(),
            fours: their_fours.union(),
            unreached,
        }
    }
}
