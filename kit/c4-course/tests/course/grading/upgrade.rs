//! An output folder that version 0.1 made. `format1/` is as it left it, but for the bot's program.
//!
//! It graded the download below, then another submission of `zoe`'s, and then a torn zip of hers.

use std::path::Path;

use serde_json::Value;

use super::class::*;

fn old_class() -> Class {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/course/grading/format1");
    let output =
        read_tree(&fixture).into_iter().map(|(path, bytes)| (format!("out/{path}"), bytes));
    Class::with(&[
        output.collect(),
        full("dl/lovelaceada_101_5001_"),
        half("dl/turingalan_LATE_102_5003_"),
        file("dl/hoppergrace_103_5004_report.pdf", ""),
        half("dl/Emmy Noether_7_assignsubmission_file_/"),
        file("dl/Emmy Noether_7_assignsubmission_onlinetext_/onlinetext.html", "hi"),
        half("dl/zoe/"),
    ])
}

#[test]
fn it_opens_whole() {
    let class = old_class();
    let rows = || serde_json::from_str::<Vec<Value>>(&class.output("grades.json")).unwrap();
    let (before, feedback) = (rows(), class.output("feedback/zoe.txt"));
    class.refresh();
    class.refresh();
    let after = rows();
    assert_eq!((before.len(), after.len()), (6, 6));
    for old in &before {
        let new = after.iter().find(|new| new["name"] == old["name"]).unwrap();
        for field in ["score", "max_score", "accuracy", "problem", "compile_errors"] {
            assert_eq!(old[field], new[field], "{field} of {}", old["name"]);
        }
        let list = |row: &Value, field: &str| row[field].as_array().unwrap().clone();
        assert!(list(old, "notes").iter().all(|note| list(new, "notes").contains(note)), "{new}");
        let tests = list(old, "tests").into_iter().zip(list(new, "tests"));
        for (old_test, new_test) in tests.filter(|_| old["problem"].is_null()) {
            assert!(
                old_test
                    .as_object()
                    .unwrap()
                    .iter()
                    .all(|(field, value)| new_test[field] == *value)
            );
        }
    }
    assert_eq!(class.listing("bots/lovelaceada_101"), ["bot", "c4-play"]);
    assert_eq!(class.output("feedback/zoe.txt"), feedback);
}

#[test]
fn a_roster_finds_its_students_without_a_build() {
    let mut class = old_class();
    class.set_roster(
        "Student,ID,Section,C4 (7)\n\"Lovelace, Ada\",101,A,\n\"Other, Person\",102,A,\n",
    );
    assert!(marks(&class.refresh()).contains(&"Lovelace, Ada 100?".to_owned()));
    assert!(class.output("import.csv").ends_with("(7)\n"));
    assert_eq!(class.output("bots/Lovelace, Ada/c4-play"), "stands in for the bot's program\n");
    assert_eq!(class.listing("bots"), ["Lovelace, Ada"]);
}

#[test]
fn the_same_download_again_leaves_one_row_for_each_student() {
    let class = old_class();
    let grades = class.grade(&["dl"]);
    assert_eq!(
        marks(&grades),
        ["Emmy Noether 20", "hoppergrace -", "lovelaceada 100", "turingalan 20", "zoe 20"]
    );
    assert!(grades.iter().all(|grade| !grade.remarks().contains("OUTDATED")));
    assert_eq!(class.listing("feedback").len(), 5);
    assert_eq!(class.listing("bots"), ["lovelaceada"]);
}

#[test]
fn no_earlier_mark_is_lost_to_a_torn_upload_or_changed_in_silence() {
    let class = old_class();
    class.write(&[file("new/lovelaceada_101_6001_hw.zip", "PK"), full("new/turingalan_102_6002_")]);
    let grades = class.grade(&["new"]);
    assert_eq!(marks(&grades)[3..], ["lovelaceada 100?", "turingalan 100", "zoe 20?"]);
    assert!(remarks(&grades, "lovelaceada").contains("for an earlier submission"));
    assert_eq!(remarks(&grades, "turingalan"), "An earlier version of c4 gave 20.");
    let grades = class.grade(&["dl"]);
    assert!(marks(&grades).contains(&"lovelaceada 100?".to_owned()));
    assert!(!remarks(&grades, "lovelaceada").contains("OUTDATED"));
}

#[test]
fn a_score_that_was_changed_by_hand_is_noticed() {
    let class = old_class();
    class.write(&[file(
        "out/gradebook.csv",
        class.output("gradebook.csv").replace("zoe,20,", "zoe,50,"),
    )]);
    assert!(class.refusal(&[]).contains("zoe: 50"));
}
