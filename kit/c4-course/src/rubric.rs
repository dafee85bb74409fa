//! The rubric: which files are the student's, and what each test is worth.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use crate::course::{Files, RUBRIC, SUITE, is_rust};
use crate::error::Error;
use crate::policy::{self, Policy};

/// The keys at the top of a rubric that are not tasks.
const SETTINGS: [&str; 3] = ["edition", "search_tasks", "student_files"];

#[derive(Debug)]
pub(crate) struct Rubric {
    pub student_files: Vec<PathBuf>,
    /// Each test as `task::function`, with its points, in the file's order.
    pub tests: Vec<(String, f64)>,
    /// The tasks in which students write the search, which later tasks rely on.
    pub search_tasks: Vec<String>,
    /// The late rule, and the items that are marked by hand.
    pub policy: Policy,
}

impl Rubric {
    /// Reads the rubric among the assignment's `files`, and checks it against them. Errors name
    /// the file under `root`.
    pub fn read(root: &Path, files: &Files) -> Result<Self, Error> {
        Self::parse(files).map_err(|problem| Error::invalid(&root.join(RUBRIC), problem))
    }

    fn parse(files: &Files) -> Result<Self, String> {
        let document = parse_toml(files, Path::new(RUBRIC))?;

        let student_files: Vec<PathBuf> = strings(&document, "student_files");
        if student_files.is_empty() || !student_files.iter().all(|file| files.contains_key(file)) {
            return Err(
                "`student_files` must list the files that students edit, and each must exist"
                    .into(),
            );
        }

        let is_task = |key: &str| !SETTINGS.contains(&key) && !Policy::KEYS.contains(&key);
        let tasks = document.iter().filter(|(key, _)| is_task(key));
        let tests = points_by_test(tasks, files, Path::new(SUITE))?;

        let search_tasks: Vec<String> = strings(&document, "search_tasks");
        for task in &search_tasks {
            if !tests.iter().any(|(test, _)| task_of(test) == task) {
                return Err(format!("`search_tasks` names `{task}`, which is no [task] here"));
            }
        }
        Ok(Self { student_files, tests, search_tasks, policy: Policy::read(&document)? })
    }
}

/// The task of a test that is named `task::function`.
pub(crate) fn task_of(test: &str) -> &str {
    test.split_once("::").map_or(test, |(task, _)| task)
}

pub(crate) fn parse_toml(files: &Files, path: &Path) -> Result<DocumentMut, String> {
    let bytes = files.get(path).ok_or("this file is missing")?;
    let text =
        str::from_utf8(bytes).map_err(|_| "this is not UTF-8 text; save it again as UTF-8")?;
    text.parse().map_err(|error: toml_edit::TomlError| error.to_string())
}

fn strings<T: for<'a> From<&'a str>>(document: &DocumentMut, key: &str) -> Vec<T> {
    let values = document.get(key).and_then(Item::as_array).into_iter().flatten();
    values.filter_map(|value| value.as_str().map(T::from)).collect()
}

/// Each test under the headings `tasks`, with its points. They must be exactly the tests that are
/// written in `folder`.
pub(crate) fn points_by_test<'a>(
    tasks: impl Iterator<Item = (&'a str, &'a Item)>,
    files: &Files,
    folder: &Path,
) -> Result<Vec<(String, f64)>, String> {
    let mut tests = Vec::new();
    for (task, table) in tasks {
        let Some(table) = table.as_table_like() else {
            return Err(format!("put `{task}` under its task's [heading]"));
        };
        for (function, value) in table.iter() {
            let Some(points) = policy::number(value) else {
                return Err(format!("the points for `{function}` must be a number, 0 or more"));
            };
            tests.push((format!("{task}::{function}"), points));
        }
    }

    let written = tests_in(files, folder)?;
    if let Some((test, _)) = tests.iter().find(|(test, _)| !written.contains(test)) {
        let folder = folder.display();
        return Err(format!("{folder} has no test {test}; correct its name, or take it out"));
    }
    if let Some(test) = written.iter().find(|&name| tests.iter().all(|(test, _)| test != name)) {
        return Err(format!("the test {test} has no points; add it, with 0 if it is not to count"));
    }
    Ok(tests)
}

/// The `task::function` of each test that is written in `folder`.
fn tests_in(files: &Files, folder: &Path) -> Result<Vec<String>, String> {
    let mut tests = Vec::new();
    for (path, bytes) in files {
        if path.parent() != Some(folder) || !is_rust(path) {
            continue;
        }
        let task = path.file_stem().unwrap_or_default().display();
        let file = syn::parse_file(&String::from_utf8_lossy(bytes)).map_err(|error| {
            let line = error.span().start().line;
            format!("{}:{line} is not valid Rust ({error}); mend it first", path.display())
        })?;
        for item in file.items {
            if let syn::Item::Fn(function) = item
                && function.attrs.iter().any(|attribute| attribute.path().is_ident("test"))
            {
                tests.push(format!("{task}::{}", function.sig.ident));
            }
        }
    }
    Ok(tests)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn fuzzed_rubrics_are_refused_or_give_each_test_points(
            points in "-?[0-9]{1,8}(\\.5)?|nan|inf|\"1\"|\\[1\\]",
            rest in "(\\[(late|by_hand|a|b)\\]\n|(percent_per_day|max_days|due|t|report) = (-?[0-9]{1,3}|nan|2027-0[0-3]-[0-3]1( 2[34]:59:00Z?)?|\"é\")\n){0,4}",
        ) {
            let rubric = format!("student_files = [\"{SUITE}/a.rs\"]\n[a]\nt = {points}\n{rest}");
            let test = (Path::new(SUITE).join("a.rs"), b"#[test] fn t() {}".to_vec());
            if let Ok(rubric) = Rubric::parse(&Files::from([(RUBRIC.into(), rubric.into()), test])) {
                assert!(matches!(rubric.tests[..], [(_, 0.0..=1e6)]));
                let penalty = rubric.policy.late.map_or(0.0, |rule| rule.penalty(3, 40.0, 100.0));
                assert!((0.0..=40.0).contains(&penalty));
            }
        }
    }
}
