//! The engine, against plain search and published results.

mod exact;
mod explaining;
mod oracle;
mod playing;
mod published;
