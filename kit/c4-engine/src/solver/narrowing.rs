//! The questions that are put to the search, and the threads that answer them.

use std::sync::PoisonError;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use c4_rules::Position;

use super::{Goal, Solver};
use crate::board::{Bits, Cpu, Job, Layout, Lines};
use crate::score::{horizon, loss_to, win_with};
use crate::search::{Memo, Memory, Search, Team};
use crate::{Bounds, Limit, Score};

/// A search runs alone for this many nodes at a time, and then looks for idle threads.
const SOLO_NODES: u64 = 4096;

/// Narrows a position's score down with one yes-or-no question after another.
pub(super) struct Narrowing<'a> {
    pub solver: &'a Solver,
    pub position: &'a Position,
    pub goal: Goal,
    pub limit: &'a Limit,
}

impl Job for Narrowing<'_> {
    type Output = Bounds;

    fn run<B: Bits, L: Layout<Bits = B>, C: Cpu<B>>(self, lines: Lines<L, C>) -> Bounds {
        let Self { solver, position, goal, limit } = self;
        let (node, empty) = (lines.node(position), position.empty_cells() as i32);
        let mut bounds = Bounds::between(loss_to(1, empty), win_with(2, empty));
        let spent = AtomicU64::new(0);
        let ask = |beta: i32, limit: &Limit, team: Option<&Team>| {
            let desks = || solver.free_desks.lock().unwrap_or_else(PoisonError::into_inner);
            let mut desk = desks().pop().unwrap_or_else(|| Memory::small(Memo::<B>::OWN_BYTES));
            let memo = Memo::new(&solver.memory, &mut desk);
            let mut search = Search::new(lines, memo, &solver.weights, limit, team);
            let answer = search.test(node, horizon(empty, beta));
            team.filter(|_| answer.is_some()).inspect(|team| team.finish());
            spent.fetch_add(search.nodes, Relaxed);
            desks().push(desk);
            answer
        };
        while let Some(beta) = next_question(bounds, goal, empty) {
            let answer = if solver.threads() == 1 {
                ask(beta, limit, None)
            } else {
                share_out(solver, limit, |limit, team| ask(beta, limit, team))
            };
            match answer {
                // With `beta` above 0 the side to move is the attacker.
                Some(wins) if wins == (beta > 0) => bounds.lower = Score(beta),
                Some(_) => bounds.upper = Score(beta - 1),
                None => break,
            }
        }
        solver.nodes.fetch_add(spent.into_inner(), Relaxed);
        bounds
    }
}

impl Solver {
    /// Takes all the threads that are idle.
    fn hire(&self) -> usize {
        self.threads().saturating_sub(self.working.fetch_max(self.threads(), Relaxed))
    }
}

/// Answers a question alone if that is quick, and otherwise with the threads that are idle.
fn share_out(
    solver: &Solver,
    limit: &Limit,
    ask: impl Fn(&Limit, Option<&Team>) -> Option<bool> + Sync,
) -> Option<bool> {
    let mut solo = SOLO_NODES;
    let helpers = loop {
        let answer = ask(&limit.or_nodes(solo), None);
        if answer.is_some() || limit.is_reached(solo) {
            return answer;
        }
        match solver.hire() {
            0 => solo *= 4,
            helpers => break helpers,
        }
    };
    let team = Team::new();
    let answer = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || ask(limit, Some(&team))).ok();
        let others: Vec<_> = (0..helpers).filter_map(spawn).collect();
        let own = ask(limit, Some(&team));
        others
            .into_iter()
            .fold(own, |answer, other| answer.or(other.join().expect("a search panicked")))
    });
    solver.working.fetch_sub(helpers, Relaxed);
    // A thread also gives up if the entry that it was turning back for is pushed out of the table.
    if answer.is_none() && !limit.is_reached(u64::MAX) { ask(limit, None) } else { answer }
}

/// The next `beta` to ask about, or `None` if `goal` is reached.
fn next_question(bounds: Bounds, goal: Goal, empty: i32) -> Option<i32> {
    let (lower, upper) = (bounds.lower.0, bounds.upper.0);
    if goal.is_reached(bounds) {
        return None;
    } else if let Goal::AtLeast(Score(beta)) = goal {
        return Some(beta);
    }
    // Quick results first. They are cheap to rule out, and on a large board they are all that
    // can be found.
    let quickest = [upper, lower + 1].into_iter().min_by_key(|&beta| horizon(empty, beta));
    quickest.filter(|&beta| horizon(empty, beta) <= 12.max(empty - 22)).or(Some(
        // Then who wins, and then whether one move sooner. Finding a win costs far less than
        // ruling one out, and this order has to rule out only one.
        match (lower >= 0, upper <= 0) {
            (true, _) => lower + 1,
            (_, true) => upper,
            _ => 1 - empty % 2,
        },
    ))
}
