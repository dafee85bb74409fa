//! The positions that accuracy is graded on. Their answers never leave this process.

use crate::course::{Course, data_lines, fields, read_text};
use crate::error::{At, Error};

pub(crate) const HIDDEN_POSITIONS: &str = "tests/instructor/hidden-positions.txt";

/// Each position, with its right columns set apart by commas.
#[derive(Default)]
pub(crate) struct Hidden(pub Vec<(String, String)>);

impl Course {
    /// The grader's own positions. A handout has none.
    pub(crate) fn hidden_positions(&self) -> Result<Hidden, Error> {
        let path = self.root.join(HIDDEN_POSITIONS);
        if !path.try_exists().at(&path)? {
            return Ok(Hidden::default());
        }
        Hidden::read(&read_text(&path)?).map_err(|problem| Error::invalid(&path, problem))
    }
}

impl Hidden {
    fn read(text: &str) -> Result<Self, String> {
        let mut positions = Vec::new();
        for (line, number) in data_lines(text) {
            let words: Vec<&str> = fields(line).collect();
            let is_column = |word: &&str| matches!(word.as_bytes(), [b'0'..=b'6']);
            match &words[..] {
                [position, good @ ..]
                    if is_position(position) && !good.is_empty() && good.iter().all(is_column) =>
                {
                    positions.push((position.to_uppercase(), good.join(",")));
                }
                // An empty row, or a title above the positions.
                [] => {}
                [first, ..] if positions.is_empty() && !is_position(first) => {}
                _ => {
                    return Err(format!(
                        "line {number} must have a position and its right columns, such as `-/-/B/BR/R/-/- 1,4`"
                    ));
                }
            }
        }
        if positions.is_empty() {
            return Err("it has no positions; make them again, or delete the file".to_owned());
        }
        Ok(Self(positions))
    }

    /// The positions without their answers, as one line.
    pub fn questions(&self) -> String {
        self.0.iter().map(|(position, _)| position.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The percentage of right moves in `columns`, which has a digit for each position.
    pub fn percent_right(&self, columns: &str) -> f64 {
        let answers = columns.chars().zip(&self.0);
        let right = answers.filter(|&(column, (_, good))| column != ',' && good.contains(column));
        100.0 * right.count() as f64 / self.0.len().max(1) as f64
    }

    /// As a file.
    pub fn text(&self) -> String {
        self.0.iter().map(|(position, good)| format!("{position} {good}\n")).collect()
    }
}

fn is_position(word: &str) -> bool {
    word.split('/').count() == 7 && word.chars().all(|letter| "BRbr-/".contains(letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_read_the_same_however_they_are_saved_or_are_refused() {
        let clean = "-/-/B/BR/R/-/- 1,4\nB/R/-/-/-/-/- 0\n";
        for saved in [clean, "\u{feff}Set 2\r\n-/-/b/br/r/-/-;\"1,4\"\r\n;\r\nB/R/-/-/-/-/-\t0"] {
            let hidden = Hidden::read(saved).unwrap();
            assert_eq!((hidden.text().as_str(), hidden.percent_right("4,")), (clean, 50.0));
        }
        for bad in ["B/R/-/-/-/-/-", "B/R/-/-/-/-/- 7", "B/R 1", "total 2"] {
            let error = Hidden::read(&format!("{clean}{bad}")).err().unwrap();
            assert!(error.starts_with("line 3"), "{bad}: {error}");
        }
    }
}
