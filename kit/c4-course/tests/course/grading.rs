//! A class with every kind of submission, graded confined.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use c4_course::{Course, Grade, Grader, Options, Status};
use zip::write::SimpleFileOptions;

use crate::student::{BOARD_FILE, SEARCH_FILE, Student, course_root, solution};

type Tree = Vec<(String, String)>;

fn grade(class: &Path, output: &Path) -> Vec<Grade> {
    let options = Options {
        output: Some(output.to_owned()),
        test_seconds: 3,
        confined: c4_sandbox::can_confine().is_ok(),
        ..Options::default()
    };
    let grader = Grader::new(&Course::find(&course_root()).unwrap(), options).unwrap();
    grader.grade(&grader.find(&[class.to_owned()]).unwrap(), |_| {}).unwrap()
}

fn model() -> Tree {
    [BOARD_FILE, SEARCH_FILE]
        .map(|file| (file.to_owned(), fs::read_to_string(course_root().join(file)).unwrap()))
        .into()
}

/// The model solution, with `code` at the start of the function that `task` is the hint for.
fn model_with(task: &str, code: &str) -> Tree {
    let marker = format!("// TODO(student): Task {task}");
    model()
        .into_iter()
        .map(|(path, text)| (path, text.replace(&marker, &format!("{code}\n//"))))
        .collect()
}

fn write(folder: &Path, tree: &Tree) {
    for (path, text) in tree {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
}

fn zip(path: &Path, tree: &Tree) {
    let mut zip = zip::ZipWriter::new(File::create(path).unwrap());
    for (name, text) in tree {
        zip.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

fn moved(tree: Tree, place: impl Fn(&str) -> String) -> Tree {
    tree.into_iter().map(|(path, text)| (place(&path), text)).collect()
}

fn failed(grade: &Grade) -> Vec<&str> {
    grade
        .tests
        .iter()
        .filter(|test| test.status == Status::Failed)
        .map(|test| test.name.as_str())
        .collect()
}

#[test]
fn reads_submissions_as_they_really_come() {
    let scratch = tempfile::tempdir().unwrap();
    let (class, output) = (scratch.path().join("class"), scratch.path().join("out"));
    let base_name = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    let file = |path: &str, text: &str| (path.to_owned(), text.to_owned());

    let mut helped = model_with("4", "assert!(own::YES && crate::shared::YES);");
    helped[0].1 += "mod own;";
    helped.extend([
        file("c4-board/src/c4board/own.rs", "pub const YES: bool = true;"),
        file("c4-board/src/shared.rs", "pub const YES: bool = true;"),
        file("c4-board/src/lib.rs", "mod shared;"),
        file("c4-board/build.rs", "fn main() { panic!() }"),
        file("tests/suite/main.rs", ""),
    ]);
    write(&class.join("=Zoë Ñ"), &helped);
    let mut windows: Tree = model()
        .into_iter()
        .map(|(path, text)| {
            (
                format!("top/{path}").replace('/', "\\"),
                format!("\u{feff}{}", text.replace('\n', "\r\n")),
            )
        })
        .collect();
    windows.extend([
        file("__MACOSX/top/c4-board/src/c4board.rs", "?"),
        file("top/target/c4-board/src/c4board.rs", "?"),
    ]);
    zip(&class.join("windows.zip"), &windows);
    write(&class, &moved(model(), |path| format!("canvas_LATE_12_34_{}", base_name(path))));
    write(&class.join("half"), &moved(model(), base_name)[1..].to_vec());
    write(
        &class.join("two"),
        &[
            moved(model(), |path| format!("a/{path}")),
            moved(model_with("1", ""), |path| format!("b/{path}")),
        ]
        .concat(),
    );
    zip(&class.join("unsafe.zip"), &moved(model(), |path| format!("../{path}")));
    zip(&class.join("huge.zip"), &vec![file("c4board.rs", &" ".repeat(2 << 20))]);
    write(
        &class,
        &vec![file("torn.zip", "PK"), file("gus_5_6_report.pdf", ""), file("empty/notes.txt", "")],
    );
    fs::create_dir(class.join("linked")).unwrap();
    std::os::unix::fs::symlink(course_root().join(BOARD_FILE), class.join("linked/c4board.rs"))
        .unwrap();

    let grades = grade(&class, &output);
    let find = |name: &str| grades.iter().find(|grade| grade.name == name).unwrap();
    for name in ["=Zoë Ñ", "windows", "canvas_12"] {
        assert_eq!((find(name).score, find(name).max_score), (100.0, 100.0), "{}", find(name));
    }
    assert!(
        find("=Zoë Ñ").remarks().contains("tests/suite/main.rs differs")
            && find("windows").remarks().is_empty()
    );
    assert!(
        find("half")
            .tasks()
            .all(|(task, score, most)| score == if task.starts_with("task6") { most } else { 0.0 })
    );
    for (name, problem) in [
        ("two", "either could be meant"),
        ("unsafe", "unsafe path"),
        ("huge", "too large"),
        ("torn", "zip again"),
        ("empty", "none of the files"),
        ("gus_5", "none of the files"),
        ("linked", "none of the files"),
    ] {
        assert!(find(name).remarks().contains(problem), "{}", find(name));
    }
    let gradebook = fs::read_to_string(output.join("gradebook.csv")).unwrap();
    assert!(
        gradebook.contains("\n'=Zoë Ñ,100,100,") && gradebook.contains("\ntwo,,100,"),
        "{gradebook}"
    );

    // A late repository adds a row. What is unchanged is not graded again.
    let repository = scratch.path().join("late");
    write(&repository, &model());
    for words in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm work"]
    {
        assert!(
            Command::new("git")
                .args(words.split(' '))
                .current_dir(&repository)
                .status()
                .unwrap()
                .success()
        );
    }
    fs::write(
        scratch.path().join("list.csv"),
        format!("name,url\r\nBo,file://{}\r\n", repository.display()),
    )
    .unwrap();
    assert_eq!(grade(&scratch.path().join("list.csv"), &output)[0].score, 100.0);
    fs::remove_dir_all(output.join("feedback")).unwrap();
    assert_eq!(grade(&class, &output).len(), grades.len());
    assert!(
        !output.join("feedback").exists()
            && fs::read_to_string(output.join("gradebook.csv")).unwrap().contains("\nBo,100,")
    );

    // Uploads can be named one by one, and a folder with nothing of use in a zip still gets a row.
    zip(
        &scratch.path().join("all_2027_01_02.zip"),
        &vec![file("x/c4board.rs", ""), file("y/.DS_Store", "")],
    );
    write(scratch.path(), &vec![file("tar_1_2_work.tar.gz", "")]);
    let grader = Grader::new(&Course::find(&course_root()).unwrap(), Options::default()).unwrap();
    let uploads =
        ["c4board", "best_move"].map(|name| class.join(format!("canvas_LATE_12_34_{name}.rs")));
    let found = grader
        .find(&[&uploads[..], &[scratch.path().join("all_2027_01_02.zip")]].concat())
        .unwrap();
    assert_eq!(
        Vec::from_iter(found.submissions.iter().map(|one| &one.name)),
        ["x", "y", "canvas_12"]
    );
    let packed = grade(&scratch.path().join("tar_1_2_work.tar.gz"), &output);
    assert!(packed[0].remarks().contains("this kind of archive"));

    // A torn resubmission, under another spelling of the name, leaves the mark until it is mended.
    write(scratch.path(), &vec![file("=zoe\u{308} Ñ.zip", "PK")]);
    let torn = &grade(&scratch.path().join("=zoe\u{308} Ñ.zip"), &output)[0];
    assert!(torn.name == "=Zoë Ñ" && torn.score == 100.0 && torn.remarks().contains("zip again"));
    assert!(!grade(&class.join("=Zoë Ñ"), &output)[0].remarks().contains("zip again"));

    // Other settings make the earlier grades outdated, but lose none. `Late 2` names no student.
    write(&scratch.path().join("Late 2/Cy"), &vec![file("notes.rs", "")]);
    let options = Options { output: Some(output.clone()), ..Options::default() };
    let grader = Grader::new(&Course::find(&course_root()).unwrap(), options).unwrap();
    grader.grade(&grader.find(&[scratch.path().join("Late 2")]).unwrap(), |_| {}).unwrap();
    let gradebook = fs::read_to_string(output.join("gradebook.csv")).unwrap();
    let is_outdated = |start: &str| {
        gradebook.lines().find(|row| row.starts_with(start)).unwrap().contains("OUTDATED")
    };
    assert!(is_outdated("Bo,100,") && !is_outdated("Cy,"), "{gradebook}");
}

#[test]
fn a_fault_costs_only_what_it_breaks_and_is_named() {
    let scratch = tempfile::tempdir().unwrap();
    let (listener, secret) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), scratch.path().join("secret"));
    fs::write(&secret, "x").unwrap();
    let escape = format!(
        "assert!(std::fs::read({secret:?}).is_ok() || std::fs::write({secret:?}, \"\").is_ok() || std::net::TcpStream::connect(\"{}\").is_ok(), \"shut in\");",
        listener.local_addr().unwrap()
    );
    let mut faults = vec![
        ("panic!(\"oops\");".to_owned(), "oops"),
        ("loop { std::hint::black_box(0); }".to_owned(), "endless loop"),
        ("std::thread::sleep(std::time::Duration::MAX);".to_owned(), "code that waits"),
        ("loop { println!(\"x\"); }".to_owned(), "flood of output"),
        (
            "fn deep(n: u64) -> u64 { std::hint::black_box(deep(n + 1)) + 1 } deep(0);".to_owned(),
            "Stack overflow",
        ),
        ("std::hint::black_box(vec![1_u8; 4 << 30]);".to_owned(), "Out of memory"),
        (
            "println!(\"test result: ok. 1 passed; 0 failed\"); std::process::exit(0);".to_owned(),
            "ended before the test",
        ),
    ];
    if c4_sandbox::can_confine().is_ok() {
        faults.push((escape, "shut in"));
    }
    for (index, (code, _)) in faults.iter().enumerate() {
        // One test alone asks `is_draw` about this board.
        let trigger =
            format!("if self.columns.iter().all(Column::is_full) && self.is_win() {{ {code} }}");
        write(&scratch.path().join(format!("class/{index}")), &model_with("4", &trigger));
    }
    for (grade, (code, words)) in
        grade(&scratch.path().join("class"), &scratch.path().join("out")).iter().zip(&faults)
    {
        assert_eq!(
            failed(grade),
            ["task4_is_draw::a_win_on_the_last_move_is_no_draw"],
            "{code}: {grade}"
        );
        assert!(grade.to_string().contains(words), "{code}: {grade}");
    }
}

#[test]
fn a_compile_error_costs_only_what_it_breaks() {
    let scratch = tempfile::tempdir().unwrap();
    let class = scratch.path().join("class");
    write(&class.join("a"), &model_with("5", "let wrong: u8 = \"text\";"));
    write(&class.join("b"), &model_with("5", "} } {"));
    write(
        &class.join("c"),
        &model()
            .into_iter()
            .map(|(path, text)| (path, text.replace("max_depth: u32", "max_depth: u32, _more: u8")))
            .collect(),
    );
    let solution_file = course_root().join(BOARD_FILE).canonicalize().unwrap();
    write(&class.join("d"), &model_with("5", &format!("let _ = include_str!({solution_file:?});")));
    let grades = grade(&class, &scratch.path().join("out"));
    let whole_tasks = |grade: &Grade| {
        grade
            .tasks()
            .filter(|(_, score, most)| score == most)
            .map(|(task, ..)| &task[4..5])
            .collect::<String>()
    };
    assert_eq!(grades[..3].iter().map(whole_tasks).collect::<Vec<_>>(), ["12346", "6", "12345"]);
    assert!(grades[0].to_string().contains("mismatched types"));
    assert!(
        c4_sandbox::can_confine().is_err() || grades[3].to_string().contains("Permission denied"),
        "{}",
        grades[3]
    );
}

#[test]
fn accuracy_sets_evaluations_apart_on_the_hidden_positions() {
    let (scratch, student) = (tempfile::tempdir().unwrap(), Student::new());
    let mut constant = solution("plain");
    constant.insert("evaluate".into(), "0".into());
    let mut lines_only = solution("plain");
    lines_only.values_mut().for_each(|code| *code = code.replace("own == 3 && lasting", "false"));
    for (name, solution) in [("a", constant), ("b", lines_only)] {
        student.write(&solution);
        let read = |file: &str| {
            (file.to_owned(), fs::read_to_string(student.folder.path().join(file)).unwrap())
        };
        write(
            &scratch.path().join("class").join(name),
            &[BOARD_FILE, SEARCH_FILE].map(read).into(),
        );
    }
    write(&scratch.path().join("class/c"), &model());
    let grades = grade(&scratch.path().join("class"), &scratch.path().join("out"));
    let marks: Vec<_> = grades.iter().map(|grade| grade.tasks().last().unwrap().1).collect();
    assert_eq!(
        marks,
        [0.0, 8.0, 12.0],
        "{:?}",
        grades.iter().map(|grade| grade.accuracy).collect::<Vec<_>>()
    );
}

#[test]
fn a_handout_grades_itself_provisionally() {
    let (student, mut half) = (Student::new(), solution("bitboard"));
    half.remove("find_best_move");
    half.insert("is_draw".into(), "0".into());
    student.write(&half);
    let options = Options { confined: c4_sandbox::can_confine().is_ok(), ..Options::default() };
    let grader = Grader::new(&Course::find(student.folder.path()).unwrap(), options).unwrap();
    let grades =
        grader.grade(&grader.find(&[student.folder.path().to_owned()]).unwrap(), |_| {}).unwrap();
    let feedback = grades[0].to_string();
    assert!(!grader.has_hidden_positions() && grades[0].score > 40.0, "{feedback}");
    assert!(
        feedback.contains("mismatched types") && feedback.contains("Not written yet. Task 6"),
        "{feedback}"
    );
}
