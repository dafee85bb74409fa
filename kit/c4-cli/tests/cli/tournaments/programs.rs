//! Tournaments between programs, and what the machine can do to them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use super::{logs_in, run_in, standings};
use crate::{c4, folder_with, soon};

const C4: &str = env!("CARGO_BIN_EXE_c4");

/// A bot that runs `start` before it is ready, and `turn` for each move.
fn write_bot(path: &Path, start: &str, turn: &str) {
    let turns = format!("while read -r word _; do [ $word = go ] && {{ {turn}; }}; done");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{start}\necho ready\n{turns}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// `bots/` with ada, bob, cy and dee. While `$BROKEN` is set, cy does not load.
fn class() -> TempDir {
    let folder = folder_with(&[]);
    for (name, column) in [("ada", 1), ("bob", 2), ("cy", 3), ("dee", 4)] {
        let start =
            if name == "cy" { "[ -z \"$BROKEN\" ] || { echo no licence; exit 1; }" } else { "" };
        write_bot(&folder.path().join("bots").join(name), start, &format!("echo move {column}"));
    }
    folder
}

const TOURNAMENT: &str = "tournament bots --no-sandbox --review-time 0 --move-time 1min";

/// Runs `c4` after a `ulimit` command.
fn with_limit(limit: &str, arguments: &str, folder: &Path) -> Output {
    let line = format!("ulimit {limit} && exec \"$0\" {arguments}");
    Command::new("sh").args(["-c", &line, C4]).current_dir(folder).output().unwrap()
}

#[test]
fn a_resubmitted_bot_replays_only_its_own_games_under_the_same_command() {
    let folder = folder_with(&[("bots/ada/column", "1"), ("bots/bob/column", "2")]);
    for name in ["ada", "bob"] {
        let bot = folder.path().join("bots").join(name).join("bot");
        write_bot(&bot, "column=$(cat \"${0%/*}/column\")", "echo move $column");
    }
    let command =
        |folder| format!("tournament {folder} left --no-sandbox --review-time 0 --move-time 1min");
    run_in(&folder, &command("bots"));
    assert!(run_in(&folder, &command("./bots/")).1.contains("already has all 30 games"));

    fs::write(folder.path().join("bots/bob/column"), "9").unwrap();
    let (output, said) = run_in(&folder, &command("bots"));
    assert!(said.contains("Changed since the last run: bob."), "{said}");
    assert!(said.contains("the log has 10 of 30 games"), "{said}");
    assert!(output.contains("bob forfeited 20 by illegal move"), "{output}");
    assert_eq!(standings(&folder, &logs_in(&folder))[2], "bob,20,0");
}

#[test]
fn a_bot_that_does_not_load_is_listed_by_the_report() {
    let folder = class();
    c4(TOURNAMENT).env("BROKEN", "1").current_dir(&folder).assert().success();
    let (report, _) = run_in(&folder, &format!("report {} --review-time 0", logs_in(&folder)));
    assert!(report.contains("cy did not load:") && report.contains("no licence"), "{report}");
    assert_eq!(standings(&folder, &logs_in(&folder)).len(), 3);

    assert!(run_in(&folder, TOURNAMENT).1.contains("the log has 30 of 60 games"));
    let (report, _) = run_in(&folder, &format!("report {} --review-time 0", logs_in(&folder)));
    assert!(!report.contains("did not load"), "{report}");
}

#[test]
fn a_bot_that_fails_on_one_shard_changes_no_schedule() {
    let folder = class();
    run_in(&folder, &format!("{TOURNAMENT} --log whole"));
    run_in(&folder, &format!("{TOURNAMENT} --shard 1/2"));
    let second = format!("{TOURNAMENT} --shard 2/2");
    c4(&second).env("BROKEN", "1").current_dir(&folder).assert().success();
    let (_, said) = run_in(&folder, &format!("report {} --csv", logs_in(&folder)));
    assert!(said.contains("Incomplete: these are 45 of 60 games."), "{said}");
    assert!(said.contains("Shard 2 of 2: cy did not load there"), "{said}");

    assert!(run_in(&folder, &second).1.contains("the log has 15 of 30 games"));
    assert_eq!(standings(&folder, &logs_in(&folder)), standings(&folder, "whole"));
}

#[test]
fn a_knockout_is_not_drawn_again_because_a_bot_fails_on_a_resume() {
    let folder = class();
    let command = format!("{TOURNAMENT} --format knockout --log log");
    let (whole, _) = run_in(&folder, &command);
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    fs::write(folder.path().join("log"), log.lines().next().unwrap()).unwrap();
    let failed = c4(&command).env("BROKEN", "1").current_dir(&folder).assert().code(1);
    let said = String::from_utf8_lossy(&failed.get_output().stderr);
    assert!(said.contains("error: cy has played in this tournament"), "{said}");
    let bracket = |text: &str| text.split("\n\n").skip(1).take(4).collect::<String>();
    assert_eq!(bracket(&run_in(&folder, &command).0), bracket(&whole));
}

#[test]
fn with_256_open_files_70_bots_and_8_jobs_nobody_forfeits_for_us() {
    let folder = folder_with(&[]);
    for bot in 0..70 {
        write_bot(&folder.path().join(format!("bots/{bot}")), "", "echo move 4");
    }
    let arguments = format!("{TOURNAMENT} --format swiss --rounds 3 --games 2 --jobs 8 --log log");
    let run = with_limit("-n 256", &arguments, folder.path());
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(log.lines().count(), 3 * 35 * 2);
    assert!(
        !log.contains("\"crash\"") && !log.contains("\"timeout\"") && !log.contains("\"problem\"")
    );
}

/// The most memory that `c4` is seen to hold, in kilobytes.
fn peak_memory(arguments: &str, folder: &Path) -> u64 {
    let mut command = Command::new(C4);
    command.args(arguments.split(' ')).current_dir(folder);
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while run.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap_or_default();
        let figure = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kilobytes = figure.and_then(|it| it.trim_end_matches("kB").trim().parse().ok());
        peak = kilobytes.unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(run.wait().unwrap().success());
    peak
}

#[test]
fn resuming_and_reporting_take_no_more_memory_than_playing() {
    let folder = folder_with(&[]);
    let command = "match random random --games 60000 --log log";
    let playing = peak_memory(command, folder.path());
    // Holding the games would take 30 MB more.
    for later in [command, "report log --review-time 0"] {
        assert!(peak_memory(later, folder.path()) < playing + 6000, "{later}");
    }
}

#[test]
fn ctrl_c_ends_a_long_move_and_keeps_the_finished_games() {
    let folder = folder_with(&[]);
    let marker = folder.path().join("thinking");
    let turn = format!("touch {}; sleep 3000", marker.display());
    write_bot(&folder.path().join("slow"), "", &turn);
    let arguments = "tournament left right ./slow --no-sandbox --move-time 1h --jobs 1 --log log";
    let mut command = Command::new(C4);
    command.args(arguments.split(' ')).current_dir(&folder);
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(soon(|| marker.exists()));
    assert!(Command::new("kill").args(["-INT", &run.id().to_string()]).status().unwrap().success());

    let is_gone =
        || fs::read_to_string(format!("/proc/{}/stat", run.id())).unwrap().contains(") Z ");
    assert!(soon(is_gone));
    let stopped = run.wait_with_output().unwrap();
    assert_eq!(stopped.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&stopped.stderr).contains("the same command goes on"));
    assert!(String::from_utf8_lossy(&stopped.stdout).contains("Incomplete: these are 10 of 30"));
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap().lines().count(), 10);
}

/// A scheduler signals all of a job's processes, and may reach the bots first.
#[test]
fn a_cancelled_job_logs_no_forfeit() {
    let folder = folder_with(&[]);
    let marker = folder.path().join("signalled");
    let turn = format!("touch {}; kill -TERM $$", marker.display());
    write_bot(&folder.path().join("cancelled"), "", &turn);
    let mut command = Command::new(C4);
    command
        .args("match left ./cancelled --games 100 --jobs 1 --move-time 1min --log log".split(' '));
    let mut run = command.current_dir(&folder).stderr(Stdio::null()).spawn().unwrap();
    assert!(soon(|| marker.exists()));
    std::thread::sleep(std::time::Duration::from_millis(30));
    assert!(Command::new("kill").arg(run.id().to_string()).status().unwrap().success());
    assert_eq!(run.wait().unwrap().code(), Some(1));
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), "");
}

#[test]
fn a_bot_whose_files_go_away_stops_the_run_and_forfeits_nothing() {
    // The bot moves the class's folder, and its illegal move then calls for a restart.
    for bot in ["bots/ada/bot", "bots/ada"] {
        let folder = folder_with(&[]);
        let turn = format!("mv {0}/bots {0}/away; echo move 99", folder.path().display());
        write_bot(&folder.path().join(bot), "", &turn);
        let command = format!("{TOURNAMENT} left --jobs 1 --log log");
        let run = c4(&command).current_dir(&folder).assert().code(1);
        let said = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(said.contains("put the files back"), "{said}");
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(log.lines().count() == 1 && !log.contains("\"crash\""), "{log}");
    }
}

#[test]
fn forfeits_are_played_again_once_a_limit_is_raised() {
    let legal = "echo ready; while read -r word _ _ moves; do [ $word = go ] || continue; NEED || exit
        for c in 1 2 3 4 5 6 7; do case $moves in *$c*$c*$c*$c*$c*$c*) ;; *) echo move $c; break;; esac; done
        done";
    for (need, mend) in [
        ("[ -n \"$DEPTH\" ]", "--allow-env DEPTH"),
        ("[ -n \"$DEPTH\" ]", "--no-sandbox"),
        ("[ $(ulimit -d) -gt 1500000 ]", "--memory 2GiB"),
    ] {
        let folder = folder_with(&[]);
        write_bot(&folder.path().join("ada"), &legal.replace("NEED", need), "exit");
        let run = |flags: &str| {
            let line = "tournament ./ada left right --review-time 0 --move-time 1min";
            let command = c4(format!("{line} {flags}").trim()).env("DEPTH", "3");
            let run = command.current_dir(&folder).assert().success();
            String::from_utf8_lossy(&run.get_output().stderr).into_owned()
        };
        let report = || run_in(&folder, &format!("report {} --review-time 0", logs_in(&folder))).0;
        let has_all = |flags: &str| run(flags).contains("already has all");
        run("--shard 1/2");
        run("--shard 2/2");
        assert!(report().contains("ada forfeited 20"), "{}", report());
        assert!(has_all("--shard 1/2 --memory 512MiB"));

        // The other shard's games stay until it is run again itself.
        assert!(run(&format!("--shard 1/2 {mend}")).contains("the log has 5 of 15"), "{mend}");
        assert!(report().contains("ada forfeited 10"), "{}", report());
        assert!(!has_all(&format!("--shard 2/2 {mend}")));
        assert!(has_all(&format!("--shard 2/2 {mend}")) && has_all("--shard 2/2"));
        assert!(
            !report().contains("forfeited") && !report().contains("Incomplete"),
            "{}",
            report()
        );
    }
}

#[test]
fn a_report_follows_the_last_run_even_if_that_played_nothing() {
    let (shards, whole) = (&[" --shard 1/2", " --shard 2/2"][..], &[""][..]);
    for (first, second) in [(shards, whole), (whole, shards)] {
        let folder = class();
        let run = |column: u8, parts: &[&str]| {
            write_bot(&folder.path().join("bots/ada"), "", &format!("echo move {column}"));
            for part in parts {
                run_in(&folder, &format!("{TOURNAMENT}{part} --games 2"));
            }
            standings(&folder, &logs_in(&folder))
        };
        let original = run(1, first);
        assert_ne!(run(99, second), original);
        assert_eq!(run(1, &first[first.len() - 1..]), original);
    }
}

#[test]
fn a_deleted_bot_is_withdrawn_from_its_log_but_one_that_is_left_out_is_not() {
    let folder = class();
    let run = |bots: &str| run_in(&folder, &TOURNAMENT.replace("bots", bots)).1;
    run("bots/ada bots/bob bots/cy");
    fs::remove_file(folder.path().join("bots/bob")).unwrap();
    assert!(run("bots/ada bots/cy bots/dee").contains("the log has 10 of 30 games"));
    let log = logs_in(&folder);
    assert!(!run("bots/ada bots/dee").contains("the log"));
    let rows = standings(&folder, &log);
    assert!(rows.len() == 3 && rows.iter().all(|row| !row.starts_with("bob,")), "{rows:?}");
}
