//! Keeping other people's text from acting as anything but text.

/// `text` with its control characters spelled out, but for line ends and tabs.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => safe.push(character),
            '\r' => {}
            // The last two ranges turn the direction of writing round.
            '\0'..='\x1f'
            | '\x7f'..='\u{9f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => {
                safe.extend(character.escape_default());
            }
            _ => safe.push(character),
        }
    }
    safe
}

/// `text` as a cell that a spreadsheet will not run as a formula.
pub fn spreadsheet_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(printable("Zoë\x1b[2J\r\n"), "Zoë\\u{1b}[2J\n");
        assert_eq!(spreadsheet_cell(" =1+1"), "' =1+1");
        assert_eq!(spreadsheet_cell("a-b"), "a-b");
    }
}
