//! `--tree`: one page that steps through the nodes that your `alphabeta` visits.

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use c4_board::{Board, COLUMNS, Piece, ROWS};
use c4_minimax::Score;
use c4_play::panics::Guarded;

use crate::calls;
use crate::console::Stop;
use crate::game::Game;
use crate::watch::{Node, Watch};

/// Three plies: enough for both kinds of cut-off, and few enough nodes to follow.
pub const DEFAULT_DEPTH: u32 = 2;
const MAX_DEPTH: u32 = 3;

/// Searches the game's position at `depth`, and writes the page to `path`.
pub fn write(game: &Game, depth: u32, path: &Path) -> Result<(), Stop> {
    let refuse = |problem: String| Stop::WrongCall { flag: "--tree", problem };
    if depth > MAX_DEPTH {
        return Err(refuse(format!("that is too large to draw; use --depth {MAX_DEPTH} or less")));
    }
    // A slip such as `--tree c4board.rs` must not overwrite your work.
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ending != "html" && ending != "htm" {
        return Err(refuse("give a file name that ends in .html".to_owned()));
    }

    let board = game.board();
    let plies = depth + 1;
    let (score, nodes) = record(board, plies);
    let nodes: Vec<String> = nodes.iter().map(|node| node_json(node, board.turn())).collect();
    let data = format!(
        r#"{{"moves": "{}", "player": "{}", "plies": {plies}, "result": "{score:?}", "nodes": [{}]}}"#,
        game.moves(),
        board.turn(),
        nodes.join(",\n"),
    );
    let script = [include_str!("page/steps.js"), include_str!("page/draw.js")].concat();
    let page = include_str!("page/page.html")
        .replace("/* style */", include_str!("page/page.css"))
        .replace("/* script */", &script)
        .replace("/* data */", &data);
    fs::write(path, page).map_err(|error| Stop::CannotWrite { path: path.to_owned(), error })
}

/// The result of `alphabeta`, and the nodes that it visited, in order.
fn record(board: Guarded, plies: u32) -> (Score, Vec<Node<Guarded>>) {
    let nodes = RefCell::new(Vec::new());
    let watch = Watch { on_visit: &|node, _| nodes.borrow_mut().push(*node), reorder: &|_, _| {} };
    let score = watch.run(board, |root| calls::score(root, board.turn(), plies));
    (score.expect("this search is never abandoned"), nodes.into_inner())
}

/// A node as `steps.js` describes it.
fn node_json(node: &Node<Guarded>, player: Piece) -> String {
    let board = node.board;
    let origin = match node.origin {
        Some((parent, column)) => format!(r#""parent": {parent}, "column": {column}"#),
        None => r#""parent": null, "column": null"#.to_owned(),
    };
    let (ending, estimate, moves) = if board.is_win() {
        ("win", 0, Vec::new())
    } else if board.is_draw() {
        ("draw", board.evaluate(player), Vec::new())
    } else {
        ("none", board.evaluate(player), board.legal_moves())
    };
    let stack = |column| {
        let discs = (0..ROWS).filter_map(|row| board.cell(column, row));
        discs.map(|piece| piece.to_string()).collect::<String>()
    };
    let stacks: Vec<String> = (0..COLUMNS).map(stack).collect();
    format!(
        r#"{{{origin}, "stacks": {stacks:?}, "ending": "{ending}", "estimate": {estimate}, "moves": {moves:?}}}"#
    )
}
