//! A tournament that is served while it is played.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use c4_arena::{Contest, Counted, Event, Observer, Report};
use tokio::runtime::Runtime;
use tokio::sync::Mutex;

use super::agents::{AgentGames, Roster};
use super::director::{Director, News};
use super::feed::Feed;
use super::invitation::Invitation;
use super::page::USUAL_TITLE;
use super::reviewer::review_featured_games;
use super::routes::{Shared, router};
use super::saved::Saved;
use super::state::{Activity, LiveState};
use crate::network::Listeners;
use crate::{Addresses, Error, Network};

const POLL: Duration = Duration::from_millis(30);

/// How to serve a tournament.
#[derive(Clone, Debug)]
pub struct LiveOptions {
    /// Where to listen.
    pub network: Network,
    /// The page's heading.
    pub title: String,
    /// The contest's game log. What else a killed run needs to resume is kept beside it.
    pub log: Option<PathBuf>,
    /// How long an agent's games wait for it after it has dropped.
    pub return_time: Duration,
}

impl Default for LiveOptions {
    fn default() -> Self {
        let title = USUAL_TITLE.to_owned();
        Self { network: Network::default(), title, log: None, return_time: Duration::from_secs(60) }
    }
}

/// What an earlier run with the same log means for this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resumption {
    /// Nothing: agents can enter, and the presenter starts.
    None,
    /// It was stopped. This run goes on from there as soon as its agents are back.
    UnderWay {
        /// How many agents it had.
        agents: usize,
    },
    /// It had agents, and was shown to its end. It can be shown again, but nobody can enter it.
    Finished,
}

/// The page of a tournament, and its door for agents. It is served until this is dropped.
///
/// Give it to [`Contest::run`] as the observer.
pub struct LiveTournament {
    shared: Arc<Shared>,
    news: mpsc::Sender<News>,
    addresses: Addresses,
    resumption: Resumption,
    agents_identity: String,
    return_time: Duration,
    /// `None` until the start, and if no agent entered.
    agent_games: Option<Arc<AgentGames>>,
    interrupt: Arc<AtomicBool>,
    _runtime: Runtime,
}

impl LiveTournament {
    /// Opens the lobby for `contest`, whose entrants so far are the bots on this machine.
    /// `tell` gets a sentence for the presenter when an agent comes or goes, and any warning.
    pub fn open(
        options: LiveOptions,
        contest: &Contest,
        tell: impl Fn(String) + Clone + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let LiveOptions { network, title, log, return_time } = options;
        let listeners = Listeners::bind(network)?;
        let addresses = listeners.addresses();
        let saved =
            log.as_deref().map(Saved::read).transpose()?.flatten().unwrap_or_else(Saved::new);
        let resumption = match saved.agents.len() {
            agents if saved.is_under_way => Resumption::UnderWay { agents },
            0 => Resumption::None,
            _ => Resumption::Finished,
        };

        let local_names: Vec<_> = contest.entrants.iter().map(|it| it.name.clone()).collect();
        if let Some(agent) = saved.agents.iter().find(|agent| local_names.contains(&agent.name)) {
            return Err(Error::NameTaken(agent.name.clone()));
        }
        let earlier_agents = (resumption != Resumption::None).then(|| saved.agents.clone());
        let (tell_of_agent, interrupt) = (tell.clone(), Arc::clone(&contest.hosting.interrupt));
        let roster = Arc::new(Roster::new(local_names.clone(), earlier_agents, move |news| {
            // When the server stops, every agent is disconnected. That is no news.
            if !interrupt.load(Ordering::Relaxed) {
                tell_of_agent(news);
            }
        }));
        let state = LiveState {
            activity: Activity::Lobby,
            roster: Arc::clone(&roster),
            will_hold_final: saved.is_final_held,
        };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            roster,
            feed: Feed::default(),
            presenter_key: saved.presenter_key.clone(),
        });

        let runtime = Runtime::new()?;
        runtime.block_on(async { listeners.spawn(router(Arc::clone(&shared))) })?;
        let (news, news_for_director) = mpsc::channel();
        let agents_identity = saved.agents_identity.clone();
        let director = Director {
            shared: Arc::clone(&shared),
            news: news_for_director,
            title,
            invitation: Invitation::new(addresses.clone()),
            local_names,
            saved,
            saved_path: log.as_deref().map(Saved::path_for),
            warn: Box::new(move |text| tell(format!("warning: {text}"))),
        };
        thread::Builder::new().spawn(|| director.run())?;
        let for_reviewer = Arc::downgrade(&shared);
        thread::Builder::new().spawn(move || review_featured_games(&for_reviewer))?;

        Ok(Self {
            shared,
            news,
            addresses,
            resumption,
            agents_identity,
            return_time,
            agent_games: None,
            interrupt: Arc::clone(&contest.hosting.interrupt),
            _runtime: runtime,
        })
    }

    /// Where the page is, and where agents connect.
    pub fn addresses(&self) -> &Addresses {
        &self.addresses
    }

    /// The page with the presenter's controls. Whoever has this link can use them.
    pub fn presenter_link(&self) -> String {
        format!("{}#presenter={}", self.addresses.page, self.shared.presenter_key)
    }

    /// What an earlier run with the same log means for this one.
    pub fn resumption(&self) -> Resumption {
        self.resumption
    }

    /// Waits for the start, and adds the agents that have entered to `contest`. Returns `false` if
    /// the contest is interrupted first.
    ///
    /// The presenter starts on the page. So does `wants_start`, which is asked again and again
    /// while there are enough players.
    pub fn wait_for_start(
        &mut self,
        contest: &mut Contest,
        mut wants_start: impl FnMut() -> bool,
    ) -> bool {
        let roster = &self.shared.roster;
        let is_resuming = matches!(self.resumption, Resumption::UnderWay { .. });
        let has_started = self.wait_until(|state| {
            let has_players = roster.players() >= 2;
            if has_players && (wants_start() || is_resuming && roster.are_all_connected()) {
                // If an agent has just left, the wait goes on.
                _ = state.start();
            }
            !matches!(state.activity, Activity::Lobby)
        });
        if has_started && !roster.registrations().is_empty() {
            let (roster, identity) = (Arc::clone(roster), &self.agents_identity);
            self.agent_games = Some(AgentGames::join(contest, roster, identity, self.return_time));
        }
        has_started
    }

    /// Gives the page the final standings. It shows them once the room has seen all the results.
    pub fn finish(&self, report: &Report) {
        self.post(News::Ended(Box::new(report.standings().clone())));
    }

    /// Waits until the room has seen all the results, or the contest is interrupted. `if_waiting`
    /// is called once if some are still to be shown.
    pub fn wait_until_seen(&self, if_waiting: impl FnOnce()) {
        let mut if_waiting = Some(if_waiting);
        self.wait_until(|state| {
            let Some(playback) = state.playback() else { return false };
            if let Some(call) = if_waiting.take_if(|_| playback.ledger.has_unseen_games()) {
                call();
            }
            playback.is_finished
        });
    }

    /// Serves until the contest is interrupted.
    pub fn wait_for_interrupt(&self) {
        self.wait_until(|_| false);
    }

    /// Says whether `is_done` came true before an interrupt.
    fn wait_until(&self, mut is_done: impl FnMut(&mut LiveState) -> bool) -> bool {
        while !self.interrupt.load(Ordering::Relaxed) {
            if is_done(&mut self.shared.state.blocking_lock()) {
                return true;
            }
            thread::sleep(POLL);
        }
        false
    }

    fn post(&self, news: News) {
        // Whatever becomes of the page, the games go on into the log.
        _ = self.news.send(news);
    }

    fn post_game(&self, game: &Counted, is_from_log: bool) {
        let played = game.record.played.clone();
        self.post(News::Game { players: game.players, played, is_from_log });
    }
}

impl Observer for LiveTournament {
    fn observe(&self, event: Event<'_>) {
        match (event, &self.agent_games) {
            (Event::Started(results), _) => {
                self.post(News::Started(Box::new(results.clone())));
                // The director saves as it takes this in. No game may reach the log before that,
                // or a killed run would not know whose games it has.
                self.wait_until(|state| state.playback().is_some());
            }
            (Event::Logged(game), _) => self.post_game(game, true),
            (Event::Finished(game), _) => self.post_game(game, false),
            (Event::GameStarts { pair }, Some(games)) => games.begin(pair),
            (Event::Turn { names, referee }, Some(games)) => games.show_turn(names, referee),
            (Event::GameEnds { pair, played }, Some(games)) => games.end(pair, played),
            _ => {}
        }
    }
}
