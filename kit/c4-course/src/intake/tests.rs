//! Downloads with random names and random damage.

use std::collections::{BTreeSet, HashSet};
use std::io::{Cursor, Write};

use proptest::prelude::*;

use super::{Assignment, CanvasUsers, Class};
use crate::course::Files;

const WORK: &str = "the student's own work";

/// Pieces of every platform's names.
const NAME: &str = "(ada|É|anon|LATE|[0-9]{1,4}|_|_|/| - |\\.\\.|18-33|Mar 1, 2027 105 PM|_attempt_|\
                    2027-03-01-13-05-59|_assignsubmission_|file|onlinetext|link\\.html|\\.txt|\\.zip){1,9}\
                    ([_/]c4board\\.rs)?";

fn zip(names: impl IntoIterator<Item = String>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(WORK.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Checks that a download is refused, or has students who are told apart and whose files are whole.
fn check(download: &[u8]) {
    let mut file = tempfile::NamedTempFile::with_suffix(".zip").unwrap();
    file.write_all(download).unwrap();
    let (student_files, handout) = (&["src/c4board.rs".into()], &Files::new());
    let assignment = Assignment { student_files, handout, is_handout_blank: true };
    let class = Class::find(&[file.path().into()], None, student_files, &CanvasUsers::new());
    let mut keys = HashSet::new();
    for submission in class.unwrap_or_default().submissions {
        assert!(keys.insert(submission.key.clone()) && !submission.name.contains('/'));
        if let Ok(super::Contents::Work(work)) = submission.look(assignment) {
            assert!(work.files.values().all(|bytes| bytes == WORK.as_bytes()));
        }
    }
}

proptest! {
    #[test]
    fn fuzzed_names_in_a_download_make_distinct_students(names in prop::collection::vec(NAME, 1..5)) {
        check(&zip(BTreeSet::from_iter(names)));
    }

    #[test]
    fn a_fuzzed_zip_is_refused_or_gives_whole_files(edits: Vec<(prop::sample::Index, u8)>) {
        let mut bytes = zip(["ada/c4board.rs", "bo/c4board.rs"].map(str::to_owned));
        for (at, byte) in edits.iter().take(1 + edits.len() % 4) {
            *at.get_mut(&mut bytes) = *byte;
        }
        check(&bytes);
    }
}
