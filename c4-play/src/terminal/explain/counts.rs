//! How many nodes a search visits: without pruning, and with it in three orders of moves.

use std::cell::Cell;
use std::collections::HashMap;

use c4_board::{Board, COLUMNS};

use super::cache::Cached;
use crate::calls;
use crate::watch::{self, Watch};

/// Another order is given up once it has taken this many nodes, and more than yours did.
const NODE_LIMIT: usize = 100_000;

/// Counting without pruning goes no deeper once a ply has this many different positions.
const POSITION_LIMIT: usize = 100_000;

/// An order in which to try a board's moves.
#[derive(Clone, Copy)]
enum Order {
    Yours,
    LeftToRight,
    CentreFirst,
}

impl Order {
    fn apply(self, moves: &mut [usize]) {
        match self {
            Self::Yours => {}
            Self::LeftToRight => moves.sort_unstable(),
            Self::CentreFirst => {
                moves.sort_by_key(|&column| (column.abs_diff(COLUMNS / 2), column))
            }
        }
    }
}

/// The counts for each depth up to `max_depth`.
pub fn table(board: Cached, max_depth: u32) -> String {
    let order: Vec<String> =
        board.legal_moves().iter().map(|column| (column + 1).to_string()).collect();
    let mut table =
        format!("Nodes (boards) searched. Your legal_moves tries {}.\n", order.join(" "));
    table += "\n             No pruning  ------------ With alpha-beta pruning ------------";
    table += "\nDepth         (minimax)   your order  saves   left to right   centre first";

    let unpruned = unpruned_counts(board, max_depth);
    for depth in 0..=max_depth {
        let yours = pruned_count(board, depth, Order::Yours, usize::MAX).unwrap_or_default();
        let (all, saved) = match unpruned.get(depth as usize) {
            Some(&all) => (with_commas(all), format!("{}%", 100 * all.saturating_sub(yours) / all)),
            None => ("not counted".to_owned(), String::new()),
        };
        let limit = yours.max(NODE_LIMIT);
        let [left, centre] =
            [Order::LeftToRight, Order::CentreFirst].map(|order| {
                match pruned_count(board, depth, order, limit) {
                    Some(count) => with_commas(count),
                    None => format!("over {}", with_commas(limit)),
                }
            });
        let yours = with_commas(yours);
        table += &format!("\n{depth:5} {all:>17} {yours:>12} {saved:>6} {left:>15} {centre:>14}");
    }
    table
}

/// The nodes below `board` that `alphabeta` visits, or `None` if they are more than `limit`.
fn pruned_count(board: Cached, depth: u32, order: Order, limit: usize) -> Option<usize> {
    let count = Cell::new(0);
    let watch = Watch {
        on_visit: &|_, number| {
            count.set(number);
            if number > limit {
                watch::abandon();
            }
        },
        reorder: &|_, moves| order.apply(moves),
    };
    watch.run(board, |root| calls::score(root, board.turn(), depth + 1))?;
    Some(count.get())
}

/// The nodes below `board` that minimax visits at each depth, for as far as they can be counted.
///
/// Running minimax would take too long. Many orders of moves lead to the same position, so this
/// keeps each position once, with the number of ways to reach it.
fn unpruned_counts(board: Cached, max_depth: u32) -> Vec<usize> {
    let mut counts = Vec::new();
    let mut total = 0;
    let mut positions = HashMap::from([(board.key, (board, 1))]);
    for depth in 0..=max_depth {
        let goes_deeper = depth < max_depth && positions.len() < POSITION_LIMIT;
        let mut children = HashMap::new();
        for (board, ways) in positions.into_values() {
            if board.is_win() || board.is_draw() {
                continue;
            }
            for column in board.legal_moves() {
                total += ways;
                if goes_deeper {
                    let child = board.r#move(column);
                    let (_, ways_to_child) = children.entry(child.key).or_insert((child, 0));
                    *ways_to_child += ways;
                }
            }
        }
        counts.push(total);
        if !goes_deeper {
            break;
        }
        positions = children;
    }
    counts
}

/// 1234567 as `1,234,567`.
fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
