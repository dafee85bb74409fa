//! Deciding whose each submission is, from the roster and then from the adjustments.

use std::collections::HashMap;

use super::adjustments::{Adjustment, Values};
use super::deadline::Deadline;
use super::entry::Entry;
use super::format1;
use super::record::Record;
use super::roster::{Found, Roster};
use crate::intake::{Layout, Student};
use crate::names::{self, NameIndex};
use crate::remark::Remark;

/// An entry for each person on the roster, and for each submission that is none of theirs. An error
/// is about a line of the adjustments.
pub(super) fn entries<'a>(
    records: &[&'a Record],
    roster: Option<&'a Roster>,
    adjustments: &[Adjustment],
    deadline: Deadline<'_>,
) -> Result<Vec<Entry<'a>>, String> {
    let mut class = Entries {
        entries: Vec::new(),
        roster,
        index: NameIndex::default(),
        by_name: HashMap::new(),
    };
    class.add_people();
    for record in records {
        class.add_record(record);
    }
    class.index_names();

    let at_line = |line: usize| move |problem: String| format!("line {line}: {problem}");
    for adjustment in adjustments {
        class.assign_submission(adjustment).map_err(at_line(adjustment.line))?;
    }
    class.entries.retain(|entry| entry.person.is_some() || !entry.own.is_empty());
    class.index_names();
    for entry in class.entries.iter_mut().filter(|entry| entry.counted.is_none()) {
        entry.count_own_submission();
    }

    for adjustment in adjustments {
        class.add_absent_partners(adjustment);
    }
    for adjustment in adjustments {
        class.set_values(adjustment).map_err(at_line(adjustment.line))?;
    }
    for adjustment in adjustments.iter().filter(|adjustment| !adjustment.partners.is_empty()) {
        class.share_work(adjustment, deadline).map_err(at_line(adjustment.line))?;
    }
    Ok(class.entries)
}

struct Entries<'a> {
    entries: Vec<Entry<'a>>,
    roster: Option<&'a Roster>,
    /// Each entry by the name of its row, which no other has.
    by_name: HashMap<String, usize>,
    /// Each entry by everything else that it may be called.
    index: NameIndex,
}

impl<'a> Entries<'a> {
    fn add_people(&mut self) {
        for (index, person) in self.roster.iter().flat_map(|roster| roster.people()).enumerate() {
            self.entries.push(Entry {
                name: names::file_safe(&person.name),
                id: person.id.clone(),
                person: Some(index),
                late: person.late.clone(),
                ..Entry::default()
            });
        }
    }

    fn add_record(&mut self, record: &'a Record) {
        let remark = match self.roster.map(|roster| (roster, find_on_roster(roster, record))) {
            Some((roster, Found::People(people))) => {
                for person in people {
                    let entry = &mut self.entries[person];
                    entry.own.push(record);
                    // Canvas gives a group's work the id of one member, and the name of the group.
                    let name = &record.student.name;
                    if record.student.layout == Layout::Canvas
                        && !names::are_alike(name, &roster.people()[person].name)
                    {
                        entry.remarks.push(Remark::HandedInAs { name: name.clone() });
                    }
                }
                return;
            }
            Some((_, Found::Nobody)) => Some(Remark::NotOnRoster),
            Some((_, Found::Several)) => Some(Remark::SeveralOnRoster),
            None => None,
        };
        self.entries.push(Entry {
            name: names::file_safe(record.row_name()),
            id: record.student.id.clone(),
            own: vec![record],
            remarks: Vec::from_iter(remark),
            ..Entry::default()
        });
    }

    /// Gives namesakes their ids, or else numbers, and makes every entry easy to find.
    fn index_names(&mut self) {
        let mut namesakes = HashMap::<String, usize>::new();
        for entry in &self.entries {
            *namesakes.entry(names::canonical(&entry.name)).or_default() += 1;
        }
        for entry in &mut self.entries {
            if let (Some(id), 2..) = (&entry.id, namesakes[&names::canonical(&entry.name)]) {
                entry.name = format!("{} ({:.30})", entry.name, names::file_safe(id));
            }
        }
        c4_text::number_repeats(
            self.entries.iter_mut().map(|entry| &mut entry.name),
            names::canonical,
        );

        (self.by_name, self.index) = Default::default();
        for (at, entry) in self.entries.iter().enumerate() {
            self.by_name.insert(names::canonical(&entry.name), at);
            self.index.add_name(&entry.name, at);
            self.index.add_id(entry.id.as_deref().unwrap_or_default(), at);
            if let Some(person) =
                self.roster.zip(entry.person).map(|(roster, at)| &roster.people()[at])
            {
                self.index.add_name(&person.name, at);
                person.other_ids.iter().for_each(|id| self.index.add_id(id, at));
            }
            // Lines that were written before there was a roster still hold.
            for record in &entry.own {
                self.index.add_name(record.row_name(), at);
                if let Some(id) = &record.student.id {
                    self.index.add_id(&format!("{} ({id})", record.row_name()), at);
                }
            }
        }
    }

    fn candidates(&self, name: &str) -> Vec<usize> {
        match self.by_name.get(&names::canonical(name)) {
            Some(&entry) => vec![entry],
            None => self.index.find(name),
        }
    }

    /// The entry that `name` means.
    fn find(&self, name: &str) -> Result<usize, String> {
        let name_of = |entry: &usize| self.entries[*entry].name.as_str();
        match &self.candidates(name)[..] {
            [only] => Ok(*only),
            [] => {
                let likeness =
                    |other: &&str| strsim::jaro(&other.to_lowercase(), &name.to_lowercase());
                let names = self.entries.iter().map(|entry| entry.name.as_str());
                let closest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                let closest = closest.filter(|closest| likeness(closest) > 0.8);
                let hint = closest.map(|name| format!(", such as `{name}`")).unwrap_or_default();
                Err(format!(
                    "nobody is called `{name}`; use a name or an id from gradebook.csv{hint}"
                ))
            }
            several => Err(format!(
                "`{name}` could be {}; use one of those",
                several
                    .iter()
                    .map(|entry| format!("`{}`", name_of(entry)))
                    .collect::<Vec<_>>()
                    .join(" or ")
            )),
        }
    }

    /// Without a roster, somebody who handed in nothing themselves has no entry until they are named.
    fn add_if_absent(&mut self, name: &str) {
        if self.roster.is_none() && self.candidates(name).is_empty() {
            self.by_name.insert(names::canonical(name), self.entries.len());
            self.entries.push(Entry { name: names::file_safe(name), ..Entry::default() });
        }
    }

    fn add_absent_partners(&mut self, adjustment: &Adjustment) {
        let before = self.entries.len();
        adjustment.partners.iter().for_each(|partner| self.add_if_absent(partner));
        if self.entries.len() > before {
            self.index_names();
        }
    }

    /// Moves the submission that a line names to its student, and makes it the one that counts.
    fn assign_submission(&mut self, adjustment: &Adjustment) -> Result<(), String> {
        let Some(name) = &adjustment.submission else { return Ok(()) };
        let record = self.find_record(name)?;
        self.add_if_absent(&adjustment.student);
        let student = self.find(&adjustment.student)?;
        for entry in &mut self.entries {
            if entry.counted.is_some_and(|counted| counted.key == record.key) {
                return Err(format!(
                    "`{name}` is already {}'s; to share it, use `partners`",
                    entry.name
                ));
            }
            entry.own.retain(|own| own.key != record.key);
        }
        let entry = &mut self.entries[student];
        if entry.counted.replace(record).is_some() {
            return Err(format!("{} already has a submission, on an earlier line", entry.name));
        }
        entry.own.push(record);
        entry.is_assigned = true;
        Ok(())
    }

    /// The submission that has `name`, or whose row has.
    fn find_record(&self, name: &str) -> Result<&'a Record, String> {
        let wanted = names::canonical(name);
        let unmatched = self.candidates(name).into_iter().map(|entry| &self.entries[entry]);
        let mut found: Vec<&Record> = unmatched
            .filter(|entry| entry.person.is_none())
            .flat_map(|entry| entry.own.clone())
            .collect();
        if found.is_empty() {
            let records = self.entries.iter().flat_map(|entry| entry.own.iter().copied());
            found = records.filter(|record| names::canonical(&record.name) == wanted).collect();
            found.dedup_by_key(|record| &record.key);
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(format!("no submission is called `{name}`; use its name in gradebook.csv")),
            _ => Err(format!("several submissions are called `{name}`; rename one, and grade it")),
        }
    }

    fn set_values(&mut self, adjustment: &Adjustment) -> Result<(), String> {
        let student = self.find(&adjustment.student)?;
        let entry = &mut self.entries[student];
        let merged = entry.values.merge(&adjustment.values);
        merged.map_err(|column| {
            format!("an earlier line gives {} other {column}; keep one", entry.name)
        })
    }

    /// Gives a student's partners the same submission, and what the instructor has said about it.
    fn share_work(
        &mut self,
        adjustment: &Adjustment,
        deadline: Deadline<'_>,
    ) -> Result<(), String> {
        let names = [&adjustment.student].into_iter().chain(&adjustment.partners);
        let team: Vec<usize> = names.map(|name| self.find(name)).collect::<Result<_, _>>()?;
        let latest: Vec<usize> =
            team.iter().map(|&member| self.resubmitter(member, &team)).collect();
        let owner = &self.entries[self.owner(&latest)?];
        let (owner_name, counted, late) =
            (owner.name.clone(), owner.counted, owner.lateness(deadline));
        // A score or a reason on another line is about that student alone.
        let Values { late_days, by_hand, .. } = self.entries[team[0]].values.clone();
        // The work is as late for a partner as for the one who handed it in.
        let late_days = late_days.or(owner.values.late_days);
        let shared = Values { late_days, by_hand, ..adjustment.values.clone() };

        for &member in &team {
            let entry = &mut self.entries[member];
            let is_other_work = entry.counted.map(|own| &own.key) != counted.map(|work| &work.key);
            if is_other_work && entry.has_partners {
                return Err(format!("an earlier line gives {} other work; keep one", entry.name));
            } else if is_other_work {
                (entry.counted, entry.late) = (counted, late.clone());
                entry.remarks.push(Remark::SharedWork { owner: owner_name.clone() });
            }
            entry.remarks.retain(|remark| !matches!(remark, Remark::HandedInAs { .. }));
            entry.values.fill_from(&shared);
            entry.has_partners = true;
        }
        Ok(())
    }

    /// The one in `team` who has the latest version of the work of `member`. Canvas can list each
    /// of a group's submissions under another member.
    fn resubmitter(&self, member: usize, team: &[usize]) -> usize {
        let mut latest = member;
        for &other in team {
            if let (Some(known), Some(upload)) =
                (self.group_upload(latest), self.group_upload(other))
                && !self.entries[latest].is_assigned
                && self.entries[other].mark().is_some()
                && known.name == upload.name
                && known.is_older_than(upload)
            {
                latest = other;
            }
        }
        latest
    }

    /// The Canvas upload that counts for `member`, unless the roster shows that it has their own name.
    fn group_upload(&self, member: usize) -> Option<&'a Student> {
        let entry = &self.entries[member];
        let upload = &entry.counted?.student;
        let person = self.roster.zip(entry.person).map(|(roster, at)| &roster.people()[at]);
        let has_own_name =
            person.is_some_and(|person| names::are_alike(&upload.name, &person.name));
        (upload.layout == Layout::Canvas && !has_own_name).then_some(upload)
    }

    /// Whose work a team shares: the first member's, or else that of the only one who has any.
    fn owner(&self, team: &[usize]) -> Result<usize, String> {
        let has_mark = |member: &&usize| self.entries[**member].mark().is_some();
        let has_submission = |member: &&usize| self.entries[**member].counted.is_some();
        let work = |member: &usize| self.entries[*member].mark().map(|mark| &mark.work);
        match team.iter().find(has_mark) {
            None => Ok(*team.iter().find(has_submission).unwrap_or(&team[0])),
            Some(first) if *first == team[0] => Ok(*first),
            Some(first) if team.iter().filter(has_mark).all(|other| work(other) == work(first)) => {
                Ok(*first)
            }
            Some(_) => {
                Err("these partners handed in different work; put the one whose work counts \
                            under `student`"
                    .to_owned())
            }
        }
    }
}

fn find_on_roster(roster: &Roster, record: &Record) -> Found {
    // In format 1, `ada_123` may as well be a plain folder, so the name has to agree too.
    if record.is_from_format_1
        && let Some(student) = format1::platform_student(&record.name)
        && let Found::People(people) = roster.find(&student)
        && people
            .iter()
            .all(|&person| names::are_alike(&student.name, &roster.people()[person].name))
    {
        return Found::People(people);
    }
    roster.find(&record.student)
}
