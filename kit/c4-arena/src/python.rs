//! Starting Python with our modules, and answering its questions about the rules.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use c4_rules::{Game, Size};

use crate::{Answer, Referee, Settings};

const MODULES: [(&str, &str); 14] = [
    ("c4_boards", include_str!("../python/c4_boards.py")),
    ("c4_bot", include_str!("../python/c4_bot.py")),
    ("c4_desk", include_str!("../python/c4_desk.py")),
    ("c4_games", include_str!("../python/c4_games.py")),
    ("c4_load", include_str!("../python/c4_load.py")),
    ("c4_script", include_str!("../python/c4_script.py")),
    ("fiar_test_runner", include_str!("../python/fiar_test_runner.py")),
    ("fourinarow", include_str!("../python/fourinarow.py")),
    ("run_game", include_str!("../python/run_game.py")),
    ("victory_check", include_str!("../python/victory_check.py")),
    ("strategies", include_str!("../python/strategies/__init__.py")),
    ("strategies.manual", include_str!("../python/strategies/manual.py")),
    ("strategies.methodical", include_str!("../python/strategies/methodical.py")),
    ("strategies.random_strategies", include_str!("../python/strategies/random_strategies.py")),
];

/// Runs `main` of the module that `arguments` start with. Our modules travel in the environment,
/// so nothing is written to disk.
pub(crate) fn command(python: Option<&Path>, options: &[&str], arguments: &[&str]) -> Command {
    let active = std::env::var_os("VIRTUAL_ENV").map(PathBuf::from).into_iter();
    let active = active
        .flat_map(|folder| ["bin/python", "Scripts/python.exe"].map(|program| folder.join(program)))
        .find(|path| path.exists());
    let mut command = Command::new(python.or(active.as_deref()).unwrap_or(Path::new("python3")));
    let modules: Vec<&str> = MODULES.into_iter().flat_map(<[&str; 2]>::from).collect();
    command
        .env("C4_MODULES", modules.join("\x1e"))
        .env("C4_BOOT", include_str!("../python/boot.py"));
    command
        .args(options)
        .args(["-c", "import os; exec(os.environ.pop('C4_BOOT'))"])
        .args(arguments);
    command
}

/// The line that answers what follows `ask`.
pub(crate) fn answer(question: &str) -> String {
    let answer = match *question.split_whitespace().collect::<Vec<_>>() {
        ["judge", size, moves, limit, deed, word, time] => {
            judge(size, moves, limit, (deed, word), time)
        }
        ["victory", columns] => victory(columns),
        ["draw", size, moves] => game(size, moves).map(|game| picture(&game)),
        ["watch", _] => Ok("ok".to_owned()),
        _ => Err("unknown question".into()),
    };
    answer.unwrap_or_else(|error| format!("error {error}")) + "\n"
}

type Answered<T> = Result<T, Box<dyn std::error::Error>>;

fn game(size: &str, moves: &str) -> Answered<Game> {
    Ok(Game::parse(size.parse::<Size>()?, moves)?)
}

/// The board as one word, without its column numbers: Python counts those from 0.
fn picture(game: &Game) -> String {
    let picture = game.picture().to_string();
    let rows = picture.rsplit_once('\n').map_or("", |(rows, _)| rows);
    format!("{rows}\n    0  1  2  3  4  5  6").replace(' ', "_").replace('\n', "/")
}

/// The moves after a ruling; and if the game is over, the winner and why.
fn judge(
    size: &str,
    moves: &str,
    limit: &str,
    (deed, word): (&str, &str),
    time: &str,
) -> Answered<String> {
    let seconds = |text: &str| -> Answered<_> { Ok(Duration::try_from_secs_f64(text.parse()?)?) };
    let move_time = Some(seconds(limit)?).filter(|limit| !limit.is_zero());
    let mut referee =
        Referee::new(game(size, moves)?, Settings { move_time, ..Settings::default() });
    let answer = match deed {
        "move" => Answer::from_word(word),
        "late" => Answer::Late,
        _ => Answer::Crashed("it raised an exception".to_owned()),
    };
    referee.judge(referee.seat_to_move(), answer, seconds(time)?)?;
    let game = referee.game();
    Ok(match referee.ending() {
        None => game.to_string(),
        Some(ending) => {
            let winner = ending.winner.map_or("-".to_owned(), |side| (side as usize).to_string());
            match ending.detail.as_str() {
                "" => format!("{game} {winner} {}", ending.reason),
                detail => {
                    format!("{game} {winner} the opponent forfeits ({}: {detail})", ending.reason)
                }
            }
        }
    })
}

/// `check_victory` for any grid of `0`, `1` and `2`, with `/` between its columns.
fn victory(columns: &str) -> Answered<String> {
    let size =
        Size::new(columns.split('/').count(), columns.split('/').map(str::len).max().unwrap_or(0))?;
    let has_four = |&mark: &u8| {
        let cells = columns.split('/').enumerate().flat_map(|(column, cells)| {
            cells.bytes().enumerate().map(move |(row, cell)| (column, row, cell))
        });
        size.has_four(
            cells.filter(|&(.., cell)| cell == mark).map(|(column, row, _)| (column, row)),
        )
    };
    let unfinished = if columns.contains('0') { "0" } else { "-1" };
    Ok(b"12"
        .iter()
        .copied()
        .find(has_four)
        .map_or(unfinished.to_owned(), |mark| char::from(mark).to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn fuzzed_questions_get_one_line(
            question in "(judge|draw) (7x6|4x4|10x10|.{0,3}) ([1-7a]{0,30}|-)( (0|1|-1|nan|1e300) (move|late|crash) (-?[0-9]{1,20}|.{0,5}) (0|2|inf))?|victory [012/]{0,50}|victory ([0-2é]{4,11}/){3,10}1|.{0,20}",
        ) {
            assert_eq!(answer(&question).matches('\n').count(), 1);
        }
    }
}
