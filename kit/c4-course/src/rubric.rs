//! The rubric: which files are the student's, and what each test is worth.

use std::path::{Path, PathBuf};

use toml_edit::Item;

use crate::course::{Files, read_toml};
use crate::error::Error;

pub(crate) const RUBRIC: &str = "tests/rubric.toml";
pub(crate) const SUITE: &str = "tests/suite";

#[derive(Debug)]
pub(crate) struct Rubric {
    pub student_files: Vec<PathBuf>,
    /// Each test as `module::function`, with its points, in the file's order.
    pub tests: Vec<(String, f64)>,
}

impl Rubric {
    /// Reads the rubric under `root`, and checks it against the assignment's `files`.
    pub fn read(root: &Path, files: &Files) -> Result<Self, Error> {
        let path = root.join(RUBRIC);
        let (document, fault) =
            (read_toml(&path)?, |problem: String| Error::invalid(&path, problem));
        let listed = document.get("student_files").and_then(Item::as_array).into_iter().flatten();
        let student_files: Vec<PathBuf> =
            listed.filter_map(|file| file.as_str().map(PathBuf::from)).collect();
        if student_files.is_empty() || !student_files.iter().all(|file| files.contains_key(file)) {
            return Err(fault(
                "`student_files` must list the files that students edit, and each must exist"
                    .to_owned(),
            ));
        }
        let mut tests = Vec::new();
        for (task, table) in document.iter().filter(|&(key, _)| key != "student_files") {
            let table = table
                .as_table_like()
                .ok_or_else(|| fault(format!("put `{task}` under its task's [heading]")))?;
            for (test, points) in table.iter() {
                let points = points
                    .as_float()
                    .or(points.as_integer().map(|points| points as f64))
                    .filter(|points| (0.0..=1e6).contains(points));
                let points = points.ok_or_else(|| {
                    fault(format!("the points for `{test}` must be a number, 0 or more"))
                })?;
                tests.push((format!("{task}::{test}"), points));
            }
        }
        let written = tests_in(files);
        if let Some((test, _)) = tests.iter().find(|(test, _)| !written.contains(test)) {
            return Err(fault(format!(
                "{SUITE} has no test {test}; correct its name, or take it out"
            )));
        } else if let Some(test) =
            written.iter().find(|&name| tests.iter().all(|(test, _)| test != name))
        {
            return Err(fault(format!(
                "the test {test} has no points; add it, with 0 if it is not to count"
            )));
        }
        Ok(Self { student_files, tests })
    }
}

/// The `module::function` of each test in the suite.
fn tests_in(files: &Files) -> Vec<String> {
    let mut tests = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, _)| path.parent() == Some(Path::new(SUITE))) {
        let module = path.file_stem().unwrap_or_default().display();
        for item in
            syn::parse_file(&String::from_utf8_lossy(bytes)).into_iter().flat_map(|file| file.items)
        {
            if let syn::Item::Fn(function) = item
                && function.attrs.iter().any(|attribute| attribute.path().is_ident("test"))
            {
                tests.push(format!("{module}::{}", function.sig.ident));
            }
        }
    }
    tests
}
