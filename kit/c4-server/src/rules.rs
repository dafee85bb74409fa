//! What a room may set.

use std::collections::HashMap;
use std::str::FromStr;
use std::time::Duration;

use c4_arena::{Entrant, Seat};
use c4_rules::Size;

const LONGEST_MOVE_TIME: Duration = Duration::from_secs(3600);

/// The query of an address, such as `size=8x7&move_time=2s`.
pub(crate) type Parameters = HashMap<String, String>;

/// A built-in player that is quick enough to share a server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opponent {
    entrant: Entrant,
    is_full_strength: bool,
}

impl Opponent {
    pub(crate) fn entrant(&self) -> &Entrant {
        &self.entrant
    }

    pub(crate) fn is_full_strength(&self) -> bool {
        self.is_full_strength
    }
}

impl FromStr for Opponent {
    type Err = String;

    /// The text may come from the network, so only these known words get as far as being a spec.
    fn from_str(text: &str) -> Result<Self, String> {
        let advice = "an opponent is random, left, right, streaks:1 to 5, engine, or engine:1 to 9";
        let text = text.to_lowercase();
        let is_known = match text.split_once(':') {
            None => matches!(text.as_str(), "random" | "left" | "right" | "engine"),
            Some(("engine", level)) => matches!(level.as_bytes(), [b'1'..=b'9']),
            Some(("streaks", level)) => matches!(level.as_bytes(), [b'1'..=b'5']),
            Some(_) => false,
        };
        if !is_known {
            return Err(advice.to_owned());
        }
        Ok(Self { entrant: text.parse().or(Err(advice))?, is_full_strength: text == "engine" })
    }
}

/// How a room's games are played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The board.
    pub size: Size,
    /// The time for each move, if there is a limit.
    pub move_time: Option<Duration>,
    /// A built-in player for seat 2.
    pub opponent: Option<Opponent>,
    /// The seat that opens the first game.
    pub opener: Seat,
}

impl Default for Rules {
    fn default() -> Self {
        Self { size: Size::STANDARD, move_time: None, opponent: None, opener: Seat::One }
    }
}

impl Rules {
    /// These rules, changed as `query` asks.
    pub(crate) fn with(&self, query: &Parameters) -> Result<Self, String> {
        let mut rules = self.clone();
        for (key, value) in query {
            match (key.replace('-', "_").as_str(), value.as_str()) {
                ("size", size) => rules.size = size.parse().map_err(|error| format!("{error}"))?,
                ("opponent", "none") => rules.opponent = None,
                ("opponent", opponent) => rules.opponent = Some(opponent.parse()?),
                ("opener", "1") => rules.opener = Seat::One,
                ("opener", "2") => rules.opener = Seat::Two,
                ("opener", _) => return Err("opener is 1 or 2".to_owned()),
                ("move_time", time) => rules.move_time = move_time(time)?,
                _ => return Err("a room can set size, move_time, opponent and opener".to_owned()),
            }
        }
        Ok(rules)
    }
}

fn move_time(text: &str) -> Result<Option<Duration>, &'static str> {
    match humantime::parse_duration(text) {
        _ if text == "none" => Ok(None),
        Ok(time) if !time.is_zero() && time <= LONGEST_MOVE_TIME => Ok(Some(time)),
        _ => Err("move_time is a time of up to 1h, such as 500ms or 2s; for no limit, write none"),
    }
}
