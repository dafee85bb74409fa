//! The thread that keeps the page up to date: it takes in results, moves the show on, saves what a
//! resumed run needs, and publishes. All that happens here, so the games' threads only post news.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use c4_arena::{Played, Results, Standings};

use super::feed::Parts;
use super::invitation::Invitation;
use super::routes::Shared;
use super::saved::Saved;
use super::show::{Ledger, Playback};
use super::state::{Activity, LiveState, sorted_names};
use super::views::{Setup, StandingsView, names_not_loaded};

const TICK: Duration = Duration::from_millis(40);
/// After working out a league's standings, the director waits this many times as long as that took.
/// So with hundreds of players too, ratings take little of the processor from the bots.
const REST_AFTER_STANDINGS: u32 = 30;
const SHORTEST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(5);

/// What the contest tells the director.
#[allow(
    clippy::large_enum_variant,
    reason = "nearly all news is games; a box would only cost time"
)]
pub enum News {
    /// With no games yet.
    Started(Box<Results>),
    /// `is_from_log` if an earlier run played it.
    Game { players: [usize; 2], played: Played, is_from_log: bool },
    /// The standings of all the games, with accuracy.
    Ended(Box<Standings>),
}

pub struct Director {
    pub shared: Arc<Shared>,
    pub news: Receiver<News>,
    pub title: String,
    pub invitation: Invitation,
    pub local_names: Vec<String>,
    pub saved: Saved,
    pub saved_path: Option<PathBuf>,
    pub warn: Box<dyn Fn(String) + Send>,
}

/// What the director remembers from one tick to the next.
struct Progress {
    final_standings: Option<Standings>,
    standings_due: Instant,
    /// Whether viewers lack the latest standings.
    are_standings_new: bool,
}

impl Director {
    /// Runs until the sender of the news is dropped.
    pub fn run(mut self) {
        let mut progress = Progress {
            final_standings: None,
            standings_due: Instant::now(),
            are_standings_new: true,
        };
        let shared = Arc::clone(&self.shared);
        loop {
            let mut state = shared.state.blocking_lock();
            let is_contest_there = self.take_news(&mut state, &mut progress);
            if let Some(playback) = state.playback() {
                progress.update_standings(playback);
                playback.advance();
                // A featured game that has just ended may have changed the bracket.
                progress.update_standings(playback);
            }
            self.save(&state);
            let with_standings = std::mem::take(&mut progress.are_standings_new);
            shared.feed.publish(|parts| self.describe(&state, with_standings, parts));
            drop(state);
            if !is_contest_there {
                return;
            }
            thread::sleep(TICK);
        }
    }

    /// Says whether more news can come.
    fn take_news(&self, state: &mut LiveState, progress: &mut Progress) -> bool {
        let deadline = Instant::now() + TICK;
        loop {
            match self.news.try_recv() {
                Err(error) => return error == TryRecvError::Empty,
                Ok(News::Started(results)) => {
                    let ledger = Ledger::new(*results, state.will_hold_final);
                    state.activity = Activity::Playing(Box::new(Playback::new(ledger)));
                    progress.are_standings_new = true;
                }
                Ok(News::Game { players, played, is_from_log }) => {
                    let Some(Playback { ledger, .. }) = state.playback() else { continue };
                    ledger.add(players, played);
                    if is_from_log && self.was_seen(players, ledger) {
                        ledger.reveal_match(players);
                    }
                }
                Ok(News::Ended(standings)) => progress.final_standings = Some(*standings),
            }
            // Quick bots can send games as fast as they are taken in.
            if Instant::now() > deadline {
                return true;
            }
        }
    }

    /// Whether an earlier run showed the room this match.
    fn was_seen(&self, players: [usize; 2], ledger: &Ledger) -> bool {
        let seen = &self.saved.matches_seen;
        ledger.is_knockout() && seen.contains(&sorted_names(players, ledger.shown().names()))
    }

    fn save(&mut self, state: &LiveState) {
        let Some(saved) = state.to_save(&self.saved).filter(|saved| *saved != self.saved) else {
            return;
        };
        if let Some(path) = &self.saved_path
            && let Err(error) = saved.write(path)
        {
            let path = path.display();
            (self.warn)(format!(
                "cannot write {path}: {error}; if this run is killed, it will not resume where it was"
            ));
        }
        self.saved = saved;
    }

    fn describe(&self, state: &LiveState, with_standings: bool, parts: &mut Parts) {
        let playback = match &state.activity {
            Activity::Playing(playback) => Some(playback),
            Activity::Lobby | Activity::Loading => None,
        };
        parts.set("status", &state.status());
        parts.set("agents", &state.roster.views());
        if let Some(playback) = playback {
            parts.set("featured", &playback.view());
        }
        if !with_standings {
            return;
        }
        let standings = playback.map(|playback| &playback.standings);
        let setup = Setup {
            title: &self.title,
            names: playback.map_or(&self.local_names, |playback| playback.ledger.shown().names()),
            not_loaded: standings.map(names_not_loaded).unwrap_or_default(),
            notices: standings.map_or(&[], |standings| &standings.notices),
            invitation: Some(&self.invitation),
        };
        parts.set("setup", &setup);
        parts.set("standings", &standings.map(StandingsView::new).unwrap_or_default());
        parts.set("bracket", &standings.and_then(|standings| standings.bracket.as_ref()));
    }
}

impl Progress {
    fn update_standings(&mut self, playback: &mut Playback) {
        let ledger = &playback.ledger;
        if let Some(standings) = self.final_standings.take_if(|_| !ledger.has_unseen_games()) {
            playback.standings = standings;
            playback.is_finished = true;
            self.are_standings_new = true;
            return;
        }
        let are_stale = playback.standings.games != ledger.shown().games();
        // A knockout's results come out with the featured game, and must not lag behind it.
        let started = Instant::now();
        if are_stale && (ledger.is_knockout() || started >= self.standings_due) {
            playback.standings = ledger.shown().standings();
            let rest = started.elapsed() * REST_AFTER_STANDINGS;
            self.standings_due = Instant::now() + rest.clamp(SHORTEST_REST, LONGEST_REST);
            self.are_standings_new = true;
        }
    }
}
