//! Board sizes.

use std::fmt;
use std::str::FromStr;

/// A board size from 4x4 to 10x10, written `COLUMNSxROWS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    columns: u8,
    rows: u8,
}

/// Text or numbers that name no size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a board size; give COLUMNSxROWS, from 4x4 to 10x10, such as 7x6")]
pub struct SizeError(String);

impl Size {
    /// The usual board: seven columns and six rows.
    pub const STANDARD: Self = Self { columns: 7, rows: 6 };

    /// The most columns, and the most rows.
    pub const LIMIT: usize = 10;

    /// The size with these sides.
    pub fn new(columns: usize, rows: usize) -> Result<Self, SizeError> {
        if [columns, rows].iter().all(|side| (4..=Self::LIMIT).contains(side)) {
            Ok(Self { columns: columns as u8, rows: rows as u8 })
        } else {
            Err(SizeError(format!("{columns}x{rows}")))
        }
    }

    /// Every size with at least `least` columns and rows.
    pub fn at_least(least: usize) -> impl Iterator<Item = Self> {
        let sides = move || least..=Self::LIMIT;
        sides()
            .flat_map(move |columns| sides().filter_map(move |rows| Self::new(columns, rows).ok()))
    }

    /// The width.
    pub const fn columns(self) -> usize {
        self.columns as usize
    }

    /// The height.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of cells, which is the length of the longest game.
    pub const fn cells(self) -> usize {
        self.columns() * self.rows()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let read = || {
            let (columns, rows) = text.split_once(['x', 'X', '×'])?;
            Self::new(columns.trim().parse().ok()?, rows.trim().parse().ok()?).ok()
        };
        read().ok_or_else(|| SizeError(text.chars().take(20).collect()))
    }
}
