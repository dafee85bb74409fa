//! Each platform's download, and lists of git URLs.

use std::process::Command;

use c4_course::Layout;

use super::class::*;

const UUID: &str = "3f2b8c1e-9a4d-4e6f-8b7a-0c1d2e3f4a5b";

fn download(trees: &[Tree]) -> Class {
    Class::with(&[file("download.zip", zip(&trees.concat()))])
}

#[test]
fn canvas_names_are_read_in_all_their_forms() {
    let class = download(&[
        board(&format!("adaanew_1801_9001_c4board-{UUID}.rs")),
        search("adaanew_1801_9002_best_move-7.rs"),
        file("boone_LATE_1802_9003_20271234_hw.zip", zip(&project("my-c4/"))),
        file("boone_LATE_1802_9004_report.pdf", ""),
        full("team_rocket_1803_9005_"),
        full("team_2_1804_9006_"),
        full("team_3_LATE_1805_9007_"),
        full("anon_x7Kq2_9008_"),
        half("LATE_anon_12345_9009_"),
        half("smithjo_1806_9010_"),
        full("smithjo_1807_9011_"),
        file("linkli_1808_link.html", "<meta content=\"0; url=https://videos.example/a/b\">"),
        file("texttu_LATE_1809_text.html", "<p>Sorry, it is not done.</p>"),
        file("year_2026_90_hw.zip", zip(&full(""))),
    ]);
    assert_starts(
        &class.found(&["download.zip"]),
        &[
            "canvas adaanew #1801: 2",
            "canvas anon_12345 #anon_12345 late: 1",
            "canvas anon_x7Kq2 #anon_x7Kq2: 2",
            "canvas boone #1802 late: 2",
            "canvas linkli #1808: it is a link or text entry",
            "canvas smithjo #1806: 1",
            "canvas smithjo-2 #1807: 2",
            "canvas team_2_1804: 2",
            "canvas team_3 #1805 late: 2",
            "canvas team_rocket #1803: 2",
            "canvas texttu #1809 late: it is a link or text entry",
            "canvas year #2026: 2",
        ],
    );
    let grades = marks(&class.grade(&["download.zip"]));
    for mark in ["adaanew 100", "smithjo (1806) 20", "smithjo (1807) 100", "linkli -"] {
        assert!(grades.contains(&mark.to_owned()), "{grades:?}");
    }
    let feedback = class.feedback_zip();
    assert!(feedback["team_1805_9007_feedback.txt"].contains("team_3: 100 / 100"), "{feedback:?}");
}

#[test]
fn a_canvas_name_that_splits_in_two_ways_is_settled_by_the_roster_or_asked_about() {
    let mut class = Class::with(&[full("dl/team_101_102_9001_"), half("dl/raycy_103_104_7_")]);
    let grades = class.grade(&["dl"]);
    assert!(remarks(&grades, "team_101_102").contains("Canvas user 101 or 102"));

    let roster = "Student,ID,C4 (7)\nAda,101,\nBo,102,\nCy Ray,103,\nDi,104,\n";
    class.set_roster(roster);
    let expected = ["Ada -", "Bo -", "Cy Ray 20", "Di -", "team_101_102 100"];
    assert_eq!(marks(&class.grade(&["dl"])), expected);
    class.set_adjustments("student,submission\nBo,team_101_102\n");
    assert_eq!(marks(&class.refresh()), ["Ada -", "Bo 100", "Cy Ray 20", "Di -"]);

    class.set_adjustments("");
    class.set_roster(roster.replace("101", "201"));
    assert_eq!(marks(&class.grade(&["dl"])), ["Ada -", "Bo 100", "Cy Ray 20", "Di -"]);
}

#[test]
fn brightspace_s_earlier_files_never_stand_in_for_later_work_that_is_not_read() {
    let day = |day: u32| format!("dl/18-33 - Ada - Mar {day}, 2027 105 PM/");
    for (name, expected) in
        [("final.tar.gz", "could be it"), ("final.rs", "could be it"), ("report.pdf", ": 2")]
    {
        let class = Class::with(&[full(&day(1)), file(&(day(2) + name), "")]);
        let found = class.found(&["dl"]);
        assert!(found[0].contains(expected), "{found:?}");
    }
}

#[test]
fn a_helper_module_that_canvas_has_renamed_is_found() {
    let class = download(&[
        file("ada_11_21_c4board-1.rs", "mod lines;"),
        file(&format!("ada_11_22_lines-{UUID}.rs"), ""),
    ]);
    let files = &class.preview(&["download.zip"]).unwrap().submissions[0].files;
    assert!(files.contains(&"c4-board/src/c4board/lines.rs".to_owned()), "{files:?}");
}

#[test]
fn numbers_in_a_name_do_not_make_it_canvas_s() {
    let work = zip(&project(""));
    for names in [
        ["cs101_2026_1_ada.zip", "cs101_2026_1_bob.zip"],
        ["cs101_2026_1_ada.zip", "cs102_2026_2_bob.zip"],
        ["cs_101_7001_ada.zip", "cs_101_7002_bob.zip"],
        ["ada_20270102_1200_hw.zip", "bob_20270103_930_hw.zip"],
    ] {
        let class = Class::with(&names.map(|name| file(&format!("hw/{name}"), &work)));
        let stems = names.map(|name| name.trim_end_matches(".zip"));
        assert_eq!(class.found(&["hw"]), stems.map(|stem| format!("folders {stem}: 2")));
        let paths = names.map(|name| format!("hw/{name}"));
        assert_eq!(
            class.found(&[&paths[0], &paths[1]]),
            stems.map(|stem| format!("single {stem}: 2"))
        );
    }
}

#[test]
fn one_zip_alone_is_canvas_s_only_in_its_download_or_by_its_roster() {
    let lone = file("cs_101_7001_ada.zip", zip(&project("")));
    let mut class = Class::with(&[file("submissions.zip", zip(&lone)), lone]);
    assert_eq!(class.found(&["cs_101_7001_ada.zip"]), ["single cs_101_7001_ada: 2"]);
    assert_eq!(class.found(&["submissions.zip"]), ["canvas cs #101: 2"]);
    for (name, expected) in [("Bo", "single cs_101_7001_ada: 2"), ("C S", "canvas C S #101: 2")] {
        class.set_roster(format!("Student,ID,C4 (7)\n{name},101,\n"));
        assert_eq!(class.found(&["cs_101_7001_ada.zip"]), [expected]);
    }
}

#[test]
fn the_instructor_can_say_what_the_layout_is() {
    let mut class =
        Class::with(&[file("hw/ada_2026_7_hw.zip", zip(&full(""))), file("hw/notes.txt", "")]);
    let mut found_as = |layout| {
        class.options.layout = Some(layout);
        class.preview(&["hw"]).map(|preview| preview.submissions[0].name.clone())
    };
    assert_eq!(found_as(Layout::Canvas).unwrap(), "ada");
    assert_eq!(found_as(Layout::Folders).unwrap(), "ada_2026_7_hw");
    assert_eq!(found_as(Layout::Single).unwrap(), "hw");
    assert!(found_as(Layout::Moodle).unwrap_err().to_string().contains("--from moodle"));
}

#[test]
fn uploads_can_be_named_one_by_one_and_two_downloads_of_a_student_are_one_row() {
    let class = Class::with(&[
        full("a/ada_11_21_"),
        file("a/ada_11_23_report.pdf", [0xff]),
        file("b/ada_11_24_c4board.rs", ""),
    ]);
    let uploads = ["a/ada_11_21_c4board.rs", "a/ada_11_23_report.pdf", "a/ada_11_21_best_move.rs"];
    assert_eq!(class.found(&uploads), ["canvas ada #11: 2"]);
    assert_eq!(class.found(&["a", "a"]), ["canvas ada #11: 2"]);
    assert_starts(&class.found(&["a", "b"]), &["canvas ada #11: there are two different files"]);
}

#[test]
fn moodle_is_read_in_folders_and_flat() {
    for (files, text) in
        [("_file/", "_onlinetext/"), ("_file_/", "_onlinetext_/"), ("_file_", "_onlinetext_")]
    {
        let class = download(&[
            full(&format!("Ada King_41_assignsubmission{files}")),
            file(&format!("Ada King_41_assignsubmission{text}onlinetext.html"), "Enjoy!"),
            file(&format!("Ada King_42_assignsubmission{files}my_c4.zip"), zip(&half("top/"))),
            file(&format!("Bo_43_assignsubmission{text}onlinetext.html"), "I was ill."),
            full(&format!("Default group_assignsubmission{files}")),
        ]);
        assert_starts(
            &class.found(&["download.zip"]),
            &[
                "moodle Ada King #41: 2",
                "moodle Ada King-2 #42: 1",
                "moodle Bo #43: it is a link or text entry",
                "moodle Default group: 2",
            ],
        );
    }
}

#[test]
fn blackboard_s_latest_attempt_is_graded() {
    let class = download(&[
        file("HW_1_a_king_attempt_2027-03-01-09-00-00_c4board.rs", "first try"),
        full("HW_1_a_king_attempt_2027-03-01-13-05-59_"),
        file(
            "HW_1_a_king_attempt_2027-03-01-13-05-59.txt",
            "Name: Ada King (a_king)\r\nAssignment: HW_1",
        ),
        file("HW_1_b_li_attempt_2027-03-02-08-00-00_hw.zip", zip(&half(""))),
        file("HW_1_cy_attempt_2027-03-02-08-00-00.txt", "Name: Cy (cy)\nSubmission Field: none"),
    ]);
    assert_starts(
        &class.found(&["download.zip"]),
        &[
            "blackboard Ada King #a_king: 2",
            "blackboard b_li #b_li: 1",
            "blackboard Cy #cy: it is a link",
        ],
    );
    let grades = class.grade(&["download.zip"]);
    assert_eq!(marks(&grades), ["Ada King 100", "b_li 20", "Cy -"]);
    assert_eq!(grades[0].handed_in.as_deref(), Some("2027-03-01 13:05"));
}

#[test]
fn brightspace_s_later_files_replace_earlier_ones() {
    for separator in ["/", " - "] {
        let ada = |time: &str| format!("1815-33 - Ada King - {time}{separator}");
        let class = download(&[
            file(&(ada("Mar 1, 2027 1215 AM") + "c4board.rs"), "first try"),
            half(&ada("Feb 28, 2027 1159 PM")),
            file(&(ada("Mar 1, 2027 1130 AM") + "c4board.rs"), "second try"),
            board(&(ada("Mar 1, 2027 105 PM") + "c4board (1).rs")),
            file(&format!("1816-33 - Bo Li - 2 March 2027 1305{separator}hw.zip"), zip(&half(""))),
            file("index.html", ""),
        ]);
        assert!(class.left_out(&["download.zip"]).is_empty());
        let grades = class.grade(&["download.zip"]);
        assert_eq!(marks(&grades), ["Ada King 100", "Bo Li 20"]);
        assert_eq!(grades[0].handed_in.as_deref(), Some("2027-03-01 13:05"));
    }
}

#[test]
fn a_repository_is_graded_by_its_last_commit_and_needs_a_due_date() {
    let mut class = Class::with(&[project("ada/")]);
    for words in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm work"]
    {
        let git =
            Command::new("git").args(words.split(' ')).current_dir(class.path("ada")).status();
        assert!(git.unwrap().success());
    }
    let [ada, bo] = ["ada", "gone"].map(|name| class.path(name).display().to_string());
    let list = format!(
        "name,section,url\r\nAda,Monday,file://{ada}\r\nBo,Monday,file://{bo}\r\nCy,Friday,\r\n"
    );
    class.write(&[file("list.csv", list)]);
    let grades = class.grade(&["list.csv"]);
    assert_eq!(marks(&grades), ["Ada 100?", "Bo -", "Cy -"]);
    assert!(remarks(&grades, "Bo").contains("could not be cloned"));
    for (due, expected) in [("2000-01-01", "Ada 100?"), ("2999-01-01", "Ada 100")] {
        class.extend_rubric(&format!("\n[late]\npercent_per_day = 10\ndue = {due}\n"));
        assert_eq!(marks(&class.refresh())[0], expected);
    }
}
