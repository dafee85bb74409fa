//! One run of the grader: each submission is read, marked unless its mark is known, and saved.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::former::FormerRecords;
use crate::course::{Files, is_rust};
use crate::digest;
use crate::error::{At, Error};
use crate::gradebook::{Bot, Mark, Record, Store};
use crate::intake::{Assignment, Class, Submission, Unreadable};
use crate::marking::{Examiner, NoMark, Note};
use crate::options::Options;
use crate::remark::Remark;
use crate::similarity::Fingerprint;

/// Parsing a student's source recurses, so the threads that do it get room.
const STACK_BYTES: usize = 256 << 20;

pub(super) struct Run<'a> {
    class: &'a Class,
    examiner: &'a Examiner,
    options: &'a Options,
    assignment: Assignment<'a>,
    store: Option<Mutex<Store>>,
    former: FormerRecords,
    /// One more than that of any earlier run.
    number: u64,
    /// By the digest of the work. Each slot is locked while that work is marked, so it is marked once.
    marks: Mutex<HashMap<String, Arc<Mutex<Option<Mark>>>>>,
    machine_faults: AtomicUsize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Run<'a> {
    pub fn new(
        class: &'a Class,
        examiner: &'a Examiner,
        options: &'a Options,
        assignment: Assignment<'a>,
        store: Option<Store>,
    ) -> Self {
        let last_run = store.as_ref().map_or(0, Store::last_run);
        Self {
            class,
            examiner,
            options,
            assignment,
            former: store
                .as_ref()
                .map(|store| FormerRecords::new(class, store))
                .unwrap_or_default(),
            store: store.map(Mutex::new),
            number: last_run + 1,
            marks: Mutex::default(),
            machine_faults: AtomicUsize::new(0),
        }
    }

    /// How many submissions have no mark from this run through no fault of their own.
    pub fn machine_faults(&self) -> usize {
        self.machine_faults.load(Relaxed)
    }

    pub fn into_store(self) -> Option<Store> {
        self.store.map(|store| store.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// The record of each submission that was graded before any stop. Calls `done` as each is known.
    pub fn grade_all(&self, done: impl Fn(&Record) + Sync) -> Result<Vec<Record>, Error> {
        let submissions = &self.class.submissions;
        let records: Vec<OnceLock<Record>> = submissions.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || loop {
            let index = next.fetch_add(1, Relaxed);
            match submissions.get(index) {
                _ if self.options.is_stopped() => return Ok(()),
                Some(submission) => match self.grade_one(submission)? {
                    Some(record) => done(records[index].get_or_init(|| record)),
                    None => return Ok(()),
                },
                None => return self.mark_solution(),
            }
        };
        thread::scope(|scope| {
            let work = || work().inspect_err(|_| self.options.stop.store(true, Relaxed));
            let spawn =
                |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let threads: Result<Vec<_>, _> = (0..self.options.jobs.max(1)).map(spawn).collect();
            let mut threads = threads.at(&std::env::temp_dir())?.into_iter();
            threads.try_for_each(|thread| thread.join().expect("grading panicked"))
        })?;
        Ok(records.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// `None` if grading was stopped first.
    fn grade_one(&self, submission: &Submission) -> Result<Option<Record>, Error> {
        let machine_fault = |problem: String| {
            self.machine_faults.fetch_add(1, Relaxed);
            Err(problem)
        };
        let outcome = match submission.read(self.assignment) {
            Ok(work) => match self.mark(&work.files, &submission.key) {
                Ok(mark) => Ok((mark, work)),
                Err(NoMark::Stopped) => return Ok(None),
                Err(NoMark::Course(error)) => return Err(error),
                Err(NoMark::Machine(fault)) => machine_fault(fault.to_string()),
            },
            Err(fault @ Unreadable::Machine(_)) => machine_fault(fault.to_string()),
            Err(Unreadable::Submission(problem)) => Err(problem),
        };

        let Submission { key, name, student, .. } = submission;
        let mut store = self.store.as_ref().map(lock);
        let known = store.as_ref().and_then(|store| store.get(key).cloned());
        let mut record =
            known.unwrap_or_else(|| Record::new(key.clone(), name.clone(), student.clone()));
        let is_older = student.is_older_than(record.latest());
        let mut superseded = self.former.take_over(
            submission,
            &mut record,
            outcome.as_ref().ok().map(|(mark, _)| mark),
        );
        match outcome {
            Ok((mark, work)) => {
                record.add_mark(student.clone(), work, mark, self.number);
                superseded.extend(submission.unclear_keys.iter().cloned());
            }
            Err(_) if is_older => {}
            Err(problem) => record.set_problem(student, &problem, self.number),
        }
        if let Some(store) = &mut store {
            store.save(record.clone())?;
            superseded.iter().try_for_each(|key| store.remove(key))?;
        }
        Ok(Some(record))
    }

    /// Copies of the solution are found by the moves that it chooses too, so it needs a mark of its own.
    fn mark_solution(&self) -> Result<(), Error> {
        let (Some(store), Some(solution)) = (&self.store, self.examiner.solution()) else {
            return Ok(());
        };
        let work = digest::of_work(solution);
        let is_known = lock(store).solution().is_some_and(|mark| self.is_mark_of(mark, &work));
        let is_current = |mark: &Mark| mark.course == self.examiner.digest();
        let has_any_to_compare =
            lock(store).records().any(|record| record.mark.as_ref().is_some_and(is_current));
        if is_known || !has_any_to_compare || self.class.submissions.is_empty() {
            return Ok(());
        }
        match self.mark(solution, "") {
            Ok(mark) => lock(store).save_solution(mark),
            Err(NoMark::Course(error)) => Err(error),
            Err(NoMark::Stopped | NoMark::Machine(_)) => Ok(()),
        }
    }

    fn is_mark_of(&self, mark: &Mark, work: &str) -> bool {
        let has_same_limits = mark.test_seconds == self.options.test_seconds;
        mark.work == work && mark.course == self.examiner.digest() && has_same_limits
    }

    /// The mark for `files`: one that is stored, best of all under `key`, or else a new one.
    fn mark(&self, files: &Files, key: &str) -> Result<Mark, NoMark> {
        let work = digest::of_work(files);
        if let Some(store) = self.store.as_ref().map(lock) {
            let records = store.get(key).into_iter().chain(store.records());
            let mut marks =
                records.filter_map(|record| record.mark.as_ref()).chain(store.solution());
            let lacks_bot = |mark: &Mark| self.options.keep_bots && mark.bot == Bot::NotBuilt;
            if let Some(mark) = marks.find(|mark| self.is_mark_of(mark, &work) && !lacks_bot(mark))
            {
                return Ok(mark.clone());
            }
        }
        let slot = Arc::clone(lock(&self.marks).entry(work.clone()).or_default());
        let mut slot = lock(&slot);
        match &*slot {
            Some(mark) => Ok(mark.clone()),
            None => Ok(slot.insert(self.examine(files, work)?).clone()),
        }
    }

    fn examine(&self, files: &Files, work: String) -> Result<Mark, NoMark> {
        let examination = self.examiner.examine(files)?;
        let bot = match (&examination.bot, &self.store) {
            (Some(program), Some(store)) => Bot::Kept(lock(store).save_bot(program)?),
            _ if examination.notes.contains(&Note::NoBot) => Bot::CannotPlay,
            _ => Bot::NotBuilt,
        };
        let source =
            |path| (digest::portable(path), String::from_utf8_lossy(&files[path]).into_owned());
        Ok(Mark {
            course: self.examiner.digest().to_owned(),
            test_seconds: self.options.test_seconds,
            work,
            tests: examination.tests.into_iter().map(Into::into).collect(),
            accuracy: examination.accuracy,
            compile_errors: examination.compile_errors,
            remarks: examination.notes.into_iter().map(Remark::Marking).collect(),
            bot,
            fingerprint: Some(Fingerprint::new(files, examination.choices.as_deref())),
            sources: files
                .keys()
                .filter(|path| is_rust(path))
                .map(|path| source(path.as_path()))
                .collect(),
        })
    }
}
