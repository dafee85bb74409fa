//! Bots play unchanged, as in the frameworks that they were written for.

use std::process::Command;

use super::{FIRST_OPEN, played_cleanly, said, strategy};
use crate::folder_with;

const FIRST_OPEN_IN_FIAR: &str = "['' in column for column in grid].index(True)";

fn kaggle(prelude: &str, first: &str) -> String {
    format!("{prelude}\ndef agent(seen, rules):\n    {first}\n    return seen.board.index(0)\n")
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_keeps_its_own_board_gets_the_empty_one() {
    let bot = format!(
        "def choose(grid, colour, is_new):
    global expected
    discs = sum(map(bool, sum(grid, [])))
    assert discs == expected if not is_new else discs == (colour == 'Y')
    expected = discs + 2
    return {FIRST_OPEN_IN_FIAR}"
    );
    let folder = folder_with(&[("keeper.py", &bot)]);
    played_cleanly(&folder, "match fiar:keeper.py engine:1 --games 10 --move-time 1min");
    played_cleanly(&folder, "tournament keeper.py left right --games 4 --move-time 1min");
}

#[test]
#[ignore = "needs Python"]
fn the_kind_and_the_function_are_found_by_evidence() {
    let fiar = |more: &str| format!("{more}\n    return {FIRST_OPEN_IN_FIAR}");
    let cases = [
        (fiar("def prepare(g, c): pass\ndef pick(grid, c, new):\n    if new: prepare(grid, c)"), "fiar", "pick"),
        (fiar("def pick(grid, observation):"), "fiar", "pick"),
        (kaggle("", "pass"), "kaggle", "agent"),
        (kaggle("def play(board, column): board[column] = 1", "pass"), "kaggle", "agent"),
        ("def act(x):\n    return x['board'].index(0)".to_owned(), "kaggle", "act"),
        ("class A:\n    def __call__(self, o, c): return o.board.index(0)\nmine = A()".to_owned(), "kaggle", "mine"),
        // It hides its errors, so only how it looks at the cells gives it away.
        ("def act(o, c):\n    try: return o.board.index(0)\n    except Exception: return 3".to_owned(), "kaggle", "act"),
        (format!("def f(observed, boardGrid, depth=3):\n    print('R', 'Y'); board = observed\n    return {FIRST_OPEN}"), "strategy", "f"),
        // It finds an open column under either kind, but it counts only red discs.
        ("def f(g, c):\n    sum(g, []).count('R')\n    return [not x[-1] for x in g].index(True)".to_owned(), "fiar", "f"),
        // Under the wrong kind it never ends.
        ("import random\ndef f(g, c):\n    while g[(x := random.randrange(7))][-1] != '': pass\n    return x".to_owned(), "fiar", "f"),
        (format!("def score(board, me): return 0\ndef best(board, me): return {FIRST_OPEN}"), "strategy", "best"),
        (fiar("import fiar_test_runner\ndef old(g, c): return 0\ndef new(grid, c):") + "\nfiar_test_runner.runAgainstRandom(new)", "fiar", "new"),
    ];
    for (source, kind, function) in cases {
        let folder = folder_with(&[("entry.py", &source)]);
        let output = said(&folder, "check entry.py --games 2 --move-time 1min", 0);
        let expected = format!("entry is a {kind} bot whose function is `{function}`");
        assert!(output.starts_with(&expected), "{source}\n{output}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_doubt_is_a_question_and_a_forfeit_says_what_was_chosen() {
    let folder = folder_with(&[
        (
            "two.py",
            &format!(
                "def a(board, me): return {FIRST_OPEN}\ndef b(board, me): return {FIRST_OPEN}"
            ),
        ),
        (
            "broken.py",
            "def score(board, me): return 0\ndef best(board, me): return 1 // score(board, me)",
        ),
        (
            "talks.py",
            "import sys\nprint('ready', flush=True)\nfor line in sys.stdin: print('move 1')",
        ),
    ]);
    assert!(said(&folder, "match two.py left", 1).contains("FILE:FUNCTION with one of: a, b"));
    played_cleanly(&folder, "match strategy:two.py:b left --move-time 1min");
    std::fs::write(folder.path().join("typo.py"), kaggle("", "return seen.board[0] // 0")).unwrap();
    let output = said(&folder, "check typo.py --games 1", 1);
    assert!(output.contains("a kaggle bot") && output.contains("ZeroDivisionError"), "{output}");
    assert!(said(&folder, "match talks.py left", 1).contains("cmd:"));
    // On Kaggle this would play column 0, but nothing shows that it is for Kaggle.
    std::fs::write(folder.path().join("mute.py"), "def play(board, me): print(3)").unwrap();
    assert!(said(&folder, "check mute.py --games 1", 1).contains("None is not an integer"));
    let output = said(&folder, "match broken.py left --games 2 --move-time 1min", 0);
    assert!(
        output.contains("ZeroDivisionError") && output.contains("function is `best`"),
        "{output}"
    );
}

#[test]
#[ignore = "needs Python"]
fn trial_moves_leave_no_trace() {
    let bot = strategy(
        "calls = []",
        "calls.append(1); assert len(calls) == sum(board, []).count(me) + 1",
    );
    played_cleanly(folder_with(&[("a.py", &bot)]), "match a.py left --games 1 --move-time 1min");
}

#[test]
#[ignore = "needs Python"]
fn a_kaggle_bot_gets_what_kaggle_gives() {
    let fresh = "count.append(1); helper.count.append(1); \
                 assert len(count) == len(helper.count) == seen.board.count(seen.mark) + 1";
    let threads = "import threading, time\n\
                   threading.Thread(target=time.sleep, args=(600,)).start()";
    for (prelude, first) in [
        ("import helper\ncount = []", fresh),
        (threads, "assert threading.active_count() == 2"),
        ("", "assert list(range(rules.timeout)) == [0, 1] and rules['actTimeout'] == 2"),
        ("", "seen.x = 1; assert seen['x'] == 1 and vars(seen)['board'] == seen.board"),
        ("import os", "assert os.path.samefile(rules['__raw_path__'], 'entry.py')"),
    ] {
        let folder =
            folder_with(&[("entry.py", &kaggle(prelude, first)), ("helper.py", "count = []")]);
        played_cleanly(&folder, "match kaggle:entry.py right --games 3 --jobs 1");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_kaggle_bot_has_a_bank_unless_a_move_time_is_given() {
    let first = "time.sleep(2.5 * (seen.step < 2)); \
                 assert seen.remainingOverageTime == 60 if seen.step < 2 else seen.remainingOverageTime < 59.6";
    let folder = folder_with(&[("slow.py", &kaggle("import time", first))]);
    played_cleanly(&folder, "match kaggle:slow.py right --games 1");
    let output = said(&folder, "match kaggle:slow.py right --games 1 --move-time 100ms", 0);
    assert!(output.contains("no move within 100ms"), "{output}");
}

#[test]
#[ignore = "needs Python"]
fn a_kaggle_archive_plays_with_its_data() {
    let bot = kaggle("from parts import table", "assert open('data.txt').read() == table.TEXT");
    let folder = folder_with(&[
        ("main.py", &bot),
        ("parts/table.py", "TEXT = 'weights'"),
        ("data.txt", "weights"),
        ("bots/torn.tar.gz", "no archive"),
    ]);
    for arguments in [
        "czf bots/ann.tar.gz --remove-files main.py parts data.txt",
        "czf empty.tar.gz bots/torn.tar.gz",
    ] {
        assert!(
            Command::new("tar")
                .args(arguments.split(' '))
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
    }
    assert!(
        played_cleanly(&folder, "match kaggle:bots/ann.tar.gz left --games 2").contains("ann ")
    );
    let output = said(&folder, "tournament bots left --games 2 --review-time 0", 0);
    assert!(output.contains("torn does not load") && !output.contains("forfeited"), "{output}");
    assert!(said(&folder, "check empty.tar.gz", 1).contains("has no main.py"));
}

#[test]
#[ignore = "needs Python"]
fn the_strategy_runners_helpers_are_there() {
    let prelude = "from run_game import add_token\nfrom game.victory_check import *\nfrom game import run_game";
    let first = "copy = [[0] * 6 for _ in range(7)]; [add_token(copy, 2, 2) for _ in range(4)]; \
                 assert check_column_victory(copy[2]) == check_victory(copy) == 2 and not check_draw(copy)";
    let folder = folder_with(&[("helped.py", &strategy(prelude, first))]);
    played_cleanly(&folder, "tournament helped.py left --games 2 --move-time 1min");
}

#[test]
#[ignore = "needs Python"]
fn a_folders_bot_runs_in_a_private_copy() {
    let prelude = "import helper\nassert open('data/book.txt').read() == 'book'\n\
                   open('data/book.txt', 'a').write(''); open('notes.txt', 'w').write('mine')";
    let folder = folder_with(&[
        ("class/ann/bot.py", &strategy(prelude, "pass")),
        ("class/ann/helper.py", ""),
        ("class/ann/data/book.txt", "book"),
        ("class/bob/bob/src/main.py", &strategy("", "pass")),
        ("class/cy/essay.pdf", ""),
    ]);
    let output = played_cleanly(&folder, "tournament class --games 2 --move-time 1min");
    assert!(
        ["ann ", "bob ", "class/cy is not entered"].iter().all(|it| output.contains(it)),
        "{output}"
    );
    played_cleanly(&folder, "match class/ann/bot.py class/ann --games 2 --move-time 1min");
    assert!(!folder.path().join("class/ann/notes.txt").exists());
}
