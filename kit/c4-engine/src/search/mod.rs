//! The exact search. It answers one question: can one side, the *attacker*, force a win within so
//! many plies, the *horizon*? `None` means that the search was told to stop.

mod brood;
mod essence;
mod follow_up;
mod memo;
mod memory;
mod node;
mod order;
mod queue;
mod recent;
mod table;
mod team;

use brood::{CHILDREN, Child, Children, SHALLOW};
pub(crate) use memo::Memo;
use memo::{FLEETING, Place};
pub(crate) use memory::Memory;
pub(crate) use node::Node;
#[cfg(feature = "tools")]
pub(crate) use order::HISTORY;
use order::{History, Prospects};
pub(crate) use order::{WEIGHTS, Weights};
pub(crate) use queue::Queue;
use table::Key;
pub(crate) use team::Team;

use crate::Limit;
use crate::board::{Bits, Cpu, LANES, Layout, Lines, Sets};

/// From this horizon up, threads share out a node's moves.
const SHARED: i32 = 22;
const _: () = assert!(SHARED > FLEETING);

/// One thread's search.
pub(crate) struct Search<'a, L: Layout, C> {
    lines: Lines<L, C>,
    memo: Memo<'a, L::Bits>,
    weights: &'a Weights,
    history: History,
    limit: &'a Limit,
    team: Option<&'a Team>,
    /// The nodes above this one that other threads may be searching too, with their horizons.
    shared_path: Vec<(Key<L::Bits>, i32)>,
    /// The positions with a real choice that have been searched.
    pub nodes: u64,
}

/// The children of one node, and where each one's result is kept.
struct Family<B> {
    children: Children<B>,
    places: [Place<B>; CHILDREN],
}

impl<'a, B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Search<'a, L, C> {
    pub fn new(
        lines: Lines<L, C>,
        memo: Memo<'a, B>,
        weights: &'a Weights,
        limit: &'a Limit,
        team: Option<&'a Team>,
    ) -> Self {
        let (history, shared_path) = (History::new(), Vec::new());
        Self { lines, memo, weights, history, limit, team, shared_path, nodes: 0 }
    }

    /// Whether the attacker wins from `node` within `horizon`, which is at least 2.
    pub fn test(&mut self, mut node: Node<B>, mut horizon: i32) -> Option<bool> {
        let lines = self.lines;
        lines.cpu.run(
            #[inline(always)]
            || {
                loop {
                    match lines.safe_moves(&node) {
                        moves if horizon <= SHALLOW => {
                            return Some(lines.wins_soon(&node, moves, horizon));
                        }
                        moves if !moves.any() => return Some(horizon % 2 == 0),
                        moves if moves.without_first().any() => break,
                        forced => (node, horizon) = (lines.play(&node, forced), horizon - 1),
                    }
                }
                let new = || Family { children: Children::new(), places: [Place::NONE; _] };
                let (mut top, mut below) =
                    (new(), Vec::from_iter((SHALLOW..horizon).map(|_| new())));
                top.children.put(0, &lines.root(&node, horizon));
                self.memo.locate(&lines.layout, &top.children.get(0), &mut top.places[0]);
                match self.recall(&top, 0) {
                    None => self.visit(&top, 0, &mut below),
                    known => known,
                }
            },
        )
    }

    #[inline(always)]
    fn recall(&self, family: &Family<B>, index: usize) -> Option<bool> {
        self.memo.recall(self.lines, &family.children.get(index), &family.places[index])
    }

    /// Finds out whether the attacker wins from a child, and keeps the result. `below` has room for
    /// a family at each later ply.
    #[inline(always)]
    fn visit(&mut self, family: &Family<B>, index: usize, below: &mut [Family<B>]) -> Option<bool> {
        self.lines.cpu.run(
            #[inline(always)]
            || {
                let (before, place) = (self.nodes, &family.places[index]);
                self.nodes += 1;
                if before % 128 == 127 && self.must_stop() {
                    return None;
                }
                let has_move =
                    self.has_good_move(&family.children.get(index), &place.key, below)?;
                let at = family.children.get(index);
                let wins = has_move == at.is_attackers();
                self.memo.store(&self.lines.layout, &at, place, wins, self.nodes - before);
                Some(wins)
            },
        )
    }

    /// Whether the limit is reached, or another thread has answered for a node above this one.
    #[cold]
    fn must_stop(&self) -> bool {
        let is_answered = |(key, horizon): &_| self.memo.table.probe(key, *horizon).is_some();
        self.limit.is_reached(self.nodes)
            || self.team.is_some_and(Team::is_done)
            || self.shared_path.iter().any(is_answered)
    }

    /// Whether the side to move gets its way. It looks for a cheap answer among all the moves first,
    /// and only then searches any of them.
    #[inline(always)]
    fn has_good_move(
        &mut self,
        at: &Child<B>,
        key: &Key<B>,
        below: &mut [Family<B>],
    ) -> Option<bool> {
        let (family, below) = below.split_first_mut().expect("there is one for each ply");
        let mut moves = at.essence.distinct(at.moves, at.is_attackers());
        // A bit for each child whose result is not known.
        let (mut open, mut first) = (0_u64, 0);
        while moves.any() {
            let mut cells = [B::NONE; LANES];
            for cell in &mut cells {
                (*cell, moves) = (moves ^ moves.without_first(), moves.without_first());
            }
            let Some((brood, lanes)) = self.lines.brood(at, cells) else { return Some(true) };
            family.children.put(first, &brood);
            open |= u64::from(lanes) << first;
            first += LANES;
        }

        for index in indices(open) {
            let (child, place) = (family.children.get(index), &mut family.places[index]);
            self.memo.locate(&self.lines.layout, &child, place);
        }
        let mut is_known = false;
        for index in indices(open) {
            let known = self.recall(family, index);
            open ^= u64::from(known.is_some()) << index;
            is_known |= known == Some(at.is_attackers());
        }
        if is_known {
            return Some(true);
        }
        let queue = self.rank(at, &family.children, open);
        self.search_in_turn(at, key, family, queue, below)
    }

    /// The children whose bits are set in `open`, most promising first.
    #[inline(always)]
    fn rank(&self, at: &Child<B>, children: &Children<B>, open: u64) -> Queue {
        let mut queue = Queue::new();
        if open.without_first().any() {
            let prospects = Prospects::new(self.lines, at, self.weights);
            for index in indices(open) {
                let child = children.get(index);
                queue.push(index, prospects.rate(&child, self.history.of(at, child.cell)));
            }
        } else if open.any() {
            queue.push(open.first_index() as usize, 0);
        }
        queue
    }

    /// Whether any child in `queue` gives the side to move its way.
    #[inline(always)]
    fn search_in_turn(
        &mut self,
        at: &Child<B>,
        key: &Key<B>,
        family: &Family<B>,
        mut queue: Queue,
        below: &mut [Family<B>],
    ) -> Option<bool> {
        let team = self.team.filter(|_| at.horizon() >= SHARED);
        let mut failed = B::NONE;
        while let Some(rank) = queue.pop() {
            let index = Queue::index(rank);
            let mut _claim = None;
            if let Some(team) = team {
                // The first move usually settles a node, so all threads work on it. If it does
                // not, the others usually fail too, and are shared out.
                let bucket = family.places[index].key.bucket();
                if failed.any() && team.is_claimed(bucket) && queue.put_off(rank) {
                    continue;
                }
                _claim = Some(team.claim(bucket));
                self.shared_path.push((*key, at.horizon()));
            }
            // The search of an earlier move may have come across this one's position.
            let wins = match if failed.any() { self.recall(family, index) } else { None } {
                None => self.visit(family, index, below),
                known => known,
            };
            if team.is_some() {
                self.shared_path.pop();
                if let Some(wins) = self.memo.table.probe(key, at.horizon()) {
                    return Some(wins == at.is_attackers());
                }
            }
            let cell = family.children.get(index).cell;
            if wins? == at.is_attackers() {
                self.history.reward(at, cell, failed);
                return Some(true);
            }
            failed = failed | cell;
        }
        Some(false)
    }
}

#[inline(always)]
fn indices(bits: u64) -> impl Iterator<Item = usize> {
    bits.each().map(|bit| bit.first_index() as usize)
}
