//! An upper bound from one fixed plan for the opponent: answer every move in the same column.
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
use crate::board::{Bits, Cpu, Lanes, Layout, Lines};

impl<B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Lines<L, C> {
    /// A score that the side to move cannot exceed, if the plan shows one below `beta`.
    #[inline(always)]
    pub fn follow_up_bound(&self, node: &Node<B>, empty: i32, beta: i32) -> Option<i32> {
        let playable = self.layout.playable(node.empty);
        let covered = node.empty ^ playable;
        let mut upper = self.layout.masks().top_parity;
        if empty % 2 == 1 {
            let threat = (node.their_threats & covered & !upper).each().next()?;
            upper = upper ^ self.layout.column(threat);
        }
        let replies = covered & upper;
        let unreached = self.layout.above(replies & node.their_threats);
        let my_cells = node.empty & !replies & !unreached;
        let their_fours = self.within(node.theirs | replies);
        // Columns fill from the bottom, so the lower of two parallel fours comes first.
        let my_fours = self.not_above(self.within(node.mine | my_cells), their_fours);

        if my_fours.union().any() {
            return None;
        }
        // A four of the follower's comes at the latest when only unreached cells are left.
        let bound = if their_fours.union().any() { -(unreached.count() / 2 + 1) } else { 0 };
        (bound < beta).then_some(bound)
    }
}
