//! Canvas's "Download Submissions": one flat zip, with names of these forms.
//!
//! ```text
//! lovelaceada_1815_90210_c4board.rs        name, user id, upload id, the student's file
//! team_rocket_LATE_1815_90211_c4.zip       a group, with one member's id
//! LATE_anon_x7Kq2_90212_c4.zip             anonymous marking
//! lovelaceada_1815_link.html               a URL entry; a text entry ends in `text.html`
//! ```
//!
//! A group's name can end in a number, and a file's can start with one. So `team_101_102_9001_c4.zip`
//! is user 101's or user 102's. Unless the roster settles that, the work gets no id.

use std::collections::BTreeMap;

use crate::intake::listing::without_copy_number;
use crate::intake::node::Node;
use crate::intake::student::{CanvasUsers, Layout, Student};
use crate::intake::submission::{Submission, key_of_name};
use crate::names;
use crate::remark::Remark;

const ENTRIES: [&str; 2] = ["link.html", "text.html"];

/// What is known about a list of names, besides the names themselves.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::intake) enum Origin {
    Unknown,
    /// They are in a folder or zip that has the name of Canvas's download.
    Submissions,
    /// The instructor has said which platform's they are.
    Told,
}

impl Origin {
    pub fn of_children(parent: &Node) -> Self {
        if parent.name.starts_with("submissions") { Self::Submissions } else { Self::Unknown }
    }
}

/// The parts of a file's name.
struct Upload {
    name: String,
    user: String,
    is_late: bool,
    /// A link or text entry has none.
    id: Option<u64>,
    file: String,
    node: Node,
    /// Each user whose it could be, if that is not settled.
    possible_users: Vec<String>,
    /// Where the name can be split in several ways: what it is called while that is not settled.
    unclear_name: Option<String>,
}

pub(super) fn read(nodes: &mut Vec<Node>, origin: Origin, users: &CanvasUsers) -> Vec<Submission> {
    let mut by_student = BTreeMap::<_, Vec<Upload>>::new();
    let mut rest = Vec::new();
    for node in nodes.drain(..) {
        match Upload::parse(&node, users) {
            Some(upload) => {
                by_student
                    .entry((upload.name.clone(), upload.user.clone()))
                    .or_default()
                    .push(upload);
            }
            None => rest.push(node),
        }
    }
    // People put numbers in names too, as in `cs101_2026_1_ada.zip`. So a student whose names are
    // doubtful is believed only in a download where most are not, and never with several zips.
    // One name alone, such as `cs_101_7001_ada.zip`, is doubtful unless the roster has that person.
    let is_alone = by_student.len() == 1 && origin == Origin::Unknown;
    let is_borne_out = |upload: &Upload| !is_alone || upload.has_name_in(users);
    let is_sure = |uploads: &[Upload]| {
        uploads
            .iter()
            .any(|upload| upload.is_certain() || upload.is_likely() && is_borne_out(upload))
    };
    let has_several_zips =
        |uploads: &[Upload]| uploads.iter().filter(|upload| upload.node.is_zip()).count() > 1;
    let count =
        |test: &dyn Fn(&[Upload]) -> bool| by_student.values().filter(|own| test(own)).count();
    let (students, doubtful) = (by_student.len(), count(&|uploads| !is_sure(uploads)));
    let has_work = by_student.values().flatten().any(Upload::may_be_work);
    let is_canvas = has_work && 2 * count(&has_several_zips) <= students;
    let are_most_sure = 2 * doubtful < students;

    let mut found = Vec::new();
    for uploads in by_student.into_values() {
        let is_believed = is_sure(&uploads) || are_most_sure && !has_several_zips(&uploads);
        if origin == Origin::Told || is_canvas && is_believed {
            found.push(submission(uploads));
        } else {
            rest.extend(uploads.into_iter().map(|upload| upload.node));
        }
    }
    rest.sort_by(|a, b| a.name.cmp(&b.name));
    *nodes = rest;
    found
}

fn submission(uploads: Vec<Upload>) -> Submission {
    let mut student = Student::new(Layout::Canvas, &uploads[0].name, Some(&uploads[0].user));
    student.is_late = uploads.iter().any(|upload| upload.is_late);
    // Canvas shows feedback under the name of the file that it is on, and it is text.
    let for_feedback =
        uploads.iter().max_by_key(|upload| (upload.node.has_ending(&["rs"]), upload.id));
    student.upload_id = for_feedback.and_then(|upload| upload.id).map(|id| id.to_string());

    let users = uploads[0].possible_users.clone();
    if !users.is_empty() {
        (student.id, student.upload_id) = (None, None);
    }

    let mut submission = Submission::new(student);
    if users.is_empty() {
        let unclear_names = uploads.iter().filter_map(|upload| upload.unclear_name.as_deref());
        submission
            .unclear_keys
            .extend(unclear_names.map(|name| key_of_name(&names::file_safe(name))));
    } else {
        submission.remarks.push(Remark::UnclearUser { users });
    }
    for Upload { id, file, node, .. } in uploads {
        submission.claim(&node);
        match (id, file.strip_suffix(".rs")) {
            (None, _) => submission.entries.push(node),
            // A helper module needs its own name back.
            (_, Some(stem)) => {
                submission.add_file(node.renamed(&format!("{}.rs", without_copy_number(stem))));
            }
            (_, None) => submission.add_file(node.renamed(&file)),
        }
    }
    submission
}

impl Upload {
    fn parse(node: &Node, users: &CanvasUsers) -> Option<Self> {
        let words: Vec<&str> = node.name.split('_').collect();
        let follows_user = |at: usize| match words.get(at..) {
            Some([entry]) => ENTRIES.contains(entry),
            Some([id, _, ..]) => is_id(id),
            _ => false,
        };
        if let ["anon", code, ..] | ["LATE", "anon", code, ..] = words[..] {
            let is_late = words[0] == "LATE";
            let rest = Some(2 + usize::from(is_late)).filter(|&rest| follows_user(rest))?;
            let name = format!("anon_{code}");
            return Some(Self::new(node, name.clone(), name, is_late, &words[rest..]));
        }
        let split_at = |user: usize| {
            let is_late = words[user - 1] == "LATE";
            let name = words[..user - usize::from(is_late)].join("_");
            let name = if name.is_empty() { words[user].to_owned() } else { name };
            Self::new(node, name, words[user].to_owned(), is_late, &words[user + 1..])
        };
        let is_user = |at: &usize| is_id(words[*at]) && follows_user(at + 1);
        let places: Vec<usize> = (1..words.len()).filter(is_user).collect();
        let mut splits: Vec<Self> = places.iter().map(|&user| split_at(user)).collect();
        let unclear_name = words[..=*places.last()?].join("_");

        // Each test narrows the choice, unless no split passes it.
        let tests: [&dyn Fn(&Self) -> bool; 3] =
            [&|split| split.is_late, &|split| users.contains_key(&split.user), &|split| {
                split.has_name_in(users)
            }];
        for test in tests {
            if splits.iter().any(test) {
                splits.retain(test);
            }
        }
        let possible_users: Vec<String> = splits.iter().map(|split| split.user.clone()).collect();
        let first = splits.into_iter().next()?;
        if possible_users.len() == 1 {
            return Some(Self {
                unclear_name: (places.len() > 1).then_some(unclear_name),
                ..first
            });
        }
        let file: Vec<&str> = first.file.split('_').skip_while(|word| is_id(word)).collect();
        Some(Self { name: unclear_name, file: file.join("_"), possible_users, ..first })
    }

    /// `rest` is the words that follow the user's id.
    fn new(node: &Node, name: String, user: String, is_late: bool, rest: &[&str]) -> Self {
        Self {
            name,
            user,
            is_late,
            id: rest[0].parse().ok(),
            file: rest[1..].join("_"),
            node: node.clone(),
            possible_users: Vec::new(),
            unclear_name: None,
        }
    }

    fn has_name_in(&self, users: &CanvasUsers) -> bool {
        users.get(&self.user).is_some_and(|name| names::are_alike(&self.name, name))
    }

    /// Whether nobody but Canvas would give a file this name.
    fn is_certain(&self) -> bool {
        self.id.is_none() || self.is_late || self.node.has_ending(&["rs"])
    }

    /// Whether the name has no sign that a person made it up.
    fn is_likely(&self) -> bool {
        let id = self.id.unwrap_or(u64::MAX);
        let user: u64 = self.user.parse().unwrap_or(u64::MAX);
        let is_year = |number: u64| (2000..2100).contains(&number);
        let is_whole_date =
            |number: u64| is_year(number / 10_000) && number % 10_000 <= 1231 && number % 100 <= 31;
        let is_date = (is_year(user) || is_year(id)) && user.max(id) < 10_000
            || is_whole_date(user)
            || is_whole_date(id);
        // Canvas writes names in lower case, and without punctuation.
        let is_foreign = |character: char| character.is_uppercase() || " -.,()".contains(character);
        let is_plain = !self.name.contains(is_foreign) || self.name == self.user;
        let may_be_class = self.node.is_folder() || self.file.contains("submissions");
        is_plain && !is_date && !may_be_class
    }

    fn may_be_work(&self) -> bool {
        self.id.is_none() || self.node.has_ending(&["rs", "zip"]) || self.node.is_other_archive()
    }
}

fn is_id(word: &str) -> bool {
    !word.starts_with(['0', '+']) && word.parse::<u64>().is_ok()
}
