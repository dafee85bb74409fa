//! The state of a live tournament, and the presenter's commands that change it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::agents::Roster;
use super::saved::Saved;
use super::show::{CannotShow, Hold, MatchId, Pace, Playback};

/// What a presenter can ask for.
#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Command {
    /// Does nothing, but is refused without the right key.
    CheckKey,
    Start,
    RemoveAgent {
        name: String,
    },
    Hold {
        is_held: bool,
    },
    #[serde(untagged)]
    Playback(PlaybackCommand),
}

/// The commands that need a tournament under way.
#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum PlaybackCommand {
    Pause { is_paused: bool },
    StepForward,
    StepBack,
    Skip { featured: u64 },
    Pace { pace: Pace },
    FeatureGame { game: u64, players: [usize; 2] },
    FeatureMatch(MatchId),
}

/// Why a presenter's command was not carried out.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Declined {
    #[error("It takes two players. Wait for agents to enter, or name bots in the command.")]
    TooFewPlayers,
    #[error("The tournament has not started yet.")]
    NotStarted,
    #[error("Only an agent that is connected can be removed, and only before the start.")]
    CannotRemove,
    #[error(transparent)]
    CannotShow(#[from] CannotShow),
}

#[derive(Debug)]
pub enum Activity {
    /// Waiting for the presenter to start.
    Lobby,
    /// The contest is starting its bots.
    Loading,
    Playing(Box<Playback>),
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Lobby,
    Loading,
    Running,
    Finished,
}

#[derive(Debug, Serialize)]
pub struct Status {
    phase: Phase,
    takes_entries: bool,
    hold: Hold,
    is_paused: bool,
    pace: Pace,
}

pub struct LiveState {
    pub activity: Activity,
    pub roster: Arc<Roster>,
    /// Whether the final is to be held, until a ledger takes that over.
    pub will_hold_final: bool,
}

impl LiveState {
    pub fn playback(&mut self) -> Option<&mut Playback> {
        match &mut self.activity {
            Activity::Playing(playback) => Some(playback),
            Activity::Lobby | Activity::Loading => None,
        }
    }

    pub fn obey(&mut self, command: Command) -> Result<(), Declined> {
        match command {
            Command::CheckKey => Ok(()),
            Command::Start => self.start(),
            Command::RemoveAgent { name } => {
                self.roster.remove(&name).then_some(()).ok_or(Declined::CannotRemove)
            }
            Command::Hold { is_held } => {
                self.will_hold_final = is_held;
                Ok(self.playback().map_or(Ok(()), |playback| playback.set_hold(is_held))?)
            }
            Command::Playback(command) => {
                Ok(control(self.playback().ok_or(Declined::NotStarted)?, command)?)
            }
        }
    }

    /// Closes the entries, so that the contest can begin. A second start does nothing.
    pub fn start(&mut self) -> Result<(), Declined> {
        if matches!(self.activity, Activity::Lobby) {
            if !self.roster.close() {
                return Err(Declined::TooFewPlayers);
            }
            self.activity = Activity::Loading;
        }
        Ok(())
    }

    pub fn status(&self) -> Status {
        let before_play = Status {
            phase: Phase::Lobby,
            takes_entries: self.roster.is_open(),
            hold: if self.will_hold_final { Hold::Armed } else { Hold::Off },
            is_paused: false,
            pace: Pace::default(),
        };
        match &self.activity {
            Activity::Lobby => before_play,
            Activity::Loading => Status { phase: Phase::Loading, ..before_play },
            Activity::Playing(playback) => Status {
                phase: if playback.is_finished { Phase::Finished } else { Phase::Running },
                takes_entries: false,
                hold: playback.ledger.hold(),
                is_paused: playback.is_paused(),
                pace: playback.pace,
            },
        }
    }

    /// `earlier` brought up to date, once the presenter has started.
    pub fn to_save(&self, earlier: &Saved) -> Option<Saved> {
        let mut saved = earlier.clone();
        saved.is_final_held = matches!(self.status().hold, Hold::Armed | Hold::Holding);
        match &self.activity {
            Activity::Lobby => return None,
            // The agents are saved only once the contest has accepted them and its log.
            Activity::Loading => return Some(saved),
            // Run again, a finished tournament is shown from its start.
            Activity::Playing(playback) if playback.is_finished => {
                saved.is_under_way = false;
                saved.matches_seen.clear();
            }
            Activity::Playing(playback) => {
                saved.is_under_way = true;
                let names = playback.ledger.shown().names();
                let rounds = playback.standings.bracket.iter().flat_map(|bracket| &bracket.rounds);
                let decided =
                    rounds.flat_map(|round| &round.matches).filter(|it| it.winner.is_some());
                let pairs = decided.filter_map(|it| it.players());
                saved.matches_seen.extend(pairs.map(|pair| sorted_names(pair, names)));
            }
        }
        saved.agents = self.roster.registrations();
        Some(saved)
    }
}

/// A match as it is saved.
pub fn sorted_names(players: [usize; 2], names: &[String]) -> [String; 2] {
    let mut pair = players.map(|player| names[player].clone());
    pair.sort();
    pair
}

fn control(playback: &mut Playback, command: PlaybackCommand) -> Result<(), CannotShow> {
    match command {
        PlaybackCommand::Pause { is_paused } => playback.set_paused(is_paused),
        PlaybackCommand::StepForward => {
            playback.set_paused(true);
            playback.step_forward();
        }
        PlaybackCommand::StepBack => {
            playback.set_paused(true);
            playback.step_back();
        }
        PlaybackCommand::Skip { featured } => playback.skip(featured),
        PlaybackCommand::Pace { pace } => playback.pace = pace,
        PlaybackCommand::FeatureGame { game, players } => playback.feature_game(game, players)?,
        PlaybackCommand::FeatureMatch(id) => playback.feature_match(id)?,
    }
    Ok(())
}
