//! Move ordering: which move to search first. A move's rating is a weighted sum of features: the
//! threats that it makes, the lines that it builds and blocks, and its history (`history.rs`).

use super::children::Child;
use super::history::History;
use crate::board::{Bitboard, Cpu, Layout, Lines};

const QUICK_FEATURES: usize = 8;
const FEATURES: usize = QUICK_FEATURES + 5;

/// The places of a move's two history records among its features.
#[cfg(feature = "tools")]
pub(crate) const HISTORY: std::ops::Range<usize> = 0..2;

/// Up to this horizon only the quick features are used: counting lines costs more than it saves.
const QUICK_HORIZON: i32 = 10;

/// Beyond this horizon the board is still open, and the features count differently.
const OPEN_HORIZON: i32 = 22;

/// For each of the three ranges of horizons, there are four sets of weights: a defender's and an
/// attacker's with an even number of empty cells, and then each one's with an odd number.
pub(crate) const WEIGHT_SETS: usize = 12;

/// In each set, a weight for each feature of [`MoveRater::rate`].
pub(crate) type Weights = [[i32; FEATURES]; WEIGHT_SETS];

/// Made by `cargo run --release -p c4-engine --features tools --example tune`.
pub(super) const WEIGHTS: Weights = [
    [25, 7, -552, 180, 183, 243, -93, 227, 0, 0, 0, 0, 0],
    [30, 26, -583, 46, 172, 67, -5, -72, 0, 0, 0, 0, 0],
    [20, 16, -570, 325, 349, 477, -41, 49, 0, 0, 0, 0, 0],
    [38, 17, -390, -78, 136, 179, 38, -43, 0, 0, 0, 0, 0],
    [33, 30, -7426, 30, 459, 471, -11, 48, 618, 42, 393, 43, 200],
    [28, 21, -6980, 69, 362, 339, 27, 168, 309, -61, 342, 54, -73],
    [36, 21, -6439, 44, 391, 812, 55, 200, 387, 68, 326, 126, 194],
    [28, 20, -7329, 145, 356, 471, 57, 128, 203, 79, 177, 22, -10],
    [28, 28, -4518, 199, 201, 626, -92, 23, 611, 159, 431, 35, 129],
    [29, 17, -5405, -147, 189, 598, -20, 229, 47, 107, 416, 42, 1],
    [47, 6, -9140, 46, 277, 477, 7, -86, 563, 80, 600, 190, 45],
    [28, 19, -4780, -10, 211, 273, -99, 94, 181, 60, 366, 67, -51],
];

/// What the slower features need to know about a node.
#[derive(Clone, Copy)]
struct LiveLines<B, V> {
    /// The rows that the side to move would get if the board just filled up.
    my_rows: B,
    mine: V,
    /// Those of `mine` that hold a disc.
    my_begun: V,
    theirs: V,
    their_begun: V,
}

/// Rates the moves of one node.
pub(super) struct MoveRater<'a, L: Layout, C: Cpu<L::Bitboard>> {
    lines: Lines<L, C>,
    at: &'a Child<L::Bitboard>,
    weights: &'a [i32; FEATURES],
    /// Only beyond `QUICK_HORIZON`.
    live: Option<LiveLines<L::Bitboard, C::Lanes>>,
}

impl<'a, B: Bitboard, L: Layout<Bitboard = B>, C: Cpu<B>> MoveRater<'a, L, C> {
    #[inline(always)]
    pub fn new(lines: Lines<L, C>, at: &'a Child<B>, weights: &'a Weights) -> Self {
        let node = &at.node;
        let mut live = None;
        if at.horizon() > QUICK_HORIZON {
            let [my_reach, their_reach] = lines.reachable(node);
            let [mine, my_begun, _] = lines.open(node.mine, my_reach & !node.my_threats);
            let [theirs, their_begun, _] =
                lines.open(node.theirs, their_reach & !node.their_threats);
            let my_rows = lines.layout.movers_rows(node.empty);
            live = Some(LiveLines { my_rows, mine, my_begun, theirs, their_begun });
        }
        let range = usize::from(live.is_some()) + usize::from(at.horizon() > OPEN_HORIZON);
        let parity = (node.empty.count() & 1) as usize;
        let set = 4 * range + 2 * parity + usize::from(at.is_attacker_to_move());
        Self { lines, at, weights: &weights[set], live }
    }

    /// How promising the move to `child` is.
    #[inline(always)]
    pub fn rate(&self, child: &Child<B>, history: &History) -> i32 {
        let (lines, at) = (self.lines, self.at);
        let spoils_own_threat = (lines.up(child.cell) & at.node.my_threats).count();
        let forced_plies = at.horizon() - child.horizon();
        // More moves are good if the mover has the turn again, and bad if the opponent has it.
        let turn_sign = 1 - 2 * (forced_plies & 1);
        let mobility = child.moves.count() * turn_sign;
        let new_threats = child.threats & !at.node.my_threats;
        let spare_moves = child.reduced.spare.count();
        let is_followers_row = i32::from((child.cell & lines.layout.masks().top_parity).any());
        let [anywhere, as_reply] = history.of(at, child.cell);
        let quick: [i32; QUICK_FEATURES] = [
            anywhere,
            as_reply,
            spoils_own_threat,
            forced_plies,
            mobility,
            new_threats.count(),
            spare_moves,
            is_followers_row,
        ];
        let Some(live) = self.live else { return weigh(quick, self.weights) };

        let [through_cell, _] = lines.holding(child.cell);
        let slow = [
            (new_threats & live.my_rows & child.node.empty).count(),
            lines.count(live.mine & through_cell),
            lines.count(live.my_begun & through_cell),
            lines.count(live.theirs & through_cell),
            lines.count(live.their_begun & through_cell),
        ];
        weigh(quick, self.weights) + weigh(slow, &self.weights[QUICK_FEATURES..])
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
