//! The roster: who is in the class, and the file that takes their marks back to the platform.

mod canvas;
mod moodle;
mod others;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
pub(crate) use sheet::Person;
use sheet::{Choice, Sheet};

use super::disk;
use crate::error::Error;
use crate::intake::{CanvasUsers, Layout, Student};
use crate::names::{self, NameIndex};
use crate::table::{self, BYTE_ORDER_MARK, Table};

const SAVED: &str = "records/class/roster.json";

/// For how long an export is trusted to show the marks that the platform has.
const FRESH_TIME: Duration = Duration::from_secs(24 * 60 * 60);

/// What platforms write for a student who need not do the assignment.
const EXCUSED: [&str; 3] = ["ex", "excused", "exempt"];

/// The roster as it was given. The output folder keeps it, so that later runs need no `--roster`.
#[derive(Default, Deserialize, Serialize)]
struct Saved {
    file: String,
    /// The title of the column that gets the marks.
    column: Option<String>,
    text: String,
    /// The date of the file, which tells a new export from the same one given again.
    modified: Option<SystemTime>,
    /// When this export was first given.
    given: Option<SystemTime>,
    /// The last run whose work it can know about. `None` until the run that brought it has ended.
    last_run: Option<u64>,
}

pub(crate) struct Roster {
    saved: Saved,
    sheet: Sheet,
    is_stale: bool,
    /// What the platform's marks are out of.
    full_mark: Option<f64>,
    by_id: HashMap<String, usize>,
    /// Each group's members, by the letters and digits of its name and then by its exact name.
    by_group: HashMap<String, BTreeMap<String, Vec<usize>>>,
    index: NameIndex,
}

/// Whose a submission is.
pub(crate) enum Found {
    /// One person, or the members of a group.
    People(Vec<usize>),
    Nobody,
    /// Any of several namesakes', or of several groups'.
    Several,
}

impl Roster {
    /// The roster in `file`, or else the one that the `output` folder has kept, if any.
    pub fn open(
        file: Option<&Path>,
        column: Option<&str>,
        output: Option<&Path>,
    ) -> Result<Option<Self>, Error> {
        let kept = output.map(|output| disk::read_json::<Saved>(&output.join(SAVED)));
        let kept = kept.transpose()?.flatten();
        let saved = match (file, kept) {
            (Some(file), kept) => {
                let (kept, text) = (kept.unwrap_or_default(), table::read_saved(file)?);
                let modified = file.metadata().and_then(|file| file.modified()).ok();
                let is_same_export = kept.text == text && kept.modified == modified;
                let last_run = kept.last_run.filter(|_| is_same_export);
                let given = kept.given.filter(|_| is_same_export).or(Some(SystemTime::now()));
                Saved { file: file.display().to_string(), text, modified, given, last_run, ..kept }
            }
            (None, Some(kept)) => kept,
            (None, None) => return Ok(None),
        };
        let file = saved.file.clone();
        Self::parse(saved, column)
            .map(Some)
            .map_err(|problem| Error::invalid(file.as_ref(), problem))
    }

    /// Notes that `run` has ended. A roster is taken to be as new as the work that it first came with.
    pub fn end_run(&mut self, run: u64) {
        self.saved.last_run.get_or_insert(run);
    }

    /// Whether it would say so, if work that was first seen in `run` were late.
    pub fn knows_lateness(&self, run: u64) -> bool {
        self.platform() == Some(Layout::Moodle)
            && self.saved.last_run.is_none_or(|last| run <= last)
    }

    /// Whether marks may well have been entered on its platform since it was exported.
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn save(&self, output: &Path) -> Result<(), Error> {
        disk::write_json(&output.join(SAVED), &self.saved)
    }

    fn parse(mut saved: Saved, column: Option<&str>) -> Result<Self, String> {
        let (text, choice) =
            (&saved.text, Choice { wanted: column, earlier: saved.column.as_deref() });
        let sheet = if let Some(table) = Table::find(text, canvas::is_header)? {
            canvas::read(table, choice)?
        } else if let Some(table) = Table::find(text, moodle::is_header)? {
            moodle::read(table)?
        } else if let Some(table) = Table::find(text, others::is_header)? {
            others::read(table, choice)?
        } else {
            others::read_bare_list(text)
        };
        if sheet.people.is_empty() {
            return Err("it lists nobody; export the gradebook again, with its students".to_owned());
        }
        saved.column = Some(sheet.table.header.cell(sheet.mark_column).to_owned());
        let full_mark = match (sheet.full_mark.as_str(), sheet::number(&sheet.full_mark)) {
            ("", _) | (_, Some(0.0)) => None,
            (_, Some(points)) => Some(points),
            (cell, None) => {
                return Err(format!("the assignment is out of `{cell}`, which is no number"));
            }
        };

        let (mut by_id, mut index) = (HashMap::new(), NameIndex::default());
        let mut by_group = HashMap::<String, BTreeMap<String, Vec<usize>>>::new();
        for (at, person) in sheet.people.iter().enumerate() {
            if let Some(id) = &person.id
                && by_id.insert(names::canonical(id), at).is_some()
            {
                let line = sheet.table.rows[person.row].line;
                return Err(format!(
                    "line {line} repeats the id {id}; keep one row for each person"
                ));
            }
            index.add_name(&person.name, at);
            for id in person.other_ids.iter().chain(&person.id) {
                index.add_id(id, at);
                index.add_id(id.split_once('@').map_or("", |(user, _)| user), at);
            }
            for group in &person.groups {
                let alike = by_group.entry(table::title_key(group)).or_default();
                alike.entry(group.clone()).or_default().push(at);
            }
        }
        let age = saved.given.and_then(|given| given.elapsed().ok());
        let is_stale = sheet.platform.is_some() && age.is_some_and(|age| age > FRESH_TIME);
        Ok(Self { saved, sheet, is_stale, full_mark, by_id, by_group, index })
    }

    pub fn people(&self) -> &[Person] {
        &self.sheet.people
    }

    pub fn platform(&self) -> Option<Layout> {
        self.sheet.platform
    }

    /// Each person's name by their Canvas id. A roster from anywhere else has none.
    pub fn canvas_users(&self) -> CanvasUsers {
        let people = self.people().iter().filter(|_| self.platform() == Some(Layout::Canvas));
        people.filter_map(|person| Some((person.id.clone()?, person.name.clone()))).collect()
    }

    /// The title of the column that gets the marks.
    fn column(&self) -> &str {
        self.sheet.table.header.cell(self.sheet.mark_column)
    }

    /// What the roster itself has in that column for `person`.
    pub fn present_cell(&self, person: usize) -> &str {
        self.sheet.table.rows[self.people()[person].row].cell(self.sheet.mark_column)
    }

    pub fn is_excused(&self, person: usize) -> bool {
        EXCUSED.contains(&self.present_cell(person).to_lowercase().as_str())
    }

    /// The mark that the platform has for `person`. A plain list has no platform behind it.
    pub fn platform_mark(&self, person: usize) -> Option<f64> {
        self.platform().and(sheet::number(self.present_cell(person)))
    }

    /// What it was taken for, and where marks out of `max_score` will go.
    pub fn describe(&self, max_score: f64) -> String {
        let kind = self
            .platform()
            .map_or("a plain list".to_owned(), |platform| format!("from {platform}"));
        let scaling = match self.full_mark {
            Some(full_mark) if full_mark != max_score => {
                format!(", scaled from {max_score} to {full_mark}")
            }
            _ => String::new(),
        };
        format!(
            "The roster is {} ({kind}, {} people). Marks go in its column \"{}\"{scaling}.",
            self.saved.file,
            self.people().len(),
            self.column()
        )
    }

    /// Whose the work of `student` is. Where the download and the roster share ids, a name alone
    /// never decides.
    pub fn find(&self, student: &Student) -> Found {
        let by_id =
            student.id.as_ref().and_then(|id| self.by_id.get(&names::canonical(id))).copied();
        let one =
            |person: Option<usize>| person.map_or(Found::Nobody, |at| Found::People(vec![at]));
        match (student.layout, self.platform()) {
            (Layout::Canvas, Some(Layout::Canvas)) => one(by_id),
            (Layout::Blackboard, Some(Layout::Blackboard)) => one(by_id),
            (Layout::Moodle, Some(Layout::Moodle)) => {
                // A group's number can be some participant's too, and so can one from another assignment.
                let participant = by_id.filter(|&at| self.is_moodle_name(&student.name, at));
                if participant.is_some() {
                    one(participant)
                } else {
                    self.find_group(&student.name)
                }
            }
            _ => {
                let mut people = self.index.find(&student.name);
                if let Some(person) = by_id.filter(|person| people.contains(person)) {
                    people = vec![person];
                } else if let (Layout::Blackboard, Some(user)) = (student.layout, &student.id)
                    && let [person] = self.index.find(user)[..]
                {
                    people = vec![person];
                }
                if people.len() > 1 { Found::Several } else { one(people.pop()) }
            }
        }
    }

    /// The members of the Moodle group whose folder is called `name`.
    fn find_group(&self, name: &str) -> Found {
        let Some(alike) = self.by_group.get(&table::title_key(name)) else { return Found::Nobody };
        if let Some(members) = alike.get(name) {
            return Found::People(members.clone());
        }
        let possible = alike.iter().filter(|(group, _)| moodle::may_be_folder_of(name, group));
        match possible.collect::<Vec<_>>()[..] {
            [] => Found::Nobody,
            [(_, members)] => Found::People(members.clone()),
            _ => Found::Several,
        }
    }

    /// Whether a folder called `name` could be this participant's. A site can add a user name, a
    /// middle name or a group to it, and anonymous marking leaves only "Participant".
    fn is_moodle_name(&self, name: &str, person: usize) -> bool {
        let person = &self.people()[person];
        let identifier =
            self.sheet.table.rows[person.row].cell(0).trim_end_matches(char::is_numeric);
        names::has_words_of(name, &person.name) || names::are_alike(name, identifier)
    }

    /// `score` out of `max_score`, in the platform's points.
    pub fn scaled(&self, score: f64, max_score: f64) -> f64 {
        let share = self.full_mark.filter(|_| max_score > 0.0).map_or(1.0, |full| full / max_score);
        (score * share * 100.0).round() / 100.0
    }

    /// `import.csv`, with `marks` by person. A platform gets only the rows that have one, since an
    /// empty or old cell would undo a mark that it has by now.
    pub fn import_file(&self, marks: &BTreeMap<usize, f64>) -> Vec<u8> {
        let Sheet { table, name_columns, mark_column, import_columns, full_mark, .. } = &self.sheet;
        let decimal_sign = if full_mark.rfind(',') > full_mark.rfind('.') { "," } else { "." };
        let titles = import_columns.iter().map(|&column| table.header.cells[column].clone());
        let mut rows = vec![titles.collect()];
        for (at, person) in self.people().iter().enumerate() {
            let cell = |&column: &usize| {
                let saved = table.rows[person.row].cells.get(column).cloned().unwrap_or_default();
                match marks.get(&at) {
                    Some(mark) if column == *mark_column => {
                        mark.to_string().replace('.', decimal_sign)
                    }
                    _ if name_columns.contains(&column) => c4_text::spreadsheet_cell(&saved),
                    _ => saved,
                }
            };
            if marks.contains_key(&at) || self.platform().is_none() {
                rows.push(import_columns.iter().map(cell).collect());
            }
        }
        let start = if self.saved.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        table::write(start, rows)
    }
}
