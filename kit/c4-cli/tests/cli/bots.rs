//! Bots that are programs, in matches and tournaments.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::{c4, folder_with, printed, soon};

const FIRST_OPEN: &str = "[0 in column for column in board].index(True)";

/// The output and the log of four games between a strategy with this body and `right`.
fn strategy_match(prelude: &str, body: &str, flags: &str) -> (String, String) {
    let source = format!(
        "import os, subprocess, sys, threading, time\n{prelude}\ndef play(board, me):\n    {body}\n"
    );
    let folder = folder_with(&[("bot.py", &source.replace("OPEN", FIRST_OPEN))]);
    let output = printed(
        c4(&format!("match strategy:bot.py right --games 4 --log log {flags}"))
            .current_dir(folder.path()),
    );
    (output, fs::read_to_string(folder.path().join("log")).unwrap())
}

fn is_running(process: &str) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn a_protocol_bot_plays_and_may_print_what_it_likes() {
    let bot = concat!(env!("CARGO_MANIFEST_DIR"), "/../c4-arena/examples/protocol_bot.sh");
    let noisy =
        format!("cmd:sh -c 'echo move ordering done; head -c 1000000 /dev/zero >&2; exec {bot}'");
    let output = printed(c4("match random --games 25 --size all --move-time 1min").arg(noisy));
    assert!(!output.contains("forfeited"), "{output}");
    assert!(
        printed(c4("match random").arg("cmd:sh -c 'echo ready; yes move x'"))
            .contains("x is not an integer")
    );
    c4("match random cmd:/no/such/bot")
        .assert()
        .code(1)
        .stderr_eq("error: bot does not load: cannot run [..]\n");
    c4("match random nonsense").assert().code(2);
}

#[test]
fn a_bot_author_is_shown_its_output_and_a_lost_game() {
    let bot = "ada=cmd:sh -c 'echo ready; while read word _; do [ $word = go ] && echo hmm && echo move 4; done'";
    let errors = |flags| c4(flags).arg(bot).assert().success().get_output().stderr.clone();
    assert!(errors("match left --show").starts_with(b"> hmm\n") && errors("match left").is_empty());
    let output = printed(c4("match left --games 2 --empty-board").arg(bot));
    assert!(output.contains("A game that ada lost, as o: c4 review 1414141\n"), "{output}");
}

#[test]
fn a_person_is_asked_again_and_can_leave() {
    let screen = printed(c4("match human left --seed 1").stdin("x\n9\n\n4\n4\n4\n4\n"));
    assert!(
        screen.contains("That is not a column")
            && screen.contains("no such column")
            && screen.contains(" wins: four in a row"),
        "{screen}"
    );
    assert!(!printed(c4("match human left").stdin("4\n")).contains("wins"));
}

#[test]
#[ignore = "needs Python"]
fn harmless_habits_never_forfeit() {
    for (prelude, body) in [
        ("", "print('move 1'); sys.stderr.write('x' * 1_000_000); return OPEN"),
        ("", "choice = OPEN; board[0].clear(); board.pop(); return choice"),
        ("def unused(board, me): pass", "return OPEN"),
        ("time.sleep(2)", "assert me == 1; return OPEN"),
        ("threading.Thread(target=time.sleep, args=(600,)).start()", "return OPEN"),
        ("import numpy", "return numpy.int64(OPEN)"),
        (
            "from victory_check import check_victory",
            "assert check_victory(board) == 0 != check_victory([[2] * 6] * 7); return OPEN",
        ),
    ] {
        let (output, _) = strategy_match(prelude, body, "");
        assert!(!output.contains("forfeited"), "{body}: {output}");
    }
}

#[test]
#[ignore = "needs Python"]
fn each_fault_is_named_and_the_bot_is_restarted() {
    for (body, reason, words) in [
        ("return True", "illegal", "True is not an integer"),
        ("return 3.0", "illegal", "3.0 is not"),
        ("return '3'", "illegal", "'3' is not"),
        ("return 3, 1", "illegal", "(3, 1) is not"),
        ("pass", "illegal", "None is not"),
        ("return 7", "illegal", "index 7 is no column"),
        ("print('last words'); return 1 // 0", "crash", "last words\n    Traceback"),
        ("os._exit(0)", "crash", "it ended"),
        ("return len(bytearray(2 << 30))", "crash", "MemoryError"),
        ("time.sleep(600)", "timeout", "no move within 300ms"),
        ("while True: print('x' * 99)", "timeout", "xxx"),
    ] {
        let (output, log) = strategy_match("", body, "--move-time 300ms");
        assert!(
            output.contains(words) && log.matches(&format!("\"reason\":\"{reason}\"")).count() == 4,
            "{body}: {output}"
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn a_crowded_machine_causes_no_timeouts() {
    let folder = folder_with(&[(
        "bot.py",
        &format!(
            "import time\ndef play(board, me):\n    end = time.process_time() + 0.03\n    while time.process_time() < end: pass\n    return {FIRST_OPEN}\n"
        ),
    )]);
    let output = printed(
        c4("match bot.py right --games 16 --jobs 16 --move-time 100ms").current_dir(folder.path()),
    );
    assert!(!output.contains("forfeited"), "{output}");
}

#[test]
#[ignore = "needs Python"]
fn no_child_of_a_bot_outlives_a_killed_referee() {
    let bot = "import os, subprocess, time\ndef play(board, me):\n    child = subprocess.Popen(['sleep', '600'], start_new_session=True)\n    open('new', 'w').write(f'{os.getpid()} {child.pid}'); os.rename('new', 'ids'); time.sleep(600)\n";
    let folder = folder_with(&[("bot.py", bot)]);
    let arguments = "match bot.py left --games 1 --move-time 10min".split(' ');
    let mut referee = Command::new(env!("CARGO_BIN_EXE_c4"))
        .args(arguments)
        .current_dir(folder.path())
        .spawn()
        .unwrap();
    assert!(soon(|| folder.path().join("ids").exists()));
    let ids = fs::read_to_string(folder.path().join("ids")).unwrap();
    assert!(ids.split(' ').all(is_running));
    referee.kill().and_then(|()| referee.wait()).unwrap();
    assert!(soon(|| !ids.split(' ').any(is_running)));
}

#[test]
#[ignore = "needs Python"]
fn a_folder_enters_each_kind_of_bot_confined() {
    let folder = folder_with(&[
        ("bots/ada/helper.py", "def first(cells):\n    return cells.index(True)\n"),
        (
            "bots/ada/bot.py",
            "import fiar_test_runner, helper\nfresh = []\ndef score(boardGrid, colour): pass\ndef mine(boardGrid, colour, isNewGame):\n    assert isNewGame or fresh; fresh.append(open('data.txt').read())\n    assert colour == 'RY'[sum(cell != '' for column in boardGrid for cell in column) % 2]\n    return helper.first(['' in column for column in boardGrid])\nfiar_test_runner.runAgainstRandom(mine)\n",
        ),
        (
            "bots/kag.py",
            "def helper(): pass\ndef agent(obs, config):\n    assert obs['mark'] == obs.step % 2 + 1 and len(obs.board) == config.rows * config['columns']\n    return obs.board[:config.columns].index(0)\n",
        ),
        ("bots/two.py", "def a(board, me): return 0\ndef b(board, me): return 1\n"),
        ("bots/typo.py", "def a(board, me)\n"),
        (
            "bots/vandal.py",
            "import tempfile\ndef a(board, me):\n    tempfile.TemporaryFile().write(b'fine')\n    open('data.txt', 'w')\n",
        ),
        ("data.txt", "data"),
    ]);
    let run = c4("tournament bots --games 4 --review-time 1s")
        .current_dir(folder.path())
        .assert()
        .success();
    let [output, warnings] = [&run.get_output().stdout, &run.get_output().stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(warnings.contains("one of: a, b") && warnings.contains("SyntaxError"), "{warnings}");
    assert!(
        output.contains("vandal forfeited 8 by crash") && output.contains("Permission denied"),
        "{output}"
    );
    assert!(
        output.matches("forfeited").count() == 1
            && output.contains("ada")
            && output.contains("kag"),
        "{output}"
    );
    assert_eq!(fs::read_to_string(folder.path().join("data.txt")).unwrap(), "data");
}

#[test]
fn a_report_reads_the_contracts_line_as_people_save_it() {
    let line = r#"{"format":1,"size":"7x6","first":"ada","second":"random","moves":"4343434","winner":"first","reason":"four"}"#;
    let folder = folder_with(&[
        ("log", &format!("\u{feff}{line}\r\n\r\n{line}")),
        ("wrong", &line.replace("\"winner\":\"first\"", "\"winner\":null")),
    ]);
    assert!(
        printed(c4("report log --review-time 1h --csv").current_dir(folder.path()))
            .contains(",2,2,0,0,100.0,")
    );
    c4("report wrong")
        .current_dir(folder.path())
        .assert()
        .code(1)
        .stderr_eq("error: wrong, line 1: the moves do not [..]\n");
    c4("report --csv log wrong")
        .current_dir(folder.path())
        .assert()
        .code(1)
        .stderr_eq("error: log is a game log[..]\n");
}

/// Written by 0.1.0, and then cut short. A run is known by a digest, which must not change.
#[test]
fn a_released_versions_log_still_resumes() {
    let line = r#"{"format":1,"size":"7x6","first":"left","second":"right","moves":"661617171","winner":"first","reason":"four","opening":4,"microseconds":[0,0],"id":"427e2d6d447-1-0"}"#;
    let folder = folder_with(&[("log", line)]);
    c4("tournament left right streaks:1 --games 2 --log log --review-time 0")
        .current_dir(folder.path())
        .assert()
        .success()
        .stderr_eq("Resuming: the log has 1 of 6 games.\n...");
}
