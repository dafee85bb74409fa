//! A scratch folder to put downloads in, and the grader to run on them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use c4_course::{Course, Error, Grade, Grader, Options, Preview, Report};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use crate::student::{BOARD_FILE, SEARCH_FILE, course_root};

/// Files by their paths. Two may have the same.
pub type Tree = Vec<(String, Vec<u8>)>;

pub fn file(path: &str, contents: impl AsRef<[u8]>) -> Tree {
    vec![(path.to_owned(), contents.as_ref().to_owned())]
}

pub fn board(path: &str) -> Tree {
    file(path, fs::read(course_root().join(BOARD_FILE)).unwrap())
}

pub fn search(path: &str) -> Tree {
    file(path, fs::read(course_root().join(SEARCH_FILE)).unwrap())
}

/// Work that scores 100, as two loose files.
pub fn full(prefix: &str) -> Tree {
    [board(&format!("{prefix}c4board.rs")), half(prefix)].concat()
}

/// Work that scores 20.
pub fn half(prefix: &str) -> Tree {
    search(&format!("{prefix}best_move.rs"))
}

/// Work that scores 100, in the assignment's folders.
pub fn project(prefix: &str) -> Tree {
    [board(&format!("{prefix}{BOARD_FILE}")), search(&format!("{prefix}{SEARCH_FILE}"))].concat()
}

pub fn zip(tree: &Tree) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in tree {
        zip.start_file(name.as_str(), options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites each `from` with `to`, to give a zip the names that our writer would refuse.
pub fn patched(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
        bytes[at..at + from.len()].copy_from_slice(to);
    }
    bytes
}

pub fn read_tree(folder: &Path) -> Tree {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(folder).unwrap().display().to_string();
        (path, fs::read(entry.path()).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(read).collect()
}

fn write_tree(folder: &Path, tree: &Tree) {
    for (path, bytes) in tree {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), bytes).unwrap();
    }
}

/// `records/` with the marks and the bots of [`half`] and of the solution, which is [`full`].
static MARKED: LazyLock<Tree> = LazyLock::new(|| {
    let mut class = Class::with(&[half("seed/")]);
    class.options.keep_bots = true;
    assert_eq!(class.run(&["seed"]).unwrap().grades[0].score, 20.0);
    let mut records = read_tree(&class.path("out/records"));
    records.retain(|(path, _)| !["class/written.json", "class/decisions.json"].contains(&&**path));
    records
});

pub struct Class {
    folder: tempfile::TempDir,
    course: PathBuf,
    pub options: Options,
}

impl Class {
    pub fn with(trees: &[Tree]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = Options {
            output: Some(folder.path().join("out")),
            confined: c4_sandbox::can_confine().is_ok(),
            ..Options::default()
        };
        let class = Self { folder, course: course_root(), options };
        class.write(trees);
        class
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, trees: &[Tree]) {
        write_tree(self.folder.path(), &trees.concat());
    }

    /// A file in the output folder.
    pub fn output(&self, path: &str) -> String {
        fs::read_to_string(self.path("out").join(path)).unwrap()
    }

    /// The names in a folder of the output folder.
    pub fn listing(&self, path: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path("out").join(path)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn feedback_zip(&self) -> BTreeMap<String, String> {
        let mut zip =
            zip::ZipArchive::new(fs::File::open(self.path("out/feedback.zip")).unwrap()).unwrap();
        let read = |index| {
            let (mut entry, mut text) = (zip.by_index(index).ok()?, String::new());
            entry.read_to_string(&mut text).unwrap();
            Some((entry.name().unwrap().into_owned(), text))
        };
        (0..).map_while(read).collect()
    }

    pub fn set_roster(&mut self, contents: impl AsRef<[u8]>) {
        self.write(&[file("roster.csv", contents)]);
        self.options.roster = Some(self.path("roster.csv"));
    }

    pub fn set_adjustments(&self, text: &str) {
        self.write(&[file("out/adjustments.csv", text)]);
    }

    /// Goes over to a copy of the course that has `lines` at the end of its rubric.
    pub fn extend_rubric(&mut self, lines: &str) {
        self.course = self.path("course");
        for name in ["c4-board", "c4-minimax", "c4-play", "tests", "docs"] {
            write_tree(&self.course.join(name), &read_tree(&course_root().join(name)));
        }
        for name in ["Cargo.toml", "Cargo.lock", "LICENSE", "rustfmt.toml"] {
            fs::copy(course_root().join(name), self.course.join(name)).unwrap();
        }
        let rubric = self.course.join("tests/rubric.toml");
        fs::write(&rubric, fs::read_to_string(&rubric).unwrap() + lines).unwrap();
    }

    fn find(&self, paths: &[&str]) -> Result<(Grader, c4_course::Class), Error> {
        let grader = Grader::new(&Course::find(&self.course)?, self.options.clone())?;
        let class = grader.find(&Vec::from_iter(paths.iter().map(|path| self.path(path))))?;
        Ok((grader, class))
    }

    pub fn left_out(&self, paths: &[&str]) -> Vec<String> {
        self.find(paths).unwrap().1.left_out
    }

    pub fn preview(&self, paths: &[&str]) -> Result<Preview, Error> {
        let (grader, class) = self.find(paths)?;
        grader.preview(&class)
    }

    /// Each submission as `layout name id: how many files, or the problem`.
    pub fn found(&self, paths: &[&str]) -> Vec<String> {
        let describe = |row: &c4_course::PreviewRow| {
            let id = row.student.id.as_ref().map(|id| format!(" #{id}")).unwrap_or_default();
            let late = if row.late.is_some() { " late" } else { "" };
            let files = row.problem.clone().unwrap_or(row.files.len().to_string());
            format!("{} {}{id}{late}: {files}", row.student.layout, row.name)
        };
        self.preview(paths).unwrap().submissions.iter().map(describe).collect()
    }

    /// Runs the grader as it is, with no marks lent to it.
    pub fn run(&self, paths: &[&str]) -> Result<Report, Error> {
        let (grader, class) = self.find(paths)?;
        grader.run(&class, |_| {})
    }

    /// Grades [`full`] and [`half`] work without building it, and returns the whole class.
    pub fn grade(&self, paths: &[&str]) -> Vec<Grade> {
        write_tree(&self.path("out/records"), &MARKED);
        self.run(paths).unwrap();
        for (path, _) in MARKED.iter().filter(|(path, _)| path.starts_with("seed")) {
            fs::remove_file(self.path("out/records").join(path)).unwrap();
        }
        self.refresh()
    }

    /// The whole class, brought up to date with no submission named.
    pub fn refresh(&self) -> Vec<Grade> {
        self.run(&[]).unwrap().class
    }

    pub fn refusal(&self, paths: &[&str]) -> String {
        self.run(paths).unwrap_err().to_string()
    }
}

/// Each grade as `name score`, with `-` for no mark and `?` after one that is not final.
pub fn marks(grades: &[Grade]) -> Vec<String> {
    let describe = |grade: &Grade| match grade.mark() {
        None => format!("{} -", grade.name),
        Some(mark) => format!("{} {mark}{}", grade.name, if grade.is_final { "" } else { "?" }),
    };
    grades.iter().map(describe).collect()
}

pub fn remarks(grades: &[Grade], name: &str) -> String {
    grades.iter().find(|grade| grade.name == name).unwrap().remarks()
}

/// Checks that each line starts with the one that is expected.
#[track_caller]
pub fn assert_starts(lines: &[String], expected: &[&str]) {
    let is_as_expected = lines.iter().zip(expected).all(|(line, start)| line.starts_with(start));
    assert!(is_as_expected && lines.len() == expected.len(), "{lines:#?}");
}
