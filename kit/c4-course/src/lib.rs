//! What an instructor does with the assignment: hand it out.
//!
//! ```no_run
//! use std::path::Path;
//!
//! let course = c4_course::Course::find(Path::new("."))?;
//! course.write_handout(Path::new("../my-c4"))?;
//! # Ok::<(), c4_course::Error>(())
//! ```

mod course;
mod error;
mod handout;
mod markers;
mod stubs;

pub use course::Course;
pub use error::Error;
pub use markers::MarkerError;
