//! A person at the terminal.

use std::io::{self, BufRead, Read, Write};
use std::time::{Duration, Instant};

use c4_engine::{Engine, Limit};
use c4_rules::Game;

use super::Player;
use crate::Answer;

pub(super) struct Human {
    pub name: String,
    /// Whether the move time applies.
    pub is_timed: bool,
    pub used: Duration,
}

impl Human {
    fn ask(&self, game: &Game) -> io::Result<Answer> {
        let (position, mut out) = (game.position(), io::stdout());
        let last = position.size().columns();
        loop {
            write!(
                out,
                "{} ({}), your move (1-{last}, hint, quit): ",
                self.name,
                position.turn().letter()
            )?;
            out.flush()?;
            let mut line = Vec::new();
            if io::stdin().lock().take(1 << 20).read_until(b'\n', &mut line)? == 0 {
                line = b"quit".to_vec();
                writeln!(out)?;
            }
            let word = String::from_utf8_lossy(&line).trim().to_lowercase();
            let number = if word == "a" { Some(10) } else { word.parse::<usize>().ok() };
            match (word.as_str(), number.and_then(|number| number.checked_sub(1))) {
                ("q" | "quit" | "exit", _) => {
                    writeln!(out, "Moves so far: {game}")?;
                    return Ok(Answer::Left);
                }
                ("h" | "hint", _) => {
                    let column =
                        Engine::new(None, 0).choose(position, &Limit::time(Duration::from_secs(1)));
                    writeln!(out, "Hint: try column {}.", column.unwrap_or(0) + 1)?;
                }
                ("u" | "undo", _) => writeln!(
                    out,
                    "A refereed game has no undo. Afterwards, `c4 review` shows the better moves."
                )?,
                (_, Some(column)) => match position.after(column) {
                    Ok(_) => return Ok(Answer::Column(column as i64)),
                    Err(rule) => writeln!(out, "Not there: {rule}.")?,
                },
                _ => writeln!(out, "That is not a column. Type a number from 1 to {last}.")?,
            }
        }
    }
}

impl Player for Human {
    fn choose(&mut self, game: &Game, _time: Option<Duration>) -> Answer {
        let started = Instant::now();
        let answer = self.ask(game).unwrap_or(Answer::Left);
        self.used = if self.is_timed { started.elapsed() } else { Duration::ZERO };
        answer
    }

    fn own_clock(&self) -> Option<Duration> {
        Some(self.used)
    }
}
