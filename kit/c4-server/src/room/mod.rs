//! One room: players come and go, and play one game after another.

mod current_game;
mod seats;
mod task;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use axum::extract::ws::Utf8Bytes;
use c4_arena::{Answer, Played, Seat};
use current_game::CurrentGame;
use seats::Seats;
pub(crate) use seats::{Outbox, Role, Ticket};
use task::Task;
use tokio::sync::broadcast;
use tokio::time::sleep;

use crate::limits;
use crate::messages::{self, Identity, Scores, ToPlayer, View};
use crate::page_messages::{Clock, RoomGame, RoomSummary, Update};
use crate::rules::{Parameters, Rules};
use crate::services::Services;

/// A room that several tasks use. Nothing waits while it is locked.
pub(crate) struct SharedRoom(Mutex<Room>);

impl SharedRoom {
    pub fn lock(&self) -> MutexGuard<'_, Room> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    WaitingForPlayers,
    Playing,
    /// A game is over, and the next has not started.
    BetweenGames {
        winner: Option<Seat>,
    },
}

pub(crate) struct Room {
    /// For the room's tasks to come back to.
    this: Weak<SharedRoom>,
    services: Arc<Services>,
    default_rules: Rules,
    rules: Rules,
    seats: Seats,
    viewers: broadcast::Sender<Utf8Bytes>,
    current: CurrentGame,
    /// Of the two who sat down last.
    scores: Scores,
    /// Newest first.
    past_games: VecDeque<RoomGame>,
    phase: Phase,
    /// Counts every change of turn or phase, so that a task can tell that it comes too late.
    step: u64,
    step_started: Instant,
    /// What ends this step if no client does: the clock, the pause, or a built-in opponent.
    step_task: Option<Task>,
}

// Players come and go.
impl Room {
    pub fn open(rules: Rules, services: Arc<Services>) -> Arc<SharedRoom> {
        Arc::new_cyclic(|this| {
            let mut room = Self {
                this: this.clone(),
                services,
                default_rules: rules.clone(),
                rules: rules.clone(),
                seats: Seats::default(),
                viewers: broadcast::Sender::new(limits::BACKLOG),
                current: CurrentGame::new(&rules, rules.opener, None),
                scores: Scores::default(),
                past_games: VecDeque::new(),
                phase: Phase::WaitingForPlayers,
                step: 0,
                step_started: Instant::now(),
                step_task: None,
            };
            room.set_rules(rules);
            SharedRoom(Mutex::new(room))
        })
    }

    /// Changes the rules of a room that has no clients.
    fn set_rules(&mut self, rules: Rules) {
        self.seats.free(Seat::Two);
        if let Some(opponent) = &rules.opponent {
            self.seats.fill(Seat::Two, &opponent.entrant().name, Role::BuiltIn, None);
        }
        self.rules = rules;
    }

    /// Gives a new player the lowest free seat. The first to come sets the rules with `query`.
    pub fn sit(
        &mut self,
        name: &str,
        role: Role,
        query: &Parameters,
        outbox: Outbox,
    ) -> Result<Ticket, String> {
        if !self.has_clients() {
            self.set_rules(self.default_rules.with(query)?);
        } else if self.rules.with(query)? != self.rules {
            let advice = "leave them out, or name another room";
            return Err(format!("this room is in use with other settings; {advice}"));
        }
        let seat = self.seats.lowest_free();
        let seat = seat.ok_or("both seats are taken; wait, or use another room: /room/NAME")?;
        let ticket = self.seats.fill(seat, name, role, Some(outbox));
        self.seats.tell_agents(&[seat], &ToPlayer::Setup { player_id: seat.number() });
        self.scores = Scores::default();
        self.current = CurrentGame::new(&self.rules, self.rules.opener, None);
        self.start_if_ready();
        Ok(ticket)
    }

    /// Gives `person` back the seat that is held for them, if there is one.
    pub fn come_back(&mut self, person: &Identity, outbox: Outbox) -> Option<Ticket> {
        self.reconnect(self.seats.held_for(person)?, person, outbox)
    }

    /// Moves the seat that `person` has in another tab to this one.
    pub fn take_over(&mut self, person: &Identity, outbox: Outbox) -> Option<Ticket> {
        self.reconnect(self.seats.in_any_tab(person)?, person, outbox)
    }

    fn reconnect(&mut self, seat: Seat, person: &Identity, outbox: Outbox) -> Option<Ticket> {
        let ticket = self.seats.reconnect(seat, person, outbox)?;
        self.start_if_ready();
        Some(ticket)
    }

    /// A connection has ended. An agent's seat is free at once, and a person's is held a while.
    pub fn disconnect(&mut self, ticket: Ticket) {
        if !self.seats.is_person(ticket) {
            return self.leave(ticket);
        }
        let this = self.this.clone();
        let expiry = Task::spawn(async move {
            sleep(limits::SEAT_HELD).await;
            if let Some(room) = this.upgrade() {
                room.lock().leave(ticket);
            }
        });
        self.seats.hold(ticket, expiry);
        self.publish();
    }

    /// Frees a seat. A game in progress has no result, but it stays on the board.
    pub fn leave(&mut self, ticket: Ticket) {
        if !self.seats.is_valid(ticket) {
            return;
        }
        self.seats.free(ticket.seat);
        self.seats.forget_rematch_requests();
        if self.phase == Phase::Playing {
            self.current.abandon(ticket.seat);
            if self.current.game().position().plies() > 0 {
                self.keep_current_game();
            }
        }
        self.next_step(Phase::WaitingForPlayers);
        self.publish();
    }

    pub fn ask_for_rematch(&mut self, ticket: Ticket) {
        if matches!(self.phase, Phase::BetweenGames { .. }) {
            self.seats.ask_for_rematch(ticket);
            self.start_if_ready();
        }
    }
}

// The course of a game.
impl Room {
    /// An `Err` says why the move changed nothing.
    pub fn play(&mut self, ticket: Ticket, answer: Answer) -> Result<(), String> {
        if !self.seats.is_valid(ticket) || self.phase == Phase::WaitingForPlayers {
            return Err("no game is in progress; wait for a state".to_owned());
        }
        self.judge(ticket.seat, answer, self.step_started.elapsed())
    }

    /// Starts a game if both players are there and ready. Either way, the viewers are told.
    fn start_if_ready(&mut self) {
        let are_both_here = Seat::BOTH.into_iter().all(|seat| self.seats.is_connected(seat));
        let opener = match self.phase {
            Phase::WaitingForPlayers if are_both_here => self.rules.opener,
            Phase::BetweenGames { .. } if are_both_here && self.seats.all_want_rematch() => {
                self.current.opener().other()
            }
            _ => return self.publish(),
        };
        self.seats.forget_rematch_requests();
        let names = self.seats.names().map(Option::unwrap_or_default);
        self.current = CurrentGame::new(&self.rules, opener, Some(names));
        self.ask_for_move();
    }

    fn ask_for_move(&mut self) {
        self.next_step(Phase::Playing);
        let View { board, valid_actions, current_turn } = self.current.view();
        let move_time = self.rules.move_time;
        let move_time_ms = move_time.map(|time| time.as_millis() as u64);
        let state = ToPlayer::State { board, valid_actions, current_turn, move_time_ms };
        self.seats.tell_agents(&Seat::BOTH, &state);
        self.publish();

        let seat = self.current.seat_to_move();
        if let Some(opponent) = self.rules.opponent.clone().filter(|_| seat == Seat::Two) {
            let services = Arc::clone(&self.services);
            let game = self.current.game().clone();
            let thinking =
                async move { services.opponents.answer(opponent, game, move_time).await };
            // It may have had to queue, so it is charged no time.
            self.after(thinking, move |room, answer| _ = room.judge(seat, answer, Duration::ZERO));
        } else if let Some(time) = move_time {
            self.after(sleep(time), move |room, ()| _ = room.judge(seat, Answer::Late, time));
        }
    }

    fn judge(&mut self, seat: Seat, answer: Answer, time: Duration) -> Result<(), String> {
        self.current.judge(seat, answer, time)?;
        match self.current.played() {
            Some(played) => self.end_game(&played),
            None => self.ask_for_move(),
        }
        Ok(())
    }

    fn end_game(&mut self, played: &Played) {
        let winner = played.winning_seat();
        self.scores.one += u64::from(winner == Some(Seat::One));
        self.scores.two += u64::from(winner == Some(Seat::Two));
        self.services.log(self.current.names_by_side(), played);
        self.keep_current_game();

        self.next_step(Phase::BetweenGames { winner });
        let message = messages::result_message(winner).to_owned();
        let board = self.current.view().board;
        let game_over = ToPlayer::GameOver { message, scores: self.scores, board };
        self.seats.tell_agents(&Seat::BOTH, &game_over);
        self.publish();
        // Programs go on after the pause. A person says when.
        if self.seats.all_want_rematch() {
            let pause = self.services.pause;
            // Even a timer of no length waits for the next millisecond.
            if pause.is_zero() {
                self.start_if_ready();
            } else {
                self.after(sleep(pause), |room, ()| room.start_if_ready());
            }
        }
    }

    fn keep_current_game(&mut self) {
        self.past_games.truncate(limits::KEPT_GAMES - 1);
        self.past_games.push_front(self.current.for_page());
    }

    fn next_step(&mut self, phase: Phase) {
        self.phase = phase;
        self.step += 1;
        self.step_started = Instant::now();
        self.step_task = None;
    }

    /// Calls `then` with what `wait` gives, unless the room is at another step by then.
    fn after<T: Send>(
        &mut self,
        wait: impl Future<Output = T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let (this, step) = (self.this.clone(), self.step);
        self.step_task = Some(Task::spawn(async move {
            let value = wait.await;
            let Some(room) = this.upgrade() else { return };
            let mut room = room.lock();
            if room.step == step {
                then(&mut room, value);
            }
        }));
    }
}

// The room as others see it.
impl Room {
    /// Whether a person or an agent has a seat, connected or not.
    pub fn has_clients(&self) -> bool {
        self.seats.has_clients()
    }

    /// Whether `person` has a seat in any tab of their browser.
    pub fn has_seat_for(&self, person: &Identity) -> bool {
        self.seats.in_any_tab(person).is_some()
    }

    pub fn has_past_games(&self) -> bool {
        !self.past_games.is_empty()
    }

    pub fn past_games(&self) -> Vec<RoomGame> {
        self.past_games.iter().cloned().collect()
    }

    pub fn last_change(&self) -> Instant {
        self.step_started
    }

    pub fn summary(&self, name: String) -> RoomSummary {
        RoomSummary {
            name,
            size: self.rules.size.to_string(),
            move_ms: self.rules.move_time.map(|time| time.as_millis()),
            names: if self.has_clients() { self.seats.names() } else { [None, None] },
            scores: self.scores,
            is_waiting: self.seats.is_somebody_waiting(),
        }
    }

    /// The room as it is, and every later update.
    pub fn watch(&self) -> (Utf8Bytes, broadcast::Receiver<Utf8Bytes>) {
        (self.update(), self.viewers.subscribe())
    }

    fn publish(&self) {
        if self.viewers.receiver_count() > 0 {
            _ = self.viewers.send(self.update());
        }
    }

    fn update(&self) -> Utf8Bytes {
        let clock = |limit: Duration| Clock {
            move_ms: limit.as_millis(),
            left_ms: limit.saturating_sub(self.step_started.elapsed()).as_millis(),
        };
        let game_over = match self.phase {
            Phase::BetweenGames { winner } => Some(messages::result_message(winner)),
            Phase::WaitingForPlayers | Phase::Playing => None,
        };
        let update = Update {
            view: self.current.view(),
            scores: self.scores,
            p1_connected: self.seats.is_connected(Seat::One),
            p2_connected: self.seats.is_connected(Seat::Two),
            game_over,
            game: self.current.for_page(),
            players: self.seats.views(),
            clock: self.rules.move_time.map(clock),
            newest_past_game: self.past_games.front().map(|game| game.id),
        };
        messages::text(&update).into()
    }
}
