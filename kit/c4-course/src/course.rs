//! A course folder: the workspace that holds the assignment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use c4_sandbox::Scratch;
use toml_edit::{DocumentMut, Item};
use walkdir::WalkDir;

use crate::error::{At, Error};

/// The file that makes a folder a course.
pub(crate) const RUBRIC: &str = "tests/rubric.toml";

/// The folder of the grading suite.
pub(crate) const SUITE: &str = "tests/suite";

/// Folders of this name hold what students must not see.
const PRIVATE_FOLDER: &str = "instructor";

/// Files by their path from the top of a workspace.
pub(crate) type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A workspace whose default members are the assignment.
#[derive(Debug)]
pub struct Course {
    pub(crate) root: PathBuf,
    manifest: DocumentMut,
    /// The folders of the assignment's crates.
    pub(crate) crates: Vec<String>,
}

impl Course {
    /// Opens the course that `folder` is in.
    pub fn find(folder: &Path) -> Result<Self, Error> {
        let folder = folder.canonicalize().at(folder)?;
        let root = folder.ancestors().find(|root| root.join(RUBRIC).is_file());
        let root = root.ok_or_else(|| Error::NoCourse(folder.clone()))?.to_owned();
        let path = root.join("Cargo.toml");
        let manifest = read_toml(&path)?;
        let members = manifest.get("workspace").and_then(|table| table.get("default-members"));
        let members = members.and_then(Item::as_array).ok_or_else(|| {
            Error::invalid(&path, "list the assignment's crates in `workspace.default-members`")
        })?;
        let crates = members.iter().filter_map(|name| name.as_str().map(str::to_owned)).collect();
        Ok(Self { root, manifest, crates })
    }

    /// The course's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The assignment as a workspace of its own, solution included.
    pub(crate) fn assignment_files(&self) -> Result<Files, Error> {
        self.workspace_files(&self.crates)
    }

    /// Some of the course's crates as a workspace of their own.
    pub(crate) fn workspace_files(&self, crates: &[String]) -> Result<Files, Error> {
        let mut files = Files::new();
        for name in crates {
            self.read_folder(name, &mut files)?;
        }
        for name in ["Cargo.lock", "LICENSE", "rustfmt.toml"] {
            let path = self.root.join(name);
            if path.exists() {
                files.insert(name.into(), fs::read(&path).at(&path)?);
            }
        }
        files.insert("Cargo.toml".into(), self.manifest_for(crates)?.into_bytes());
        Ok(files)
    }

    /// Adds the files in one of the course's folders to `files`, but for those that are left out.
    pub(crate) fn read_folder(&self, name: &str, files: &mut Files) -> Result<(), Error> {
        let folder = self.root.join(name);
        let walk = WalkDir::new(&folder).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy())) {
            let entry = entry.at(&folder)?;
            if entry.file_type().is_file()
                && let Ok(relative) = entry.path().strip_prefix(&self.root)
            {
                files.insert(relative.to_owned(), fs::read(entry.path()).at(entry.path())?);
            }
        }
        Ok(())
    }

    /// The workspace manifest with only `crates` and what they use.
    fn manifest_for(&self, crates: &[String]) -> Result<String, Error> {
        let mut used = Vec::new();
        for name in crates {
            let member = read_toml(&self.root.join(name).join("Cargo.toml"))?;
            used.extend(dependencies_in(member.as_item()));
            if let Some(platforms) = member.get("target").and_then(Item::as_table_like) {
                used.extend(platforms.iter().flat_map(|(_, section)| dependencies_in(section)));
            }
        }
        let mut manifest = self.manifest.clone();
        let workspace = &mut manifest["workspace"];
        for list in ["members", "default-members"] {
            workspace[list] = toml_edit::value(toml_edit::Array::from_iter(crates));
        }
        if let Some(table) = workspace.get_mut("dependencies").and_then(Item::as_table_mut) {
            table.retain(|name, _| used.iter().any(|used| used == name));
        }
        Ok(manifest.to_string())
    }
}

/// The names of the dependencies, of any kind, in a manifest or in one platform's section of it.
fn dependencies_in(section: &Item) -> Vec<String> {
    let mut names = Vec::new();
    for kind in ["dependencies", "dev-dependencies", "build-dependencies"] {
        if let Some(table) = section.get(kind).and_then(Item::as_table_like) {
            names.extend(table.iter().map(|(name, _)| name.to_owned()));
        }
    }
    names
}

/// Hidden files, build output and the instructor's folder are no part of the assignment.
fn is_left_out(name: &str) -> bool {
    name.starts_with('.') || name == "target" || name.eq_ignore_ascii_case(PRIVATE_FOLDER)
}

pub(crate) fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "rs")
}

pub(crate) fn read_toml(path: &Path) -> Result<DocumentMut, Error> {
    read_text(path)?.parse().map_err(|error| Error::invalid(path, error))
}

pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    String::from_utf8(fs::read(path).at(path)?)
        .map_err(|_| Error::invalid(path, "this is not UTF-8 text; save it again as UTF-8"))
}

/// The lines of a file that a person saved, each with its number, less blank ones and comments.
pub(crate) fn data_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    lines.map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}

/// The words of such a line, whatever sets them apart.
pub(crate) fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_gap).filter(|word| !word.is_empty())
}

pub(crate) fn is_gap(character: char) -> bool {
    character.is_whitespace() || ",;|\"".contains(character)
}

pub(crate) fn scratch() -> Result<Scratch, Error> {
    Scratch::new().at(&std::env::temp_dir())
}

/// Writes `files` under `folder`.
pub(crate) fn write_files(folder: &Path, files: &Files) -> Result<(), Error> {
    for (relative, bytes) in files {
        let path = folder.join(relative);
        fs::create_dir_all(path.parent().unwrap_or(folder)).at(&path)?;
        fs::write(&path, bytes).at(&path)?;
    }
    Ok(())
}
