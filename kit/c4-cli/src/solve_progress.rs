//! What `c4 solve` shows in a terminal while it works: what is proved so far.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use c4_engine::{Bounds, Solver, Verdict};
use indicatif::{HumanCount, ProgressBar, ProgressState};

use crate::terminal;

/// The positions that are being searched, by their place in the input. Each has the column that is
/// being scored, if it is one, and what is proved about the score.
type Searches = BTreeMap<u64, (Option<usize>, Bounds)>;

/// A line about the earliest position that is still being searched. It is blank between searches,
/// so that it keeps out of the way of somebody who types.
pub struct Progress {
    bar: ProgressBar,
    /// `None` if nobody is watching.
    searches: Option<Arc<Mutex<Searches>>>,
}

/// One position's part in the line, until it is dropped.
pub struct Job<'a> {
    progress: &'a Progress,
    number: u64,
}

impl Progress {
    /// `unit` is what the positions are counted in, such as `line`.
    pub fn new(solver: Arc<Solver>, unit: &'static str) -> anyhow::Result<Self> {
        let bar = terminal::progress("{search}")?;
        let searches = Arc::new(Mutex::new(Searches::new()));
        let shown = Arc::clone(&searches);
        bar.set_style(bar.style().with_key(
            "search",
            move |state: &ProgressState, out: &mut dyn Write| {
                let searches = lock(&shown);
                let Some((number, &(column, bounds))) = searches.first_key_value() else { return };
                let column =
                    column.map_or(String::new(), |column| format!(", column {}", column + 1));
                let (nodes, seconds) = (HumanCount(solver.nodes()), state.elapsed().as_secs());
                _ = write!(
                    out,
                    "{unit} {number}{column}: {}; {nodes} nodes, {seconds} s",
                    proved(bounds)
                );
            },
        ));
        Ok(Self { searches: (!bar.is_hidden()).then_some(searches), bar })
    }

    pub fn job(&self, number: u64) -> Job<'_> {
        Job { progress: self, number }
    }

    /// Takes the line away while `print` writes an answer.
    pub fn deliver<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Job<'_> {
    pub fn report(&self, column: Option<usize>, bounds: Bounds) {
        if let Some(searches) = &self.progress.searches {
            lock(searches).insert(self.number, (column, bounds));
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        if let Some(searches) = &self.progress.searches {
            lock(searches).remove(&self.number);
        }
    }
}

fn lock(searches: &Mutex<Searches>) -> MutexGuard<'_, Searches> {
    searches.lock().unwrap_or_else(PoisonError::into_inner)
}

fn proved(bounds: Bounds) -> String {
    let verdict = match (bounds.lower.verdict(), bounds.upper.verdict()) {
        (Verdict::Win, _) => "a win, ",
        (_, Verdict::Loss) => "a loss, ",
        (Verdict::Draw, _) => "no loss, ",
        (_, Verdict::Draw) => "no win, ",
        _ => "",
    };
    format!("{verdict}a score from {} to {}", bounds.lower, bounds.upper)
}

#[cfg(test)]
mod tests {
    use c4_engine::Score;

    use super::*;

    #[test]
    fn says_what_is_proved() {
        let said = |lower, upper| proved(Bounds { lower: Score(lower), upper: Score(upper) });
        assert_eq!(said(-9, 9), "a score from -9 to 9");
        assert_eq!(said(-9, 0), "no win, a score from -9 to 0");
        assert_eq!(said(0, 9), "no loss, a score from 0 to 9");
        assert_eq!(said(-9, -2), "a loss, a score from -9 to -2");
        assert_eq!(said(1, 9), "a win, a score from 1 to 9");
    }
}
