//! Positions from standard input, as people type and save them.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::bail;

/// The longest line that is read, in bytes.
const LINE_LIMIT: u64 = 1 << 20;

/// The first word of each line of standard input; none for a blank line, a `#` comment or a heading.
pub fn first_words() -> impl Iterator<Item = anyhow::Result<String>> + Send {
    let mut input = Some(BufReader::new(io::stdin()));
    let lines = std::iter::from_fn(move || {
        let mut reader = input.take()?;
        let mut bytes = Vec::new();
        match reader.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut bytes) {
            Ok(0) => return None,
            Ok(length) if (length as u64) < LINE_LIMIT => input = Some(reader),
            Ok(_) => {
                return Some(Err(anyhow::anyhow!(
                    "this line is over 1 MB; give one position a line"
                )));
            }
            Err(error) => return Some(Err(error.into())),
        }
        Some(Ok(String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .trim_end()
            .to_owned()))
    });
    // A carriage return alone ends a line too.
    let lines = lines.flat_map(|line| match line {
        Ok(line) => line.split('\r').map(|line| Ok(line.to_owned())).collect(),
        Err(error) => vec![Err(error)],
    });
    let mut has_begun = false;
    lines.map(move |line| {
        let line = line?;
        let word = if !has_begun && is_heading(&line) { String::new() } else { first_word(&line)? };
        has_begun |= !word.is_empty();
        Ok(word)
    })
}

/// Whether `line` is a title or the names of columns, such as `moves,score`.
fn is_heading(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '"']).to_lowercase();
    line.starts_with(char::is_alphabetic)
        && ["move", "position", "sequence", "game", "score"].iter().any(|word| line.contains(word))
}

fn first_word(line: &str) -> anyhow::Result<String> {
    let line = line.split('#').next().unwrap_or_default().trim_start();
    // A spreadsheet puts quotes round a cell that has commas or spaces.
    if let Some((cell, _)) = line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return Ok(cell.trim().to_owned());
    }
    let fields: Vec<&str> =
        line.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty()).collect();
    let is_column =
        |field: &&str| matches!(field.parse(), Ok(1..=10)) || field.eq_ignore_ascii_case("a");
    // `4 4 5 3` cannot be a position and its score, but `4 1` can, and is.
    let is_spaced_out = fields.len() > 2 && fields.iter().all(is_column);
    if fields.len() == 2 && fields.iter().all(is_column) && line.contains(',') {
        bail!("is this two moves, or one move and its score? Write the moves together, as in 44");
    }
    Ok(if is_spaced_out {
        fields.join(" ")
    } else {
        fields.first().copied().unwrap_or_default().to_owned()
    })
}
