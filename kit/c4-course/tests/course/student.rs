//! A student's copy of the handout, filled in from `tests/instructor/solutions`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use c4_course::Course;

pub const BOARD_FILE: &str = "c4-board/src/c4board.rs";
pub const SEARCH_FILE: &str = "c4-play/src/best_move.rs";

/// Each task's body by the task's name, and `helpers`.
pub type Solution = BTreeMap<String, String>;

pub fn course_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn read_toml<T: serde::de::DeserializeOwned>(path: &str) -> T {
    toml::from_str(&fs::read_to_string(course_root().join(path)).unwrap()).unwrap()
}

pub fn solution(name: &str) -> Solution {
    read_toml(&format!("tests/instructor/solutions/{name}.toml"))
}

/// Each test's full name, with its points.
pub fn rubric() -> BTreeMap<String, u32> {
    let mut rubric: toml::Table = read_toml("tests/rubric.toml");
    rubric.remove("student_files");
    let tasks: BTreeMap<String, BTreeMap<String, u32>> = rubric.try_into().unwrap();
    let tests = tasks.iter().flat_map(|(task, tests)| {
        tests.iter().map(move |(test, &points)| (format!("{task}::{test}"), points))
    });
    tests.collect()
}

pub struct Student {
    pub folder: tempfile::TempDir,
    /// The student's files as they were handed out.
    blank: [(&'static str, String); 2],
}

impl Student {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Course::find(&course_root()).unwrap().write_handout(folder.path()).unwrap();
        let blank = [BOARD_FILE, SEARCH_FILE]
            .map(|file| (file, fs::read_to_string(folder.path().join(file)).unwrap()));
        Self { folder, blank }
    }

    /// Starts again from the handout, and fills in the tasks that `solution` has.
    pub fn write(&self, solution: &Solution) {
        for (file, blank) in &self.blank {
            let mut text = blank.clone();
            for (task, body) in solution {
                if let Some(hint) = text.find(&format!(", {task}:")) {
                    let start = hint + text[hint..].find("todo!(").unwrap();
                    let quote = start + text[start..].find('"').unwrap() + 1;
                    let close = quote + text[quote..].find('"').unwrap();
                    text.replace_range(start..=close + text[close..].find(')').unwrap(), body);
                }
            }
            if *file == BOARD_FILE {
                text += solution.get("helpers").map_or("", String::as_str);
            }
            fs::write(self.folder.path().join(file), text).unwrap();
        }
    }

    /// Whether cargo succeeded, and all that it printed.
    pub fn cargo(&self, arguments: &str) -> (bool, String) {
        let output = Command::new("cargo")
            .args(arguments.split(' '))
            .current_dir(self.folder.path())
            .env("CARGO_TARGET_DIR", self.folder.path().join("target"))
            .env("CARGO_TERM_COLOR", "never")
            .env("RUST_BACKTRACE", "0")
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned(),
        )
    }
}
