//! Where four moves lead, worked out side by side with a lane for each.

use c4_rules::Size;

use super::essence::Essence;
use super::node::{Node, by_field};
use crate::board::{Bits, Cpu, LANES, Lanes, Layout, Lines, Sets, Spread};

/// Up to this horizon, a search costs less than a look at the tables.
pub(super) const SHALLOW: i32 = 4;

/// A position with a real choice, once the forced moves that follow some move are played out.
#[derive(Clone, Copy)]
pub(super) struct Child<S> {
    /// That move.
    pub cell: S,
    /// All the threats that the mover had straight after it.
    pub threats: S,
    pub node: Node<S>,
    /// The moves that do not lose at once.
    pub moves: S,
    /// As a number: the plies in which the attacker has to win, so odd if it is to move.
    pub horizon: S,
    pub essence: Essence<S>,
}

impl<B: Bits> Child<B> {
    #[inline(always)]
    pub fn horizon(&self) -> i32 {
        self.horizon.word(0) as i32
    }

    /// Whether the side to move is the one that has to win.
    #[inline(always)]
    pub fn is_attackers(&self) -> bool {
        self.horizon() & 1 == 1
    }
}

/// The most children that a node has, in whole broods.
pub(super) const CHILDREN: usize = Size::LIMIT.next_multiple_of(LANES);

/// All the children of one node, field by field, so that a brood is stored as it is.
pub(super) struct Children<B>([[B; CHILDREN]; 13]);

impl<B: Bits> Children<B> {
    pub fn new() -> Self {
        Self([[B::NONE; _]; _])
    }

    /// Stores a brood from place `first` on.
    #[inline(always)]
    pub fn put(&mut self, first: usize, brood: &Child<impl Lanes<B>>) {
        let Child { cell, threats, node, moves, horizon, essence } = *brood;
        let Node { mine, theirs, empty, my_threats, their_threats } = node;
        #[rustfmt::skip]
        let fields = [
            cell, threats, moves, horizon, mine, theirs, empty, my_threats, their_threats,
            essence.mine, essence.theirs, essence.fronts, essence.spare,
        ];
        for (row, field) in self.0.iter_mut().zip(&fields) {
            row[first..][..LANES].copy_from_slice(&field.to_array());
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Child<B> {
        let field = |field: usize| self.0[field][index];
        Child {
            cell: field(0),
            threats: field(1),
            moves: field(2),
            horizon: field(3),
            node: Node {
                mine: field(4),
                theirs: field(5),
                empty: field(6),
                my_threats: field(7),
                their_threats: field(8),
            },
            essence: Essence {
                mine: field(9),
                theirs: field(10),
                fronts: field(11),
                spare: field(12),
            },
        }
    }
}

impl<B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Lines<L, C> {
    /// A brood with `node` in each lane, as if some move had led there.
    #[inline(always)]
    pub(super) fn root(&self, node: &Node<B>, horizon: i32) -> Child<C::Lanes> {
        let four = self.abreast();
        let (node, none) = (by_field!(node => four.cpu.each(*node)), four.cpu.each(B::NONE));
        let (moves, essence) = (four.safe_moves(&node), four.essence(&node));
        let horizon = four.cpu.each(B::from(horizon as u16));
        Child { cell: none, threats: none, node, moves, horizon, essence }
    }

    /// The children that `cells` lead to, with a bit for each lane that needs a search; or `None`
    /// if one of them plainly gives the side to move its way. An empty cell is no move.
    #[inline(always)]
    pub(super) fn brood(
        &self,
        parent: &Child<B>,
        cells: [B; LANES],
    ) -> Option<(Child<C::Lanes>, u8)> {
        let (four, start, cell) = (self.abreast(), &parent.node, self.cpu.lanes(cells));
        let number = |number: i32| B::from(number as u16);
        let (one, two) = (four.cpu.each(number(1)), four.cpu.each(number(2)));
        let is_used = !cell.where_empty();

        let mut node = four.play(&by_field!(start => four.cpu.each(*start)), cell);
        let (threats, mut horizon) = (node.their_threats, four.cpu.each(parent.horizon).minus(one));
        let moves = loop {
            let moves = four.safe_moves(&node);
            let is_going_on = !(horizon ^ two).where_empty() & is_used;
            let forced = moves & moves.without_first().where_empty() & is_going_on;
            if forced.is_empty() {
                break moves;
            }
            let (next, stays) = (four.play(&node, forced), forced.where_empty());
            node = by_field!(next, node => stays.pick(*node, *next));
            horizon = horizon.plus(!stays);
        };

        // Each move takes one from both, so this is the same all through a search.
        let slack = start.empty.count() - parent.horizon();
        let is_odd = !((horizon ^ four.cpu.each(number(slack))) & one).where_empty();
        let follow_up = four.follow_up(&node, is_odd);
        let mut in_time = 0;
        for (lane, unreached) in follow_up.unreached.to_array().into_iter().enumerate() {
            in_time |= u8::from(unreached.count() + 1 >= slack) << lane;
        }

        // From here on, a bit for each lane.
        let (used, defenders) = (!cell.empty_lanes() & 15, (horizon & one).empty_lanes());
        let is_won = in_time & !follow_up.fours.empty_lanes();
        let beaten = moves.empty_lanes() | follow_up.chances.empty_lanes() & (!defenders | is_won);
        let welcome = if parent.is_attackers() { defenders } else { !defenders };
        if used & beaten & welcome != 0 {
            return None;
        }
        let shallow = !(horizon.minus(four.cpu.each(number(SHALLOW + 1))) >> 8).empty_lanes();
        for bit in u64::from(used & !beaten & shallow).each() {
            let lane = bit.first_index() as usize;
            let (node, horizon) =
                (by_field!(node => node.to_array()[lane]), horizon.to_array()[lane].word(0));
            if self.wins_soon(&node, moves.to_array()[lane], horizon as i32)
                == parent.is_attackers()
            {
                return None;
            }
        }
        let essence = four.essence(&node);
        Some((Child { cell, threats, node, moves, horizon, essence }, used & !beaten & !shallow))
    }
}
