//! What there is to say about a grade, beside its points.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::marking::Note;

/// One thing to know about a grade. It displays as a sentence.
///
/// Records store these by name, so renaming a variant or a field takes a new record format.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each sentence in `Display` documents its variant")]
pub enum Remark {
    // From reading the submission.
    MissingFile {
        file: String,
    },
    FixedFilesChanged {
        files: Vec<String>,
    },
    OtherCopy {
        graded: String,
        other: String,
    },
    TakenFor {
        found: String,
        file: String,
    },
    LatestAttempt {
        attempts: usize,
    },
    Cloned {
        url: String,
        commit: String,
    },
    NameNotUtf8,
    UnclearUser {
        users: Vec<String>,
    },
    TakenAsOne {
        work: String,
        others: Vec<String>,
    },

    // From building and testing it.
    Marking(Note),

    // From the output folder's history.
    Replaces {
        score: f64,
    },
    EarlierVersionGave {
        score: f64,
    },
    EarlierMarkStands {
        problem: String,
    },
    AwaitsLatestWork,
    OlderDownload,
    UnclearOrder,
    Outdated,
    FromEarlierVersion,
    /// A sentence from a record of format 1.
    Text(String),

    // From the roster.
    NotOnRoster,
    SeveralOnRoster,
    HandedInAs {
        name: String,
    },
    NotCounted {
        submission: String,
    },
    PlatformHasOtherMark {
        theirs: String,
        ours: f64,
    },
    Withdrawn,
    Excused,
    NoFeedbackUpload,

    // From the adjustments.
    SharedWork {
        owner: String,
    },
    LatePenalty {
        days: u32,
        points: f64,
    },
    Overridden {
        score: f64,
    },
    Reason(String),
    DecidedForOtherWork {
        column: String,
    },
    DecidedOutOf {
        column: String,
        points: f64,
    },
    AwaitsLateDays,
    AwaitsDueDate,
    AwaitsWorksheet,
    AwaitsLateness,
    AwaitsHandMark {
        item: String,
    },
}

impl Remark {
    /// Whether it belongs in the student's feedback. The rest may be about other people, or private.
    pub(crate) fn is_for_student(&self) -> bool {
        matches!(
            self,
            Self::MissingFile { .. }
                | Self::FixedFilesChanged { .. }
                | Self::OtherCopy { .. }
                | Self::TakenFor { .. }
                | Self::LatestAttempt { .. }
                | Self::Cloned { .. }
                | Self::Marking(_)
                | Self::EarlierMarkStands { .. }
                | Self::Text(_)
                | Self::SharedWork { .. }
                | Self::LatePenalty { .. }
                | Self::Overridden { .. }
        )
    }

    /// Whether the instructor should check something before the mark goes out.
    pub(crate) fn needs_a_look(&self) -> bool {
        match self {
            Self::Marking(note) => note.needs_a_look(),
            Self::MissingFile { .. }
            | Self::OtherCopy { .. }
            | Self::TakenFor { .. }
            | Self::NameNotUtf8
            | Self::TakenAsOne { .. }
            | Self::Replaces { .. }
            | Self::EarlierVersionGave { .. }
            | Self::EarlierMarkStands { .. }
            | Self::UnclearUser { .. }
            | Self::OlderDownload
            | Self::UnclearOrder
            | Self::FromEarlierVersion
            | Self::Outdated
            | Self::NotOnRoster
            | Self::SeveralOnRoster
            | Self::HandedInAs { .. }
            | Self::NotCounted { .. }
            | Self::PlatformHasOtherMark { .. }
            | Self::Withdrawn
            | Self::DecidedForOtherWork { .. }
            | Self::DecidedOutOf { .. }
            | Self::Excused
            | Self::NoFeedbackUpload
            | Self::AwaitsLateDays => true,
            _ => false,
        }
    }

    /// Whether the mark lacks something that only the instructor can give.
    pub(crate) fn holds_mark_back(&self) -> bool {
        matches!(
            self,
            Self::UnclearOrder
                | Self::Outdated
                | Self::FromEarlierVersion
                | Self::AwaitsLatestWork
                | Self::DecidedForOtherWork { .. }
                | Self::DecidedOutOf { .. }
                | Self::PlatformHasOtherMark { .. }
                | Self::AwaitsLateDays
                | Self::AwaitsDueDate
                | Self::AwaitsWorksheet
                | Self::AwaitsLateness
                | Self::AwaitsHandMark { .. }
        )
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::MissingFile { file } => {
                format!("{file} is missing, so its tasks count as not done.")
            }
            Self::FixedFilesChanged { files } => format!(
                "The course's own copy is used, with any new `mod` lines, for what differs from it: {}.",
                short_list(files)
            ),
            Self::OtherCopy { graded, other } => format!("{graded} was graded, and not {other}."),
            Self::TakenFor { found, file } => format!("{found} was graded as {file}."),
            Self::LatestAttempt { attempts } => {
                format!("There are {attempts} attempts, and the latest files were graded.")
            }
            Self::Cloned { url, commit } => format!("The work is commit {commit} of <{url}>."),
            Self::NameNotUtf8 => {
                "The name is not in UTF-8, so its bytes are spelled out as %XX.".to_owned()
            }
            Self::TakenAsOne { work, others } => format!(
                "Taken as one student's: only {work} holds work, and not {}. If those are \
                 students, add --from folders.",
                others.join(", ")
            ),
            Self::UnclearUser { users } => format!(
                "The file's name could be that of Canvas user {}; say whose it is under \
                 `submission` in adjustments.csv.",
                users.join(" or ")
            ),
            Self::Marking(note) => note.to_string(),
            Self::Replaces { score } => format!("This replaces a submission that had {score}."),
            Self::EarlierVersionGave { score } => format!("An earlier version of c4 gave {score}."),
            Self::EarlierMarkStands { problem } => format!(
                "This mark is for an earlier submission. The latest was not graded: {problem}"
            ),
            Self::AwaitsLatestWork => {
                "NOT FINAL: their latest work has no mark; grade a mended copy, or give a `score` \
                 in adjustments.csv."
                    .to_owned()
            }
            Self::OlderDownload => {
                "A download with an older submission was graded since, and does not count."
                    .to_owned()
            }
            Self::Outdated => {
                "OUTDATED: the course or the grader has changed since; grade this one again."
                    .to_owned()
            }
            Self::FromEarlierVersion => {
                "OUTDATED: an earlier version of c4 gave this mark; grade this one again.".to_owned()
            }
            Self::UnclearOrder => {
                "NOT FINAL: other work came in that looks older. To keep this mark, grade its work \
                 again. To count the other, delete the student's file in records/, and grade that."
                    .to_owned()
            }
            Self::Text(text) => text.clone(),
            Self::NotOnRoster => "Matches nobody on the roster.".to_owned(),
            Self::SeveralOnRoster => "Matches several people on the roster.".to_owned(),
            Self::HandedInAs { name } => {
                format!("Handed in as {name}; if that is a group, list its partners.")
            }
            Self::NotCounted { submission } => {
                format!("Their other submission, {submission}, does not count.")
            }
            Self::PlatformHasOtherMark { theirs, ours } => format!(
                "NOT FINAL: the platform has {theirs}, where c4 would upload {ours}; give the \
                 right one as a `score`, with a new reason, in adjustments.csv."
            ),
            Self::Withdrawn => {
                "The platform still has a mark from an earlier import.csv; clear it there, or give \
                 a `score` in adjustments.csv.".to_owned()
            }
            Self::DecidedForOtherWork { column } => format!(
                "NOT FINAL: the work has changed since `{column}` was given; change that in \
                 adjustments.csv, or give a new reason to keep it."
            ),
            Self::DecidedOutOf { column, points } => format!(
                "NOT FINAL: the rubric has changed since `{column}` was given out of {points}; \
                 change that in adjustments.csv, or give a new reason to keep it."
            ),
            Self::Excused => "Excused on the platform, so not in import.csv.".to_owned(),
            Self::NoFeedbackUpload => {
                "Not in feedback.zip, as Canvas takes feedback only on an uploaded file.".to_owned()
            }
            Self::SharedWork { owner } => format!("This is the work that {owner} handed in."),
            Self::LatePenalty { days: 1, points } => format!("1 day late: -{points}."),
            Self::LatePenalty { days, points } => format!("{days} days late: -{points}."),
            Self::Overridden { score } => format!("The instructor set this mark to {score}."),
            Self::Reason(reason) => format!("Reason: {}.", reason.trim_end_matches('.')),
            Self::AwaitsLateDays => {
                "NOT FINAL: it is late; give its late_days, or 0, in adjustments.csv.".to_owned()
            }
            Self::AwaitsDueDate => {
                "NOT FINAL: it may be late; give the deadline as `due` under [late] in the rubric, \
                 or its late_days in adjustments.csv."
                    .to_owned()
            }
            Self::AwaitsWorksheet => {
                "NOT FINAL: it may be late; download Moodle's grading worksheet now, and give it as \
                 --roster."
                    .to_owned()
            }
            Self::AwaitsLateness => {
                "NOT FINAL: nothing says whether it is late; give its late_days in adjustments.csv, \
                 where 0 for the student `*`, with a new reason, covers all such work so far."
                    .to_owned()
            }
            Self::AwaitsHandMark { item } => format!("NOT FINAL: {item} is not marked yet."),
        };
        f.write_str(&c4_text::printable(&sentence))
    }
}

/// A few `items` in full, or the first two of many.
pub(crate) fn short_list(items: &[String]) -> String {
    match items {
        [first, second, _, _, ..] => format!("{first}, {second} and {} more", items.len() - 2),
        _ => items.join(", "),
    }
}
