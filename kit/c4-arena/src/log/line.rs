//! One line of a log, as it is stored.

use std::borrow::Cow;
use std::time::Duration;

use c4_rules::{Game, Outcome, Side};
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::plan::Plan;
use crate::{Ending, Error, Played, Reason, Seat};

/// The `format` of a line that holds a game.
const GAME_FORMAT: u32 = 1;
/// The `format` of a line that holds a plan and no game.
const PLAN_FORMAT: u32 = 2;

/// A game's id. Games with equal ids are one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// Names the series of games that this one belongs to. In a contest it is a digest of the
    /// settings and the two players.
    pub run: u64,
    /// The contest's seed.
    pub seed: u64,
    /// The game's place in the series, from 0.
    pub game: u64,
}

/// A game with its players.
#[derive(Clone, Debug)]
pub struct Record<'a> {
    /// Who moved first, and who second.
    pub names: [&'a str; 2],
    /// The game.
    pub played: &'a Played,
    /// Its id, if it has one.
    pub origin: Option<Origin>,
}

/// Why reading stops at a line.
pub(super) enum LineError {
    /// It is not the JSON that a log holds.
    Malformed(serde_json::Error),
    /// It is well formed, but cannot be right.
    Invalid(String),
    /// Whoever was handed the line has failed.
    Refused(Error),
}

/// The fields that say what a line belongs to. They are quicker to read than its game.
#[derive(Deserialize)]
pub(super) struct Header<'a> {
    format: u32,
    #[serde(default, borrow)]
    id: Cow<'a, str>,
    #[serde(default, borrow)]
    contest: Cow<'a, str>,
    pub run: Option<Box<Plan>>,
}

#[derive(Serialize, Deserialize)]
struct GameLine<'a> {
    format: u32,
    #[serde(borrow)]
    size: Cow<'a, str>,
    #[serde(borrow)]
    first: Cow<'a, str>,
    #[serde(borrow)]
    second: Cow<'a, str>,
    #[serde(borrow)]
    moves: Cow<'a, str>,
    winner: Option<Winner>,
    reason: Reason,
    #[serde(default)]
    opening: usize,
    #[serde(default)]
    microseconds: [u64; 2],
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    detail: Cow<'a, str>,
    /// `RUN-SEED-GAME`: text, because many readers of JSON round large numbers.
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    id: Cow<'a, str>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    contest: Option<Digest>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    run: Option<&'a Plan>,
}

#[derive(Serialize)]
struct PlanLine<'a> {
    format: u32,
    run: &'a Plan,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Winner {
    First,
    Second,
}

impl Origin {
    fn parse(id: &str) -> Option<Self> {
        let (run, rest) = id.split_once('-')?;
        let (seed, game) = rest.split_once('-')?;
        let run = u64::from_str_radix(run, 16).ok()?;
        Some(Self { run, seed: seed.parse().ok()?, game: game.parse().ok()? })
    }
}

impl<'a> Header<'a> {
    pub fn parse(text: &'a [u8]) -> Result<Self, LineError> {
        let header: Self = from_json(text).map_err(LineError::Malformed)?;
        let is_plan_line = header.format == PLAN_FORMAT && header.run.is_some();
        if !header.is_game() && !is_plan_line {
            let format = header.format;
            return Err(LineError::Invalid(format!("this line is in format {format}; upgrade c4")));
        }
        if let Some(plan) = &header.run {
            plan.check().map_err(|problem| LineError::Invalid(problem.to_owned()))?;
        }
        Ok(header)
    }

    pub fn is_game(&self) -> bool {
        self.format == GAME_FORMAT
    }

    pub fn origin(&self) -> Option<Origin> {
        Origin::parse(&self.id)
    }

    pub fn contest(&self) -> Option<Digest> {
        u64::from_str_radix(&self.contest, 16).ok().map(Digest)
    }
}

impl GameLine<'_> {
    /// Replays the moves, and checks that they lead to the stated result.
    fn played(&self) -> Result<Played, Box<dyn std::error::Error>> {
        let game = Game::parse(self.size.parse()?, &self.moves)?;
        let winner = self.winner.map(|winner| match winner {
            Winner::First => Side::First,
            Winner::Second => Side::Second,
        });
        let agrees = match (self.reason, game.position().outcome()) {
            (Reason::Four, Some(Outcome::Win(side))) => winner == Some(side),
            (Reason::Full, Some(Outcome::Draw)) => winner.is_none(),
            (reason, None) => Reason::FORFEITS.contains(&reason) && winner.is_some(),
            _ => false,
        };
        if !agrees {
            return Err(
                "the moves do not lead to this winner and reason; mend or delete the line".into()
            );
        }
        Ok(Played {
            opening: self.opening.min(game.position().plies()),
            game,
            opener: Seat::One,
            ending: Ending {
                winner,
                reason: self.reason,
                detail: c4_text::printable(&self.detail),
            },
            time: self.microseconds.map(Duration::from_micros),
        })
    }
}

/// Checking the whole line for UTF-8 once is quicker than having each of its strings checked.
fn from_json<'a, T: Deserialize<'a>>(line: &'a [u8]) -> serde_json::Result<T> {
    str::from_utf8(line).map_or_else(|_| serde_json::from_slice(line), serde_json::from_str)
}

/// Hands the game on a line to `take`, if the line has one.
pub(super) fn read_game(
    text: &[u8],
    take: &mut impl FnMut(&Record) -> Result<(), Error>,
) -> Result<(), LineError> {
    let line = match from_json::<GameLine>(text) {
        Ok(line) if line.format == GAME_FORMAT => line,
        Ok(_) => return Header::parse(text).map(drop),
        Err(error) if Header::parse(text)?.is_game() => return Err(LineError::Malformed(error)),
        Err(_) => return Ok(()),
    };
    let played = line.played().map_err(|error| LineError::Invalid(error.to_string()))?;
    let names = [&*line.first, &*line.second];
    take(&Record { names, played: &played, origin: Origin::parse(&line.id) })
        .map_err(LineError::Refused)
}

/// The line for a game. It may carry its contest's id, and the plan.
pub(super) fn game_line(record: &Record, contest: Option<Digest>, run: Option<&Plan>) -> Vec<u8> {
    let Played { game, opening, ending, time, .. } = record.played;
    let id = record.origin.map(|Origin { run, seed, game }| format!("{run:x}-{seed}-{game}"));
    to_line(&GameLine {
        format: GAME_FORMAT,
        size: game.position().size().to_string().into(),
        first: record.names[0].into(),
        second: record.names[1].into(),
        moves: game.to_string().into(),
        winner: ending.winner.map(|side| match side {
            Side::First => Winner::First,
            Side::Second => Winner::Second,
        }),
        reason: ending.reason,
        opening: *opening,
        microseconds: time.map(|time| time.as_micros() as u64),
        detail: ending.detail.as_str().into(),
        id: id.unwrap_or_default().into(),
        contest,
        run,
    })
}

/// The line for a plan with no game.
pub(super) fn plan_line(run: &Plan) -> Vec<u8> {
    to_line(&PlanLine { format: PLAN_FORMAT, run })
}

fn to_line(line: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    serde_json::to_writer(&mut bytes, line).expect("a line is plain data");
    bytes.push(b'\n');
    bytes
}
