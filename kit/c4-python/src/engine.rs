//! `c4kit.Engine`.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use c4_engine::{Level, Limit};
use pyo3::prelude::*;

use crate::arguments::{self, quote, seconds, value_error};
use crate::interrupt;
use crate::position::Position;

/// The time for a move, unless another is given.
pub const USUAL_TIME: Duration = Duration::from_secs(1);

/// An opponent for any board size. Call it with a position, and it returns a column from 0.
///
/// `level` is from 1 (loses to a beginner) to 9, or None for full strength. `time` is the most
/// seconds for a move, 1 by default. `seed` makes its choices repeatable.
#[pyclass(frozen, module = "c4kit")]
pub struct Engine {
    engine: Mutex<c4_engine::Engine>,
    level: Option<Level>,
    time: Duration,
    seed: Option<u64>,
}

/// The keyword arguments of `Engine()`.
#[derive(IntoPyObject)]
struct Keywords {
    time: f64,
    seed: Option<u64>,
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (level = None, *, time = None, seed = None))]
    fn new(
        level: Option<&Bound<'_, PyAny>>,
        time: Option<&Bound<'_, PyAny>>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let level = level.map(read_level).transpose()?;
        let time = seconds("time", time)?.unwrap_or(USUAL_TIME);
        let (is_seeded, seed) = (seed.is_some(), arguments::seed(seed)?);
        let engine = Mutex::new(c4_engine::Engine::new(level, seed));
        Ok(Self { engine, level, time, seed: is_seeded.then_some(seed) })
    }

    fn __call__(&self, position: &Bound<'_, PyAny>) -> PyResult<usize> {
        self.choose(position.py(), Position::read(position, None)?.unfinished()?, None)
    }

    /// A pickled copy starts afresh with the same settings.
    fn __getnewargs_ex__(&self) -> ((Option<String>,), Keywords) {
        let level = self.level.map(|level| level.to_string());
        ((level,), Keywords { time: self.time.as_secs_f64(), seed: self.seed })
    }

    fn __repr__(&self) -> String {
        self.level.map_or("Engine()".to_owned(), |level| format!("Engine({level})"))
    }
}

impl Engine {
    /// A move in an unfinished `position`, within the engine's own time and any `move_time`.
    pub fn choose(
        &self,
        py: Python<'_>,
        position: &c4_rules::Position,
        move_time: Option<Duration>,
    ) -> PyResult<usize> {
        let time = self.time.min(move_time.unwrap_or(Duration::MAX));
        let search = |limit: &Limit| {
            let mut engine = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
            engine.choose(position, limit).expect("an unfinished game has a move")
        };
        match self.level {
            // A level's search is shallow, and often quicker than starting a thread.
            Some(_) => Ok(py.detach(|| search(&Limit::time(time)))),
            None => interrupt::run(py, Some(time), search),
        }
    }
}

fn read_level(value: &Bound<'_, PyAny>) -> PyResult<Level> {
    let level = value.str()?.to_cow()?.parse();
    level.map_err(|rule| value_error(format!("level is {}, but {rule}", quote(value))))
}
