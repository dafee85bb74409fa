//! What an instructor does with the assignment: hand it out, grade it, and export it.
//!
//! ```no_run
//! use std::path::Path;
//!
//! let course = c4_course::Course::find(Path::new("."))?;
//! course.write_handout(Path::new("../my-c4"))?;
//!
//! let grader = c4_course::Grader::new(&course, c4_course::Options::default())?;
//! for grade in grader.grade(&grader.find(&["submissions.zip".into()])?, |_| {})? {
//!     println!("{}: {}", grade.name, grade.score);
//! }
//! # Ok::<(), c4_course::Error>(())
//! ```

mod course;
mod digest;
mod error;
mod export;
mod grade;
mod gradebook;
mod handout;
mod intake;
mod markers;
mod marking;
mod names;
mod options;
mod outline;
mod policy;
mod remark;
mod rubric;
mod similarity;
mod stubs;
mod table;
mod tool;

pub use course::Course;
pub use error::Error;
pub use grade::{Grader, Preview, PreviewRow, Report};
pub use gradebook::{ADJUSTMENTS, Grade, HandMark, Status, TestResult, summary, task_names};
pub use intake::{Class, Layout, OUTPUT_FOLDER, Student, Submission};
pub use markers::{Edition, MarkerError};
pub use marking::Note;
pub use options::Options;
pub use remark::Remark;

// The unit tests share the other tests' students, whose code calls this crate by its name.
#[cfg(test)]
extern crate self as c4_course;
#[cfg(test)]
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../tests/course/student.rs"]
mod student;
