//! Picking a student's own sources out of whatever they handed in.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::listing::{Listing, is_named_like, resembles};
use super::node::{FILE_BYTES, Node, Unreadable, has_ending};
use crate::course::{Files, RUBRIC};
use crate::digest::portable;
use crate::remark::Remark;

/// The most that the files beside a student's own may add up to.
const HELPER_BYTES: u64 = 64 << 20;

/// What students were given, and what they hand in.
#[derive(Clone, Copy)]
pub(crate) struct Assignment<'a> {
    pub student_files: &'a [PathBuf],
    pub handout: &'a Files,
    /// False where the course is a student's own folder, and so has their work in it.
    pub is_handout_blank: bool,
}

/// A student's sources at their places in the assignment, and remarks on the rest.
#[derive(Default)]
pub(crate) struct Work {
    pub files: Files,
    pub remarks: Vec<Remark>,
    /// The latest date on the student's own files.
    pub dated: Option<SystemTime>,
    /// If it was cloned, when its last commit was made.
    pub committed: Option<String>,
}

/// A file of the submission that is named like one of the student's files.
struct Candidate<'a> {
    path: &'a Path,
    text: String,
    modified: Option<SystemTime>,
    /// Whether it is just as it was handed out.
    is_untouched: bool,
}

impl Work {
    /// Finds the student's files and their helper modules in `listing`.
    pub(super) fn pick(listing: &Listing, assignment: Assignment<'_>) -> Result<Self, Unreadable> {
        if !listing.has_any_of(assignment.student_files) {
            return Err(no_work(listing, assignment));
        }
        let (mut work, mut project) = (Self::default(), None);
        let mut untouched = Vec::new();
        for file in assignment.student_files {
            let Some(found) = work.locate(listing, file, assignment)? else {
                work.remarks.push(Remark::MissingFile { file: portable(file) });
                continue;
            };
            work.add_helpers(listing, &found, file, assignment.handout)?;
            project = project.or(project_folder(found.path, file));
            if found.is_untouched {
                untouched.push((file, project_folder(found.path, file)));
            }
            work.dated = work.dated.max(found.modified);
            work.files.insert(file.clone(), found.text.into_bytes());
        }
        if let Some(missing) =
            assignment.student_files.iter().find(|file| !work.files.contains_key(*file))
        {
            work.check_no_other_could_be(missing, "is missing", &listing.files, assignment)?;
        }
        for (file, project) in untouched {
            // Other sources inside the project are the student's own tests and the like.
            let is_in_project = |path: &Path| project.is_some_and(|top| path.starts_with(top));
            let others = listing.files.iter();
            let others =
                others.filter(|(path, node)| node.is_other_archive() || !is_in_project(path));
            work.check_no_other_could_be(file, "is untouched", others, assignment)?;
        }
        for (file, later) in &listing.carried_over {
            let later = &listing.files[..*later];
            work.check_no_other_could_be(file, "is only in an earlier attempt", later, assignment)?;
        }
        if let Some(project) = project {
            work.compare_fixed_files(listing, project, assignment);
        }
        Ok(work)
    }

    /// The one copy of `file` that is meant. A copy at its proper place in a project wins over
    /// others in that project. Any other two that differ are a question for the instructor.
    fn locate<'a>(
        &mut self,
        listing: &'a Listing,
        file: &Path,
        assignment: Assignment<'_>,
    ) -> Result<Option<Candidate<'a>>, Unreadable> {
        // Only where no file with work in it has the right name does one with more words count.
        let has_work = |copies: &[Candidate<'_>]| copies.iter().any(|copy| !copy.is_untouched);
        let mut copies = read_copies(listing, file, assignment, is_named_like)?;
        if !has_work(&copies) {
            let resembling = read_copies(listing, file, assignment, resembles)?;
            if copies.is_empty() || has_work(&resembling) {
                copies = resembling;
            }
        }
        if has_work(&copies) {
            copies.retain(|copy| !copy.is_untouched);
        }
        copies.sort_by_key(|copy| (!copy.path.ends_with(file), copy.path.iter().count()));
        let mut copies = copies.into_iter();
        let Some(best) = copies.next() else { return Ok(None) };

        let differs =
            |other: &Candidate<'_>| !has_same_lines(other.text.as_bytes(), best.text.as_bytes());
        let others: Vec<&Path> = copies.filter(differs).map(|other| other.path).collect();
        let project = project_folder(best.path, file);
        let is_in_project = |path: &Path| project.is_some_and(|project| path.starts_with(project));
        if others.contains(&best.path) {
            return Err(repeated(best.path));
        } else if let Some(other) = others.iter().find(|other| !is_in_project(other)) {
            return Err(Unreadable::Submission(format!(
                "{} and {} differ, and either could be meant; keep one",
                portable(best.path),
                portable(other)
            )));
        } else if let Some(other) = others.first() {
            let (graded, other) = (portable(best.path), portable(other));
            self.remarks.push(Remark::OtherCopy { graded, other });
        }
        if !is_named_like(best.path, file) {
            self.remarks
                .push(Remark::TakenFor { found: portable(best.path), file: portable(file) });
        }
        Ok(Some(best))
    }

    /// Adds the new files beside a student's file, which belongs at `file`.
    fn add_helpers(
        &mut self,
        listing: &Listing,
        found: &Candidate<'_>,
        file: &Path,
        handout: &Files,
    ) -> Result<(), Unreadable> {
        let (found_in, belongs_in) = (parent(found.path), parent(file));
        let crate_root = belongs_in.join("lib.rs");
        let own_crate_root = match find(listing, &found_in.join("lib.rs")) {
            Some(node) => String::from_utf8_lossy(&node.read()?).into_owned(),
            None => String::new(),
        };
        let is_in_place = found.path.ends_with(file);

        let mut helpers = Vec::new();
        for (path, node) in &listing.files {
            let Ok(relative) = path.strip_prefix(found_in) else { continue };
            let module = top_module(relative);
            let is_new = !handout.contains_key(&belongs_in.join(relative))
                && path != found.path
                && !is_named_like(path, file);
            // `main` and `bin` would be programs of their own.
            let is_program = matches!(module.as_str(), "main" | "bin");
            let is_used = declares(&found.text, &module)
                || declares(&own_crate_root, &module)
                || found.text.contains(&format!("{}\"", node.name));
            // In its proper folder, a helper may also be used by another helper.
            let may_be_used = is_in_place && node.bytes() <= FILE_BYTES;
            if is_new && !is_program && (is_used || may_be_used) {
                helpers.push((relative, module, node));
            }
        }
        check_total(helpers.iter().map(|(.., node)| *node))?;

        let mut added = Files::new();
        for (relative, module, node) in helpers {
            let bytes = node.read()?;
            if declares(&found.text, &module) {
                // Where Rust looks for it, even if it was handed in without its folder.
                let place = file.with_extension("").join(relative);
                self.files.entry(place).or_insert_with(|| bytes.clone());
            }
            if let Some(fixed) = handout.get(&crate_root)
                && declares(&own_crate_root, &module)
            {
                // The one change to a fixed file that is kept: declaring a module of one's own.
                let root = self.files.entry(crate_root.clone()).or_insert_with(|| fixed.clone());
                if !declares(&String::from_utf8_lossy(root), &module) {
                    root.extend(format!("\npub mod {module};\n").bytes());
                }
            }
            let earlier = added.insert(belongs_in.join(relative), bytes.clone());
            if earlier.is_some_and(|earlier| earlier != bytes) {
                return Err(repeated(&found_in.join(relative)));
            }
        }
        self.files.extend(added);
        Ok(())
    }

    /// A `file` that is missing, untouched or old, as `state` says, is a question for the instructor
    /// while some source or archive among `others` is not graded and could be it.
    fn check_no_other_could_be<'a>(
        &self,
        file: &Path,
        state: &str,
        others: impl IntoIterator<Item = &'a (PathBuf, Node)>,
        assignment: Assignment<'_>,
    ) -> Result<(), Unreadable> {
        let is_known = |path: &Path| {
            let mut known = self.files.keys().chain(assignment.handout.keys());
            known.any(|file| file.file_name() == path.file_name())
                || assignment.student_files.iter().any(|file| resembles(path, file))
        };
        let is_unknown_source = |path: &Path| has_ending(path, &["rs"]) && !is_known(path);
        let doubtful = others
            .into_iter()
            .find(|(path, node)| node.is_other_archive() || is_unknown_source(path));
        let Some((path, _)) = doubtful else { return Ok(()) };
        Err(Unreadable::Submission(format!(
            "{} {state}, but {} could be it or hold it; rename, unpack or remove that",
            portable(file),
            portable(path)
        )))
    }

    /// Remarks on those of the course's own files that the student has changed.
    fn compare_fixed_files(
        &mut self,
        listing: &Listing,
        project: &Path,
        assignment: Assignment<'_>,
    ) {
        let mut files = Vec::new();
        for (path, given) in assignment.handout {
            // The instructor may well change the rubric after handing it out.
            let is_fixed = !assignment.student_files.contains(path)
                && path != Path::new(RUBRIC)
                && has_ending(path, &["rs", "toml", "txt"]);
            let is_changed =
                |node: &Node| !node.read().is_ok_and(|own| has_same_lines(&own, given));
            if is_fixed && find(listing, &project.join(path)).is_some_and(is_changed) {
                files.push(portable(path));
            }
        }
        self.remarks.extend((!files.is_empty()).then_some(Remark::FixedFilesChanged { files }));
    }
}

/// The files in `listing` that `is_copy` takes for versions of `file`.
fn read_copies<'a>(
    listing: &'a Listing,
    file: &Path,
    assignment: Assignment<'_>,
    is_copy: fn(&Path, &Path) -> bool,
) -> Result<Vec<Candidate<'a>>, Unreadable> {
    // The handout's own tests can have the name of a student's file in theirs.
    let is_other_handout_file = |path: &Path| {
        !is_named_like(path, file)
            && assignment.handout.keys().any(|given| given.file_name() == path.file_name())
    };
    let found = listing.files.iter();
    let found = found.filter(|(path, _)| is_copy(path, file) && !is_other_handout_file(path));
    check_total(found.clone().map(|(_, node)| node))?;
    let blank = assignment.handout.get(file).filter(|_| assignment.is_handout_blank);
    let mut copies = Vec::new();
    for (path, node) in found {
        // A name in a comment, in an old encoding, would otherwise stop the compiler.
        let text = String::from_utf8_lossy(&node.read()?).into_owned();
        let is_untouched = blank.is_some_and(|blank| has_same_lines(text.as_bytes(), blank));
        copies.push(Candidate { path, text, modified: node.modified(), is_untouched });
    }
    Ok(copies)
}

fn no_work(listing: &Listing, assignment: Assignment<'_>) -> Unreadable {
    let names: Vec<String> = assignment.student_files.iter().map(|file| portable(file)).collect();
    Unreadable::Submission(match listing.other_archive() {
        Some(Node { name, .. }) => {
            format!("{name}: this kind of archive is not read; unpack it, or hand in a zip")
        }
        None => format!("it has none of the files to hand in: {}", names.join(", ")),
    })
}

fn repeated(path: &Path) -> Unreadable {
    Unreadable::Submission(format!(
        "there are two different files named {}, perhaps of two students; keep one, or give each \
         a folder",
        portable(path)
    ))
}

fn check_total<'a>(nodes: impl Iterator<Item = &'a Node>) -> Result<(), Unreadable> {
    let total: u64 = nodes.map(|node| node.bytes().min(FILE_BYTES)).sum();
    if total > HELPER_BYTES { Err(Unreadable::too_large("the submission")) } else { Ok(()) }
}

fn find<'a>(listing: &'a Listing, wanted: &Path) -> Option<&'a Node> {
    listing.files.iter().find(|(path, _)| path == wanted).map(|(_, node)| node)
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The top of the project in which `path` is at the place of `file`.
fn project_folder<'a>(path: &'a Path, file: &Path) -> Option<&'a Path> {
    path.ancestors().nth(file.iter().count()).filter(|_| path.ends_with(file))
}

/// The module that a file is part of: `own` for both `own.rs` and `own/mod.rs`.
fn top_module(relative: &Path) -> String {
    let first = Path::new(relative.iter().next().unwrap_or_default());
    first.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn declares(source: &str, module: &str) -> bool {
    source.contains(&format!("mod {module};"))
}

/// Whether two texts are the same, but for what editors and git do to line ends.
fn has_same_lines(first: &[u8], second: &[u8]) -> bool {
    let [first, second] = [first, second].map(String::from_utf8_lossy);
    let [first, second] =
        [&first, &second].map(|text| text.trim_start_matches('\u{feff}').trim_end().lines());
    first.eq(second)
}
