//! From marks back to people: the output folder, the roster and the instructor's adjustments.
//!
//! The [`store`] keeps a [`record`] of each submission. [`entries`] decides whose each is, an
//! [`entry`] works out that person's [`grade`], and [`publish`] derives every other file from those.

pub(crate) mod adjustments;

mod deadline;
mod decisions;
mod disk;
mod entries;
mod entry;
mod feedback;
mod feedback_zip;
mod format1;
mod grade;
mod imported;
mod page;
mod publish;
mod record;
mod roster;
mod sheet;
mod similar;
mod store;
mod summary;
mod written;

pub use adjustments::ADJUSTMENTS;
pub(crate) use grade::total;
pub use grade::{Grade, HandMark, Status, TestResult, task_names};
pub(crate) use publish::{Inputs, publish};
pub(crate) use record::{Bot, Mark, Record};
pub(crate) use roster::{Found, Roster};
pub(crate) use store::Store;
pub use summary::summary;
