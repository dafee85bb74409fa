//! `c4 tournament --serve`, and its page.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::c4;
use crate::serving::{Running, browser_tests};

#[test]
fn flags_for_the_page_need_serve() {
    for flags in ["--web-port 0", "--title Cup", "--return-time 1s", "--serve --shard 1/2"] {
        c4(&format!("tournament random left --no-log {flags}")).assert().code(2);
    }
}

#[test]
fn a_class_of_agents_alone_starts_at_enter() {
    let arguments = "tournament --serve --port 0 --web-port 0 --no-log --move-time none --games 2";
    let mut child = Command::new(env!("CARGO_BIN_EXE_c4"))
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let _tournament = Running(child);
    let address = lines.nth(1).unwrap().replace("Agents:", "").trim().to_owned();

    // With fewer than two players, the start waits.
    writeln!(keyboard).unwrap();
    let _agents = ["ada/owl", "bo/fox"].map(|path| {
        Running::start(&format!("agent random --server {}", address.replace("NAME/SECRET", path)))
    });
    for _ in 0..2 {
        assert!(lines.any(|line| line.contains(" ada ") || line.contains(" bo ")));
    }
}

#[test]
#[ignore = "needs Python with playwright and websockets, and Chromium"]
fn the_tournament_page_works_live_and_as_a_report() {
    browser_tests("test_tournament");
}
