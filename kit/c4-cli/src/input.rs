//! Positions from the command line and from standard input, as people type and save them.

use std::ffi::OsString;
use std::io::{self, BufReader, Bytes, Read, Stdin};

use anyhow::{anyhow, bail};
use c4_rules::is_stacks;

/// The longest line that is read, in bytes.
const LINE_LIMIT: usize = 1 << 20;

/// What can stand between the fields of a line.
const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// Puts a space before stacks such as `-/-/R/BR/B/-/-`, which would otherwise be taken for a flag.
pub fn protect_stacks(argument: OsString) -> OsString {
    let begins_with_empty_column = |text: &str| {
        let after_dash = text.strip_prefix('-').and_then(|rest| rest.chars().next());
        after_dash.is_some_and(|sign| sign != '-' && !sign.is_alphanumeric()) && is_stacks(text)
    };
    match argument.to_str() {
        Some(text) if begins_with_empty_column(text) => format!(" {text}").into(),
        _ => argument,
    }
}

/// The position on each line of standard input; empty for a blank line, a `#` comment or a heading.
pub fn positions() -> impl Iterator<Item = anyhow::Result<String>> + Send {
    let mut has_begun = false;
    Lines::new().map(move |line| {
        let line = line?;
        if !has_begun && is_heading(&line) {
            return Ok(String::new());
        }
        let position = position_in(&line)?;
        has_begun |= !position.is_empty();
        Ok(position)
    })
}

/// The lines of standard input. They may end with LF, CR LF or CR.
struct Lines {
    /// `None` once the input has ended or failed.
    bytes: Option<Bytes<BufReader<Stdin>>>,
    previous: u8,
    /// Whether the current line was refused as too long, so that the rest of it is passed over.
    is_skipping: bool,
}

impl Lines {
    fn new() -> Self {
        Self { bytes: Some(BufReader::new(io::stdin()).bytes()), previous: 0, is_skipping: false }
    }
}

impl Iterator for Lines {
    type Item = anyhow::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let text =
            |line: &[u8]| String::from_utf8_lossy(line).trim_start_matches('\u{feff}').to_owned();
        let mut line = Vec::new();
        loop {
            let byte = match self.bytes.as_mut()?.next() {
                Some(Ok(byte)) => byte,
                Some(Err(error)) => {
                    self.bytes = None;
                    return Some(Err(error.into()));
                }
                None => {
                    self.bytes = None;
                    return (!line.is_empty()).then(|| Ok(text(&line)));
                }
            };
            match (std::mem::replace(&mut self.previous, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') if self.is_skipping => self.is_skipping = false,
                (_, b'\r' | b'\n') => return Some(Ok(text(&line))),
                _ if self.is_skipping => {}
                _ if line.len() == LINE_LIMIT => {
                    self.is_skipping = true;
                    return Some(Err(anyhow!("this line is over 1 MB; give one position a line")));
                }
                _ => line.push(byte),
            }
        }
    }
}

/// Whether `line` is a title or the names of columns, such as `moves,score`.
fn is_heading(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '"']).to_lowercase();
    let first_word: String = line.chars().take_while(|letter| letter.is_alphabetic()).collect();
    // `aaa` is three moves in column 10, and stacks have at least three slashes.
    let could_be_position = first_word.chars().all(|letter| letter == 'a')
        || line.matches('/').count() >= 3
        || is_stacks(&line);
    let names_a_field =
        ["move", "position", "sequence", "game", "score"].iter().any(|word| line.contains(word));
    (!first_word.is_empty() && names_a_field)
        || (first_word.chars().count() >= 3 && !could_be_position)
}

/// The position at the start of a line, without the score or the comment that may follow it.
fn position_in(line: &str) -> anyhow::Result<String> {
    let line = line.split('#').next().unwrap_or_default().trim();
    // A spreadsheet puts quotes round a cell that has commas or spaces.
    if let Some((cell, _)) = line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return Ok(cell.trim().to_owned());
    }
    if !line.contains('/') {
        let before_numbers = line.split(char::is_numeric).next().unwrap_or_default();
        if is_stacks(line) {
            return Ok(line.to_owned());
        } else if is_stacks(before_numbers) {
            bail!("it is not clear where the stacks end; put `/` between their columns");
        }
    }
    // Spaces beside the slashes of stacks part no fields.
    let line = line.split('/').map(str::trim).collect::<Vec<_>>().join("/");
    let (fields, separator) = leading_fields(&line);
    let field_count = line.split(SEPARATORS).filter(|field| !field.is_empty()).count();
    let is_column =
        |field: &&&str| matches!(field.parse(), Ok(1..=10)) || field.eq_ignore_ascii_case("a");
    let (moves, rest) = fields.split_at(fields.iter().take_while(is_column).count());
    match (moves.len(), rest) {
        (0 | 1, _) => Ok(fields.first().copied().unwrap_or_default().to_owned()),
        // `4 1` is one move and its score, as `solve` itself prints them.
        (2, []) if separator != ',' && field_count == 2 => Ok(moves[0].into()),
        (2, _) => {
            bail!(
                "is this two moves, or one move and its score? Write the moves together, as in 44"
            )
        }
        (_, []) => Ok(moves.join(" ")),
        (_, [score]) if score.parse::<i32>().is_ok() => Ok(moves.join(" ")),
        _ => bail!("it is not clear where the moves end; write them together, as in 4453"),
    }
}

/// The first fields of a line, for as long as one kind of separator parts them, and that separator.
/// So `4 4 5 3,2` has four.
fn leading_fields(line: &str) -> (Vec<&str>, char) {
    let mut fields = Vec::new();
    let mut first_separator = None;
    let mut rest = line.trim_start_matches(SEPARATORS);
    while !rest.is_empty() {
        let (field, after) = rest.split_at(rest.find(SEPARATORS).unwrap_or(rest.len()));
        fields.push(field);
        rest = after.trim_start_matches(SEPARATORS);
        let gap = &after[..after.len() - rest.len()];
        let separator = gap.trim_matches(' ').chars().next().unwrap_or(' ');
        if *first_separator.get_or_insert(separator) != separator {
            break;
        }
    }
    (fields, first_separator.unwrap_or(' '))
}
