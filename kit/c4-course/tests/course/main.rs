//! The repository's own course, handed out, solved, and built with the real cargo.

mod exports;
mod grading;
mod handout;
mod student;
mod suite;
