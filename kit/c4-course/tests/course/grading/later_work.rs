//! Resubmissions, mended uploads, and a second upload of the marks.

use std::fs::{self, File};
use std::time::SystemTime;

use super::class::*;

const ROSTER: &str = "Student,ID,Quiz (6),C4 (7)\nAda,11,9,\nBo,12,,\n";

fn class_with_late_rule(trees: &[Tree]) -> Class {
    let mut class = Class::with(trees);
    class.set_roster(ROSTER);
    class.extend_rubric("\n[late]\npercent_per_day = 10\n");
    class
}

#[test]
fn a_second_import_undoes_no_mark_of_the_first() {
    let mut class = class_with_late_rule(&[
        half("first/ada_11_901_"),
        half("first/bo_12_902_"),
        full("second/ada_LATE_11_903_"),
        full("second/bo_LATE_12_904_"),
    ]);
    class.grade(&["first"]);
    assert_eq!(class.output("import.csv"), "Student,ID,C4 (7)\nAda,11,20\nBo,12,20\n");
    assert_eq!(marks(&class.grade(&["second"])), ["Ada 100?", "Bo 100?"]);
    assert_eq!(class.output("import.csv"), "Student,ID,C4 (7)\n");

    // Ada's mark on the platform is ours, and Bo's was entered by somebody there.
    class.set_roster("Student,ID,C4 (7)\nAda,11,20.00\nBo,12,0\n");
    class.set_adjustments("student,late_days\nAda,1\nBo,1\n");
    assert_eq!(marks(&class.refresh()), ["Ada 90", "Bo 90?"]);
    assert_eq!(class.output("import.csv"), "Student,ID,C4 (7)\nAda,11,90\n");
}

#[test]
fn work_with_no_sign_of_its_time_waits_for_the_instructor() {
    let class = class_with_late_rule(&[full("dl/Ada/"), half("dl/Bo/")]);
    assert_eq!(marks(&class.grade(&["dl"])), ["Ada 100?", "Bo 20?"]);
    class.set_adjustments("student,late_days\n*,0\nAda,1\n");
    assert_eq!(marks(&class.refresh()), ["Ada 90", "Bo 20"]);
    class.set_adjustments("student,late_days\n*,1\n");
    assert!(class.refusal(&[]).contains("only a late_days of 0"));
}

#[test]
fn a_time_in_the_download_is_compared_with_the_due_date() {
    let mut class = class_with_late_rule(&[
        half("dl/18-33 - Ada - Mar 1, 2027 1159 PM/"),
        half("dl/19-33 - Bo - Mar 2, 2027 1200 AM/"),
    ]);
    assert!(class.grade(&["dl"]).iter().all(|grade| grade.remarks().contains("`due`")));
    for due in ["2027-03-01", "2027-03-01 23:59:00", "\"2027-03-01 23:59\""] {
        class.extend_rubric(&format!("\n[late]\npercent_per_day = 10\ndue = {due}\n"));
        assert_eq!(marks(&class.refresh()), ["Ada 20", "Bo 20?"], "{due}");
    }
}

#[test]
fn a_worksheet_says_who_is_late_in_any_language_but_not_of_later_work() {
    let mut class = class_with_late_rule(&[
        half("first/Ada_41_assignsubmission_file/"),
        half("first/Bo_42_assignsubmission_file/"),
        full("second/Ada_41_assignsubmission_file/"),
    ]);
    let worksheet = "ID;Name;Status;Bewertung;Bestwertung;Änderbar;Geändert\n\
                     Teilnehmer/in41;Ada;Abgegeben - Bewertet;;100,00;Ja;-\n\
                     Teilnehmer/in42;Bo;Abgegeben - 2 Tage zu spät;;100,00;Ja;-\n";
    class.set_roster(worksheet);
    assert_eq!(marks(&class.grade(&["first"])), ["Ada 20", "Bo 20?"]);
    assert_eq!(marks(&class.grade(&["second"])), ["Ada 100?", "Bo 20?"]);
    class.set_roster(worksheet.replace(" - Bewertet", ""));
    assert_eq!(marks(&class.refresh()), ["Ada 100", "Bo 20?"]);
}

#[test]
fn work_that_only_looks_older_is_a_question() {
    for folder in ["ada", "ada_41_assignsubmission_file"] {
        let class =
            Class::with(&[half(&format!("old/{folder}/")), full(&format!("new/{folder}/"))]);
        let [old, new] = ["old", "new"].map(|download| format!("{download}/{folder}"));
        let date_old_work = |date| {
            File::open(class.path(&old).join("best_move.rs")).unwrap().set_modified(date).unwrap();
        };
        date_old_work(SystemTime::UNIX_EPOCH);
        class.grade(&[&new]);
        assert_eq!(marks(&class.grade(&[&old])), ["ada 100?"]);
        assert_eq!(marks(&class.grade(&[&new])), ["ada 100"]);

        // Work that has been replaced once is known again, even in a copy that has a new date.
        fs::remove_dir_all(class.path("out")).unwrap();
        class.grade(&[&old]);
        assert_eq!(marks(&class.grade(&[&new])), ["ada 100"]);
        date_old_work(SystemTime::now());
        assert_eq!(marks(&class.grade(&[&old])), ["ada 100?"]);
    }
}

#[test]
fn a_late_upload_that_is_mended_stays_late_for_partners_too() {
    for uploads in [&["late"][..], &["torn"], &["early", "torn"]] {
        let class = class_with_late_rule(&[
            half("early/ada_11_901_"),
            half("late/ada_LATE_11_902_"),
            file("torn/ada_LATE_11_903_hw.zip", "PK"),
            full("Ada/"),
        ]);
        for upload in uploads {
            class.grade(&[upload]);
        }
        class.set_adjustments("student,partners\nAda,Bo\n");
        assert_eq!(marks(&class.grade(&["Ada"])), ["Ada 100?", "Bo 100?"], "{uploads:?}");
    }
}

#[test]
fn a_partner_gets_the_late_days_of_whoever_handed_in() {
    let class = class_with_late_rule(&[full("Ada/")]);
    class.set_adjustments("student,late_days,partners\nAda,2,\nBo,,Ada\n");
    assert_eq!(marks(&class.grade(&["Ada"])), ["Ada 80", "Bo 80"]);
    class.set_adjustments("student,late_days,partners\nAda,2,\nBo,0,Ada\n");
    assert_eq!(marks(&class.refresh()), ["Ada 80", "Bo 100"]);
}

#[test]
fn an_older_download_replaces_no_newer_mark() {
    for (old, new) in [
        ("ada_11_999_", "ada_11_9006_"),
        ("18-33 - ada - Mar 1, 2027 105 PM/", "18-33 - ada - Mar 2, 2027 105 PM/"),
    ] {
        let class = Class::with(&[half(&format!("old/{old}")), full(&format!("new/{new}"))]);
        class.grade(&["new"]);
        let grades = class.grade(&["old"]);
        assert_eq!(marks(&grades), ["ada 100"]);
        assert!(grades[0].remarks().contains("older submission"));
        assert_eq!(class.grade(&["new"])[0].remarks(), "");
    }
    let class =
        Class::with(&[half("old/ada_11_901_"), file("submissions/ada_11_902_hw.zip", "PK")]);
    class.grade(&["submissions"]);
    let grades = class.grade(&["old"]);
    assert_eq!(marks(&grades), ["ada 20?"]);
    assert!(grades[0].remarks().contains("The latest was not graded"));
}

#[test]
fn a_mark_waits_while_later_work_cannot_be_read() {
    for torn in ["torn/ada_11_902_hw.zip", "torn/Ada.zip"] {
        let mut class =
            Class::with(&[half("first/ada_11_901_"), file(torn, "PK"), full("mended/Ada/")]);
        class.set_roster("Student,ID,C4 (7)\nAda,11,\n");
        assert_eq!(marks(&class.grade(&["first"])), ["Ada 20"]);
        assert_eq!(marks(&class.grade(&[torn])), ["Ada 20?"], "{torn}");
        assert_eq!(class.output("import.csv"), "Student,ID,C4 (7)\n");
        assert_eq!(marks(&class.grade(&["mended/Ada"])), ["Ada 100"], "{torn}");
    }
}

#[test]
fn a_score_settles_only_the_unreadable_work_that_was_there() {
    let class =
        Class::with(&[half("first/ada_11_901_"), file("submissions/ada_11_902_hw.zip", "PK")]);
    class.set_adjustments("student,score,reason\nAda,30,oral exam\n");
    assert_eq!(marks(&class.grade(&["first"])), ["ada 30"]);
    assert_eq!(marks(&class.grade(&["submissions"])), ["ada 30?"]);
    class.set_adjustments("student,score,reason\nAda,30,the zip was empty\n");
    class.refresh();
    assert_eq!(marks(&class.grade(&["submissions"])), ["ada 30"]);
}

#[test]
fn a_mended_upload_stays_final_when_its_download_is_graded_again() {
    let mut class = Class::with(&[file("dl/ada_11_902_hw.zip", "PK"), full("Ada/")]);
    class.set_roster("Student,ID,C4 (7)\nAda,11,\n");
    class.grade(&["dl"]);
    class.grade(&["Ada"]);
    assert_eq!(marks(&class.grade(&["dl"])), ["Ada 100"]);
}

#[test]
fn a_group_s_resubmission_counts_under_any_member_s_id() {
    let mut class = Class::with(&[half("old/rocket_11_901_"), full("new/rocket_12_902_")]);
    class.set_roster(ROSTER);
    class.set_adjustments("student,partners\nAda,Bo\n");
    assert_eq!(marks(&class.grade(&["old"])), ["Ada 20", "Bo 20"]);
    assert_eq!(marks(&class.grade(&["new"])), ["Ada 100", "Bo 100"]);
}

#[test]
fn a_decision_does_not_cover_work_that_comes_later() {
    let class = class_with_late_rule(&[
        half("first/ada_LATE_11_901_"),
        half("Cy/"),
        full("second/ada_LATE_11_903_"),
        full("second/bo_LATE_12_904_"),
        full("Di/"),
        file("torn/bo_LATE_12_902_hw.zip", "PK"),
    ]);
    let decided = "student,late_days,score,reason\nAda,1,,\nBo,,0,missing\n*,0,,\n";
    class.set_adjustments(decided);
    for _ in 0..2 {
        assert_eq!(marks(&class.grade(&["first", "Cy"])), ["Ada 10", "Bo 0", "Cy 20"]);
    }
    assert_eq!(marks(&class.grade(&["torn"]))[1], "Bo 0?");
    assert_eq!(marks(&class.grade(&["second", "Di"])), ["Ada 90?", "Bo 0?", "Cy 20", "Di 100?"]);
    assert_eq!(class.output("import.csv"), "Student,ID,C4 (7)\n");
    class
        .set_adjustments(&format!("{}Bo,,,too late\n*,0,,Di too\n", decided.replace("a,1", "a,3")));
    assert_eq!(marks(&class.refresh()), ["Ada 70", "Bo 0", "Cy 20", "Di 100"]);
}

#[test]
fn points_marked_by_hand_do_not_pass_to_later_work() {
    let mut class = Class::with(&[half("first/ada_11_901_"), full("second/ada_11_902_")]);
    class.extend_rubric("\n[by_hand]\nreport = 20\n");
    class.set_adjustments("student,report\nAda,5\n");
    assert_eq!(marks(&class.grade(&["first"])), ["ada 25"]);
    assert_eq!(marks(&class.grade(&["second"])), ["ada 105?"]);
    // A decision about something else is no answer.
    class.set_adjustments("student,report,late_days\nAda,5,0\n");
    assert!(remarks(&class.refresh(), "ada").contains("since `report` was given"));
    class.set_adjustments("student,report\nAda,18\n");
    assert_eq!(marks(&class.refresh()), ["ada 118"]);
}

#[test]
fn points_are_questioned_when_what_they_were_out_of_changes() {
    let mut class = Class::with(&[half("dl/Ada/"), half("dl/Bo/")]);
    class.extend_rubric("\n[by_hand]\nreport = 20\n");
    let decided = "student,report,score,reason\nAda,18,,\nBo,,120,oral exam\n";
    class.set_adjustments(decided);
    assert_eq!(marks(&class.grade(&["dl"])), ["Ada 38", "Bo 120"]);
    class.extend_rubric("\n[by_hand]\nreport = 50\n");
    assert_eq!(marks(&class.refresh()), ["Ada 38?", "Bo 120?"]);
    class.set_adjustments(&format!("{}Bo,,,still right\n", decided.replace("18", "45")));
    assert_eq!(marks(&class.refresh()), ["Ada 65", "Bo 120"]);
}

#[test]
fn a_score_replaces_no_mark_that_was_entered_after_it() {
    let mut class = Class::with(&[half("dl/ada_11_901_")]);
    let roster = |ada: u32| format!("Student,ID,C4 (7)\nAda,11,{ada}\n");
    class.set_roster(roster(45));
    class.set_adjustments("student,score,reason\nAda,30,oral exam\n");
    assert_eq!(marks(&class.grade(&["dl"])), ["Ada 30"]);
    class.set_roster(roster(60));
    assert_eq!(marks(&class.refresh()), ["Ada 30?"]);
    class.set_adjustments("student,score,reason\nAda,30,the 60 was a slip\n");
    class.refresh();
    assert_eq!(class.output("import.csv"), roster(30));
}

#[test]
fn an_old_roster_makes_no_import_and_a_new_one_shows_a_withdrawn_mark() {
    let mut class = Class::with(&[half("dl/ada_11_901_")]);
    class.set_roster(ROSTER);
    class.set_adjustments("student,partners\nAda,Bo\n");
    class.grade(&["dl"]);
    let mut saved: serde_json::Value =
        serde_json::from_str(&class.output("records/class/roster.json")).unwrap();
    saved["given"]["secs_since_epoch"] = 0.into();
    class.write(&[file("out/records/class/roster.json", saved.to_string())]);
    assert!(class.run(&[]).unwrap().notices.concat().contains("Export it again"));
    assert!(!class.path("out/import.csv").exists());

    class.set_roster("Student,ID,C4 (7)\nAda,11,20\nBo,12,20\n");
    class.set_adjustments("");
    assert!(remarks(&class.refresh(), "Bo").contains("The platform still has a mark"));
    assert_eq!(class.output("import.csv"), "Student,ID,C4 (7)\nAda,11,20\n");
}
