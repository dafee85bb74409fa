//! Grades a class of different submissions: `cargo bench -p c4-course -- 200`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/course/student.rs"]
mod student;

use std::fs;
use std::time::Instant;

use c4_course::{Course, Grader, Options};
use student::{BOARD_FILE, SEARCH_FILE, Student, course_root, solution};

fn main() {
    let count: usize = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(20);
    let (class, student) = (tempfile::tempdir().unwrap(), Student::new());
    for number in 0..count {
        let mut work = solution(["plain", "bitboard"][number % 2]);
        // Each has weights of its own. One in twenty has a compile error, and one a task missing.
        work.values_mut().for_each(|code| {
            *code = code
                .replace("2, 5, 100_000", &format!("2, {}, 100_000", 5 + number))
                .replace("8 * (threats", &format!("{} * (threats", 8 + number))
        });
        match number % 20 {
            6 => _ = work.insert("is_draw".into(), "0".into()),
            12 => _ = work.remove("find_best_move"),
            _ => {}
        }
        student.write(&work);
        for file in [BOARD_FILE, SEARCH_FILE] {
            let path = class.path().join(number.to_string()).join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::copy(student.folder.path().join(file), path).unwrap();
        }
    }
    let (output, started) = (tempfile::tempdir().unwrap(), Instant::now());
    let grader = Grader::new(
        &Course::find(&course_root()).unwrap(),
        Options { output: Some(output.path().to_owned()), ..Options::default() },
    )
    .unwrap();
    let class = grader.find(&[class.path().to_owned()]).unwrap();
    let grades = grader.grade(&class, |_| {}).unwrap();
    assert!(grades.len() == count && grades.iter().all(|grade| grade.score > 30.0));
    let (first, started) = (started.elapsed(), Instant::now());
    grader.grade(&class, |_| {}).unwrap();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("?").trim();
    println!(
        "{count} submissions: {first:.0?}; again, unchanged: {:.2?}; the grader's peak memory: {peak}",
        started.elapsed()
    );
}
