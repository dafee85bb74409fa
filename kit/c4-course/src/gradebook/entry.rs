//! One person's entry in the gradebook, and the arithmetic from their tests to their mark.

use super::adjustments::Values;
use super::deadline::Deadline;
use super::grade::{Grade, HandMark, total};
use super::record::{Mark, Record};
use crate::policy::Policy;
use crate::remark::Remark;

/// Somebody on the roster, or a submission that matches nobody there.
#[derive(Default)]
pub(super) struct Entry<'a> {
    pub name: String,
    pub id: Option<String>,
    /// Their place among the roster's people.
    pub person: Option<usize>,
    /// What they handed in themselves. There can be more than one, such as a late one by e-mail.
    pub own: Vec<&'a Record>,
    /// The submission that counts, which may be a partner's.
    pub counted: Option<&'a Record>,
    /// What the roster says about that submission being late.
    pub late: Option<String>,
    pub values: Values,
    pub remarks: Vec<Remark>,
    pub has_partners: bool,
    /// Whether the instructor has said which submission counts.
    pub is_assigned: bool,
}

impl<'a> Entry<'a> {
    /// What they are known by from one run to the next.
    pub fn who(&self) -> &str {
        self.id.as_ref().unwrap_or(&self.name)
    }

    pub fn mark(&self) -> Option<&'a Mark> {
        self.counted?.mark.as_ref()
    }

    /// The submission that counts, if they handed it in themselves.
    pub fn counted_own(&self) -> Option<&'a Record> {
        self.counted.filter(|counted| self.own.iter().any(|own| own.key == counted.key))
    }

    /// Counts the latest of their own submissions that has a mark. If different work came in one
    /// run, or a download brings work that is dated before the other, none counts.
    pub fn count_own_submission(&mut self) {
        let latest = self.own.iter().max_by_key(|record| (record.mark.is_some(), record.run));
        let is_rival = |own: &Record, latest: &Record| {
            let marks = own.mark.as_ref().zip(latest.mark.as_ref());
            let is_old_download = latest.student.id.is_some() && own.is_dated_after(latest.dated);
            marks.is_some_and(|(one, other)| one.work != other.work)
                && (own.run == latest.run || is_old_download)
        };
        self.counted =
            latest.copied().filter(|latest| !self.own.iter().any(|own| is_rival(own, latest)));
    }

    /// `blank` is the grade of somebody whose tests were not run, and `course` is the digest of
    /// the course as it is now.
    pub fn grade(
        &self,
        policy: &Policy,
        blank: &Grade,
        course: &str,
        deadline: Deadline<'_>,
    ) -> Grade {
        let mut grade = match self.counted {
            Some(record) => record.grade(blank),
            None => self.without_submission(blank),
        };
        (grade.name, grade.id) = (self.name.clone(), self.id.clone());
        grade.late = self.lateness(deadline);
        if let Some(record) = self.counted
            && self.mark().is_some_and(|mark| mark.course != course)
        {
            let remark =
                if record.is_from_format_1 { Remark::FromEarlierVersion } else { Remark::Outdated };
            grade.notes.insert(0, remark);
        }
        grade.notes.extend(self.remarks.iter().cloned());
        self.note_other_submissions(&mut grade);

        for (index, item) in policy.by_hand.iter().enumerate() {
            let score = self.values.by_hand.get(index).copied().flatten();
            grade.by_hand.push(HandMark { name: item.name.clone(), score, max_score: item.points });
            grade.max_score = total([grade.max_score, item.points]);
        }
        if let Some(score) = self.values.score {
            // Why the tests could not be run, and what the mark waits for, no longer matter.
            grade.notes.retain(|remark| !remark.holds_mark_back());
            (grade.score, grade.problem) = (score, None);
            grade.notes.push(Remark::Overridden { score });
        } else if grade.problem.is_none() {
            add_hand_marks(&mut grade);
            self.apply_late_rule(&mut grade, deadline);
        }
        grade.notes.extend(self.values.reasons.iter().cloned().map(Remark::Reason));
        grade.is_final =
            grade.problem.is_none() && !grade.notes.iter().any(Remark::holds_mark_back);
        grade
    }

    /// What the platform says about the work that counts being late. A late upload is still late
    /// once the instructor has mended it in a folder of their own.
    pub fn lateness(&self, deadline: Deadline<'_>) -> Option<String> {
        let of_mended_upload = || {
            let counted = self.counted_own()?;
            let mut others = self.own.iter().filter(|own| own.key != counted.key);
            others.find_map(|own| deadline.lateness(own.latest()))
        };
        self.late
            .clone()
            .or_else(|| deadline.lateness(&self.counted?.student))
            .or_else(of_mended_upload)
    }

    fn without_submission(&self, blank: &Grade) -> Grade {
        let names: Vec<&str> = self.own.iter().map(|record| record.name.as_str()).collect();
        let problem = match names[..] {
            [] => "nothing was handed in".to_owned(),
            _ => format!(
                "{} could each be theirs; name one under `submission` in adjustments.csv",
                names.join(" and ")
            ),
        };
        Grade { has_submission: !names.is_empty(), problem: Some(problem), ..blank.clone() }
    }

    /// Remarks on each of their own submissions that is other work than the one that counts.
    fn note_other_submissions(&self, grade: &mut Grade) {
        let Some((counted, mark)) = self.counted.zip(self.mark()) else { return };
        for own in self.own.iter().filter(|own| own.key != counted.key) {
            match (&own.problem, &own.mark) {
                (Some(problem), _) if own.problem_run > counted.run && !self.is_assigned => {
                    grade.wait_for_latest_work(problem);
                }
                (_, Some(other)) if other.work == mark.work => {}
                _ => grade.notes.push(Remark::NotCounted { submission: own.name.clone() }),
            }
        }
    }

    fn apply_late_rule(&self, grade: &mut Grade, deadline: Deadline<'_>) {
        match (self.values.late_days, deadline.rule) {
            // A platform does not know about every extension, and Canvas does not say how late.
            (None, Some(_)) if grade.late.is_some() => grade.notes.push(Remark::AwaitsLateDays),
            (None, _) => grade.notes.extend(self.counted.and_then(|work| deadline.question(work))),
            (Some(0), _) | (_, None) => {}
            (Some(days), Some(rule)) => {
                let points = total([rule.penalty(days, grade.score, grade.max_score)]);
                grade.late_penalty = points;
                grade.score = total([grade.score, -points]);
                grade.notes.push(Remark::LatePenalty { days, points });
            }
        }
    }
}

fn add_hand_marks(grade: &mut Grade) {
    for item in &grade.by_hand {
        match item.score {
            Some(points) => grade.score = total([grade.score, points]),
            None => grade.notes.push(Remark::AwaitsHandMark { item: item.name.clone() }),
        }
    }
}
