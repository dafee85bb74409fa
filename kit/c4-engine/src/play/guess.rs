//! Alpha-beta over estimates, one ply deeper at a time, for where the solver cannot finish.

use std::cmp::Reverse;

use c4_rules::{Position, Size};

use crate::Limit;
use crate::board::{Bits, Cpu, Job, Layout, Lines, dispatch, playable};
use crate::search::{Node, Queue};

/// A win is worth this, plus the cells that are left empty. No estimate comes near it.
const WIN: i32 = 100_000;

/// Slots for the best move found at each position, by hash: a clash costs only time.
const SLOTS: usize = 1 << 14;

/// A move and what it seems to be worth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    pub column: usize,
    pub value: i32,
}

/// A search that rates each legal move.
pub(crate) struct Guessing<'a> {
    pub position: &'a Position,
    /// The plies to look ahead after the move itself. Forced moves do not count.
    pub depth: i32,
    /// Added to each column's estimate, for variety.
    pub whims: [i32; Size::LIMIT],
    pub limit: &'a Limit,
    /// Whether each move needs its true value, or only the best one.
    pub rate_all: bool,
}

impl Guessing<'_> {
    /// The legal moves, best first.
    pub fn run(self) -> Vec<Guess> {
        dispatch(self.position.size(), false, self)
    }
}

impl Job for Guessing<'_> {
    type Output = Vec<Guess>;

    fn run<B: Bits, L: Layout<Bits = B>, C: Cpu<B>>(self, lines: Lines<L, C>) -> Vec<Guess> {
        let Self { position, whims, limit, rate_all, .. } = self;
        let (root, empty) = (lines.node(position), position.empty_cells() as i32);
        let mut search =
            Search { lines, limit, nodes: 0, history: [[0; _]; 2], best_moves: vec![0; SLOTS] };
        let mut guesses: Vec<_> =
            position.legal_moves().map(|column| Guess { column, value: 0 }).collect();
        for depth in 0..=self.depth.min(empty) {
            let mut best = -2 * WIN;
            let mut rated = 0;
            for Guess { column, value } in &mut guesses {
                let cell = lines.layout.cell(*column, position.height(*column));
                let floor = if rate_all { -2 * WIN } else { best - whims[*column].abs() };
                let found = if (cell & root.my_threats).any() {
                    Some(WIN + empty)
                } else {
                    search.after(&root, cell, depth, floor)
                };
                let Some(found) = found else { break };
                *value =
                    found + if found.abs() < WIN && found > floor { whims[*column] } else { 0 };
                best = best.max(*value);
                rated += 1;
            }
            // The best move so far goes first, so even a part of one depth improves on the last.
            guesses[..rated].sort_by_key(|guess| Reverse(guess.value));
            if rated < guesses.len() || best.abs() >= WIN && !rate_all {
                break;
            }
        }
        guesses
    }
}

struct Search<'a, L, C> {
    lines: Lines<L, C>,
    limit: &'a Limit,
    nodes: u64,
    /// For each side and cell, how much work a move there has lately saved.
    history: [[i32; 128]; 2],
    best_moves: Vec<u8>,
}

impl<B: Bits, L: Layout<Bits = B>, C: Cpu<B>> Search<'_, L, C> {
    /// The value of any move that does not win at once, or `floor` if it is no better than that.
    fn after(&mut self, root: &Node<B>, cell: B, depth: i32, floor: i32) -> Option<i32> {
        let node = self.lines.play(root, cell);
        if (playable(node.empty) & node.my_threats).any() {
            return Some(-WIN - node.empty.count());
        }
        Some(-self.value(node, depth, -2 * WIN, -floor)?)
    }

    #[inline(always)]
    fn value(&mut self, node: Node<B>, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        self.lines.cpu.run(
            #[inline(always)]
            || {
                let (lines, moves) = (self.lines, self.lines.safe_moves(&node));
                self.nodes += 1;
                if !moves.any() {
                    Some(if node.empty.any() { 1 - WIN - node.empty.count() } else { 0 })
                } else if !moves.without_first().any() {
                    Some(-self.value(lines.play(&node, moves), depth, -beta, -alpha)?)
                } else if depth == 0 {
                    Some(lines.evaluate(&node))
                } else if depth > 1 && self.nodes > 256 && self.is_out_of_time() {
                    None
                } else {
                    self.branch(&node, moves, depth, alpha, beta)
                }
            },
        )
    }

    fn is_out_of_time(&mut self) -> bool {
        self.nodes = 0;
        self.limit.is_reached(0)
    }

    #[inline(always)]
    fn branch(
        &mut self,
        node: &Node<B>,
        moves: B,
        depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        let (lines, side) = (self.lines, node.empty.count() as usize % 2);
        let hash = B::hash([node.mine.plus(node.empty << 1)]);
        let slot = (hash >> 40) as usize % SLOTS;
        let mut queue = Queue::new();
        for cell in moves.each() {
            let (column, index) = (lines.layout.column_of(cell), cell.first_index() as usize);
            let was_best = usize::from(self.best_moves[slot]) == column + 1;
            queue.push(column, self.history[side][index] + (i32::from(was_best) << 24));
        }
        let mut is_first = true;
        while let Some(column) = queue.pop().map(Queue::index) {
            let cell = moves & lines.columns(lines.layout.cell(column, 0));
            let child = lines.play(node, cell);
            // Later moves are expected to be worse, which a narrow window shows more cheaply.
            if !std::mem::take(&mut is_first)
                && beta - alpha > 1
                && -self.value(child, depth - 1, -alpha - 1, -alpha)? <= alpha
            {
                continue;
            }
            let value = -self.value(child, depth - 1, -beta, -alpha)?;
            if value > alpha {
                (alpha, self.best_moves[slot]) = (value, column as u8 + 1);
            }
            if alpha >= beta {
                let record = &mut self.history[side][cell.first_index() as usize];
                *record = (*record + depth * depth).min(1 << 23);
                break;
            }
        }
        Some(alpha)
    }
}
