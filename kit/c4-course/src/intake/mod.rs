//! From what an instructor has downloaded to students and their files.
//!
//! [`node`] shows folders and zips as one kind of tree. The [`readers`] find a [`Submission`] for each
//! student in it, and [`work`] picks the sources out of one.

mod listing;
mod node;
mod readers;
mod repository;
mod student;
mod submission;
#[cfg(test)]
mod tests;
mod work;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use node::OUTPUT_FOLDER;
pub(crate) use node::Unreadable;
use node::{DEPTH, Node};
use readers::folders::{self, Shape};
use readers::{Origin, read_platforms, url_list};
pub(crate) use student::CanvasUsers;
pub use student::{Layout, Student};
pub(crate) use submission::Contents;
pub use submission::Submission;
pub(crate) use submission::key_of_name;
pub(crate) use work::{Assignment, Work};

use crate::error::{At, Error};
use crate::{names, table};

/// The submissions that were found.
#[derive(Debug, Default)]
pub struct Class {
    /// In order of the paths given, and of name within each.
    pub submissions: Vec<Submission>,
    /// Files among the submissions that were taken for nobody's.
    pub left_out: Vec<String>,
}

impl Class {
    /// The one submission at `path`, whatever it looks like.
    pub fn of_one(path: &Path) -> Result<Self, Error> {
        Self::find(&[path.to_owned()], Some(Layout::Single), &[], &CanvasUsers::new())
    }

    /// The submissions in `paths`, read as `layout` or else as they appear to be laid out.
    pub(crate) fn find(
        paths: &[PathBuf],
        layout: Option<Layout>,
        student_files: &[PathBuf],
        canvas_users: &CanvasUsers,
    ) -> Result<Self, Error> {
        let mut finder = Finder { class: Self::default(), layout, student_files, canvas_users };
        let mut nodes = Vec::new();
        for path in paths {
            let text = path.to_string_lossy();
            if !path.exists() && url_list::is_url(&text) {
                finder.add_url_list(path, &text)?;
            } else {
                nodes.push((path, Node::on_disk(path).at(path)?));
            }
        }
        // The paths may themselves be a platform's uploads, as in `c4 grade download/*`.
        let mut others: Vec<Node> = nodes.iter().map(|(_, node)| node.clone()).collect();
        let uploads = read_platforms(&mut others, layout, Origin::Unknown, canvas_users);
        let other_names: HashSet<&str> = others.iter().map(|node| node.name.as_str()).collect();
        nodes.retain(|(_, node)| other_names.contains(node.name.as_str()));

        let mut loose_files = Vec::new();
        for (path, node) in nodes {
            if node.has_ending(&["rs"]) {
                loose_files.push((path, node));
            } else if folders::is_package(&node) {
                finder.add_download(&node).map_err(|problem| Error::invalid(path, problem))?;
            } else {
                finder.add_url_list(path, &table::read_saved(path)?)?;
            }
        }
        finder.class.submissions.extend(uploads);
        finder.add_loose_files(loose_files)?;
        Ok(finder.class.with_keys())
    }

    /// How many submissions each reader found.
    pub fn layouts(&self) -> BTreeMap<Layout, usize> {
        let mut counts = BTreeMap::new();
        for submission in &self.submissions {
            *counts.entry(submission.student.layout).or_default() += 1;
        }
        counts
    }

    /// Gives each submission a name and a key of its own. Two are one student's only if a platform
    /// gives them the same id and the same name.
    fn with_keys(self) -> Self {
        let mut submissions: Vec<Submission> = Vec::new();
        let mut by_id = HashMap::new();
        for submission in self.submissions {
            let Student { layout, id, name, .. } = submission.student.clone();
            let index =
                id.map(|id| *by_id.entry((layout.name(), id, name)).or_insert(submissions.len()));
            match index.and_then(|index| submissions.get_mut(index)) {
                Some(earlier) => earlier.merge(submission),
                None => submissions.push(submission),
            }
        }
        // Names that are also keys are numbered first, so that a platform's namesake changes none.
        submissions.iter_mut().for_each(|one| one.key.clone_from(&one.name));
        let by_name = submissions.iter_mut().filter(|one| one.student.id.is_none());
        c4_text::number_repeats(by_name.map(|one| &mut one.key), names::canonical);
        for submission in &mut submissions {
            submission.key = match &submission.student.id {
                Some(id) => format!("{}:{id}", submission.student.layout),
                None => key_of_name(&submission.key),
            };
        }
        c4_text::number_repeats(submissions.iter_mut().map(|one| &mut one.key), str::to_owned);
        c4_text::number_repeats(submissions.iter_mut().map(|one| &mut one.name), names::canonical);
        Self { submissions, ..self }
    }
}

struct Finder<'a> {
    class: Class,
    /// What the instructor says the layout is.
    layout: Option<Layout>,
    student_files: &'a [PathBuf],
    canvas_users: &'a CanvasUsers,
}

impl Finder<'_> {
    fn add_download(&mut self, top: &Node) -> Result<(), Unreadable> {
        match self.layout {
            None => self.add_by_shape(top, 0),
            Some(Layout::Single) => {
                self.class.submissions.push(folders::submission(Layout::Single, top));
                Ok(())
            }
            Some(layout) => self.add_as_told(top, layout),
        }
    }

    fn add_as_told(&mut self, top: &Node, layout: Layout) -> Result<(), Unreadable> {
        let mut children = top.children()?;
        for _ in 0..DEPTH {
            let found =
                read_platforms(&mut children, Some(layout), Origin::Told, self.canvas_users);
            if !found.is_empty() {
                self.class.submissions.extend(found);
                self.class.left_out.extend(children.into_iter().map(|child| child.name));
                return Ok(());
            }
            let packages: Vec<&Node> =
                children.iter().filter(|child| folders::is_package(child)).collect();
            let is_wrapper = |only: &Node| {
                layout != Layout::Folders || only.name == top.stem() || folders::is_class_name(only)
            };
            match packages[..] {
                [only] if only.is_container() && is_wrapper(only) => children = only.children()?,
                [_, ..] if layout == Layout::Folders => return self.add_each(children, DEPTH),
                _ => break,
            }
        }
        Err(Unreadable::Submission(format!(
            "nothing in it is laid out as --from {layout} expects; try --dry-run without --from"
        )))
    }

    /// Looks through any wrappers for a platform's names or for several students' folders. With
    /// neither, `top` is one submission. `depth` is how many classes it is inside.
    fn add_by_shape(&mut self, top: &Node, depth: usize) -> Result<(), Unreadable> {
        let (mut named, mut current) = (top.clone(), top.clone());
        let (mut doubt, mut part_names) = (None, Vec::new());
        for _ in 0..DEPTH {
            let mut children = match current.children() {
                Ok(children) => children,
                // A class that cannot be opened is no student's trouble.
                Err(problem) if depth == 0 && folders::is_class_name(&current) => {
                    return Err(problem);
                }
                Err(_) => break,
            };
            if folders::is_project(&children, self.student_files) {
                break;
            }
            let found = read_platforms(
                &mut children,
                None,
                Origin::of_children(&current),
                self.canvas_users,
            );
            if !found.is_empty() {
                self.class.submissions.extend(found);
                return self.add_each(children, depth);
            }
            let parts = children.iter().filter(|child| folders::is_part_name(child));
            part_names.extend(parts.map(|part| part.stem().to_owned()));
            match folders::shape(&current, &children, self.student_files) {
                Shape::ManyStudents => return self.add_each(children, depth),
                Shape::OneStudent => break,
                Shape::Wrapper(inner) => {
                    if folders::is_class_name(&named) && !folders::is_part_name(&inner) {
                        named = inner.clone();
                    }
                    doubt = doubt.or(folders::doubt(&inner, &children));
                    current = inner;
                }
            }
        }
        let mut submission = folders::submission(Layout::Single, &named);
        submission.remarks.extend(doubt);
        submission.former_names.extend(part_names);
        self.class.submissions.push(submission);
        Ok(())
    }

    /// Each folder or zip is a student's, or a section with more of them.
    fn add_each(&mut self, children: Vec<Node>, depth: usize) -> Result<(), Unreadable> {
        for child in children {
            if child.is_container() && folders::is_class_name(&child) && depth < 2 {
                self.add_by_shape(&child, depth + 1)?;
            } else if folders::is_package(&child) {
                self.class.submissions.push(folders::submission(Layout::Folders, &child));
            } else {
                self.class.left_out.push(child.name);
            }
        }
        Ok(())
    }

    /// Source files that were named one by one belong to the student whose folder they are in.
    fn add_loose_files(&mut self, files: Vec<(&PathBuf, Node)>) -> Result<(), Error> {
        let mut by_folder = BTreeMap::<PathBuf, Vec<Node>>::new();
        for (path, node) in files {
            let path = path.canonicalize().at(path)?;
            // The files of one project are in different folders of it.
            let file = self.student_files.iter().find(|file| path.ends_with(file));
            let levels = file.map_or(1, |file| file.iter().count());
            let folder = path.ancestors().nth(levels).unwrap_or(&path);
            by_folder.entry(folder.to_owned()).or_default().push(node);
        }
        for (folder, nodes) in by_folder {
            let name = Node::on_disk(&folder).at(&folder)?.name;
            let mut submission = Submission::new(Student::new(Layout::Single, &name, None));
            submission.attempts.push(nodes);
            self.class.submissions.push(submission);
        }
        Ok(())
    }

    fn add_url_list(&mut self, path: &Path, text: &str) -> Result<(), Error> {
        let found = url_list::read(text).map_err(|problem| Error::invalid(path, problem))?;
        self.class.submissions.extend(found);
        Ok(())
    }
}
