//! The 7x6 opening book: every position of up to 8 plies, and the slowest deeper ones.
//!
//! The file is a sorted list of entries, each a 5-byte big-endian key and a 1-byte score.

#[cfg(feature = "tools")]
pub mod build;

use c4_rules::{Position, Side, Size};

use crate::Score;

const ENTRY_BYTES: usize = 6;

/// The most plies that a key has room for.
const DEEPEST: usize = 16;

static BOOK: &[u8] = include_bytes!("../../data/book.bin");

pub(crate) fn look_up(position: &Position) -> Option<Score> {
    let wanted = entry(key(position)?, Score(0));
    let entries: &[[u8; ENTRY_BYTES]] = BOOK.as_chunks().0;
    let index = entries
        .binary_search_by(|entry| entry[..ENTRY_BYTES - 1].cmp(&wanted[..ENTRY_BYTES - 1]))
        .ok()?;
    Some(Score((entries[index][ENTRY_BYTES - 1] as i8).into()))
}

fn entry(key: u64, score: Score) -> [u8; ENTRY_BYTES] {
    let [_, _, entry @ ..] = (key << 8 | u64::from(score.0 as u8)).to_be_bytes();
    entry
}

/// A number that only this position and its mirror image have. Column by column, a disc is the
/// bits `10` or `11`, and a `0` ends the column.
fn key(position: &Position) -> Option<u64> {
    let add_column = |key: u64, column: usize| {
        let discs = (0..position.height(column))
            .map(|row| position.cell(column, row) == Some(Side::Second));
        discs.fold(key, |key, is_second| key << 2 | 2 | u64::from(is_second)) << 1
    };
    let columns = 0..Size::STANDARD.columns();
    (position.size() == Size::STANDARD && position.plies() <= DEEPEST)
        .then(|| columns.clone().fold(1, add_column).min(columns.rev().fold(1, add_column)))
}
