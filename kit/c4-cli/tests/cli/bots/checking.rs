//! `c4 check`.

use super::{said, strategy};
use crate::folder_with;

#[test]
#[ignore = "needs Python"]
fn an_author_is_told_how_the_bot_fares() {
    let folder = folder_with(&[
        ("ada/bot.py", &strategy("open('book.txt')", "pass")),
        ("ada/book.txt", ""),
        ("wrong.py", "def play(board, me):\n    return 7"),
    ]);
    let output = said(folder.path().join("ada"), "check bot.py --move-time 1min", 0);
    for expected in [
        "bot is a strategy bot whose function is `play`",
        "Files     book.txt, bot.py",
        "of the 30s allowed",
        "of the 60s allowed",
        "Ready: it forfeited no game.",
    ] {
        assert!(output.contains(expected), "{output}");
    }
    let output = said(&folder, "check wrong.py --move-time 1min", 1);
    assert!(output.contains("index 7 is no column") && output.contains("4 of 4 games"), "{output}");
    said(&folder, "check random", 2);
}

#[test]
#[ignore = "needs Python"]
fn a_refusal_that_the_bot_catches_is_shown_too() {
    let careful = "try: open('weights.bin')\nexcept OSError: pass";
    let folder = folder_with(&[("careful.py", &strategy(careful, "pass")), ("weights.bin", "")]);
    let output = said(&folder, "check careful.py --games 1 --move-time 1min", 0);
    assert!(output.contains("The sandbox hid weights.bin"), "{output}");
}

#[test]
#[ignore = "needs Python"]
fn a_bot_may_assign_play_from_a_helper() {
    let search = "def best(board, me, depth):\n    return [0 in c for c in board].index(True)";
    let mine = "import functools, search\nplay = functools.partial(search.best, depth=4)";
    let folder = folder_with(&[("ada/mine.py", mine), ("ada/search.py", search)]);
    let output = said(&folder, "check ada --games 1 --move-time 1min", 0);
    assert!(output.contains("a strategy bot whose function is `play`"), "{output}");
    let folder = folder_with(&[("short.py", "def pick(board): return 9")]);
    let output = said(&folder, "check short.py", 1);
    assert!(output.contains("it has pick(board).") && !output.contains("trial"), "{output}");
}
