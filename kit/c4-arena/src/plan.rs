//! The plan of a contest: all that decides its schedule. A log keeps it in the field `run`.
//!
//! These types are stored, and hashed into ids. Keep the names and the order of their fields.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::results::{SeededBy, Sprt};
use crate::{Identity, MOST_PLAYERS};

/// The version of these records, and of the schedule that is drawn up from them.
pub(crate) const VERSION: u32 = 1;

/// The most games that one pair may play.
pub const MOST_GAMES: u64 = 1_000_000_000;

/// One run of a contest. The last plan in a log says which of its games count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub version: u32,
    /// It stays the same when bots change, join or leave.
    pub contest: Digest,
    /// Milliseconds since 1970. Of several shards' plans, the newest names the current bots.
    pub started: u64,
    pub seed: u64,
    pub conditions: Conditions,
    pub rounds: u16,
    pub shard: Shard,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
    pub players: Vec<PlannedPlayer>,
    /// In a knockout, the players from the top seed down.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seeds: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub continues: Option<OldRun>,
    /// `None` if no player is a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<BotLimits>,
    /// Of each player or folder that the command named.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<Digest>,
    /// Those of the arguments that were paths. The others may be commands that hold secrets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

/// What one run allowed its programs. It is in no id, so it may differ from shard to shard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BotLimits {
    /// In bytes.
    pub memory: u64,
    pub start_microseconds: u64,
    pub confined: bool,
    /// The names of the variables that were passed on to confined bots.
    pub variables: BTreeSet<String>,
}

impl BotLimits {
    /// Whether these allow anything that `other` does not.
    pub fn allow_more_than(&self, other: &Self) -> bool {
        let sees_more = !self.confined || !self.variables.is_subset(&other.variables);
        self.memory > other.memory
            || self.start_microseconds > other.start_microseconds
            || (other.confined && sees_more)
    }
}

/// The settings that all the games of one contest share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Conditions {
    pub format: FormatKind,
    /// For each pair.
    pub games: u64,
    pub sizes: Vec<String>,
    pub move_microseconds: Option<u64>,
    /// Whether Kaggle bots have Kaggle's clock in place of the move time.
    pub kaggle_clock: bool,
    pub openings: OpeningsFor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FormatKind {
    RoundRobin,
    Gauntlet,
    Swiss,
    Knockout(SeededBy),
}

/// Which pairs start from balanced openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OpeningsFor {
    Nobody,
    /// Those in which neither bot needs the empty board.
    ThoseWhoCan,
    Everybody,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PlannedPlayer {
    pub name: String,
    /// See [`PlannedPlayer::identity_of`].
    pub identity: Digest,
    /// Whether this version has loaded, in this run or an earlier one. Only then is it paired.
    pub has_loaded: bool,
    /// Whether [`BotLimits`] apply to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_program: bool,
    /// Why it did not load in this run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// A run that c4 0.1.0 began. That version gave all the games of a run one digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OldRun {
    pub digest: Digest,
    /// The players whose games in that run still count: from the name then to the name now.
    pub unchanged: BTreeMap<String, String>,
}

/// One of several parts of a tournament, each with about the same number of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `of`.
    pub number: u32,
    /// How many parts there are.
    pub of: u32,
}

impl Shard {
    /// All the games.
    pub(crate) const WHOLE: Self = Self { number: 1, of: 1 };
}

impl PlannedPlayer {
    /// A digest of a player's name and of all that may change how it plays. Ids rest on the stored
    /// digest, so a log still reads the same when its names have been replaced.
    pub fn identity_of(name: &str, identity: Identity) -> Digest {
        Digest::of(&(VERSION, name, identity.to_string()))
    }
}

impl FormatKind {
    /// Whether later pairs depend on earlier results.
    pub fn has_rounds(self) -> bool {
        matches!(self, Self::Swiss | Self::Knockout(_))
    }
}

impl Conditions {
    /// The id of a new contest between the players that `label` stands for.
    pub fn contest_id(&self, seed: u64, label: &[String]) -> Digest {
        #[derive(Serialize)]
        struct ContestRecord<'a> {
            version: u32,
            conditions: &'a Conditions,
            seed: u64,
            label: &'a [String],
        }
        Digest::of(&ContestRecord { version: VERSION, conditions: self, seed, label })
    }
}

impl Plan {
    /// The players that are paired.
    pub fn field(&self) -> Vec<usize> {
        (0..self.players.len()).filter(|&player| self.players[player].has_loaded).collect()
    }

    pub fn player_named(&self, name: &str) -> Option<&PlannedPlayer> {
        self.players.iter().find(|player| player.name == name)
    }

    /// The id of one meeting of two players, counted from 0. It names these versions of these two
    /// and no other player, so their games stay good whatever becomes of the rest.
    pub fn pairing_id(&self, pair: [usize; 2], meeting: u64) -> Digest {
        #[derive(Serialize)]
        struct PairingRecord {
            version: u32,
            contest: Digest,
            players: [Digest; 2],
            meeting: u64,
        }
        let mut players = pair.map(|player| self.players[player].identity);
        players.sort();
        Digest::of(&PairingRecord { version: VERSION, contest: self.contest, players, meeting })
    }

    /// Whether `other` differs only in its date and in the wording of load failures.
    pub fn is_like(&self, other: &Self) -> bool {
        let essentials = |plan: &Self| {
            let mut plan = Self { started: 0, ..plan.clone() };
            let problems = plan.players.iter_mut().filter_map(|player| player.problem.as_mut());
            problems.for_each(String::clear);
            plan
        };
        essentials(self) == essentials(other)
    }

    /// Checks a plan that was read from a log.
    pub fn check(&self) -> Result<(), &'static str> {
        if self.version != VERSION {
            return Err("a later c4 wrote this record of a run; upgrade c4");
        }
        let mut sorted_seeds = self.seeds.clone();
        sorted_seeds.sort_unstable();
        let is_knockout = matches!(self.conditions.format, FormatKind::Knockout(_));
        let is_sound = (1..=MOST_GAMES).contains(&self.conditions.games)
            && !self.conditions.sizes.is_empty()
            && (1..=self.shard.of).contains(&self.shard.number)
            && self.players.len() <= MOST_PLAYERS
            && self.field().len() >= 2
            && (!is_knockout || sorted_seeds == self.field());
        if is_sound { Ok(()) } else { Err("its record of the run is damaged; restore the log") }
    }
}

/// How the players of one plan differ from those of another, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Those who are in both, in different versions.
    pub changed: Vec<String>,
    /// Those who are only in the later plan.
    pub added: Vec<String>,
    /// Those who are only in the earlier plan.
    pub removed: Vec<String>,
}

impl Changes {
    pub(crate) fn between(earlier: &Plan, later: &Plan) -> Self {
        let mut changes = Self::default();
        for player in &later.players {
            let name = c4_text::clean_name(&player.name);
            match earlier.player_named(&player.name) {
                None => changes.added.push(name),
                Some(before) if before.identity != player.identity => changes.changed.push(name),
                Some(_) => {}
            }
        }
        let removed = earlier.players.iter().filter(|old| later.player_named(&old.name).is_none());
        changes.removed = removed.map(|player| c4_text::clean_name(&player.name)).collect();
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{"version":1,"contest":"00000000000000ab","started":5,"seed":1,"conditions":{"format":{"knockout":"lot"},"games":10,"sizes":["7x6"],"move_microseconds":50000,"kaggle_clock":false,"openings":"those_who_can"},"rounds":1,"shard":{"number":1,"of":1},"players":[{"name":"bob","identity":"0000000000000002","has_loaded":true},{"name":"ada","identity":"0000000000000001","has_loaded":true},{"name":"cy","identity":"0000000000000003","has_loaded":false,"problem":"SyntaxError"}],"seeds":[1,0]}"#;

    /// If this fails, users' logs would be orphaned.
    #[test]
    fn the_stored_form_and_the_ids_never_change() {
        let plan: Plan = serde_json::from_str(STORED).unwrap();
        assert_eq!(plan.check(), Ok(()));
        assert_eq!(serde_json::to_string(&plan).unwrap(), STORED);
        let contest = plan.conditions.contest_id(1, &["bots".to_owned()]);
        assert_eq!(contest.to_string(), "962c3c3ffd07d409");
        assert_eq!(plan.pairing_id([0, 1], 0).to_string(), "31d2a9a0608898b9");
        assert_eq!(PlannedPlayer::identity_of("ada", Identity(1)).to_string(), "b09ba5b4c0055b7e");
        assert_eq!(plan.pairing_id([1, 0], 0), plan.pairing_id([0, 1], 0));
    }
}
