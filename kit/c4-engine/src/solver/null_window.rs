//! Finding a score with a series of null-window searches, as MTD(f) does.
//!
//! A null-window search has alpha and beta one apart, so it prunes the most and answers only
//! "is the score at least beta?". Each answer moves one bound, until the bounds meet.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{MutexGuard, PoisonError};
use std::thread;

use c4_rules::Position;

use super::{Goal, Solver};
use crate::board::{Bitboard, Cpu, Job, Layout, Lines};
use crate::score::{horizon, loss_to, win_with};
use crate::search::{Node, Search, Team, ThreadMemory};
use crate::{Bounds, Limit, Score};

/// Ends within this many plies are ruled out first, by iterative deepening.
const QUICK_END_PLIES: i32 = 12;

/// So are ends that leave at least this many cells empty.
const QUICK_END_CELLS: i32 = 22;

/// Narrows the bounds on a position's score until `goal` or `limit` is reached.
pub(super) struct NullWindowSearch<'a> {
    pub solver: &'a Solver,
    /// The side to move must have no win at once.
    pub position: &'a Position,
    pub goal: Goal,
    pub limit: &'a Limit,
    pub progress: &'a dyn Fn(Bounds),
}

impl Job for NullWindowSearch<'_> {
    type Output = Bounds;

    fn run<B: Bitboard, L: Layout<Bitboard = B>, C: Cpu<B>>(self, lines: Lines<L, C>) -> Bounds {
        let Self { solver, position, goal, limit, progress } = self;
        let node = lines.node(position);
        let empty = position.empty_cells() as i32;
        let mut bounds = Bounds::between(loss_to(1, empty), win_with(2, empty));
        while let Some(beta) = next_beta(bounds, goal, empty) {
            progress(bounds);
            let search = |limit: &Limit, team: Option<&Team>| {
                solver.search_on_this_thread(lines, node, horizon(empty, beta), limit, team)
            };
            let Some(attacker_wins) = solver.search_on_idle_threads(limit, search) else { break };
            let is_attacker = beta > 0;
            if attacker_wins == is_attacker {
                bounds.lower = Score(beta);
            } else {
                bounds.upper = Score(beta - 1);
            }
        }
        bounds
    }
}

/// The `beta` of the next search, or `None` if `goal` is reached.
fn next_beta(bounds: Bounds, goal: Goal, empty: i32) -> Option<i32> {
    let (lower, upper) = (bounds.lower.0, bounds.upper.0);
    if goal.is_reached(bounds) {
        return None;
    }
    if let Goal::AtLeast(Score(beta)) = goal {
        return Some(beta);
    }
    // Quick ends first. They are cheap to rule out, and on a large board they are all that can
    // be found.
    let quickest = std::cmp::min_by_key(upper, lower + 1, |&beta| horizon(empty, beta));
    if horizon(empty, quickest) <= QUICK_END_PLIES.max(empty - QUICK_END_CELLS) {
        return Some(quickest);
    }
    // Then who wins, and then whether they win one move sooner. Finding a win costs far less than
    // ruling one out, and this order has to rule out only one.
    Some(if lower >= 0 {
        lower + 1
    } else if upper <= 0 {
        upper
    } else {
        // The first to be tried as the attacker is the side that would not fill the last cell.
        1 - empty % 2
    })
}

impl Solver {
    /// Whether the attacker wins from `node` within `horizon`. `None` if the search was stopped.
    fn search_on_this_thread<B: Bitboard>(
        &self,
        lines: Lines<impl Layout<Bitboard = B>, impl Cpu<B>>,
        node: Node<B>,
        horizon: i32,
        limit: &Limit,
        team: Option<&Team>,
    ) -> Option<bool> {
        let idle = self.idle_memories().pop();
        let mut own =
            idle.unwrap_or_else(|| ThreadMemory::new::<B>(self.shared.tuning.cache_buckets));
        let answer =
            Search::new(lines, &self.shared, &mut own, limit, team).attacker_wins(node, horizon);
        if let Some(team) = team
            && answer.is_some()
        {
            team.finish();
        }
        self.idle_memories().push(own);
        answer
    }

    fn idle_memories(&self) -> MutexGuard<'_, Vec<ThreadMemory>> {
        self.idle_memories.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `search` alone if that is quick, and otherwise also on each thread that is idle.
    fn search_on_idle_threads(
        &self,
        limit: &Limit,
        search: impl Fn(&Limit, Option<&Team>) -> Option<bool> + Sync,
    ) -> Option<bool> {
        if self.threads() == 1 {
            return search(limit, None);
        }
        let mut solo_nodes = self.shared.tuning.solo_nodes;
        let helpers = loop {
            let answer = search(&limit.or_nodes(solo_nodes), None);
            if answer.is_some() || limit.is_reached(solo_nodes) {
                return answer;
            }
            match self.reserve_idle_threads() {
                0 => solo_nodes *= 4,
                helpers => break helpers,
            }
        };
        let team = Team::new(helpers + 1);
        let answer = thread::scope(|scope| {
            let work = || search(limit, Some(&team));
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (0..helpers).filter_map(spawn).collect();
            let mut answer = work();
            for other in others {
                answer = answer.or(other.join().expect("a search panicked"));
            }
            answer
        });
        self.busy_threads.fetch_sub(helpers, Relaxed);
        // A thread that sees one of its ancestors solved returns to it. If that entry has been
        // replaced by then, it gives up altogether, and in rare cases all of them do.
        if answer.is_none() && !limit.is_reached(u64::MAX) { search(limit, None) } else { answer }
    }

    /// Marks all idle threads as busy, and returns how many there were.
    fn reserve_idle_threads(&self) -> usize {
        let busy = self.busy_threads.fetch_max(self.threads(), Relaxed);
        self.threads().saturating_sub(busy)
    }
}
