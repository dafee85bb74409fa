//! Computes the opening book. Stop it at any time; the same command resumes.
//!
//! Usage: `book JOURNAL BOOK [HARD_NODES]`. Without `HARD_NODES` it solves nothing new.

use std::path::Path;

use c4_engine::Journal;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [journal, book, hard @ ..] = arguments.as_slice() else {
        return Err("usage: book JOURNAL BOOK [HARD_NODES]".into());
    };
    let mut journal = Journal::open(Path::new(journal))?;
    if let [hard] = hard {
        journal.extend(hard.parse()?)?;
    }
    Ok(std::fs::write(book, journal.to_book())?)
}
