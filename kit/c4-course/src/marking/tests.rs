//! One student's files, built and tested with the real cargo.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::sync::LazyLock;

use super::Examiner;
use super::outcome::{Examination, Failure, MachineFault, NoMark, Note};
use crate::course::{Course, Files};
use crate::options::Options;
use crate::student::{
    BOARD_FILE, MINIMAX_FILE, SEARCH_FILE, Student, course_copy, course_root, solution,
};

/// The repository's own course. The tests share it, and so one build of the libraries.
static EXAMINER: LazyLock<Examiner> = LazyLock::new(|| examiner(&course_root()));

/// The one test that asks `is_draw` about a full board with a four on it.
const LAST_MOVE_TEST: &str = "task4_is_draw::a_win_on_the_last_move_is_no_draw";

fn examiner(course: &Path) -> Examiner {
    let confined = c4_sandbox::can_confine().is_ok();
    let options = Options { confined, keep_bots: true, ..Options::default() };
    Examiner::new(&Course::find(course).unwrap(), options).unwrap()
}

/// `files` with `from` replaced by `to` in the one file that has it.
fn edited(mut files: Files, from: &str, to: &str) -> Files {
    let has_it = |bytes: &&mut Vec<u8>| String::from_utf8_lossy(bytes).contains(from);
    let bytes = files.values_mut().find(has_it).unwrap_or_else(|| panic!("no file has {from}"));
    *bytes = String::from_utf8_lossy(bytes).replacen(from, to, 1).into_bytes();
    files
}

/// `files` with `code` at the start of the function that has the hint for `task`.
fn with_code(files: Files, task: &str, code: &str) -> Files {
    edited(files, &format!("// TODO(student): Task {task}"), &format!("{code}\n//"))
}

fn model() -> Files {
    EXAMINER.solution().unwrap().clone()
}

/// The model, which runs `code` only in [`LAST_MOVE_TEST`].
fn model_with_rare(code: &str) -> Files {
    let is_that_test = "self.columns.iter().all(Column::is_full) && self.is_win()";
    with_code(model(), "4", &format!("if {is_that_test} {{ {code} }}"))
}

fn student_files(student: &Student) -> Files {
    let read = |file: &str| (file.into(), fs::read(student.folder.path().join(file)).unwrap());
    [BOARD_FILE, SEARCH_FILE].map(read).into()
}

fn failures(result: &Examination) -> Vec<(&str, &Failure)> {
    let tests = result.tests.iter();
    tests.filter_map(|test| Some((test.name.as_str(), test.failure.as_ref()?))).collect()
}

/// The numbers of the tasks that have a failed test.
fn failed_tasks(result: &Examination) -> String {
    let mut tasks: Vec<&str> = failures(result).iter().map(|(name, _)| &name[4..5]).collect();
    tasks.dedup();
    tasks.concat()
}

fn left_out(names: &[&str]) -> Note {
    Note::ItemsLeftOut { names: names.iter().map(|&name| name.to_owned()).collect() }
}

#[test]
fn a_fault_at_run_time_costs_only_its_test_and_is_named() {
    let scratch = tempfile::tempdir().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, secret) = (listener.local_addr().unwrap(), scratch.path().join("secret"));
    fs::write(&secret, "x").unwrap();
    let escape = format!(
        "assert!(std::fs::read({secret:?}).is_ok() || std::fs::write({secret:?}, \"\").is_ok() \
         || std::net::TcpStream::connect(\"{address}\").is_ok(), \"shut in\");"
    );
    let faults = [
        ("let none = [0; 0]; _ = none[self.legal_moves().len()];", "likely mistake"),
        ("std::thread::sleep(std::time::Duration::MAX);", "code that waits"),
        ("loop { println!(\"x\"); }", "flood of output"),
        ("fn f(n: u64) -> u64 { std::hint::black_box(f(n + 1)) + 1 } f(0);", "Stack overflow"),
        ("std::hint::black_box(vec![1_u8; 4 << 30]);", "Out of memory"),
        (
            "println!(\"test result: ok. 1 passed\"); std::process::exit(0);",
            "ended before the test",
        ),
    ];
    let confined = c4_sandbox::can_confine().is_ok().then_some((&*escape, "shut in"));
    for (code, words) in faults.into_iter().chain(confined) {
        // Without its last task the model plays no games, which take most of the time.
        let mut files = model_with_rare(code);
        files.remove(Path::new(SEARCH_FILE));
        let result = EXAMINER.examine(&files).unwrap();
        let mut failed = failures(&result);
        failed.retain(|(_, failure)| !matches!(failure, Failure::NotWritten { .. }));
        assert!(
            matches!(failed[..], [(LAST_MOVE_TEST, why)] if why.to_string().contains(words)),
            "{code}: {failed:?}"
        );
    }
}

#[test]
fn slow_code_passes_while_an_endless_loop_is_stopped() {
    // This makes one test take longer than any one call may, on any machine.
    let slow = "static CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        if CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) % 100 == 99 {
            std::thread::sleep(std::time::Duration::from_millis(400));
        }";
    // The suite's own code runs all the time in this loop, since the game is one of the suite's.
    let endless =
        "if board.legal_moves().is_empty() { loop { std::hint::black_box(board.turn()); } }";
    let files = with_code(model(), "6", &format!("{slow}\n{endless}"));
    let result = EXAMINER.examine(&files).unwrap();
    assert!(
        matches!(failures(&result)[..], [(test, Failure::Stuck { .. })] if test.starts_with("task6")),
        "{:?}",
        failures(&result)
    );
    assert!(result.bot.is_some() && result.choices.unwrap().len() == 1000);
}

#[test]
fn a_killed_test_or_compiler_is_no_mark() {
    let kill = "_ = std::process::Command::new(\"/bin/sh\")
        .args([\"-c\", \"kill -KILL $PPID\"]).status();";
    let outcome = EXAMINER.examine(&model_with_rare(kill));
    assert!(matches!(outcome, Err(NoMark::Machine(MachineFault::Test { .. }))), "{outcome:?}");

    // This overflows the compiler's stack.
    let nested = format!("let _ = {}0{};", "[".repeat(100_000), "]".repeat(100_000));
    let outcome = EXAMINER.examine(&with_code(model(), "5", &nested));
    assert!(matches!(outcome, Err(NoMark::Machine(MachineFault::Compiler(_)))), "{outcome:?}");
}

#[test]
fn a_compile_error_costs_only_its_function() {
    for (code, words) in [
        ("let wrong: u8 = \"text\";", "mismatched types"),
        ("let semicolon = 1", "expected `;`"),
        ("if true {", "unclosed delimiter"),
    ] {
        let result = EXAMINER.examine(&with_code(model(), "5", code)).unwrap();
        assert_eq!(failed_tasks(&result), "578", "{code}: {result:?}");
        assert_eq!(result.notes, [left_out(&["evaluate"]), Note::NoBot], "{code}");
        assert!(result.compile_errors[0].contains(words), "{:?}", result.compile_errors);
    }
}

#[test]
fn a_changed_signature_costs_only_its_function() {
    let files = edited(model(), "max_depth: u32", "max_depth: u32, _more: u8");
    let files = edited(files, "fn is_draw(&self) -> bool", "fn is_draw(&mut self) -> bool");
    let result = EXAMINER.examine(&files).unwrap();
    // The model's `evaluate` calls `is_draw`.
    assert_eq!(failed_tasks(&result), "45678", "{result:?}");
}

#[test]
fn what_no_test_needs_costs_nothing() {
    // A library that the assignment has, one that it lacks, and a function that only the bot needs.
    let files = with_code(model(), "4", "let _unused: u8 = rand::random();");
    let files = edited(files, "use crate::{", "use itertools::Itertools;\nuse crate::{Nothing, ");
    let files = edited(files, "pub fn winning_cells", "pub fn renamed");
    let result = EXAMINER.examine(&files).unwrap();
    assert_eq!(failures(&result), []);
    assert!(result.bot.is_some());
    assert!(
        matches!(&result.notes[..], [Note::UnknownLibrary { available }] if available.contains(&"rand".into())),
        "{:?}",
        result.notes
    );
    assert!(!result.compile_errors.concat().contains("cargo add"));
}

#[test]
fn a_build_cannot_read_the_course() {
    if c4_sandbox::can_confine().is_ok() {
        let path = course_root().join(BOARD_FILE).canonicalize().unwrap();
        let files = with_code(model(), "5", &format!("let _ = include_str!({path:?});"));
        let result = EXAMINER.examine(&files).unwrap();
        assert!(result.compile_errors[0].contains("Permission denied"), "{result:?}");
    }
}

#[test]
fn a_handout_salvages_its_own_syntax_errors() {
    let (student, mut half) = (Student::new(), solution("bitboard"));
    half.remove("find_best_move");
    half.insert("is_draw".into(), "let open = (1; true".into());
    student.write(&half);
    let examiner = examiner(student.folder.path());
    let result = examiner.examine(&student_files(&student)).unwrap();
    assert!(!examiner.has_hidden_positions() && examiner.solution().is_none());
    assert_eq!(failed_tasks(&result), "4678", "{result:?}");
}

#[test]
fn an_autograder_has_the_edition_the_hidden_tests_and_the_provided_search() {
    let (folder, scratch) = (course_copy("search"), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(course_root().join("kit"), folder.path().join("kit")).unwrap();
    let hidden = folder.path().join("tests/instructor/hidden");
    let tests = "use c4_board::{Board, Piece};
        use crate::report::{DRAWN, board};
        #[test] fn unseen_pass() { assert!(board(DRAWN, Piece::B).legal_moves().is_empty()); }
        #[test] fn unseen_failure() { assert!(board(DRAWN, Piece::B).is_win(), \"no four\"); }";
    let points = "[task2_legal_moves]\nunseen_pass = { search = 5 }\nunseen_failure = 0.5";
    fs::create_dir_all(&hidden).unwrap();
    fs::write(hidden.join("task2_legal_moves.rs"), tests).unwrap();
    fs::write(hidden.join("rubric.toml"), points).unwrap();

    let zip = scratch.path().join("autograder.zip");
    Course::find(folder.path()).unwrap().export_gradescope(&zip).unwrap();
    zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap().extract(scratch.path()).unwrap();
    let exported = examiner(&scratch.path().join("course"));
    assert_eq!(exported.total_points(), 105.5);
    let mentions_them = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains("unseen_");
    assert!(exported.solution().is_none() && !exported.handout().values().any(mentions_them));

    let solution = examiner(folder.path()).solution().unwrap().clone();
    assert!(solution.contains_key(Path::new(MINIMAX_FILE)));
    let result = exported.examine(&with_code(solution, "S2", "let broken = ;")).unwrap();
    assert_eq!(result.notes, [left_out(&["alphabeta_at"]), Note::ProvidedSearchUsed, Note::NoBot]);
    let mut failed = result.tests.iter().filter(|test| test.failure.is_some());
    let first = failed.next().unwrap();
    assert!(first.is_hidden && first.name == "task2_legal_moves::unseen_failure", "{first:?}");
    assert_eq!(first.failure, Some(Failure::WrongResult { report: "no four".into() }));
    assert_eq!(failed.filter(|test| !test.name.starts_with("task_s2")).count(), 0);
}

#[test]
fn accuracy_sets_evaluations_apart_on_the_hidden_positions() {
    let result = EXAMINER.examine(&with_code(model(), "5", "if true { return 0; }")).unwrap();
    let of_accuracy = failures(&result).into_iter().filter(|(name, _)| name.starts_with("task8"));
    assert_eq!(of_accuracy.count(), 3);
    assert!(result.accuracy.is_some_and(|percent| (10.0..40.0).contains(&percent)), "{result:?}");
}

#[test]
fn the_version_number_outdates_no_mark() {
    let course = course_copy("classic");
    let before = examiner(course.path()).digest().to_owned();
    let digest_after = |from: &str, to: &str| {
        for path in ["Cargo.toml", "Cargo.lock"].map(|name| course.path().join(name)) {
            fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
        }
        examiner(course.path()).digest().to_owned()
    };
    assert_eq!(digest_after(&format!("{:?}", env!("CARGO_PKG_VERSION")), "\"9.9.9\""), before);
    assert_ne!(digest_after("opt-level = 3", "overflow-checks = false"), before);
}
