//! Plain folders and zips: one student or many, and which files are meant.

use std::fs;

use super::class::*;
use crate::student::{BOARD_FILE, Student, course_root};

#[test]
fn one_student_s_trouble_is_only_theirs() {
    let huge = vec![b' '; 2 << 20];
    let windows = project("top/").into_iter().map(|(path, text)| (path.replace('/', "\\"), text));
    let tree = [
        full("ada/"),
        file("ada/notes/generated.rs", &huge),
        file("empty/notes.txt", ""),
        file("hidden/.DS_Store", ""),
        file("huge/c4board.rs", &huge),
        file("packed.tar.gz", ""),
        file("torn.zip", "PK"),
        full("two/a/"),
        file("two/b/c4board.rs", "another"),
        file("unsafe/../../c4board.rs", ""),
        file(
            "windows.zip",
            zip(&[
                windows.collect(),
                file("__MACOSX/top/c4board.rs", "?"),
                file("top/target/c4board.rs", "?"),
            ]
            .concat()),
        ),
    ];
    assert_starts(
        &Class::with(&[file("hw1.zip", zip(&tree.concat()))]).found(&["hw1.zip"]),
        &[
            "folders ada: 2",
            "folders empty: it has none of the files",
            "folders hidden: it has none of the files",
            "folders huge: c4board.rs is too large",
            "folders packed: packed.tar.gz: this kind of archive",
            "folders torn: torn.zip: invalid Zip archive",
            "folders two: a/c4board.rs and b/c4board.rs differ",
            "folders unsafe: the zip has the unsafe path",
            "folders windows: 2",
        ],
    );
}

#[test]
fn a_torn_download_is_an_error_and_no_student() {
    let class = Class::with(&[file("submissions.zip", "PK")]);
    assert!(class.refusal(&["submissions.zip"]).contains("make the zip again"));
}

#[test]
fn names_in_a_legacy_code_page_stay_apart() {
    // Two names in GBK. The second byte of the last letter is that of a backslash.
    let bytes = zip(&[full("AAA1/"), half("AAA2/")].concat());
    let bytes = patched(patched(bytes, b"AAA1", b"\xd5\xc5\xc8\xfd"), b"AAA2", b"\xc0\xee\x95\x5c");
    let grades = Class::with(&[file("hw1.zip", bytes)]).grade(&["hw1.zip"]);
    assert_eq!(marks(&grades), ["%C0%EE%95_ 20", "%D5%C5%C8%FD 100"]);
    assert!(grades[0].remarks().contains("not in UTF-8"));
}

#[test]
fn two_entries_at_one_path_are_never_one_mark() {
    let tree = [
        file("ada1.zip", zip(&full(""))),
        file("ada2.zip", zip(&half(""))),
        full("bob1/"),
        file("bob2/c4board.rs", "another"),
    ];
    let bytes = patched(patched(zip(&tree.concat()), b"ada2", b"ada1"), b"bob2", b"bob1");
    assert_starts(
        &Class::with(&[file("hw1.zip", bytes)]).found(&["hw1.zip"]),
        &[
            "folders ada1: 2",
            "folders ada1-2: 1",
            "folders bob1: there are two different files named",
        ],
    );
}

#[test]
fn a_stray_file_does_not_make_the_class_one_student() {
    let class = Class::with(&[full("hw1/ada/"), project("hw1/bo/"), board("hw1/c4board.rs")]);
    assert_eq!(class.found(&["hw1"]), ["folders ada: 2", "folders bo: 2"]);
    assert_eq!(class.left_out(&["hw1"]), ["c4board.rs"]);
}

#[test]
fn a_student_s_folders_are_no_class() {
    let class = Class::with(&[
        file("ada.zip", zip(&[project("my-c4/"), file("report/report.pdf", "")].concat())),
        file("bo.zip", zip(&[half("my-c4/"), file("report/report.pdf", "")].concat())),
        file("cy/hw.zip", zip(&project("connect-four-cy/"))),
        file("cy/plots.zip", zip(&file("plot_1_2_a.png", ""))),
        project("di/"),
        file("di/run_12_34_all.zip", zip(&file("log.txt", ""))),
    ]);
    let grades = class.grade(&["ada.zip", "bo.zip", "cy", "di"]);
    assert_eq!(marks(&grades), ["ada 100", "bo 20", "cy 100", "di 100"]);
    assert!(grades[0].remarks().is_empty() && grades[2].remarks().contains("--from folders"));
}

#[test]
fn extra_top_folders_and_sections_are_looked_through() {
    let class = Class::with(&[
        file("a.zip", zip(&[full("hw1/ada/"), full("hw1/bo/")].concat())),
        file("b/submissions.zip", zip(&full("ada_11_21_"))),
        file("b/roster.csv", ""),
        full("c/section-1/ada/"),
        full("c/section-1/bo/"),
        full("c/section-2/cy/"),
        full("Late 2/di/"),
    ]);
    assert_eq!(class.found(&["a.zip"]), ["folders ada: 2", "folders bo: 2"]);
    assert_eq!(class.found(&["b"]), ["canvas ada #11: 2"]);
    assert_eq!(class.found(&["c"]), ["folders ada: 2", "folders bo: 2", "single cy: 2"]);
    assert_eq!(class.found(&["Late 2"]), ["single di: 2"]);
}

#[test]
fn loose_files_of_two_students_are_not_merged() {
    let class = Class::with(&[board("ada/c4board.rs"), half("bo/"), project("cy/")]);
    let paths = [
        "ada/c4board.rs",
        "bo/best_move.rs",
        "cy/c4-board/src/c4board.rs",
        "cy/c4-play/src/best_move.rs",
    ];
    assert_eq!(class.found(&paths), ["single ada: 1", "single bo: 1", "single cy: 2"]);
}

#[test]
fn the_copy_that_is_meant_is_graded_or_else_asked_about() {
    let blank = fs::read(Student::new().folder.path().join(BOARD_FILE)).unwrap();
    let class = Class::with(&[
        project("hw/backup/"),
        file("hw/backup/old/c4board.rs", "first try"),
        file(&format!("hw/beside/{BOARD_FILE}"), blank),
        full("hw/beside/"),
        file("hw/corrected/hw.zip", zip(&project(""))),
        file("hw/corrected/c4board.rs", "corrected"),
    ]);
    fs::create_dir(class.path("hw/linked")).unwrap();
    std::os::unix::fs::symlink(course_root().join(BOARD_FILE), class.path("hw/linked/c4board.rs"))
        .unwrap();
    let grades = class.grade(&["hw"]);
    assert_eq!(marks(&grades), ["backup 100", "beside 100", "corrected -", "linked -"]);
    assert!(grades[0].remarks().contains("and not old/c4board.rs"));
    assert!(grades[2].remarks().contains("either could be meant"));
}

#[test]
fn new_modules_count_and_changes_to_fixed_files_do_not() {
    let mut work = project("ada/");
    let source = String::from_utf8(work[0].1.clone()).unwrap();
    let uses_both = "mod own;\nconst _: () = assert!(own::YES && crate::shared::YES);\n";
    work[0].1 = format!("\u{feff}{source}{uses_both}").replace('\n', "\r\n").into_bytes();
    let mut class = Class::with(&[
        work,
        file("ada/c4-board/src/c4board/own.rs", "pub const YES: bool = true;"),
        file("ada/c4-board/src/shared.rs", "pub const YES: bool = true;"),
        file("ada/c4-board/src/lib.rs", "mod shared;"),
        file("ada/c4-board/build.rs", "fn main() { panic!() }"),
        file("ada/tests/suite/main.rs", ""),
    ]);
    class.options.output = None;
    let grade = &class.run(&["ada"]).unwrap().grades[0];
    assert!(grade.score == 100.0 && grade.compile_errors.is_empty(), "{grade}");
    assert!(grade.remarks().contains("lib.rs, tests/suite/main.rs."));
}

#[test]
fn a_renamed_file_is_not_marked_as_missing() {
    let class = Class::with(&[
        board("hw/notepad/c4board.rs.txt"),
        half("hw/notepad/"),
        full("hw/signed/Ada_"),
        board("hw/unknown/part1.rs"),
        half("hw/unknown/"),
        file("hw/unpacked/rest.7z", ""),
        half("hw/unpacked/"),
    ]);
    let grades = class.grade(&["hw"]);
    assert_eq!(marks(&grades), ["notepad 100", "signed 100", "unknown -", "unpacked -"]);
    assert_eq!(grades[0].remarks(), "c4board.rs.txt was graded as c4-board/src/c4board.rs.");
    assert!(grades[2].remarks().contains("part1.rs could be it"));
}

#[test]
fn an_untouched_handout_hides_no_work_beside_it() {
    let handout = read_tree(Student::new().folder.path());
    let untouched = |student: &str| -> Tree {
        let place = |(path, bytes)| (format!("hw/{student}/my-c4/{path}"), bytes);
        handout.iter().cloned().map(place).collect()
    };
    let mut class = Class::with(&[
        untouched("ada"),
        board("hw/ada/c4board_final.rs"),
        search("hw/ada/ada_best_move.rs"),
        untouched("bo"),
        file("hw/bo/final.tar.gz", ""),
        untouched("cy"),
    ]);
    class.options.layout = Some(c4_course::Layout::Folders);
    let cy = &class.preview(&["hw"]).unwrap().submissions[2];
    assert!(cy.problem.is_none() && cy.remarks.is_empty(), "{cy:?}");
    fs::remove_dir_all(class.path("hw/cy")).unwrap();

    let grades = class.grade(&["hw"]);
    assert_eq!(marks(&grades), ["ada 100", "bo -"]);
    assert!(grades[0].remarks().contains("c4board_final.rs was graded as"));
    assert!(grades[1].remarks().contains("is untouched, but final.tar.gz could be it"));
}
