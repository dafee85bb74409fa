//! The logs in `tests/logs-0.1.0`, which c4 0.1.0 wrote for the commands below.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{logs_in, run_in, standings};

const USUAL_LOG: &str = "tournament-33854f79f09e.jsonl";
const ROUND_ROBIN: &str = "tournament left right streaks:1 ./bot.sh --games 2 --no-sandbox";
const SWISS: &str =
    "tournament random left right streaks:1 streaks:2 --format swiss --rounds 3 --games 2";
const MATCH: &str = "match streaks:1 left --games 6 --size 7x6,8x7 --move-time 1500ms";
const SHARD: &str = "tournament left right streaks:1 --games 2 --shard 1/2";

const OLD_LOGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logs-0.1.0");

/// A folder with the bot, and the first so many `lines` of a log.
fn folder_with_start_of(log: &str, lines: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(OLD_LOGS).join("bot.sh"), folder.path().join("bot.sh")).unwrap();
    let text = fs::read_to_string(Path::new(OLD_LOGS).join(log)).unwrap();
    let start: String = text.split_inclusive('\n').take(lines).collect();
    fs::write(folder.path().join(log), start).unwrap();
    folder
}

/// Each game's players and moves, in sorted order.
fn games(log: &Path) -> Vec<String> {
    let text = fs::read_to_string(log).unwrap();
    let mut games: Vec<_> =
        text.lines().map(|it| it.split("\"winner").next().unwrap().into()).collect();
    games.sort();
    games
}

#[test]
fn they_report_whole_with_the_ratings_that_they_had() {
    assert_eq!(
        standings(OLD_LOGS, USUAL_LOG),
        ["streaks:1,6,6", "left,6,3", "right,6,2", "bot,6,1"]
    );
    assert_eq!(standings(OLD_LOGS, "match.jsonl"), ["streaks:1,6,6", "left,6,0"]);
    let (csv, warnings) = run_in(OLD_LOGS, "report swiss.jsonl --review-time 0 --csv");
    assert!(csv.contains("\n1,streaks:1,518,534,6,5,0,1,83.3,") && warnings.is_empty(), "{csv}");
    let (text, _) = run_in(OLD_LOGS, &format!("report {USUAL_LOG} --review-time 0"));
    assert!(text.contains("bot forfeited 2 by illegal move") && text.contains("column 4 is full"));

    let warnings = |logs| run_in(OLD_LOGS, &format!("report {logs} --review-time 0 --csv")).1;
    assert_eq!(warnings("shard-1.jsonl shard-2.jsonl"), "");
    assert!(warnings("shard-1.jsonl").contains("a shard's log is not here"));
}

#[test]
fn unfinished_ones_resume_to_the_games_that_their_version_played() {
    let runs = [(SWISS, "swiss.jsonl", 12), (MATCH, "match.jsonl", 6), (SHARD, "shard-1.jsonl", 3)];
    for (command, log, all) in runs {
        for lines in [1, all - 1, all] {
            let folder = folder_with_start_of(log, lines);
            let before = fs::read(folder.path().join(log)).unwrap();
            for _ in 0..2 {
                run_in(&folder, &format!("{command} --review-time 0 --log {log}"));
            }
            assert!(fs::read(folder.path().join(log)).unwrap().starts_with(&before));
            let mut logged = games(&folder.path().join(log));
            // A shard with nothing to play still records that it ran.
            logged.retain(|line| command != SHARD || !line.starts_with(r#"{"format":2,"#));
            assert_eq!(logged, games(&Path::new(OLD_LOGS).join(log)));
            let wins = |folder: &Path| standings(folder, log);
            assert_eq!(wins(folder.path()), wins(Path::new(OLD_LOGS)));
        }
    }
}

#[test]
#[cfg(unix)]
fn one_with_the_usual_name_is_found_and_then_follows_its_bots() {
    let folder = folder_with_start_of(USUAL_LOG, 7);
    let command = format!("{ROUND_ROBIN} --review-time 0");
    assert!(run_in(&folder, &command).1.contains("Resuming: the log has 7 of 12 games."));
    let expected = ["streaks:1,6,6", "left,6,3", "right,6,2", "bot,6,1"];
    assert_eq!(standings(&folder, &logs_in(&folder)), expected);

    let bot = folder.path().join("bot.sh");
    fs::write(&bot, fs::read_to_string(&bot).unwrap().replace("move 4", "move 9")).unwrap();
    assert!(run_in(&folder, &command).1.contains("Resuming: the log has 6 of 12 games."));
    assert_eq!(standings(&folder, &logs_in(&folder))[3], "bot,6,0");
}

/// That version did not look at a bot's other files, so only their dates can show a change.
#[test]
#[cfg(unix)]
fn a_bot_with_files_newer_than_the_log_plays_again() {
    let folder = folder_with_start_of(USUAL_LOG, 12);
    let log = fs::File::options().append(true).open(folder.path().join(USUAL_LOG)).unwrap();
    log.set_modified(std::time::UNIX_EPOCH).unwrap();
    let (_, said) = run_in(&folder, &format!("{ROUND_ROBIN} --review-time 0"));
    assert!(said.contains("Resuming: the log has 6 of 12 games."), "{said}");
}
