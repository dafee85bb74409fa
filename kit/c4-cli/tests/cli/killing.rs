//! Runs that are killed outright at random moments. Nothing that had finished is lost.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::{c4, folder_with, printed, soon};

/// Starts `c4` in `folder`, and kills it up to `most` milliseconds after `has_begun`.
fn kill(line: &str, folder: &Path, has_begun: impl Fn() -> bool, most: u64, rng: &mut Rng) {
    let temporary = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_c4"));
    command.args(line.split(' ')).current_dir(folder).env("TMPDIR", temporary.path());
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(soon(has_begun));
    std::thread::sleep(Duration::from_millis(rng.random_range(0..most)));
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(soon(|| fs::read_dir(&temporary).unwrap().count() == 0), "scratch folders are left");
}

#[test]
fn a_killed_tournament_goes_on_to_the_same_standings() {
    let (folder, mut rng) = (folder_with(&[]), Rng::seed_from_u64(1));
    let line = "tournament random left streaks:1 streaks:2 engine:1 --format swiss --games 1000 --move-time none --review-time 0 --log";
    let log = || fs::read_to_string(folder.path().join("killed")).unwrap_or_default();
    let mut finished = String::new();
    for _ in 0..5 {
        let has_begun = || log().len() > finished.len() || log().lines().count() == 8000;
        kill(&format!("{line} killed"), folder.path(), has_begun, 20, &mut rng);
        let now = log();
        assert!(now.starts_with(&finished));
        finished = now[..now.rfind('\n').map_or(0, |end| end + 1)].to_owned();
    }
    let [resumed, whole] = ["killed", "whole"].map(|log| {
        printed(c4(&format!("{line} {log}")).current_dir(folder.path()));
        let report =
            printed(c4(&format!("report {log} --review-time 0 --csv")).current_dir(folder.path()));
        // Without the times.
        report.lines().map(|row| row.rsplitn(4, ',').last().unwrap().to_owned()).collect::<Vec<_>>()
    });
    assert!(log().starts_with(&finished) && log().lines().count() == 8000);
    assert_eq!(resumed, whole);
}

#[test]
fn a_killed_knockout_goes_on_to_the_same_bracket() {
    let (folder, mut rng) = (folder_with(&[]), Rng::seed_from_u64(3));
    let line = "tournament random random left left right streaks:0 --format knockout --games 600 --move-time none --review-time 0 --log";
    let bytes = |log: &str| fs::metadata(folder.path().join(log)).map_or(0, |log| log.len());
    let bracket = |log: &str| {
        let text = printed(c4(&format!("{line} {log}")).current_dir(folder.path()));
        text[text.find("The seeds").unwrap()..].to_owned()
    };
    let whole = bracket("whole");
    for quarters in 1..=3 {
        let has_begun = || bytes("killed") > quarters * bytes("whole") / 4;
        kill(&format!("{line} killed"), folder.path(), has_begun, 5, &mut rng);
    }
    assert!(whole.contains("Champion: "));
    assert_eq!(bracket("killed"), whole);
}

#[test]
fn a_killed_grader_keeps_each_grade_that_it_had() {
    let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = folder_with(&[]);
    std::os::unix::fs::symlink(&course, folder.path().join("course")).unwrap();
    for name in ["a", "b", "c", "d"] {
        let student = folder.path().join("class").join(name);
        fs::create_dir_all(&student).unwrap();
        fs::copy(course.join("c4-play/src/best_move.rs"), student.join("best_move.rs")).unwrap();
    }
    let records = || -> BTreeMap<_, SystemTime> {
        let entries = fs::read_dir(folder.path().join("c4-grades/records")).into_iter().flatten();
        let paths = entries.map(|entry| entry.unwrap().path());
        let saved = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
        saved.map(|path| (path.clone(), path.metadata().unwrap().modified().unwrap())).collect()
    };
    let line = "grade class --course course --no-sandbox --jobs 1";
    kill(line, folder.path(), || !records().is_empty(), 1500, &mut Rng::seed_from_u64(2));
    let before = records();
    assert!(
        printed(c4(line).current_dir(folder.path())).contains("4 graded, 0 not graded. Mean 20.0")
    );
    assert!(before.iter().all(|(path, time)| records()[path] == *time));
}
