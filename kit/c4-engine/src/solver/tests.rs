//! The chain of proof: plain minimax checks the simple search, and both check the fast one. The
//! thresholds are lowered, so that these small positions reach the transposition table and threads.

#[path = "../../tests/engine/oracle.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod oracle;

use c4_rules::{Position, Size};
use oracle::{Oracle, Rng, random_game, size};
use rand::SeedableRng;

use super::null_window::NullWindowSearch;
use super::obvious_score;
use crate::board::{Bitboard, Cpu, Dense, Job, Layout, Lines, Portable, Wide, dispatch};
use crate::score::{horizon, loss_to, win_with};
use crate::search::simple::SimpleSearch;
use crate::search::{SharedTable, Tuning};
use crate::{Goal, Limit, Options, Score, Solver};

/// Random positions with no win at once, and with each number of cells in `empty` left.
fn positions(size: Size, count: usize, empty: std::ops::Range<usize>) -> Vec<Position> {
    let mut rng = Rng::seed_from_u64(size.cells() as u64);
    let games = empty.cycle().take(count).map(|empty| random_game(size, empty, &mut rng));
    games.map(|game| *game.position()).filter(|at| obvious_score(at).is_none()).collect()
}

fn minimax_scores(positions: &[Position]) -> Vec<Score> {
    let mut oracle = Oracle::default();
    positions.iter().map(|position| Score(oracle.score(position))).collect()
}

/// The score of each position by the simple search.
struct SimpleScores<'a>(&'a [Position]);

impl Job for SimpleScores<'_> {
    type Output = Vec<Score>;

    fn run<B: Bitboard, L: Layout<Bitboard = B>, C: Cpu<B>>(
        self,
        lines: Lines<L, C>,
    ) -> Vec<Score> {
        let mut search = SimpleSearch::new(lines);
        let score = |position: &Position| {
            let empty = position.empty_cells() as i32;
            let (worst, best) = (loss_to(1, empty), win_with(2, empty));
            let is_at_least =
                |&beta: &i32| search.succeeds(&lines.node(position), horizon(empty, beta));
            Score((worst + 1..=best).rev().find(is_at_least).unwrap_or(worst))
        };
        self.0.iter().map(score).collect()
    }
}

/// Small boards are also given the layouts that are meant for large ones.
enum Forced {
    Nothing,
    Dense,
    Wide,
}

/// Holds the fast search to `expected` on each layout, alone and with threads. One solver
/// serves all the positions, so a result that was recalled for the wrong one would show.
fn check_fast_search(positions: &[Position], expected: &[Score]) {
    let size = positions[0].size();
    // The small table makes the threads overwrite each other's entries all the time.
    for (threads, memory) in [(1, 1 << 22), (3, 1 << 16)] {
        for layout in [Forced::Nothing, Forced::Dense, Forced::Wide] {
            let options = Options { threads, memory: Some(memory), book: false, portable: false };
            let mut solver = Solver::new(size, options).unwrap();
            solver.shared.tuning = Tuning {
                table_horizon: 5,
                split_horizon: 6,
                solo_nodes: 1,
                ..solver.shared.tuning
            };
            for (position, &expected) in positions.iter().zip(expected) {
                let job = NullWindowSearch {
                    solver: &solver,
                    position,
                    goal: Goal::Score,
                    limit: &Limit::NONE,
                    progress: &|_| (),
                };
                let bounds = match layout {
                    Forced::Nothing => dispatch(size, false, job),
                    Forced::Dense => {
                        job.run(Lines { layout: Dense::new(size).unwrap(), cpu: Portable })
                    }
                    Forced::Wide => job.run(Lines { layout: Wide::new(size), cpu: Portable }),
                };
                assert_eq!(bounds.exact(), Some(expected), "{threads} threads, {position:?}");
            }
        }
    }
}

#[test]
fn both_searches_agree_with_minimax() {
    for size in ["4x4", "5x4", "4x5", "5x5", "4x7", "7x6", "9x7"].map(size) {
        let positions = positions(size, 600, 5..14);
        let expected = minimax_scores(&positions);
        assert_eq!(dispatch(size, true, SimpleScores(&positions)), expected, "{size}");
        check_fast_search(&positions, &expected);
    }
}

#[test]
fn the_fast_search_agrees_with_the_simple_one_on_deeper_positions() {
    for size in ["5x5", "6x5", "7x6", "8x5", "9x7"].map(size) {
        let positions = positions(size, 60, 19..25);
        check_fast_search(&positions, &dispatch(size, false, SimpleScores(&positions)));
    }
}

#[test]
fn threads_get_the_same_scores_while_the_table_grows() {
    let positions = positions(Size::STANDARD, 12, 33..36);
    let solver = |threads| {
        Solver::new(Size::STANDARD, Options { threads, book: false, ..Options::default() }).unwrap()
    };
    let (fixed, mut growing) = (solver(1), solver(3));
    growing.shared.table = SharedTable::new(1 << 16, true).unwrap();
    for position in &positions {
        assert_eq!(growing.solve(position), fixed.solve(position), "{position:?}");
    }
    assert!(growing.shared.table.memory().bytes() > 1 << 16);
}
