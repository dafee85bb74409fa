//! The referee's side of the bot protocol.
#![cfg(unix)]

use std::cell::RefCell;
use std::fs;
use std::time::Duration;

use c4_arena::{Answer, Entrant, Hosting};
use c4_rules::{Game, Size};
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::string::bytes_regex;

/// A line is a move if it is `move` and one more word. Any other is only logged.
#[test]
fn fuzzed_lines_before_a_move_never_hide_it() {
    let noise = tempfile::NamedTempFile::new().unwrap();
    let script = r#"echo ready; while read -r _; do cat "$0"; printf '\nmove 3\r\n'; done"#;
    let words = ["sh", "-c", script, noise.path().to_str().unwrap()];
    let entrant: Entrant = format!("cmd:{}", shlex::try_join(words).unwrap()).parse().unwrap();
    let bot = RefCell::new(entrant.start(&Hosting::default()).unwrap());
    let near_misses = r"((move|move [0-9]{1,2} [a-z]{1,5}|Move 1|moved ?-|ready|go 7x6|[\x00-\x09]{0,3})\r?\n){0,4}";
    let near_misses = bytes_regex(near_misses).unwrap();
    proptest::proptest!(|(lines in &near_misses, bytes in vec(any::<u8>(), 0..40))| {
        fs::write(&noise, [lines, bytes].concat()).unwrap();
        let answer = bot.borrow_mut().choose(&Game::new(Size::STANDARD), Some(Duration::from_secs(60)));
        assert_eq!(answer, Answer::Column(2));
    });
}
