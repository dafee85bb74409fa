//! Writing the class's files from every record so far. Nothing here builds or runs a student's code.

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;

use super::adjustments::{ADJUSTMENTS, Adjustments};
use super::deadline::Deadline;
use super::decisions::Decisions;
use super::entries::entries;
use super::entry::Entry;
use super::feedback_zip::{self, Place};
use super::grade::Grade;
use super::imported::Imported;
use super::record::{Mark, Record};
use super::roster::Roster;
use super::store::Store;
use super::written::{Contents, Edits, Written};
use super::{disk, page, sheet, similar, summary};
use crate::course::Files;
use crate::error::{At, Error};
use crate::names;
use crate::policy::Policy;
use crate::remark::{Remark, short_list};

const GRADEBOOK: &str = "gradebook.csv";
const GRADES: &str = "grades.json";

/// Everything besides the records that the class's files rest on.
pub(crate) struct Inputs<'a> {
    pub roster: Option<&'a Roster>,
    pub adjustments: &'a Adjustments,
    pub policy: &'a Policy,
    pub handout: &'a Files,
    /// The grade of somebody whose tests were not run.
    pub blank: &'a Grade,
    pub full_mark: f64,
    /// The digest of the course as it is now.
    pub course: &'a str,
    /// Whether bots that the instructor has deleted come back.
    pub restores_bots: bool,
}

/// The whole class, as it was written.
pub(crate) struct Published {
    /// By name.
    pub grades: Vec<Grade>,
    /// For each record that counts, by its key, the grade of the student who handed it in.
    pub by_record: HashMap<String, usize>,
    /// What the instructor should know about the files.
    pub notices: Vec<String>,
}

pub(crate) fn publish(store: &Store, inputs: &Inputs<'_>) -> Result<Published, Error> {
    let folder = &store.folder;
    let records: Vec<&Record> = store.records().collect();
    let mut decisions = Decisions::open(folder)?;
    let deadline = Deadline {
        rule: inputs.policy.late.as_ref(),
        roster: inputs.roster,
        on_time_until: decisions
            .others_until(inputs.adjustments.others.as_deref(), store.last_run()),
    };
    let entries = entries(&records, inputs.roster, &inputs.adjustments.lines, deadline)
        .map_err(|problem| Error::invalid(&folder.join(ADJUSTMENTS), problem))?;
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_cached_key(|&at| names::sort_key(&entries[at].name));

    let mut class = ClassFiles {
        written: Written::open(folder)?,
        imported: Imported::open(folder)?,
        decisions,
        ..ClassFiles::default()
    };
    for &at in &order {
        class.add(&entries[at], inputs, deadline)?;
    }
    let ClassFiles {
        mut written,
        imported,
        decisions,
        mut files,
        grades,
        by_record,
        roster_marks,
        feedback,
        bots,
    } = class;
    if let Some(edited) = written.edited(GRADEBOOK)? {
        let published: Vec<_> = disk::read_json(&folder.join(GRADES))?.unwrap_or_default();
        sheet::check_edits(&edited, &published, &grades)
            .map_err(|problem| Error::invalid(&folder.join(GRADEBOOK), problem))?;
    }

    decisions.save(folder)?;

    let mut notices = Vec::from_iter(inputs.roster.map(|roster| roster.describe(inputs.full_mark)));
    match inputs.roster {
        Some(roster) if roster.is_stale() => notices.push(
            "There is no import.csv: the roster is over a day old, so an upload could undo marks \
             that were entered since. Export it again, and run `c4 grade --roster FILE`."
                .to_owned(),
        ),
        Some(roster) => {
            files.insert("import.csv".to_owned(), roster.import_file(&roster_marks));
            let (filled, people) = (roster_marks.len(), roster.people().len());
            notices.push(format!("import.csv has marks for {filled} of its {people} people."));
            imported.save(folder)?;
        }
        None => {}
    }
    notices.extend(held_back(&grades));
    if !feedback.is_empty() {
        files.insert("feedback.zip".to_owned(), feedback_zip::zip(&feedback).at(folder)?);
    }
    let pairs = similar::pairs(&entries, inputs.handout, store.solution());
    files.insert("index.html".to_owned(), page::page(&grades, &pairs, &notices).into_bytes());
    files.insert("similar.csv".to_owned(), similar::csv(&pairs));
    files.insert(GRADEBOOK.to_owned(), sheet::gradebook(&grades));
    files.insert(GRADES.to_owned(), serde_json::to_vec_pretty(&grades).at(folder)?);
    files.insert("summary.txt".to_owned(), summary::summary(&grades).into_bytes());

    notices.extend(edit_notices(&written.update_files(&files)?));
    written.update_bots(bots, &store.bots_folder(), inputs.restores_bots)?;
    store.remove_unused_bots()?;
    let need_a_look = grades.iter().filter(|grade| grade.needs_a_look()).count();
    if need_a_look + pairs.len() > 0 {
        let page = folder.join("index.html");
        notices.push(format!(
            "Students who need a look: {need_a_look}. Similar pairs: {}. See {}",
            pairs.len(),
            page.display()
        ));
    }
    Ok(Published { grades, by_record, notices })
}

/// What each student adds to the output folder.
#[derive(Default)]
struct ClassFiles {
    written: Written,
    imported: Imported,
    decisions: Decisions,
    files: Contents,
    grades: Vec<Grade>,
    by_record: HashMap<String, usize>,
    /// The marks for `import.csv`, by person.
    roster_marks: BTreeMap<usize, f64>,
    /// What goes into `feedback.zip`.
    feedback: Contents,
    /// The digest of each bot, by its name.
    bots: BTreeMap<String, String>,
}

impl ClassFiles {
    fn add(
        &mut self,
        entry: &Entry<'_>,
        inputs: &Inputs<'_>,
        deadline: Deadline<'_>,
    ) -> Result<(), Error> {
        let mut grade = entry.grade(inputs.policy, inputs.blank, inputs.course, deadline);
        for question in self.decisions.questions(entry, &grade) {
            grade.hold_back(question);
        }
        if let Some((roster, person)) = inputs.roster.zip(entry.person) {
            self.add_roster_mark(roster, person, entry, &mut grade);
        }
        if !summary::has_nothing(&grade) {
            let (path, text) =
                (format!("feedback/{}.txt", entry.name), grade.feedback().into_bytes());
            match feedback_zip::place(entry, inputs.roster) {
                _ if !grade.is_final => {}
                Place::InZip(name) => {
                    _ = self.feedback.insert(name, self.written.after_update(&path, &text)?)
                }
                Place::NoUpload => grade.notes.push(Remark::NoFeedbackUpload),
                Place::Nowhere => {}
            }
            self.files.insert(path, text);
        }
        // Work that is shared has one bot and one folder of sources.
        if let Some(record) = entry.counted_own()
            && !self.by_record.contains_key(&record.key)
        {
            self.by_record.insert(record.key.clone(), self.grades.len());
            self.add_work(&entry.name, record.mark.as_ref());
        }
        self.grades.push(grade);
        Ok(())
    }

    /// Puts a final `grade` in `import.csv`, unless somebody has decided otherwise on the platform.
    fn add_roster_mark(
        &mut self,
        roster: &Roster,
        person: usize,
        entry: &Entry<'_>,
        grade: &mut Grade,
    ) {
        let (who, present) = (entry.who(), roster.platform_mark(person));
        if !grade.is_final {
            let is_ours = present.is_some_and(|present| self.imported.has(who, present));
            grade.notes.extend((is_ours && grade.problem.is_some()).then_some(Remark::Withdrawn));
            return;
        }
        // A score replaces the mark that the platform has when it is given, and no later one.
        if !roster.is_stale()
            && let Some(decision) = self.decisions.score_of(entry)
            && !decision.is_imported
        {
            decision.is_imported = true;
            present.into_iter().for_each(|present| self.imported.add(who, present));
        }
        let mark = roster.scaled(grade.score, grade.max_score);
        if roster.is_excused(person) {
            grade.notes.push(Remark::Excused);
        } else if present.is_some_and(|present| present != mark && !self.imported.has(who, present))
        {
            let theirs = roster.present_cell(person).to_owned();
            grade.hold_back(Remark::PlatformHasOtherMark { theirs, ours: mark });
        } else {
            self.imported.add(who, mark);
            self.roster_marks.insert(person, mark);
        }
    }

    fn add_work(&mut self, name: &str, mark: Option<&Mark>) {
        let Some(mark) = mark else { return };
        self.bots.extend(mark.bot_digest().map(|digest| (name.to_owned(), digest.to_owned())));
        for (path, text) in &mark.sources {
            self.files.insert(format!("sources/{name}/{path}"), text.clone().into_bytes());
        }
    }
}

/// Each reason for which marks are not final, with the first student that it holds back.
fn held_back(grades: &[Grade]) -> Vec<String> {
    let mut reasons = Vec::<(&Remark, &str, usize)>::new();
    for grade in grades {
        for remark in grade.notes.iter().filter(|remark| remark.holds_mark_back()) {
            match reasons
                .iter_mut()
                .find(|(known, ..)| discriminant(*known) == discriminant(remark))
            {
                Some((.., others)) => *others += 1,
                None => reasons.push((remark, &grade.name, 0)),
            }
        }
    }
    let describe = |(remark, name, others)| match others {
        0 => format!("{name}: {remark}"),
        _ => format!("{name}, and {others} more like it: {remark}"),
    };
    reasons.into_iter().map(describe).collect()
}

fn edit_notices(edits: &Edits) -> Vec<String> {
    let mut notices = Vec::new();
    if !edits.kept.is_empty() {
        notices.push(format!(
            "Left as you edited them: {}. Only {ADJUSTMENTS} changes a mark.",
            short_list(&edits.kept)
        ));
    }
    if !edits.moved.is_empty() {
        notices.push(format!(
            "Written anew, though you or an earlier c4 had changed them: {}. Those versions are in {}",
            short_list(&edits.moved),
            edits.moved_to.display()
        ));
    }
    notices
}
