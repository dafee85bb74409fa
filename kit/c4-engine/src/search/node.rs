//! Positions as the search sees them, and what can be decided without searching.
//!
//! Scores here are plain integers for the side to move, as [`Score`](crate::Score) defines them.

use c4_rules::Position;

use crate::board::{Bits, Cpu, Layout, Lines};

/// A position in which the side to move cannot win at once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node<B> {
    /// The discs of the side to move. Dead ones may be left out: see [`Lines::drop_dead_discs`].
    pub mine: B,
    pub theirs: B,
    pub empty: B,
    /// The empty cells that would give the side to move a four.
    pub my_threats: B,
    pub their_threats: B,
}

/// A position in which the side to move has a real choice, reached from some other node.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice<B> {
    pub node: Node<B>,
    /// The moves that do not lose at once.
    pub moves: B,
    /// The search asks whether the score here is at least this.
    pub beta: i32,
    /// 1 if the side to move is the one whose move led here, and -1 if it is the other.
    pub sign: i32,
    /// See [`horizon`].
    pub horizon: i32,
}

impl<B> Choice<B> {
    /// 1 if the side to move has to win, and 0 if it has to hold out.
    #[inline(always)]
    pub fn role(&self) -> usize {
        (self.horizon & 1) as usize
    }
}

/// The score of winning with one's `nth` move from now, when moving first on `empty` cells.
/// It is 0 if the board fills before then.
#[inline(always)]
pub(crate) fn win_with(nth: i32, empty: i32) -> i32 {
    ((empty + 3) / 2 - nth).max(0)
}

/// The score of losing to the opponent's `nth` move from now.
#[inline(always)]
pub(crate) fn loss_to(nth: i32, empty: i32) -> i32 {
    -win_with(nth, empty - 1)
}

/// How many plies can still bear on whether the score is at least `beta`. It is odd if the side
/// to move has to win by then, and even if it has to hold out.
#[inline(always)]
pub(crate) fn horizon(empty: i32, beta: i32) -> i32 {
    if beta > 0 { 2 * ((empty + 3) / 2 - beta) - 1 } else { 2 * (empty / 2 + beta) }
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

    /// The node after a move to `cell`.
    #[inline(always)]
    pub fn play(&self, node: &Node<B>, cell: B) -> Node<B> {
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
    pub fn safe_moves(&self, node: &Node<B>) -> B {
        let playable = self.layout.playable(node.empty);
        let blocks = playable & node.their_threats;
        let moves = if blocks.any() { blocks } else { playable };
        if blocks.without_first().any() { B::NONE } else { moves & !(node.their_threats >> 1) }
    }

    /// Plays out forced moves, until it is plain whether the score is at least `beta` or somebody
    /// has a choice. `sign` times the node's own score is the score that is asked about, and an
    /// `Err` holds a bound on it: a lower bound if it reaches `beta`, otherwise an upper bound.
    #[inline(always)]
    pub fn settle(&self, mut node: Node<B>, mut sign: i32, beta: i32) -> Result<Choice<B>, i32> {
        let mut beta = if sign > 0 { beta } else { 1 - beta };
        let mut empty = node.empty.count();
        let moves = loop {
            let moves = self.safe_moves(&node);
            if !moves.any() {
                return Err(sign * loss_to(1, empty));
            }
            let (worst, best) = (loss_to(2, empty), win_with(2, empty));
            if worst >= beta || best < beta {
                return Err(sign * if best < beta { best } else { worst });
            }
            if moves.without_first().any() {
                break moves;
            }
            node = self.play(&node, moves);
            (sign, beta, empty) = (-sign, 1 - beta, empty - 1);
        };

        let horizon = horizon(empty, beta);
        if horizon == 3 {
            return Err(
                sign * win_with(if self.wins_in_three(&node, moves) { 2 } else { 3 }, empty)
            );
        }
        if let Some(best) = self.follow_up_bound(&node, empty, beta) {
            return Err(sign * best);
        }
        Ok(Choice { node, moves, beta, sign, horizon })
    }

    /// Whether one of `moves` leaves the opponent no safe reply.
    #[inline(always)]
    fn wins_in_three(&self, node: &Node<B>, moves: B) -> bool {
        // Such a move either uncovers a threat, or makes one that can be played straight away.
        let playable = self.layout.playable(node.empty);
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

    /// Drops the discs that lie in no line still open to their owner. Such a disc only takes up
    /// room, so its colour no longer matters, and more positions can share a table entry.
    #[inline(always)]
    pub fn drop_dead_discs(&self, node: &mut Node<B>) {
        node.mine = node.mine & self.cells(self.within(node.mine | node.empty));
        node.theirs = node.theirs & self.cells(self.within(node.theirs | node.empty));
    }
}
