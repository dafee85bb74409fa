//! Which move to try first: a weighted sum of what it does, and how it has fared nearby.

use c4_rules::Size;

use super::node::Choice;
use crate::board::{Bits, Cpu, Layout, Lines};

const FEATURES: usize = 16;

/// The place of a move's history among its features.
#[cfg(feature = "tools")]
pub(crate) const HISTORY: usize = 12;

/// A weight for each feature of [`Prospects::rate`], for a side that has to hold out and for one
/// that has to win.
pub(crate) type Weights = [[i32; FEATURES]; 2];

/// Made by `cargo run --release -p c4-engine --features tools --example tune`.
pub(crate) const WEIGHTS: Weights = [
    [251, 98, 309, 82, 74, 73, 22, 89, 55, -1155, 80, 14, 12, -22, 78, -88],
    [328, 145, 93, 64, 118, 17, 1, 36, -68, -975, 53, -18, 26, -52, 46, -23],
];

/// How well a move to each cell has done lately, for each role. Neighbouring branches of the tree
/// then tend to choose the same moves, and so meet in the table.
pub(crate) struct History([[i32; 128]; 2]);

impl History {
    const FULL: i32 = 1024;

    pub fn new() -> Self {
        Self([[0; _]; 2])
    }

    #[inline(always)]
    pub fn of<B: Bits>(&self, at: &Choice<B>, cell: B) -> i32 {
        self.0[at.role()][cell.first_index() as usize % 128]
    }

    /// Notes that `winner` settled the question at a node, after the moves in `failed` had not.
    #[inline(always)]
    pub fn reward<B: Bits>(&mut self, at: &Choice<B>, winner: B, failed: B) {
        for cell in at.moves.each() {
            let target =
                Self::FULL * (i32::from(cell == winner) - i32::from((cell & failed).any()));
            let record = &mut self.0[at.role()][cell.first_index() as usize % 128];
            *record += (target - *record) >> (3 + i32::from(target == 0));
        }
    }
}

/// A quick rating: a move's history, and how many forced moves follow it.
#[inline(always)]
pub(crate) fn rate_roughly<B>(at: &Choice<B>, child: &Choice<B>, history: i32) -> i32 {
    history + History::FULL / 4 * (at.horizon - child.horizon)
}

/// What all the moves of one node are rated against.
pub(crate) struct Prospects<'a, L: Layout, C: Cpu<L::Bits>> {
    lines: Lines<L, C>,
    at: &'a Choice<L::Bits>,
    weights: &'a [i32; FEATURES],
    /// The rows that the mover would get if the board just filled up.
    my_rows: L::Bits,
    /// Each side's open lines that hold at least none, one and two of its discs.
    mine: [C::Lanes; 3],
    theirs: [C::Lanes; 3],
}

impl<'a, B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Prospects<'a, L, C> {
    #[inline(always)]
    pub fn new(lines: Lines<L, C>, at: &'a Choice<B>, weights: &'a Weights) -> Self {
        let empty = at.node.empty;
        Self {
            lines,
            at,
            weights: &weights[at.role()],
            my_rows: lines.layout.movers_rows(empty),
            mine: lines.open(at.node.mine, empty),
            theirs: lines.open(at.node.theirs, empty),
        }
    }

    /// How promising `cell` is. It leads to `child`, and the opponent's last move was `last`.
    #[inline(always)]
    pub fn rate(&self, cell: B, child: &Choice<B>, last: B, history: i32) -> i32 {
        let Self { lines, at, .. } = self;
        let empty = at.node.empty ^ cell;
        let playable = lines.layout.playable(empty);
        let through = lines.holding(cell)[0];
        let threats = lines.cells(self.mine[2] & through) & empty & !at.node.my_threats;
        let features: [i32; FEATURES] = [
            threats.count(),
            (threats & playable << 1).count(),
            (threats & self.my_rows & !playable).count(),
            lines.count(self.mine[0] & through),
            lines.count(self.mine[1] & through),
            (threats & playable).count(),
            lines.count(self.theirs[0] & through),
            lines.count(self.theirs[1] & through),
            lines.count(self.theirs[2] & through),
            i32::from((cell << 1 & at.node.my_threats).any()),
            i32::from((cell & self.my_rows).any()),
            i32::from(cell == last << 1),
            history / 32,
            at.horizon - child.horizon,
            child.moves.count() * child.sign,
            lines.count(self.theirs[2] & lines.holding(cell << 1)[0]),
        ];
        let mut total = 0;
        for (feature, weight) in features.into_iter().zip(self.weights) {
            total += feature * weight;
        }
        total
    }
}

/// The moves of one node, by their index, waiting to be tried in order of rating.
pub(crate) struct Queue([i32; Size::LIMIT]);

impl Queue {
    const INDEX_BITS: i32 = 4;
    const GONE: i32 = i32::MIN;
    /// Far below every real rank.
    const PUT_OFF: i32 = -(1 << 28);

    #[inline(always)]
    pub fn new() -> Self {
        Self([Self::GONE; _])
    }

    #[inline(always)]
    pub fn push(&mut self, index: usize, rating: i32) {
        self.0[index] = rating << Self::INDEX_BITS | index as i32;
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.0[index] = Self::GONE;
    }

    /// The best rank that is left. Most nodes need only the first, so nothing is sorted.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<i32> {
        let rank = self.0.into_iter().fold(Self::GONE, i32::max);
        self.remove(Self::index(rank));
        (rank != Self::GONE).then_some(rank)
    }

    #[inline(always)]
    pub fn index(rank: i32) -> usize {
        (rank & ((1 << Self::INDEX_BITS) - 1)) as usize
    }

    /// Puts a popped rank back behind all the others, unless that has been done once already.
    pub fn put_off(&mut self, rank: i32) -> bool {
        let is_first_time = rank > Self::PUT_OFF / 2;
        if is_first_time {
            self.0[Self::index(rank)] = rank + Self::PUT_OFF;
        }
        is_first_time
    }
}
