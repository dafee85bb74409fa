//! The search that runs. It adds these to `simple.rs`, none of which changes an answer:
//!
//! - Four moves are played at once (`expand.rs`).
//! - All of a node's children are looked up in the tables before any is searched: an *enhanced
//!   transposition cut-off*.
//! - The most promising move is searched first (`move_ordering.rs`).
//! - Threads share the work (`team.rs`).
//!
//! A result of `None` means that the search was told to stop.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::children::{Child, Children, MOST_CHILDREN};
use super::expand::Expansion;
use super::history::History;
use super::move_ordering::MoveRater;
use super::move_queue::MoveQueue;
use super::node::{Node, SHALLOW};
use super::shared_table::SharedTable;
use super::tables::{Address, Tables};
use super::team::Team;
use super::thread_memory::ThreadMemory;
use super::transposition_table::Key;
use super::tuning::Tuning;
use crate::Limit;
use crate::board::{BitOps, Bitboard, Cpu, LANES, Layout, Lines};

/// A search looks at the clock and at the other threads once in this many nodes.
const CHECK_INTERVAL: u64 = 128;

/// It reports its nodes, and looks for a larger table, once in this many.
const REPORT_INTERVAL: u64 = 1 << 15;

/// What all the searches of one solver share.
#[derive(Debug)]
pub(crate) struct Shared {
    pub table: SharedTable,
    pub tuning: Tuning,
    /// How many positions they have expanded.
    pub nodes: AtomicU64,
}

/// One thread's search.
pub(crate) struct Search<'a, L: Layout, C> {
    lines: Lines<L, C>,
    tables: Tables<'a, L::Bitboard>,
    shared: &'a Shared,
    history: &'a mut History,
    limit: &'a Limit,
    team: Option<&'a Team>,
    /// The nodes above this one that other threads may be searching too, with their horizons.
    shared_ancestors: Vec<(Key<L::Bitboard>, i32)>,
    /// How many positions this search has expanded.
    nodes: u64,
}

/// One level of the search's stack: a node's children, and where each one's result is kept.
struct Frame<B> {
    children: Children<B>,
    addresses: [Address<B>; MOST_CHILDREN],
}

impl<B: Bitboard> Frame<B> {
    fn new() -> Self {
        Self { children: Children::new(), addresses: [Address::NONE; _] }
    }
}

/// A set of a frame's children, as a bit for each index.
type ChildSet = u64;

impl<'a, B: Bitboard, L: Layout<Bitboard = B>, C: Cpu<B>> Search<'a, L, C> {
    pub fn new(
        lines: Lines<L, C>,
        shared: &'a Shared,
        own: &'a mut ThreadMemory,
        limit: &'a Limit,
        team: Option<&'a Team>,
    ) -> Self {
        Self {
            lines,
            tables: Tables::new(&shared.table, &mut own.dominance_cache, &shared.tuning),
            shared,
            history: &mut own.history,
            limit,
            team,
            shared_ancestors: Vec::new(),
            nodes: 0,
        }
    }

    /// Whether the attacker wins from `node` within `horizon`, which is at least 2.
    pub fn attacker_wins(mut self, mut node: Node<B>, mut horizon: i32) -> Option<bool> {
        let lines = self.lines;
        let wins = lines.cpu.run(
            #[inline(always)]
            || loop {
                let moves = lines.non_losing_moves(&node);
                if horizon <= SHALLOW {
                    return Some(lines.attacker_wins_soon(&node, moves, horizon));
                }
                match moves.count() {
                    0 => return Some(horizon % 2 == 0),
                    1 => (node, horizon) = (lines.play(&node, moves), horizon - 1),
                    _ => return self.search_root(&node, horizon),
                }
            },
        );
        self.shared.nodes.fetch_add(self.nodes % REPORT_INTERVAL, Relaxed);
        wins
    }

    /// The same, for a node that has a choice of moves.
    #[inline(always)]
    fn search_root(&mut self, node: &Node<B>, horizon: i32) -> Option<bool> {
        let mut top = Frame::new();
        let mut stack: Vec<_> = (SHALLOW..horizon).map(|_| Frame::new()).collect();
        top.children.set_batch(0, &self.lines.root(node, horizon));
        self.tables.locate(&self.lines.layout, &top.children.get(0), &mut top.addresses[0]);
        match self.probe(&top, 0) {
            None => self.search(&top, 0, &mut stack),
            known => known,
        }
    }

    /// Whether the attacker wins from a child, if the tables know.
    #[inline(always)]
    fn probe(&self, frame: &Frame<B>, index: usize) -> Option<bool> {
        self.tables.probe(self.lines, &frame.children.get(index), &frame.addresses[index])
    }

    /// Finds out whether the attacker wins from a child, and stores the result. `stack` has a
    /// frame for each later ply.
    #[inline(always)]
    fn search(&mut self, frame: &Frame<B>, index: usize, stack: &mut [Frame<B>]) -> Option<bool> {
        self.lines.cpu.run(
            #[inline(always)]
            || {
                let nodes_before = self.nodes;
                self.nodes += 1;
                if self.nodes.is_multiple_of(CHECK_INTERVAL) && self.must_stop() {
                    return None;
                }
                let address = &frame.addresses[index];
                let succeeds = self.succeeds(&frame.children.get(index), &address.key, stack)?;
                // Reading the child again is cheaper than keeping it through the recursion.
                let at = frame.children.get(index);
                let wins = succeeds == at.is_attacker_to_move();
                self.tables.store(
                    &self.lines.layout,
                    &at,
                    address,
                    wins,
                    self.nodes - nodes_before,
                );
                Some(wins)
            },
        )
    }

    /// Whether the limit is reached, or another thread has made this one's work needless.
    #[cold]
    fn must_stop(&mut self) -> bool {
        if self.nodes.is_multiple_of(REPORT_INTERVAL) {
            self.shared.nodes.fetch_add(REPORT_INTERVAL, Relaxed);
            let threads = self.team.map_or(1, |team| team.threads);
            self.tables.grow_for(&self.shared.table, self.nodes * threads as u64);
        }
        let is_solved =
            |(key, horizon): &_| self.tables.transpositions.probe(key, *horizon).is_some();
        self.limit.is_reached(self.nodes)
            || self.team.is_some_and(Team::is_done)
            || self.shared_ancestors.iter().any(is_solved)
    }

    /// Whether the side to move succeeds. The cheap ways to find a good move are tried on all the
    /// moves before any is searched.
    #[inline(always)]
    fn succeeds(&mut self, at: &Child<B>, key: &Key<B>, stack: &mut [Frame<B>]) -> Option<bool> {
        let (frame, stack) = stack.split_first_mut().expect("there is a frame for each ply");
        // An unoptimised build gives all this a huge stack frame. As a call of its own, that is
        // gone before the recursion. An optimised build inlines it anyway.
        let queue = self.lines.cpu.run(
            #[inline(always)]
            || {
                let unsettled = self.expand_all(at, frame)?;
                let unknown = self.probe_all(at, frame, unsettled)?;
                Some(self.order(at, &frame.children, unknown))
            },
        );
        let Some(queue) = queue else { return Some(true) };
        self.search_in_order(at, key, frame, queue, stack)
    }

    /// Fills `frame` with the children of `at`, and returns those that are not settled at a glance.
    /// `None` if one of the moves succeeds.
    #[inline(always)]
    fn expand_all(&self, at: &Child<B>, frame: &mut Frame<B>) -> Option<ChildSet> {
        let mut moves = at.reduced.distinct_moves(at.moves, at.is_attacker_to_move());
        let mut all_unsettled = 0;
        let mut batch_number = 0;
        while moves.any() {
            let mut cells = [B::NONE; LANES];
            for cell in &mut cells {
                *cell = moves.lowest();
                moves = moves.without_lowest();
            }
            let Expansion::Children { batch, unsettled } = self.lines.expand(at, cells) else {
                return None;
            };
            frame.children.set_batch(batch_number, &batch);
            all_unsettled |= ChildSet::from(unsettled.0) << (batch_number * LANES);
            batch_number += 1;
        }
        Some(all_unsettled)
    }

    /// Looks `children` up, and returns those that the tables do not know. `None` if one of the
    /// moves is known to succeed.
    #[inline(always)]
    fn probe_all(
        &self,
        at: &Child<B>,
        frame: &mut Frame<B>,
        children: ChildSet,
    ) -> Option<ChildSet> {
        // All are prefetched before any is read, so that the waits for memory overlap.
        for index in children.indices() {
            let child = frame.children.get(index);
            self.tables.locate(&self.lines.layout, &child, &mut frame.addresses[index]);
        }
        let mut unknown = children;
        let mut is_cut_off = false;
        for index in children.indices() {
            let wins = self.probe(frame, index);
            unknown ^= ChildSet::from(wins.is_some()) << index;
            is_cut_off |= wins == Some(at.is_attacker_to_move());
        }
        (!is_cut_off).then_some(unknown)
    }

    /// The children in `wanted`, most promising first.
    #[inline(always)]
    fn order(&self, at: &Child<B>, children: &Children<B>, wanted: ChildSet) -> MoveQueue {
        let mut queue = MoveQueue::new();
        if wanted.without_lowest().any() {
            let rater = MoveRater::new(self.lines, at, &self.shared.tuning.weights);
            for index in wanted.indices() {
                let child = children.get(index);
                queue.push(index, rater.rate(&child, self.history));
            }
        } else if wanted.any() {
            queue.push(wanted.lowest_index() as usize, 0);
        }
        queue
    }

    /// Searches the moves in `queue` until one succeeds, and returns whether one did.
    #[inline(always)]
    fn search_in_order(
        &mut self,
        at: &Child<B>,
        key: &Key<B>,
        frame: &Frame<B>,
        mut queue: MoveQueue,
        stack: &mut [Frame<B>],
    ) -> Option<bool> {
        let team = self.team.filter(|_| at.horizon() >= self.shared.tuning.split_horizon);
        let mut failed = B::NONE;
        while let Some(next) = queue.pop() {
            let index = next.index();
            let mut _claim = None;
            if let Some(team) = team {
                // The first move usually succeeds, so all threads work on it. If it fails, the
                // others usually fail too, and are shared out.
                let hash = frame.addresses[index].key.hash();
                if failed.any() && team.is_claimed(hash) && queue.defer(next) {
                    continue;
                }
                _claim = Some(team.claim(hash));
                self.shared_ancestors.push((*key, at.horizon()));
            }
            // The search of an earlier move may have come across this one's position.
            let known = if failed.any() { self.probe(frame, index) } else { None };
            let wins = match known {
                None => self.search(frame, index, stack),
                known => known,
            };
            if team.is_some() {
                self.shared_ancestors.pop();
                // Another thread may have solved this node meanwhile.
                if let Some(wins) = self.tables.transpositions.probe(key, at.horizon()) {
                    return Some(wins == at.is_attacker_to_move());
                }
            }
            let cell = frame.children.get(index).cell;
            if wins? == at.is_attacker_to_move() {
                self.history.update(at, cell, failed);
                return Some(true);
            }
            failed = failed | cell;
        }
        Some(false)
    }
}
