//! The files that a script refers to, found by reading it and not by running it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::bot::folder_of;

/// No more of a script than this is searched.
const MOST_BYTES: u64 = 16 << 20;

/// A file under one of the folders that were searched.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found {
    /// Its path from that folder.
    pub name: PathBuf,
    pub path: PathBuf,
}

/// The Python files under `roots` that `scripts` import, directly or through each other.
pub(super) fn modules(scripts: &[PathBuf], roots: &[&Path]) -> BTreeSet<Found> {
    let mut found = BTreeSet::new();
    let mut unread: Vec<Found> =
        scripts.iter().map(|path| Found { name: PathBuf::new(), path: path.clone() }).collect();
    while let Some(script) = unread.pop() {
        for module in imported_names(&text_of(&script.path)) {
            for name in files_of_module(&module, &script.name) {
                let path = roots.iter().map(|root| root.join(&name)).find(|path| path.is_file());
                if let Some(file) = path.map(|path| Found { name, path })
                    && found.insert(file.clone())
                {
                    unread.push(file);
                }
            }
        }
    }
    found
}

/// Each word of `script` that could be a path. `"$(dirname "$0")/engine"` gives `/engine`.
pub(super) fn words(script: &Path) -> BTreeSet<String> {
    let text = text_of(script);
    let is_in_path = |c: char| c.is_alphanumeric() || "_-+./".contains(c);
    let bare = text.split(|c| !is_in_path(c));
    let quoted = text.split(['"', '\'', '\n']);
    bare.chain(quoted).filter(|word| (2..256).contains(&word.len())).map(str::to_owned).collect()
}

/// The files in or under the folder of `script` that it names.
pub(super) fn named_files(script: &Path) -> BTreeSet<Found> {
    let under_folder = |word: String| {
        let name = PathBuf::from(word.trim_start_matches(['.', '/']));
        let goes_down = name.components().all(|part| matches!(part, Component::Normal(_)));
        let path = folder_of(script).join(&name);
        (goes_down && path.is_file()).then_some(Found { name, path })
    };
    words(script).into_iter().filter_map(under_folder).collect()
}

pub(super) fn text_of(script: &Path) -> String {
    let mut bytes = Vec::new();
    // A script that cannot be read refers to nothing. Running it will say what is wrong.
    _ = File::open(script).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The dotted names in import statements. `from a import b` gives `a` and `a.b`, since `b` may be
/// a module.
fn imported_names(source: &str) -> BTreeSet<String> {
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace("\\\n", " ");
    let lines = source.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default());
    let mut statements = lines.flat_map(|line| line.split([';', ':']));
    let mut names = BTreeSet::new();
    while let Some(statement) = statements.next() {
        let (package, list) = match *statement.split_whitespace().take(2).collect::<Vec<_>>() {
            ["import", _] => ("", statement.trim_start().trim_start_matches("import")),
            ["from", package] => (package, statement.split_once(" import").unwrap_or_default().1),
            _ => continue,
        };
        let mut list = list.to_owned();
        while list.trim_start().starts_with('(')
            && !list.contains(')')
            && let Some(more) = statements.next()
        {
            list = format!("{list} {}", more.split_inclusive(')').next().unwrap_or_default());
        }
        let dot = if package.is_empty() || package.ends_with('.') { "" } else { "." };
        let items = list.split([',', '(', ')']).filter_map(|item| item.split_whitespace().next());
        names.extend(items.map(|item| format!("{package}{dot}{item}")));
        names.extend(Some(package.to_owned()).filter(|package| !package.is_empty()));
    }
    names
}

/// The files that Python may read for `module`, when the file called `importer` imports it.
fn files_of_module(module: &str, importer: &Path) -> Vec<PathBuf> {
    let absolute = module.trim_start_matches('.');
    let start = match module.len() - absolute.len() {
        0 => Some(Path::new("")),
        dots => importer.ancestors().nth(dots),
    };
    let Some(mut path) = start.map(Path::to_owned) else { return Vec::new() };
    let is_name =
        |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
    let mut files = Vec::new();
    for part in absolute.split('.').take(20).take_while(is_name) {
        path.push(part);
        files.extend([path.with_extension("py"), path.join("__init__.py")]);
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_form_of_import() {
        let source = "\u{feff}import a, b.c as d  # import no\r\ntry: import e; import f\n\
                      from g import (h,\n  i as j,\n)\nfrom . import k\nfrom l import (m)\n\
                      import n, \\\n o\nimportant = 1\n";
        let names: Vec<_> = imported_names(source).into_iter().collect();
        let expected = [".", ".k", "a", "b.c", "e", "f", "g", "g.h", "g.i", "l", "l.m", "n", "o"];
        assert_eq!(names, expected);
    }

    #[test]
    fn an_import_never_leads_out_of_the_folder() {
        let importer = Path::new("package/module.py");
        assert_eq!(files_of_module(".a", importer)[0], Path::new("package/a.py"));
        assert!(files_of_module("...a", importer).is_empty());
        assert!(files_of_module("/etc/a", importer).is_empty());
    }
}
