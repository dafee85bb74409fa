//! Whether work was on time. Where nothing says so, that is a question for the instructor.

use super::record::Record;
use super::roster::Roster;
use crate::intake::{Layout, Student};
use crate::policy::LateRule;
use crate::remark::Remark;

/// What is known about the deadline, besides what each download says.
#[derive(Clone, Copy)]
pub(super) struct Deadline<'a> {
    pub rule: Option<&'a LateRule>,
    pub roster: Option<&'a Roster>,
    /// The last run whose work is on time by the instructor's word, where it has no sign of its time.
    pub on_time_until: Option<u64>,
}

impl Deadline<'_> {
    fn due(&self) -> Option<&String> {
        self.rule?.due.as_ref()
    }

    /// What the download's own flag, or else its time, says about `student` being late.
    pub fn lateness(&self, student: &Student) -> Option<String> {
        let times = student.handed_in.as_ref().zip(self.due());
        let is_after_due = times.is_some_and(|(handed_in, due)| handed_in > due);
        (student.is_late || is_after_due).then(|| "late".to_owned())
    }

    /// What must be answered before `record`, which is not known to be late, counts as on time.
    pub fn question(&self, record: &Record) -> Option<Remark> {
        // A repository can change after the platform has closed, so it needs a deadline in any case.
        if self.rule.is_none() && !record.is_cloned() {
            return None;
        } else if record.student.handed_in.is_some() {
            return self.due().is_none().then_some(Remark::AwaitsDueDate);
        }
        let is_on_worksheet = self.roster.is_some_and(|roster| roster.knows_lateness(record.run));
        match record.student.layout {
            Layout::Canvas => None,
            _ if self.on_time_until.is_some_and(|last| record.run <= last) => None,
            Layout::Moodle => (!is_on_worksheet).then_some(Remark::AwaitsWorksheet),
            _ => Some(Remark::AwaitsLateness),
        }
    }
}
