//! The numbers that change how fast the search is, but never its answers.

use c4_rules::Size;

use super::move_ordering::{WEIGHTS, Weights};

/// Tests lower these thresholds, so that small positions reach the code that is meant for big ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// From this horizon up, results go into the transposition table. Below it a result is soon of
    /// no more use, and goes only into the dominance cache.
    pub table_horizon: i32,
    /// From this horizon up, threads share out a node's moves. They tell nodes apart by their place
    /// in the transposition table, so it must be above `table_horizon`.
    pub split_horizon: i32,
    /// A search runs alone for this many nodes before it looks for idle threads.
    pub solo_nodes: u64,
    /// The size of each thread's dominance cache.
    pub cache_buckets: usize,
    /// The weights of the move ordering.
    pub weights: Weights,
}

impl Tuning {
    pub fn new(size: Size) -> Self {
        // A larger board has many more sets of column heights to keep results for.
        let cache_buckets = if size.cells() <= Size::STANDARD.cells() { 1 << 14 } else { 1 << 16 };
        Self {
            table_horizon: 19,
            split_horizon: 22,
            solo_nodes: 4096,
            cache_buckets,
            weights: WEIGHTS,
        }
    }
}
