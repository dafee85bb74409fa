//! The follow-up strategy (Allis's *claimeven*): answer every move in the same column.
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
//! If the mover has no four even then, it cannot win, and no search is needed to show that.
//!
//! In a column where the follower's lowest threat is on an m, the cells can be paired the other
//! way. That leaves the top cell without a partner, which is harmless only because the threat ends
//! the game below it. It also adds or removes a single cell. So one such column makes an odd number
//! of single cells even, and two more keep it even.

use super::node::Node;
use crate::board::{BitOps, Bitboard, Cpu, Directions, Layout, Lines, Vectorization};

/// What happens if the opponent of the side to move follows up.
pub(crate) struct FollowUp<S> {
    /// Empty if the side to move cannot win.
    pub chances: S,
    /// Not empty if the follower gets a four.
    pub fours: S,
    /// Cells that are sure to be still empty when the follower gets it.
    pub unreached: S,
}

/// Whether a four that leaves `unreached` empty comes within the horizon, where so many cells are
/// empty. The follower makes every second move, so being one cell short is as good as enough.
#[inline(always)]
pub(super) fn is_in_time(unreached: impl Bitboard, empty_at_horizon: i32) -> bool {
    unreached.count() + 1 >= empty_at_horizon
}

impl<S: BitOps, L: Layout, C: Vectorization<L::Bitboard, Cells = S>> Lines<L, C> {
    /// `is_odd` is all ones if the number of empty cells is odd, and otherwise all zeros.
    #[inline(always)]
    pub fn follow_up(&self, node: &Node<S>, is_odd: S) -> FollowUp<S> {
        let covered = node.empty ^ self.playable(node.empty);
        let upper_cells = self.cpu.splat(self.layout.masks().top_parity);

        // Each of these threats lets its column be paired the other way.
        let threats = node.their_threats & covered;
        let usable = threats & !self.above(threats) & !upper_cells;
        let one = usable.lowest() & is_odd;
        let but_one = (usable ^ one).without_lowest();
        let two_more = (usable ^ one ^ but_one.without_lowest()) & !but_one.mask_if_empty();
        let other_way = self.columns(one | two_more);
        let has_no_pairing = is_odd & usable.mask_if_empty();

        let replies = covered & (upper_cells ^ other_way);
        let unreached = node.empty & self.above(replies & node.their_threats);
        let their_fours = self.within(node.theirs | replies).without_vertical();
        let my_fours = self.within(node.mine | node.empty & !replies & !unreached);
        // Columns fill from the bottom, so the lower of two parallel fours comes first.
        let my_first_fours = self.not_above(my_fours, their_fours).union();
        FollowUp { chances: my_first_fours | has_no_pairing, fours: their_fours.union(), unreached }
    }
}

impl<B: Bitboard, L: Layout<Bitboard = B>, C: Cpu<B>> Lines<L, C> {
    /// [`Self::follow_up`] for one position.
    #[inline(always)]
    pub fn follow_up_of(&self, node: &Node<B>) -> FollowUp<B> {
        let is_odd = if node.empty.count() % 2 == 1 { !B::NONE } else { B::NONE };
        self.follow_up(node, is_odd)
    }
}
