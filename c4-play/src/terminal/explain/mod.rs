//! `--explain` and `why`: what your search sees in a position. **Do not edit this folder.**

mod cache;
mod counts;
mod lines;
pub mod tree;

use c4_board::{Board, C4Board, COLUMNS, Piece, ROWS};
use c4_minimax::Score;

use crate::console::{Stop, say};
use crate::game::Game;
use crate::{calls, tasks, view};
use cache::Cache;
use lines::Line;

/// How many small boards are drawn side by side, and the width that each has.
const BOARDS_ACROSS: usize = 4;
const BOARD_WIDTH: usize = 19;

/// A move that the computer played or hinted at.
pub struct Choice {
    pub game: Game,
    pub depth: u32,
    pub column: usize,
}

/// `--explain`: each move's score and line, and the nodes searched.
pub fn run(game: &Game, depth: u32) -> Result<(), Stop> {
    say(view::board(game))?;
    let (player, plies) = (game.board().turn(), depth + 1);
    let disc = view::disc(player, false);
    say(format_args!("{disc} ({player}) is to move, and wants a high score."))?;
    say(format_args!("Depth {depth} looks ahead as far as ply {plies}.\n"))?;

    let cache = Cache::new(game.board());
    let board = cache.root();
    let lines = lines::expected_lines(board, depth);
    // All the rest can be seen before task 6 is written.
    let chosen = tasks::attempt(|| calls::best_move(&board, depth)).ok().flatten();
    say(score_table(&lines, chosen))?;

    say("Where each line ends, with its new discs in capitals:\n")?;
    let ends: Vec<SmallBoard> = lines.iter().map(|line| end_of(line, player)).collect();
    for row in ends.chunks(BOARDS_ACROSS) {
        say(side_by_side(&board, row))?;
    }
    say(counts::table(board, depth))
}

/// `why`: the reason for `choice`, beside the game as it is `now`. It fits in 24 lines.
pub fn why(choice: &Choice, now: &Game) -> Result<(), Stop> {
    let Choice { game, depth, column } = choice;
    let (player, plies) = (game.board().turn(), depth + 1);
    let (disc, number) = (view::disc(player, false), column + 1);
    say(format_args!(
        "\nWhy column {number}: {disc} looked as far as ply {plies}, and wants a high score.\n"
    ))?;

    let cache = Cache::new(game.board());
    let lines = lines::expected_lines(cache.root(), *depth);
    say(score_table(&lines, Some(*column)))?;

    let chosen_line = lines.iter().filter(|line| line.column() == *column);
    let mut boards: Vec<SmallBoard> = chosen_line.map(|line| end_of(line, player)).collect();
    boards.push(SmallBoard {
        title: "The game now".to_owned(),
        board: *now.board(),
        caption: "1 2 3 4 5 6 7".to_owned(),
    });
    say(side_by_side(&game.board(), &boards))?;
    say(format_args!("More: cargo run -p c4-play -- --explain {} --depth {depth}", game.moves()))
}

fn score_table(lines: &[Line], chosen: Option<usize>) -> String {
    let best = lines.iter().map(|line| line.score).max();
    let mut table = String::from("Column         Score  Expected line\n");
    for line in lines {
        let moves: Vec<String> = line.moves.iter().map(|column| (column + 1).to_string()).collect();
        let remark = match (chosen == Some(line.column()), Some(line.score) == best) {
            (true, true) => "  <- best, and chosen",
            (true, false) => "  <- chosen, though not the best: run cargo test",
            (false, true) => "  <- best",
            (false, false) => "",
        };
        let score = match line.score {
            Score::WinIn(plies) => format!("WinIn({})", plies + 1),
            Score::LossIn(plies) => format!("LossIn({})", plies + 1),
            Score::Estimate(value) => value.to_string(),
        };
        table += &format!("{:6}  {score:>12}  {}{remark}\n", line.column() + 1, moves.join(" "));
    }
    table
}

struct SmallBoard {
    title: String,
    board: C4Board,
    caption: String,
}

/// The board at the end of `line`, with what it is worth to `player`.
fn end_of(line: &Line, player: Piece) -> SmallBoard {
    let board = line.end;
    let caption = if board.is_win() {
        format!("{} has won", board.turn().opposite())
    } else if board.is_draw() {
        format!("draw; evaluate {}", board.evaluate(player))
    } else {
        format!("evaluate {}", board.evaluate(player))
    };
    SmallBoard { title: format!("End of line {}", line.column() + 1), board, caption }
}

/// Draws `boards` in a row. The discs that `start` lacks are capitals.
fn side_by_side(start: &C4Board, boards: &[SmallBoard]) -> String {
    let across = |part: &dyn Fn(&SmallBoard) -> String| {
        format!("  {}\n", boards.iter().map(part).collect::<String>().trim_end())
    };
    let mut text = across(&|small| format!("{:BOARD_WIDTH$}", small.title));
    for row in (0..ROWS).rev() {
        text += &across(&|small| {
            let cell = |column| match small.board.cell(column, row) {
                Some(piece) => view::disc(piece, start.cell(column, row).is_none()) + " ",
                None => ". ".to_owned(),
            };
            (0..COLUMNS).map(cell).collect::<String>() + &" ".repeat(BOARD_WIDTH - 2 * COLUMNS)
        });
    }
    text + &across(&|small| format!("{:BOARD_WIDTH$}", small.caption))
}
