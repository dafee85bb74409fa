//! The output folder over a week: later runs, hand edits, and damage.

use std::fs;
use std::process::Command;

use super::class::*;

fn graded_class() -> Class {
    let class = Class::with(&[full("dl/=Zoë <b>/"), half("dl/bo/")]);
    assert_eq!(marks(&class.grade(&["dl"])), ["bo 20", "=Zoë _b_ 100"]);
    class
}

#[test]
fn a_later_submission_adds_a_row_or_replaces_a_mark_but_a_torn_one_costs_none() {
    let class = graded_class();
    class.write(&[full("cy/"), full("BO/"), file("=zoe\u{308} <b>.zip", "PK")]);
    let grades = class.grade(&["cy", "BO", "=zoe\u{308} <b>.zip"]);
    assert_eq!(marks(&grades), ["bo 100", "cy 100", "=Zoë _b_ 100?"]);
    assert_eq!(grades[0].remarks(), "This replaces a submission that had 20.");
    assert!(!class.output("feedback/bo.txt").contains("replaces"));
    assert!(grades[2].remarks().contains("zip again"));
    assert!(!class.grade(&["dl/=Zoë <b>"])[2].remarks().contains("zip again"));
}

#[test]
fn other_points_hold_earlier_marks_back_but_lose_none() {
    let mut class = graded_class();
    class.extend_rubric("");
    let rubric = class.path("course/tests/rubric.toml");
    let text = fs::read_to_string(&rubric).unwrap();
    fs::write(&rubric, text.replace("counts_five_in_a_row = 1", "counts_five_in_a_row = 9"))
        .unwrap();
    let grades = class.refresh();
    assert_eq!(marks(&grades), ["bo 20?", "=Zoë _b_ 100?"]);
    assert!(grades[0].remarks().contains("OUTDATED"));
    fs::write(&rubric, text).unwrap();
    assert_eq!(marks(&class.refresh()), ["bo 20", "=Zoë _b_ 100"]);
}

#[test]
fn a_score_that_was_changed_by_hand_stops_the_run_until_it_is_an_adjustment() {
    let class = graded_class();
    let edited = class.output("gradebook.csv").replace("bo,20,", "bo,35,");
    class.write(&[file("out/gradebook.csv", &edited)]);
    assert!(class.refusal(&["dl"]).contains("\n  bo: 35\n"));
    assert_eq!(class.output("gradebook.csv"), edited);

    class.set_adjustments("student,score,reason\nbo,35,showed it working\n");
    assert_eq!(marks(&class.refresh())[0], "bo 35");
    assert_eq!(class.output("replaced/1/gradebook.csv"), edited);
}

#[test]
fn any_other_edit_is_left_in_place_or_else_set_aside() {
    let class = Class::with(&[half("dl/bo_12_901_")]);
    class.grade(&["dl"]);
    let resaved = class.output("gradebook.csv").replace(",100,", ",100.0,");
    class.write(&[
        file("out/feedback/bo.txt", "Come and see me."),
        file("out/gradebook.csv", resaved),
    ]);
    let notices = class.run(&["dl"]).unwrap().notices.concat();
    assert!(
        notices.contains("Left as you edited them: feedback/bo.txt, gradebook.csv"),
        "{notices}"
    );
    assert_eq!(class.feedback_zip()["bo_12_901_feedback.txt"], "Come and see me.");

    class.set_adjustments("student,score,reason\nbo,35,came\n");
    assert!(class.run(&[]).unwrap().notices.concat().contains("replaced/1"));
    assert_eq!(class.output("replaced/1/feedback/bo.txt"), "Come and see me.");
    assert!(class.output("feedback/bo.txt").contains("bo: 35 / 100"));
}

#[test]
fn a_record_that_cannot_be_read_is_an_error() {
    let class = graded_class();
    let gradebook = class.output("gradebook.csv");
    let name = class.listing("records").into_iter().find(|name| name.starts_with("bo-")).unwrap();
    let (path, record) = (format!("out/records/{name}"), class.output(&format!("records/{name}")));
    for (contents, words) in [
        (record[..100].to_owned(), "cannot be read"),
        (record.replace("\"format\":2", "\"format\":3"), "from a newer c4"),
    ] {
        class.write(&[file(&path, contents)]);
        let refusal = class.refusal(&["dl"]);
        assert!(refusal.contains(&name) && refusal.contains(words), "{refusal}");
    }
    assert_eq!(class.output("gradebook.csv"), gradebook);
}

#[test]
fn git_ignores_the_output_folder_and_nothing_else() {
    for output in ["out", "."] {
        let mut class = Class::with(&[file("ada/notes.txt", "")]);
        class.options.output = Some(class.path(output));
        let git = |words: &str| {
            let git =
                Command::new("git").args(words.split(' ')).current_dir(class.path(".")).output();
            String::from_utf8(git.unwrap().stdout).unwrap()
        };
        git("init -q");
        class.run(&["ada"]).unwrap();
        assert_eq!(git("status --short").replace("?? .gitignore\n", ""), "?? ada/\n");
    }
}

#[test]
fn the_output_folder_is_never_a_submission() {
    let class = Class::with(&[full("ada/"), half("bo/")]);
    class.grade(&["."]);
    assert_eq!(marks(&class.grade(&["."])), ["ada 100", "bo 20"]);
}

#[test]
fn names_stay_text_and_a_deleted_bot_stays_out() {
    let mut class = graded_class();
    class.set_adjustments("student,reason\nbo,<script>alert(1)</script>\n");
    fs::remove_dir_all(class.path("out/bots/=Zoë _b_")).unwrap();
    class.refresh();
    let page = class.output("index.html");
    assert!(
        !page.contains("<script") && page.contains("href=\"feedback/%3DZo%C3%AB%20_b_.txt\""),
        "{page}"
    );
    assert!(page.contains("c4-board/src/c4board.rs, lines"));
    assert!(class.output("gradebook.csv").contains("\n'=Zoë _b_,100,100,"));
    assert!(class.listing("bots").is_empty());

    class.options.keep_bots = true;
    class.grade(&["dl"]);
    assert_eq!(class.listing("bots/=Zoë _b_"), ["c4-play"]);
}
