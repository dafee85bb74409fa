//! What a student receives.

use std::fs;
use std::path::Path;

use c4_course::{Course, Error};
use walkdir::WalkDir;

use crate::student::{
    BOARD_FILE, MINIMAX_FILE, SEARCH_FILE, Student, course_root, solution, solution_with_search,
};

/// The handout must build with no warning, and each test must stop at a `todo!()` and show its hint.
fn expect_clean_start(student: &Student) {
    let (built, log) = student.cargo("build --all-targets --locked");
    assert!(built && !log.contains("warning"), "{log}");
    let (formatted, log) = student.cargo("fmt --check");
    assert!(formatted, "{log}");

    let rubric = student.rubric();
    let (passed, log) = student.cargo("test --locked");
    assert!(!passed && log.contains(&format!("0 passed; {} failed", rubric.len())), "{log}");
    for test in rubric.keys() {
        let report =
            log.split("---- ").find(|report| report.starts_with(&format!("{test} "))).unwrap();
        let task = match test["task".len()..].trim_start_matches('_').split('_').next().unwrap() {
            // These need no new code, and stop at the first task that is missing.
            "7" | "8" => "6".to_owned(),
            task => task.to_uppercase(),
        };
        assert!(report.contains(&format!("not yet implemented: Task {task}, ")), "{report}");
        assert!(!report.contains("likely mistake"), "{report}");
    }
}

#[test]
fn builds_cleanly_and_fails_each_test_with_its_hint() {
    let student = Student::new();
    expect_clean_start(&student);

    // The game names the next task, and then works without the optional one.
    let mut done = solution("plain");
    done.retain(|task, _| task != "is_draw" && task != "find_best_move");
    student.write(&done);
    let (ran, log) = student.cargo("run -q -p c4-play");
    assert!(!ran && log.contains("Task 4, is_draw") && !log.contains("panicked"), "{log}");
    student.write(&solution("plain"));
    let (ran, log) = student.cargo("run -q -p c4-play -- --from 1212127");
    assert!(ran && log.contains("Computer (o) wins!") && !log.contains("panicked"), "{log}");

    // A panic deep in a search comes with its board, once.
    let mut wrong = solution("plain");
    let slip = "if self.cell(3, 2).is_some() { _ = self.columns[0].height() - 9; }";
    wrong.get_mut("evaluate").unwrap().insert_str(0, slip);
    student.write(&wrong);
    let (ran, log) = student.cargo("run -q -p c4-play -- --from 4");
    assert!(!ran && log.contains("0 1 2 3 4 5 6") && log.contains("Your evaluate(R)"), "{log}");
    assert_eq!(log.matches("likely mistake").count(), 1, "{log}");
}

#[test]
fn the_search_edition_adds_two_tasks_whose_work_can_be_explained_at_once() {
    let student = Student::of_edition("search");
    expect_clean_start(&student);
    let readme = fs::read_to_string(student.folder.path().join("README.md")).unwrap();
    assert!(readme.contains("cargo test task_s2"));

    let mut done = solution_with_search("negamax");
    done.remove("find_best_move");
    student.write(&done);
    let (ran, log) = student.cargo("run -q -p c4-play -- --explain 121212 --depth 2");
    assert!(ran && log.contains("WinIn(1)  1  <- best\n"), "{log}");

    // A search that ignores its depth would take for ever.
    done.values_mut().for_each(|body| *body = body.replace("left - 1", "left"));
    student.write(&done);
    let (ran, log) = student.cargo("run -q -p c4-play -- --explain 4");
    assert!(!ran && log.contains("does not stop at max_depth"), "{log}");
}

#[test]
fn holds_no_line_of_the_solution_and_nothing_of_the_other_edition() {
    for (edition, files) in [
        ("classic", &[BOARD_FILE, SEARCH_FILE][..]),
        ("search", &[BOARD_FILE, SEARCH_FILE, MINIMAX_FILE]),
    ] {
        let student = Student::of_edition(edition);
        let mut everything = String::new();
        for entry in WalkDir::new(student.folder.path()) {
            let path = entry.unwrap().into_path();
            assert!(!path.ends_with("instructor") && !path.ends_with("kit"), "{path:?}");
            everything += &fs::read_to_string(path).unwrap_or_default();
        }
        for word in ["SOLUTION", "EDITION", "c4-course"] {
            assert!(!everything.contains(word), "{edition}: {word}");
        }
        assert_eq!(everything.contains("task_s1"), edition == "search");
        let mut checked = 0;
        for file in files {
            let source = fs::read_to_string(course_root().join(file)).unwrap();
            for region in source.split("// BEGIN SOLUTION").skip(1) {
                let lines = region.split("// END SOLUTION").next().unwrap().lines().map(str::trim);
                // Imports and shorter lines, such as `for row in 0..ROWS {`, stand in any Rust.
                for line in lines.filter(|line| line.len() > 30 && !line.starts_with("use ")) {
                    assert!(!everything.contains(line), "leaked: {line}");
                    checked += 1;
                }
            }
        }
        assert!(checked > 40);
    }
}

/// A small course whose one task file holds `source`.
fn course_with(folder: &Path, file: &str, source: &str) -> Course {
    for (path, text) in [
        ("Cargo.toml", "[workspace]\ndefault-members = [\"tests\"]\n"),
        ("tests/Cargo.toml", "[package]\nname = \"a\"\n[lib]\npath = \"a.rs\"\n"),
        ("tests/rubric.toml", "student_files = [\"tests/a.rs\"]"),
        ("docs/assignment.md", "Do it."),
        (file, source),
    ] {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
    Course::find(&folder.join("docs")).unwrap()
}

#[test]
fn a_fault_in_the_course_writes_nothing() {
    for (file, source, problem) in [
        (
            "tests/a.rs",
            "// BEGIN SOLUTON\nfn secret() {}\n// END SOLUTON\n",
            "a.rs:1: this looks like a marker",
        ),
        ("tests/a.rs.bak", "// BEGIN SOLUTION\nfn secret() {}\n// END SOLUTION\n", "backup"),
        ("tests/a.rs", "fn unmarked() {}\n", "no marked solution"),
        ("tests/a.rs", "\n// BEGIN EDITION search\n", "a.rs:2: this edition never ends"),
        ("tests/rubric.toml", "edition = \"serach\"", "write `edition = \"classic\"` or"),
        ("tests/rubric.toml", "edition = \"search\"", "no file has `// BEGIN SOLUTION search`"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let handout = scratch.path().join("handout");
        let error = course_with(scratch.path(), file, source).write_handout(&handout).unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
        assert!(!handout.exists());
    }
}

#[test]
fn refuses_a_folder_that_is_in_use() {
    let scratch = tempfile::tempdir().unwrap();
    let course = course_with(scratch.path(), "tests/a.rs", "// BEGIN SOLUTION\n// END SOLUTION\n");
    for taken in ["docs", "docs/assignment.md"] {
        assert!(matches!(
            course.write_handout(&scratch.path().join(taken)),
            Err(Error::NotEmpty(_))
        ));
    }
    let inside = scratch.path().join("tests/new");
    assert!(matches!(course.write_handout(&inside), Err(Error::InsideAssignment(_))));
}
