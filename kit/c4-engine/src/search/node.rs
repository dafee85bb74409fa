//! Positions as the search sees them, and what can be decided without searching.

use c4_rules::Position;

use crate::board::{Bits, Cpu, Layout, Lines, Sets, Spread, playable};

/// A position in which the side to move cannot win at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<B> {
    /// The discs of the side to move.
    pub mine: B,
    pub theirs: B,
    pub empty: B,
    /// The empty cells that would give the side to move a four.
    pub my_threats: B,
    pub their_threats: B,
}

/// A node made field by field: in the expression, each named node stands for that field of it.
macro_rules! by_field {
    ($($node:ident),+ => $value:expr) => {
        Node {
            mine: { $(let $node = &$node.mine;)+ $value },
            theirs: { $(let $node = &$node.theirs;)+ $value },
            empty: { $(let $node = &$node.empty;)+ $value },
            my_threats: { $(let $node = &$node.my_threats;)+ $value },
            their_threats: { $(let $node = &$node.their_threats;)+ $value },
        }
    };
}
pub(super) use by_field;

impl<S: Sets, L: Layout, C: Spread<L::Bits, Sets = S>> Lines<L, C> {
    /// The node after a move to `cell`.
    #[inline(always)]
    pub fn play(&self, node: &Node<S>, cell: S) -> Node<S> {
        let (discs, empty) = (node.mine | cell, node.empty ^ cell);
        Node {
            mine: node.theirs,
            theirs: discs,
            empty,
            my_threats: node.their_threats & empty,
            their_threats: self.threats(discs) & empty,
        }
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    pub fn safe_moves(&self, node: &Node<S>) -> S {
        let playable = playable(node.empty);
        let blocks = playable & node.their_threats;
        let moves = blocks.where_empty() & playable | blocks;
        moves & blocks.without_first().where_empty() & !(node.their_threats >> 1)
    }
}

impl<B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Lines<L, C> {
    #[inline(always)]
    pub fn node(&self, position: &Position) -> Node<B> {
        let (mut mine, mut theirs) = (B::NONE, B::NONE);
        for column in 0..position.size().columns() {
            for row in 0..position.height(column) {
                let is_mine = position.cell(column, row) == Some(position.turn());
                let discs = if is_mine { &mut mine } else { &mut theirs };
                *discs = *discs | self.layout.cell(column, row);
            }
        }
        let empty = self.layout.masks().all ^ mine ^ theirs;
        Node {
            mine,
            theirs,
            empty,
            my_threats: self.threats(mine) & empty,
            their_threats: self.threats(theirs) & empty,
        }
    }

    /// Whether the attacker wins within a `horizon` of 2, 3 or 4 plies. `moves` are the safe ones.
    #[inline(always)]
    pub fn wins_soon(&self, node: &Node<B>, moves: B, horizon: i32) -> bool {
        match horizon {
            2 => return !moves.any(),
            3 => return self.wins_in_three(node, moves),
            _ => {}
        }
        for cell in moves.each() {
            let next = self.play(node, cell);
            if !self.wins_in_three(&next, self.safe_moves(&next)) {
                return false;
            }
        }
        true
    }

    /// Whether one of `moves` leaves the opponent no safe reply.
    #[inline(always)]
    fn wins_in_three(&self, node: &Node<B>, moves: B) -> bool {
        // Such a move either uncovers a threat, or makes one that can be played straight away.
        let playable = playable(node.empty);
        let near = self.within(node.mine | node.empty & (playable | playable << 1));
        let promising = self.cells(near & self.holding(node.mine)[1]) | node.my_threats >> 1;
        // Or the opponent's only other move is under a threat: a zugzwang.
        let spare = playable & !(node.my_threats >> 1);
        let candidates = if spare.without_first().any() { moves & promising } else { moves };
        for cell in candidates.each() {
            if !self.safe_moves(&self.play(node, cell)).any() {
                return true;
            }
        }
        false
    }
}
