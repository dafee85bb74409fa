//! The history heuristic: how well a move to each cell has done lately. Neighbouring branches of
//! the tree then tend to choose the same moves, which makes more transpositions.
//!
//! A cell has one record for wherever it is played, and one as the reply to each other move (the
//! *countermove* heuristic). The attacker and the defender each have their own.

use super::children::Child;
use crate::board::Bitboard;

/// Cells are told apart by their bit, modulo this. On the widest boards two cells may so share a
/// record, which can only cost time.
const CELLS: usize = 64;

/// The record of a move that always succeeds. One that always fails has its negative.
const BEST: i16 = 1024;

/// A record is divided by 2 to this power before it is used as a feature.
const FEATURE_SHIFT: i32 = 5;

/// One side's records.
#[derive(Clone, Debug)]
struct Records {
    anywhere: [i16; CELLS],
    /// By the move that led to the node.
    as_reply: [[i16; CELLS]; CELLS],
}

/// The defender's records, and the attacker's.
#[derive(Debug)]
pub(super) struct History(Box<[Records; 2]>);

impl History {
    pub fn new() -> Self {
        let none = Records { anywhere: [0; _], as_reply: [[0; _]; _] };
        Self(Box::new([none.clone(), none]))
    }

    /// How well the move from `at` to `cell` has done: anywhere, and as a reply to the same move.
    #[inline(always)]
    pub fn of<B: Bitboard>(&self, at: &Child<B>, cell: B) -> [i32; 2] {
        let records = &self.0[usize::from(at.is_attacker_to_move())];
        let anywhere = records.anywhere[index(cell)];
        let as_reply = records.as_reply[index(at.cell)][index(cell)];
        [i32::from(anywhere) >> FEATURE_SHIFT, i32::from(as_reply) >> FEATURE_SHIFT]
    }

    /// Notes that the move `best` caused a cut-off at a node, after those in `failed` had not.
    #[inline(always)]
    pub fn update<B: Bitboard>(&mut self, at: &Child<B>, best: B, failed: B) {
        let records = &mut self.0[usize::from(at.is_attacker_to_move())];
        for cell in at.moves.bits() {
            let target = BEST * (i16::from(cell == best) - i16::from((cell & failed).any()));
            // A record moves an eighth of the way to its target, or a quarter for the rarer
            // replies. One that was not tried fades towards 0 half as fast.
            let shift = 3 + i32::from(target == 0);
            let anywhere = &mut records.anywhere[index(cell)];
            *anywhere += (target - *anywhere) >> shift;
            let as_reply = &mut records.as_reply[index(at.cell)][index(cell)];
            *as_reply += (target - *as_reply) >> (shift - 1);
        }
    }
}

#[inline(always)]
fn index(cell: impl Bitboard) -> usize {
    cell.lowest_index() as usize % CELLS
}
