//! Picking a student's own sources out of whatever they handed in.

use std::path::{Path, PathBuf};

use super::archive::has_ending;
use crate::course::Files;

/// A student's sources at their places in the assignment, and remarks on the rest.
#[derive(Default)]
pub(super) struct Work {
    pub files: Files,
    pub notes: Vec<String>,
}

/// Whether `path` has the name of `file`, perhaps as a browser or a course site renames a second
/// upload: `c4board (1).rs`, `c4board-2.rs`.
pub(super) fn is_named_like(path: &Path, file: &Path) -> bool {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_numbering = |rest: &str| {
        rest.is_empty()
            || rest.starts_with([' ', '-', '('])
                && rest.chars().all(|c| c.is_ascii_digit() || " -()".contains(c))
    };
    has_ending(path, &["rs"]) && stem(path).strip_prefix(&stem(file)).is_some_and(is_numbering)
}

/// Finds `student_files` and their helper modules in `tree`. `handout` is what the student was given.
pub(super) fn pick(
    tree: &Files,
    student_files: &[PathBuf],
    handout: &Files,
) -> Result<Work, String> {
    let mut work = Work::default();
    let mut root = None;
    for file in student_files {
        let Some(path) = locate(tree, file)? else {
            work.notes
                .push(format!("{} is missing, so its tasks count as not done.", file.display()));
            continue;
        };
        // A name in a comment, in an old encoding, would otherwise stop the compiler.
        work.files.insert(file.clone(), String::from_utf8_lossy(&tree[path]).into_owned().into());
        add_helpers(tree, (path, file), handout, &mut work.files);
        root = root
            .or(path.ends_with(file).then(|| path.ancestors().nth(file.iter().count())).flatten());
    }
    if work.files.is_empty() {
        let names: Vec<_> = student_files.iter().map(|file| file.display().to_string()).collect();
        return Err(format!("it has none of the files to hand in: {}", names.join(", ")));
    }
    let lines = |bytes: &[u8]| {
        String::from_utf8_lossy(bytes)
            .trim_start_matches('\u{feff}')
            .trim_end()
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for (path, given) in handout.iter().filter(|(path, _)| {
        !student_files.contains(path) && has_ending(path, &["rs", "toml", "txt"])
    }) {
        if root
            .and_then(|root| tree.get(&root.join(path)))
            .is_some_and(|found| lines(found) != lines(given))
        {
            let but = if work.files.contains_key(path) { ", but for new `mod` lines" } else { "" };
            let path = path.display();
            work.notes.push(format!(
                "{path} differs from the course's copy, which is used instead{but}."
            ));
        }
    }
    Ok(work)
}

/// The one file that is meant: in its proper folder if there is such a one, and else anywhere.
fn locate<'a>(tree: &'a Files, file: &Path) -> Result<Option<&'a PathBuf>, String> {
    let mut found: Vec<&PathBuf> = tree.keys().filter(|path| path.ends_with(file)).collect();
    if found.iter().any(|path| *path == file) {
        found.retain(|path| *path == file);
    } else if found.is_empty() {
        found = tree.keys().filter(|path| is_named_like(path, file)).collect();
    }
    match found.iter().find(|other| tree[**other] != tree[found[0]]) {
        Some(other) => Err(format!(
            "{} and {} differ, and either could be meant; keep one",
            found[0].display(),
            other.display()
        )),
        None => Ok(found.first().copied()),
    }
}

/// Adds the new files beside a student's file, which was found at `path` and belongs at `file`.
fn add_helpers(tree: &Files, (path, file): (&Path, &Path), handout: &Files, files: &mut Files) {
    let (found_in, belongs_in) = (path.parent().unwrap_or(path), file.parent().unwrap_or(file));
    let declares = |source: Option<&Vec<u8>>, module: &str| {
        source
            .is_some_and(|bytes| String::from_utf8_lossy(bytes).contains(&format!("mod {module};")))
    };
    for (relative, bytes) in
        tree.iter().filter_map(|(path, bytes)| Some((path.strip_prefix(found_in).ok()?, bytes)))
    {
        let top = relative
            .iter()
            .next()
            .map(Path::new)
            .and_then(Path::file_stem)
            .unwrap_or_default()
            .to_string_lossy();
        let place = belongs_in.join(relative);
        // `main` and `bin` would be programs of their own.
        if handout.contains_key(&place)
            || found_in.join(relative) == path
            || matches!(&*top, "main" | "bin")
        {
            continue;
        }
        if declares(tree.get(path), &top) {
            // Where Rust looks for it, even if it was handed in without its folder.
            files.entry(file.with_extension("").join(relative)).or_insert_with(|| bytes.clone());
        }
        let crate_root = belongs_in.join("lib.rs");
        if let Some(fixed) =
            handout.get(&crate_root).filter(|_| declares(tree.get(&found_in.join("lib.rs")), &top))
        {
            // The one change to a fixed file that is kept: declaring a module of one's own.
            let root = files.entry(crate_root).or_insert_with(|| fixed.clone());
            if !declares(Some(root), &top) {
                root.extend(format!("\npub mod {top};\n").bytes());
            }
        }
        if path.ends_with(file) || has_ending(relative, &["rs"]) {
            files.insert(place, bytes.clone());
        }
    }
}
