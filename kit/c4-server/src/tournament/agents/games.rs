//! When an agent's game may start, and what the agent is told between its moves.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use c4_arena::{Contest, Entrant, Hosting, Played, Player, Reason, Referee, Seat};
use c4_rules::Side;

use super::link::{Link, POLL};
use super::player::{RemotePlayer, state_for, view_for};
use super::roster::{Presence, Roster};
use crate::messages::{self, Scores, ToPlayer};
use crate::network::socket::Closing;

/// The most threads that are added for games between two agents, which take none of our processor.
const MOST_EXTRA_JOBS: usize = 16;

/// The games that agents are playing. An agent goes by its place on the roster, and a player by
/// its place among the contest's entrants, where the agents follow the local bots.
pub struct AgentGames {
    roster: Arc<Roster>,
    local_bots: usize,
    /// How many games with a local bot may run at once.
    local_jobs: usize,
    agent_by_name: HashMap<String, usize>,
    move_time: Option<Duration>,
    return_time: Duration,
    interrupt: Arc<AtomicBool>,
    running: Mutex<Running>,
    game_ended: Condvar,
}

#[derive(Default)]
struct Running {
    /// Each agent that is in a game, with the connection that it had when the game began.
    links: HashMap<usize, Option<Arc<Link>>>,
    /// The games that have a local bot in them.
    local_games: usize,
    /// The wins of each agent, and of each opponent against it.
    scores: HashMap<(usize, usize), Scores>,
}

/// Whether an agent's next game can start.
enum Readiness {
    /// With this connection. Without one, the agent forfeits.
    Ready(Option<Arc<Link>>),
    Wait,
}

impl AgentGames {
    /// Adds the agents of a closed roster to `contest`. Their games in a log stay theirs for as
    /// long as `identity` is the same.
    pub fn join(
        contest: &mut Contest,
        roster: Arc<Roster>,
        identity: &str,
        return_time: Duration,
    ) -> Arc<Self> {
        let names: Vec<String> = roster.registrations().into_iter().map(|it| it.name).collect();
        let games = Arc::new(Self {
            roster,
            local_bots: contest.entrants.len(),
            local_jobs: contest.jobs,
            agent_by_name: names.iter().cloned().zip(0..).collect(),
            move_time: contest.series.move_time,
            return_time,
            interrupt: Arc::clone(&contest.hosting.interrupt),
            running: Mutex::default(),
            game_ended: Condvar::new(),
        });
        let entrants = names.iter().enumerate().map(|(agent, name)| {
            let games = Arc::clone(&games);
            let make = move |_: &Hosting| games.player(agent);
            Entrant::custom(name, identity, make).with_empty_board()
        });
        contest.entrants.extend(entrants);
        contest.jobs += names.len().div_ceil(2).min(MOST_EXTRA_JOBS);
        games
    }

    fn player(self: &Arc<Self>, agent: usize) -> Box<dyn Player> {
        let games = Arc::clone(self);
        Box::new(RemotePlayer::new(move || games.link_of(agent), Arc::clone(&self.interrupt)))
    }

    fn running(&self) -> MutexGuard<'_, Running> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn link_of(&self, agent: usize) -> Option<Arc<Link>> {
        self.running().links.get(&agent).cloned().flatten()
    }

    fn agent(&self, player: usize) -> Option<usize> {
        player.checked_sub(self.local_bots)
    }

    fn has_local_bot(&self, pair: [usize; 2]) -> bool {
        pair.iter().any(|&player| self.agent(player).is_none())
    }

    /// Waits until both players can play, and reserves them until [`Self::end`]. Both are taken in
    /// one step, so two games cannot each hold a player that the other waits for.
    pub fn begin(&self, pair: [usize; 2]) {
        let needs_local_job = self.has_local_bot(pair);
        let mut running = self.running();
        loop {
            let agents = pair.into_iter().filter_map(|player| self.agent(player));
            let reserve = |agent| match self.readiness(agent, &running) {
                Readiness::Ready(link) => Some((agent, link)),
                Readiness::Wait => None,
            };
            let links: Option<Vec<_>> = agents.map(reserve).collect();
            let has_room = !needs_local_job || running.local_games < self.local_jobs;
            if let Some(links) = links.filter(|_| has_room) {
                running.links.extend(links);
                running.local_games += usize::from(needs_local_job);
                return;
            }
            let woken = self.game_ended.wait_timeout(running, POLL);
            running = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn readiness(&self, agent: usize, running: &Running) -> Readiness {
        if running.links.contains_key(&agent) {
            return Readiness::Wait;
        } else if self.interrupt.load(Ordering::Relaxed) {
            // The contest starts no game now.
            return Readiness::Ready(None);
        }
        let link = match self.roster.presence(agent) {
            Presence::Connected(link) => link,
            Presence::Away(since) if since.elapsed() < self.return_time => return Readiness::Wait,
            Presence::Away(_) => return Readiness::Ready(None),
        };
        match link.overdue_for() {
            None => Readiness::Ready(Some(link)),
            Some(overdue) => {
                if overdue >= self.return_time {
                    let reason = "its move never came; connect again to play the other games";
                    self.roster.disconnect(&link, Closing::for_now(reason));
                }
                Readiness::Wait
            }
        }
    }

    /// Sends the position to an agent whose opponent is to move. The agent that is to move gets
    /// its own copy when it is asked, so neither gets one twice.
    pub fn show_turn(&self, names: [&str; 2], referee: &Referee) {
        let waiting = referee.game().position().turn().other();
        let agent = self.agent_by_name.get(names[referee.seat_of(waiting)]);
        if let Some(link) = agent.and_then(|&agent| self.link_of(agent)) {
            link.send(&state_for(waiting, referee.game(), self.move_time));
        }
    }

    /// Tells the agents of `pair` how their game ended, if it has a result, and frees them.
    pub fn end(&self, pair: [usize; 2], played: Option<&Played>) {
        let mut running = self.running();
        running.local_games -= usize::from(self.has_local_bot(pair));
        for seat in Seat::BOTH {
            let Some(agent) = self.agent(pair[seat]) else { continue };
            let link = running.links.remove(&agent).flatten();
            let Some(played) = played else { continue };
            let side = if played.opener == seat { Side::First } else { Side::Second };
            let scores = running.scores.entry((agent, pair[seat.other()])).or_default();
            let messages = ending_for(side, played, scores);
            if let Some(link) = link {
                messages.iter().for_each(|message| link.send(message));
            }
        }
        self.game_ended.notify_all();
    }
}

/// Counts `played` in `scores`, and gives the messages for the agent who played `side`.
fn ending_for(side: Side, played: &Played, scores: &mut Scores) -> Vec<ToPlayer> {
    let ending = &played.ending;
    let winner = ending.winner.map(|winner| if winner == side { Seat::One } else { Seat::Two });
    scores.one += u64::from(winner == Some(Seat::One));
    scores.two += u64::from(winner == Some(Seat::Two));

    let mut messages = Vec::new();
    if winner == Some(Seat::Two) && Reason::FORFEITS.contains(&ending.reason) {
        messages.push(ToPlayer::Error { message: format!("forfeit: {}", ending.detail) });
    }
    messages.push(ToPlayer::GameOver {
        message: messages::result_message(winner).to_owned(),
        scores: *scores,
        board: view_for(side, &played.game).board,
    });
    messages
}
