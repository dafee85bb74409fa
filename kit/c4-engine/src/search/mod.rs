//! The exact search. It answers one question: is the score of this position at least `beta`?
//!
//! Every function here is fail-soft: a result of `beta` or more is a lower bound on the score, and
//! anything less is an upper bound. `None` means that the search was told to stop.

mod follow_up;
mod node;
mod order;
mod table;
mod team;

use arrayvec::ArrayVec;
use c4_rules::Size;
pub(crate) use node::{Node, horizon, loss_to, win_with};
#[cfg(feature = "tools")]
pub(crate) use order::HISTORY;
pub(crate) use order::{Queue, WEIGHTS, Weights};
pub(crate) use table::Memory;
pub(crate) use team::Team;

use crate::Limit;
use crate::board::{Bits, Cpu, Layout, Lines};
use node::Choice;
use order::{History, Prospects, rate_roughly};
use table::{Key, Table};

/// Up to this horizon, a search costs less than a visit to the table.
const SHALLOW: i32 = 4;

/// Up to this horizon, a careful move order costs more than it saves.
const ROUGHLY_ORDERED: i32 = 10;

/// From this horizon up, threads share out a node's moves.
const SHARED: i32 = 17;

/// One thread's search.
pub(crate) struct Search<'a, L: Layout, C> {
    lines: Lines<L, C>,
    table: Table<'a, L::Bits>,
    weights: &'a Weights,
    history: History,
    limit: &'a Limit,
    team: Option<&'a Team>,
    /// The positions with a real choice that have been searched.
    pub nodes: u64,
}

/// Where a move leads, once forced moves are played out.
#[derive(Clone, Copy)]
struct Child<B> {
    choice: Choice<B>,
    key: Key<B>,
    cell: B,
}

type Children<B> = ArrayVec<Child<B>, { Size::LIMIT }>;

impl<'a, B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Search<'a, L, C> {
    pub fn new(
        lines: Lines<L, C>,
        table: Table<'a, B>,
        weights: &'a Weights,
        limit: &'a Limit,
        team: Option<&'a Team>,
    ) -> Self {
        Self { lines, table, weights, history: History::new(), limit, team, nodes: 0 }
    }

    /// Whether the score of `node` is at least `beta`, as a bound.
    pub fn test(&mut self, node: Node<B>, beta: i32) -> Option<i32> {
        self.lines.cpu.run(
            #[inline(always)]
            || match self.lines.settle(node, 1, beta) {
                Err(score) => Some(score),
                Ok(choice) => self.visit(&self.child(choice, B::NONE)),
            },
        )
    }

    #[inline(always)]
    fn child(&self, mut choice: Choice<B>, cell: B) -> Child<B> {
        self.lines.drop_dead_discs(&mut choice.node);
        let key = self.table.key(&self.lines.layout, &choice);
        self.table.prefetch(&key);
        Child { choice, key, cell }
    }

    /// What the table knows about `child`, from its parent's side.
    #[inline(always)]
    fn recall(&self, child: &Child<B>) -> Option<i32> {
        Some(child.choice.sign * self.table.probe(&child.key, child.choice.beta)?)
    }

    /// The bound for `child` from its parent's side: from the table, or by a search that it keeps.
    #[inline(always)]
    fn visit(&mut self, child: &Child<B>) -> Option<i32> {
        if let Some(score) = self.recall(child) {
            return Some(score);
        }
        self.lines.cpu.run(
            #[inline(always)]
            || {
                let before = self.nodes;
                self.nodes += 1;
                if before % 256 == 255 && self.must_stop() {
                    return None;
                }
                let score = self.branch(child)?;
                self.table.store(&child.key, child.choice.beta, score, self.nodes - before);
                Some(child.choice.sign * score)
            },
        )
    }

    #[cold]
    fn must_stop(&self) -> bool {
        self.limit.is_reached(self.nodes) || self.team.is_some_and(Team::is_done)
    }

    /// Looks for a cheap answer among all the moves first, and only then searches any of them.
    #[inline(always)]
    fn branch(&mut self, parent: &Child<B>) -> Option<i32> {
        let (lines, at) = (self.lines, &parent.choice);
        let mut best = i32::MIN;

        let mut children = Children::new();
        for cell in at.moves.each() {
            match lines.settle(lines.play(&at.node, cell), -1, at.beta) {
                Err(score) => best = best.max(score),
                Ok(choice) if choice.horizon <= SHALLOW => best = best.max(self.shallow(&choice)),
                Ok(choice) => children.push(self.child(choice, cell)),
            }
            if best >= at.beta {
                return Some(best);
            }
        }

        // Ranking first gives the children's table entries time to arrive from memory.
        let mut queue = self.rank(parent, &children);
        for (index, child) in children.iter().enumerate() {
            if let Some(score) = self.recall(child) {
                if score >= at.beta {
                    return Some(score);
                }
                best = best.max(score);
                queue.remove(index);
            }
        }

        let team = self.team.filter(|_| at.horizon >= SHARED);
        let mut failed = B::NONE;
        while let Some(rank) = queue.pop() {
            let child = &children[Queue::index(rank)];
            let mut _claim = None;
            if let Some(team) = team {
                // Another thread may have answered for this whole node by now.
                if let Some(score) = self.table.probe(&parent.key, at.beta) {
                    return Some(score);
                }
                // The first move usually settles a node, so all threads work on it. If it does
                // not, the others usually fail too, and are shared out.
                if failed.any() && team.is_claimed(child.key.bucket()) && queue.put_off(rank) {
                    continue;
                }
                _claim = Some(team.claim(child.key.bucket()));
            }
            best = best.max(self.visit(child)?);
            if best >= at.beta {
                self.history.reward(at, child.cell, failed);
                break;
            }
            failed = failed | child.cell;
        }
        Some(best)
    }

    /// The children, most promising first.
    #[inline(always)]
    fn rank(&self, parent: &Child<B>, children: &Children<B>) -> Queue {
        let (at, mut queue) = (&parent.choice, Queue::new());
        if at.horizon <= ROUGHLY_ORDERED {
            for (index, Child { choice, cell, .. }) in children.iter().enumerate() {
                queue.push(index, rate_roughly(at, choice, self.history.of(at, *cell)));
            }
        } else {
            let prospects = Prospects::new(self.lines, at, self.weights);
            for (index, Child { choice, cell, .. }) in children.iter().enumerate() {
                queue.push(
                    index,
                    prospects.rate(*cell, choice, parent.cell, self.history.of(at, *cell)),
                );
            }
        }
        queue
    }

    /// A search with no table and no move order, from the parent's side.
    #[inline(always)]
    fn shallow(&self, at: &Choice<B>) -> i32 {
        let lines = self.lines;
        lines.cpu.run(
            #[inline(always)]
            || {
                let mut best = i32::MIN;
                for cell in at.moves.each() {
                    best = best.max(match lines.settle(lines.play(&at.node, cell), -1, at.beta) {
                        Err(score) => score,
                        Ok(choice) => self.shallow(&choice),
                    });
                    if best >= at.beta {
                        break;
                    }
                }
                at.sign * best
            },
        )
    }
}
