//! Which move to try first: a weighted sum of what it does, and how it has fared nearby.

use super::brood::Child;
use crate::board::{Bits, Cpu, Layout, Lines};

const ROUGH_FEATURES: usize = 5;
const FEATURES: usize = ROUGH_FEATURES + 5;

/// The place of a move's history among its features.
#[cfg(feature = "tools")]
pub(crate) const HISTORY: usize = 0;

/// Up to this horizon, looking at a move's lines costs more than it saves.
const ROUGHLY_ORDERED: i32 = 10;

/// A weight for each feature of [`Prospects::rate`]: for a defender and for an attacker up to
/// `ROUGHLY_ORDERED`, and then for each beyond it.
pub(crate) type Weights = [[i32; FEATURES]; 4];

/// Made by `cargo run --release -p c4-engine --features tools --example tune`.
pub(crate) const WEIGHTS: Weights = [
    [18, -512, 310, 173, 413, 0, 0, 0, 0, 0],
    [37, -426, -2, 64, 119, 0, 0, 0, 0, 0],
    [32, -5448, -9, 402, 518, 566, 79, 395, 111, 154],
    [27, -3843, -10, 227, 499, 138, 27, 246, 41, 1],
];

/// How well a move to each cell has done lately, for each role. Neighbouring branches of the tree
/// then tend to choose the same moves, and so meet in the table.
pub(super) struct History([[i32; 128]; 2]);

impl History {
    const FULL: i32 = 1024;

    pub fn new() -> Self {
        Self([[0; _]; 2])
    }

    #[inline(always)]
    pub fn of<B: Bits>(&self, at: &Child<B>, cell: B) -> i32 {
        self.0[usize::from(at.is_attackers())][cell.first_index() as usize % 128]
    }

    /// Notes that `winner` settled the question at a node, after the moves in `failed` had not.
    #[inline(always)]
    pub fn reward<B: Bits>(&mut self, at: &Child<B>, winner: B, failed: B) {
        for cell in at.moves.each() {
            let target =
                Self::FULL * (i32::from(cell == winner) - i32::from((cell & failed).any()));
            let record =
                &mut self.0[usize::from(at.is_attackers())][cell.first_index() as usize % 128];
            *record += (target - *record) >> (3 + i32::from(target == 0));
        }
    }
}

/// What all the moves of one node are rated against.
pub(super) struct Prospects<'a, L: Layout, C: Cpu<L::Bits>> {
    lines: Lines<L, C>,
    at: &'a Child<L::Bits>,
    weights: &'a [i32; FEATURES],
    /// Beyond `ROUGHLY_ORDERED`: the rows that the mover would get if the board just filled up, and
    /// each side's live lines and those of them that hold a disc.
    details: Option<(L::Bits, [C::Lanes; 4])>,
}

impl<'a, B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Prospects<'a, L, C> {
    #[inline(always)]
    pub fn new(lines: Lines<L, C>, at: &'a Child<B>, weights: &'a Weights) -> Self {
        let (node, mut details) = (&at.node, None);
        if at.horizon() > ROUGHLY_ORDERED {
            let [my_room, their_room] = lines.room(node);
            let [mine, my_begun, _] = lines.open(node.mine, my_room & !node.my_threats);
            let [theirs, their_begun, _] =
                lines.open(node.theirs, their_room & !node.their_threats);
            details =
                Some((lines.layout.movers_rows(node.empty), [mine, my_begun, theirs, their_begun]));
        }
        let weights = &weights[2 * usize::from(details.is_some()) + usize::from(at.is_attackers())];
        Self { lines, at, weights, details }
    }

    /// How promising the move to `child` is.
    #[inline(always)]
    pub fn rate(&self, child: &Child<B>, history: i32) -> i32 {
        let (lines, at) = (self.lines, self.at);
        let plies = at.horizon() - child.horizon();
        let threats = child.threats & !at.node.my_threats;
        let rough: [i32; ROUGH_FEATURES] = [
            history >> 5,
            (child.cell << 1 & at.node.my_threats).count(),
            plies,
            // The choices that it leaves the mover, or less those that it leaves the opponent.
            child.moves.count() * (1 - 2 * (plies & 1)),
            threats.count(),
        ];
        let Some((my_rows, [a, b, c, d])) = self.details else { return weigh(rough, self.weights) };
        let through = lines.holding(child.cell)[0];
        let fine = [
            (threats & my_rows & child.node.empty).count(),
            lines.count(a & through),
            lines.count(b & through),
            lines.count(c & through),
            lines.count(d & through),
        ];
        weigh(rough, self.weights) + weigh(fine, &self.weights[ROUGH_FEATURES..])
    }
}

#[inline(always)]
fn weigh<const COUNT: usize>(features: [i32; COUNT], weights: &[i32]) -> i32 {
    let mut total = 0;
    for index in 0..COUNT {
        total += features[index] * weights[index];
    }
    total
}
