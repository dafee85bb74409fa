//! One reader for each layout.
//!
//! A platform's reader is given what is at the top of a download. It takes out the names that are
//! its own, leaves the rest, and returns a submission for each student.

pub(super) mod folders;
pub(super) mod url_list;

mod blackboard;
mod brightspace;
mod canvas;
mod moodle;

pub(super) use canvas::Origin;

use super::node::Node;
use super::student::{CanvasUsers, Layout};
use super::submission::Submission;

/// Takes out of `nodes` what any platform's reader knows, or only `only`'s if that is given.
/// Canvas's names are the easiest to mistake, so it comes last.
pub(super) fn read_platforms(
    nodes: &mut Vec<Node>,
    only: Option<Layout>,
    origin: Origin,
    canvas_users: &CanvasUsers,
) -> Vec<Submission> {
    let is_wanted = |layout| only.is_none_or(|only| only == layout);
    let mut found = Vec::new();
    if is_wanted(Layout::Moodle) {
        found.extend(moodle::read(nodes));
    }
    if is_wanted(Layout::Blackboard) {
        found.extend(blackboard::read(nodes));
    }
    if is_wanted(Layout::Brightspace) {
        found.extend(brightspace::read(nodes));
    }
    if is_wanted(Layout::Canvas) {
        found.extend(canvas::read(nodes, origin, canvas_users));
    }
    found
}
