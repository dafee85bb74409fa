//! Matches, tournaments and reports, as an instructor runs them.

mod old_logs;
#[cfg(target_os = "linux")]
mod programs;

use std::fs;
use std::path::Path;

use crate::{c4, folder_with, printed};

/// What a command that succeeds in `folder` prints: to standard output, and to standard error.
#[track_caller]
fn run_in(folder: impl AsRef<Path>, arguments: &str) -> (String, String) {
    let run = c4(arguments).current_dir(folder).assert().success();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (text(&run.get_output().stdout), text(&run.get_output().stderr))
}

/// For each player of a report on `logs`, best first: `name,games,wins`.
#[track_caller]
fn standings(folder: impl AsRef<Path>, logs: &str) -> Vec<String> {
    let (csv, _) = run_in(folder, &format!("report {logs} --review-time 0 --csv"));
    let rows = csv.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    rows.map(|cells| [cells[1], cells[4], cells[5]].join(",")).collect()
}

/// The names of the logs in `folder`, with spaces between them.
fn logs_in(folder: impl AsRef<Path>) -> String {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    names.filter(|name| name.ends_with(".jsonl")).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_report_reads_the_documented_line_as_people_save_it() {
    let line = r#"{"format":1,"size":"7x6","first":"ada","second":"random","moves":"4343434","winner":"first","reason":"four"}"#;
    let folder = folder_with(&[
        ("log", &format!("\u{feff}{line}\r\n\r\n{line}")),
        ("wrong", &line.replace("\"winner\":\"first\"", "\"winner\":null")),
    ]);
    assert_eq!(standings(&folder, "log"), ["ada,2,2", "random,2,0"]);
    let fails = |arguments| c4(arguments).current_dir(&folder).assert().code(1);
    fails("report wrong").stderr_eq("error: wrong, line 1: the moves do not [..]\n");
    fails("report --csv log wrong").stderr_eq("error: log is a game log[..]\n");
    if cfg!(unix) {
        assert!(printed(c4("report /dev/stdin --csv").stdin(line)).contains("1,ada,"));
    }
}

#[test]
fn each_line_of_a_log_is_a_game_until_the_players_change() {
    let folder = folder_with(&[]);
    for _ in 0..2 {
        run_in(&folder, "tournament left right random --review-time 0 --log log");
    }
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    let lines = log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    assert_eq!(lines.map(|line| assert!(line["moves"].is_string())).count(), 30);
}

#[test]
fn a_match_and_its_report_give_one_verdict() {
    let folder = folder_with(&[]);
    let (output, _) = run_in(&folder, "match streaks:3 left --sprt --jobs 8 --log log");
    let verdict = output.lines().last().unwrap();
    assert!(verdict.starts_with("SPRT: streaks:3 leads by more than 0 Elo."), "{output}");
    assert!(run_in(&folder, "report log --review-time 0").0.contains(verdict));
}

#[test]
fn a_knockout_is_seeded_from_a_league() {
    let folder = folder_with(&[]);
    run_in(
        &folder,
        "tournament low=random top=streaks:3 mid=streaks:1 --review-time 0 --log league",
    );
    let line = "tournament new=left low=random mid=streaks:1 top=streaks:3 --format knockout";
    let (output, warnings) = run_in(&folder, &format!("{line} --review-time 0 --seed-from league"));
    for expected in ["(1)  top", "(2)  mid", "(3)  low", "(4)  new", "Champion: "] {
        assert!(output.contains(expected), "{output}");
    }
    assert!(warnings.contains("seeded last, for want of games there: new"), "{warnings}");
    assert_eq!(run_in(&folder, &format!("report {} --review-time 0", logs_in(&folder))).0, output);

    c4("tournament left right --format knockout --seed-from league")
        .current_dir(&folder)
        .assert()
        .code(1)
        .stderr_eq("error: none of these players has games[..]\n");
    for flags in ["--games 3", "--shard 1/2", "--rounds 2"] {
        c4(&format!("{line} {flags}")).current_dir(&folder).assert().code(2);
    }
    c4("tournament left right --seed-from league").current_dir(&folder).assert().code(2);
}

#[test]
fn a_command_that_only_adds_players_keeps_its_log() {
    let folder = folder_with(&[]);
    let run = |players: &str| run_in(&folder, &format!("tournament {players} --review-time 0")).1;
    run("ada=left cy=right");
    assert!(run("ada=left bob=random cy=right").contains("the log has 10 of 30 games"));
    assert!(run("ada=left bob=random cy=right").contains("already has all 30 games"));
    let log = logs_in(&folder);
    assert!(!log.contains(' '), "{log}");

    for other in ["ada=left cy=right dee=random", "ada=left bob=random cy=right --seed 2"] {
        assert!(!run(other).contains("the log"), "{other}");
    }
    assert!(standings(&folder, &log).iter().any(|row| row.starts_with("bob,20,")));
}
