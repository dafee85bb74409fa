//! Finding the submissions in what an instructor has: folders, zips, or a list of git URLs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use c4_sandbox::{Limits, Process, Reading};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::archive::{has_ending, is_litter, read_tree, unpack};
use super::layout::is_named_like;
use crate::course::Files;
use crate::error::{At, Error};

const CLASS_BYTES: u64 = 8 << 30;
const CLONE_TIME: Duration = Duration::from_secs(120);
const OTHER_ARCHIVES: [&str; 6] = ["7z", "rar", "tar", "gz", "tgz", "xz"];

/// One student's work, not yet read.
#[derive(Debug)]
pub struct Submission {
    /// By its folder, zip or repository. No two in a class have the same.
    pub name: String,
    source: Source,
}

#[derive(Debug)]
enum Source {
    /// A folder or a zip.
    Tree(PathBuf),
    /// Single files, each with the name that the student gave it.
    Loose(Vec<(PathBuf, String)>),
    Git(String),
    Unreadable(String),
}

/// Submissions, and the unpacked zips that they are in.
#[derive(Debug, Default)]
pub struct Class {
    /// In order of the paths given, and of name within each.
    pub submissions: Vec<Submission>,
    unpacked: Vec<TempDir>,
}

impl Class {
    /// The one submission at `path`, whatever it looks like.
    pub fn of_one(path: &Path) -> Self {
        Self {
            submissions: vec![Submission {
                name: name_of(path),
                source: Source::Tree(path.to_owned()),
            }],
            unpacked: Vec::new(),
        }
    }

    pub(super) fn find(paths: &[PathBuf], student_files: &[PathBuf]) -> Result<Self, Error> {
        let mut class = Self::default();
        let mut loose = Vec::new();
        for path in paths {
            let text = path.to_string_lossy();
            if is_url(&text) && !path.exists() {
                class.add_urls(&text).map_err(|problem| Error::invalid(path, problem))?;
            } else if fs::metadata(path).at(path)?.is_dir() {
                class.add_folder(name_of(path), path, student_files).at(path)?;
            } else if has_ending(path, &["zip"]) {
                let folder = tempfile::tempdir().at(path)?;
                match unpack(path, folder.path(), CLASS_BYTES) {
                    Ok(()) => {
                        class.add_folder(name_of(path), folder.path(), student_files).at(path)?
                    }
                    Err(error) => class.add(name_of(path), Source::Unreadable(error.to_string())),
                }
                class.unpacked.push(folder);
            } else if has_ending(path, &["rs"]) {
                loose.push((
                    path.clone(),
                    path.file_name().unwrap_or_default().display().to_string(),
                ));
            } else if has_ending(path, &OTHER_ARCHIVES) {
                class.add(name_of(path), source_of(path));
            } else {
                class
                    .add_urls(&fs::read_to_string(path).at(path)?)
                    .map_err(|problem| Error::invalid(path, problem))?;
            }
        }
        if let Some((first, _)) = loose.first() {
            class.add(name_of(&first.with_file_name(".")), Source::Loose(loose));
        }
        let mut taken = HashSet::new();
        for Submission { name, .. } in &mut class.submissions {
            let mut names =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
            *name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        }
        Ok(class)
    }

    fn add(&mut self, name: String, source: Source) {
        // The name is also that of a file.
        let is_unsafe =
            |character: char| character.is_control() || "/\\:*?\"<>|".contains(character);
        let mut name = c4_sandbox::printable(&name).replace(is_unsafe, "_");
        name.truncate(name.floor_char_boundary(200));
        self.submissions.push(Submission {
            name: if name.trim_matches('.').is_empty() { "unnamed".to_owned() } else { name },
            source,
        });
    }

    /// `folder` is one submission if the student's files are in just one place, and else many.
    fn add_folder(
        &mut self,
        name: String,
        folder: &Path,
        student_files: &[PathBuf],
    ) -> io::Result<()> {
        let mut children: Vec<PathBuf> =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        children.retain(|child| !is_litter(&file_name(child)) && !child.is_symlink());
        children.sort();
        let is_own = |child: &PathBuf| {
            student_files
                .iter()
                .any(|file| file.starts_with(file_name(child)) || is_named_like(child, file))
        };
        let holds_work = |child: &&PathBuf| {
            let mut walk = WalkDir::new(child)
                .into_iter()
                .filter_entry(|entry| !is_litter(&file_name(entry.path())))
                .flatten();
            walk.any(|entry| has_ending(entry.path(), &["rs", "zip"]))
        };
        let with_work: Vec<&PathBuf> = children.iter().filter(holds_work).collect();
        match with_work[..] {
            _ if children.iter().any(is_own) => self.add(name, Source::Tree(folder.to_owned())),
            [] => self.add(name, Source::Tree(folder.to_owned())),
            [only]
                if only.is_dir() && children.iter().filter(|child| child.is_dir()).count() == 1 =>
            {
                // Moodle's folders name the student; any other is taken for an extra top folder.
                let is_students = file_name(only).contains("_assignsubmission_");
                self.add_folder(
                    if is_students { file_name(only) } else { name },
                    only,
                    student_files,
                )?
            }
            _ => self.add_each(&children),
        }
        Ok(())
    }

    fn add_each(&mut self, children: &[PathBuf]) {
        let mut loose = BTreeMap::<String, Vec<_>>::new();
        for child in children {
            if let Some((student, own_name)) =
                split_canvas_name(&file_name(child)).filter(|_| child.is_file())
            {
                loose.entry(student).or_default().push((child.clone(), own_name));
            } else if child.is_dir()
                || has_ending(child, &["zip", "rs"])
                || has_ending(child, &OTHER_ARCHIVES)
            {
                self.add(name_of(child), source_of(child));
            }
        }
        loose.into_iter().for_each(|(student, files)| self.add(student, Source::Loose(files)));
    }

    /// One repository a line. Any other words on the line name it.
    fn add_urls(&mut self, list: &str) -> Result<(), String> {
        let mut found = Vec::new();
        for (line, number) in list
            .trim_start_matches('\u{feff}')
            .lines()
            .map(str::trim)
            .zip(1..)
            .filter(|(line, _)| !line.starts_with('#'))
        {
            let words = line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
            match words.partition::<Vec<_>, _>(|word| is_url(word)) {
                (urls, words) if urls.len() == 1 => {
                    found.push((urls[0].to_owned(), words.join(" ")))
                }
                // A blank line, or a title above the list.
                (urls, words) if urls.is_empty() && (words.is_empty() || found.is_empty()) => {}
                _ => {
                    return Err(format!(
                        "line {number} must have one git URL, with a name beside it if you like"
                    ));
                }
            }
        }
        if found.is_empty() {
            return Err("this is no folder, no zip, and no list of git URLs".to_owned());
        }
        let tail = |url: &str, parts: usize| {
            let all: Vec<&str> =
                url.trim_end_matches('/').trim_end_matches(".git").split(['/', ':']).collect();
            all[all.len().saturating_sub(parts)..].join("-")
        };
        for (url, name) in &found {
            // Forks all have one name, so those go by their owner too.
            let is_shared =
                found.iter().filter(|(other, _)| tail(other, 1) == tail(url, 1)).count() > 1;
            self.add(
                if name.is_empty() { tail(url, 1 + usize::from(is_shared)) } else { name.clone() },
                Source::Git(url.clone()),
            );
        }
        Ok(())
    }
}

impl Submission {
    pub(super) fn read(&self) -> io::Result<Files> {
        match &self.source {
            Source::Tree(path) => read_tree(path),
            Source::Loose(files) => {
                let mut all = Files::new();
                for (path, name) in files {
                    let is_taken = |inner: &PathBuf| all.contains_key(inner);
                    let own_name = |inner| {
                        if has_ending(path, &["zip"]) { inner } else { PathBuf::from(name) }
                    };
                    let tree: Files = read_tree(path)?
                        .into_iter()
                        .map(|(inner, bytes)| (own_name(inner), bytes))
                        .collect();
                    if tree.keys().any(|inner| is_taken(inner) && has_ending(inner, &["rs"])) {
                        return Err(io::Error::other(format!(
                            "{name} repeats a file of another upload; keep one"
                        )));
                    }
                    all.extend(tree);
                }
                Ok(all)
            }
            Source::Git(url) => clone(url),
            Source::Unreadable(problem) => Err(io::Error::other(problem.clone())),
        }
    }
}

fn clone(url: &str) -> io::Result<Files> {
    let folder = tempfile::tempdir()?;
    let mut git = Command::new("git");
    git.args(["clone", "--quiet", "--depth=1", "--", url]).arg(folder.path());
    git.env("GIT_TERMINAL_PROMPT", "0").env("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh");
    let mut process = Process::start(git, &Limits::default())
        .map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    match process.read_line(Instant::now() + CLONE_TIME) {
        Reading::Ended(exit) if exit.status.success() => read_tree(folder.path()),
        _ => Err(io::Error::other(format!(
            "the repository could not be cloned within {CLONE_TIME:?}: {}",
            process.take_log()
        ))),
    }
}

fn source_of(path: &Path) -> Source {
    if path.is_file() && has_ending(path, &OTHER_ARCHIVES) {
        return Source::Unreadable(
            "this kind of archive is not read; unpack it, or hand in a zip".to_owned(),
        );
    }
    Source::Tree(path.to_owned())
}

fn is_url(word: &str) -> bool {
    word.contains("://")
        || word.starts_with("git@")
        || word.starts_with('/') && Path::new(word).is_dir()
        || word.ends_with(".git")
}

/// Canvas saves each upload as `student_123_456_file.rs`, with `LATE_` before the numbers if so.
fn split_canvas_name(name: &str) -> Option<(String, String)> {
    let name = name.replacen("_LATE_", "_", 1);
    let [student, user, upload, file] = *name.splitn(4, '_').collect::<Vec<_>>() else {
        return None;
    };
    (user.parse::<u64>().is_ok() && upload.parse::<u64>().is_ok())
        .then(|| (format!("{student}_{user}"), file.to_owned()))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn name_of(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.is_dir() {
        file_name(&path)
    } else if let Some((student, _)) = split_canvas_name(&file_name(&path)) {
        student
    } else {
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
