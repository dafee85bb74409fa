//! One room: two seats, its viewers, and one game after another.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use axum::extract::ws::Utf8Bytes;
use c4_arena::{Answer, Played, Record, Referee, Settings, clean_name};
use c4_rules::{Game, Side};
use serde_json::{Value, json};
use tokio::sync::{broadcast, mpsc};
use tokio::task::AbortHandle;

use crate::lobby::Services;
use crate::messages::{self, Scores, ToPlayer, Update, View};
use crate::{Rules, limits};

/// A room that several tasks use. Nothing waits while it is locked.
pub(crate) struct Shared(Mutex<Room>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Room> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The right to a seat. It lapses when another connection takes that seat.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    seat: usize,
    number: u64,
}

struct Seat {
    name: String,
    ticket: u64,
    /// `None` for a built-in opponent, and for a person whose connection has dropped.
    outbox: Option<mpsc::Sender<Utf8Bytes>>,
    /// Only a person has one.
    secret: Option<String>,
    is_ready: bool,
    /// Gives the seat up if the person does not come back.
    _expiry: Option<Task>,
}

/// A task that is cancelled when this is dropped.
struct Task(AbortHandle);

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(PartialEq)]
enum Phase {
    Waiting,
    Playing,
    Pausing,
    /// The pause is over, but a person has not asked for the next game yet.
    Paused,
}

pub(crate) struct Room {
    me: Weak<Shared>,
    services: Arc<Services>,
    rules: Rules,
    seats: [Option<Seat>; 2],
    tickets: u64,
    viewers: broadcast::Sender<Utf8Bytes>,
    phase: Phase,
    referee: Referee,
    /// Counts every change of turn or phase, so that a task can tell if it has been overtaken.
    step: u64,
    /// What ends this step if no client does: the clock, the pause, or a built-in opponent.
    pending: Option<Task>,
    pub last_step: Instant,
    time: [Duration; 2],
    scores: Scores,
    games_played: u64,
    history: VecDeque<([String; 2], Played)>,
}

impl Room {
    pub fn open(rules: Rules, services: Arc<Services>) -> Arc<Shared> {
        Arc::new_cyclic(|me| {
            let mut room = Self {
                me: me.clone(),
                services,
                referee: Referee::new(Game::new(rules.size), Settings::default()),
                rules: rules.clone(),
                seats: [None, None],
                tickets: 0,
                viewers: broadcast::Sender::new(limits::BACKLOG),
                phase: Phase::Waiting,
                step: 0,
                pending: None,
                last_step: Instant::now(),
                time: Default::default(),
                scores: Scores::default(),
                games_played: 0,
                history: VecDeque::new(),
            };
            room.set_rules(rules);
            Shared(Mutex::new(room))
        })
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether any client has a seat.
    pub fn has_players(&self) -> bool {
        self.seats.iter().flatten().any(|seat| seat.ticket > 0)
    }

    /// Changes the rules of a room that has no players.
    pub fn set_rules(&mut self, rules: Rules) {
        let seat = |name: &str| Seat {
            name: name.to_owned(),
            ticket: 0,
            outbox: None,
            secret: None,
            is_ready: true,
            _expiry: None,
        };
        self.seats = [None, rules.opponent.as_ref().map(|opponent| seat(&opponent.0.name))];
        (self.rules, self.scores) = (rules, Scores::default());
        self.clear_board(self.rules.opener);
    }

    /// The room as it is, and every later update.
    pub fn watch(&self) -> (Utf8Bytes, broadcast::Receiver<Utf8Bytes>) {
        (self.update(), self.viewers.subscribe())
    }

    /// Gives a client its old seat back, or else the lowest free one.
    pub fn sit(
        &mut self,
        name: &str,
        secret: Option<String>,
        outbox: mpsc::Sender<Utf8Bytes>,
    ) -> Option<Ticket> {
        let own = self.seats.iter().position(|seat| {
            secret.is_some() && seat.as_ref().is_some_and(|seat| seat.secret == secret)
        });
        let seat = own.or_else(|| self.seats.iter().position(Option::is_none))?;
        let name = Some(clean_name(name))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| format!("Player {}", seat + 1));
        // A log tells players apart by name.
        let is_taken = self.seats[1 - seat].as_ref().is_some_and(|other| other.name == name);
        let name = if is_taken { format!("{name}-2") } else { name };
        self.tickets += 1;
        let is_ready = secret.is_none();
        self.seats[seat] = Some(Seat {
            name,
            ticket: self.tickets,
            outbox: Some(outbox),
            secret,
            is_ready,
            _expiry: None,
        });
        self.tell(seat, messages::text(&ToPlayer::Setup { player_id: seat as u8 + 1 }).into());
        if self.phase == Phase::Waiting && self.seats.iter().all(Option::is_some) {
            self.start_game(self.rules.opener);
        } else {
            self.publish();
        }
        Some(Ticket { seat, number: self.tickets })
    }

    fn seat(&mut self, ticket: Ticket) -> Option<&mut Seat> {
        self.seats[ticket.seat].as_mut().filter(|seat| seat.ticket == ticket.number)
    }

    /// A connection has ended. An agent's seat is free at once, and a person's is held a while.
    pub fn disconnect(&mut self, ticket: Ticket) {
        let me = self.me.clone();
        let Some(seat) = self.seat(ticket).filter(|seat| seat.secret.is_some()) else {
            return self.leave(ticket);
        };
        let expiry = tokio::spawn(async move {
            tokio::time::sleep(limits::SEAT_HELD).await;
            me.upgrade().inspect(|room| room.lock().leave(ticket));
        });
        (seat.outbox, seat._expiry) = (None, Some(Task(expiry.abort_handle())));
        self.publish();
    }

    /// Frees a seat. A game in progress has no result.
    pub fn leave(&mut self, ticket: Ticket) {
        if self.seat(ticket).is_some() {
            self.seats[ticket.seat] = None;
            self.clear_board(self.rules.opener);
        }
    }

    pub fn ready(&mut self, ticket: Ticket) {
        let is_over = self.referee.ending().is_some();
        if let Some(seat) = self.seat(ticket).filter(|_| is_over) {
            seat.is_ready = true;
            self.start_next_if_ready();
        }
    }

    /// An `Err` says why the move changed nothing.
    pub fn play(&mut self, ticket: Ticket, answer: Answer) -> Result<(), String> {
        if self.seat(ticket).is_none() || self.phase == Phase::Waiting {
            return Err("no game is in progress; wait for a state".to_owned());
        }
        self.judge(ticket.seat, answer, self.last_step.elapsed())
    }

    fn judge(&mut self, seat: usize, answer: Answer, time: Duration) -> Result<(), String> {
        let side = self.referee.game().position().turn();
        self.referee.judge(seat, answer, time)?;
        self.time[side as usize] += time;
        if self.referee.ending().is_some() {
            self.end_game()
        } else {
            self.ask_for_move()
        }
        Ok(())
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.pending, self.last_step) = (phase, None, Instant::now());
        self.step += 1;
    }

    /// Calls `then` with what `wait` gives, unless the room has moved on by then.
    fn when<T: Send>(
        &mut self,
        wait: impl Future<Output = T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let (me, step) = (self.me.clone(), self.step);
        let task = tokio::spawn(async move {
            let value = wait.await;
            if let Some(room) = me.upgrade()
                && let mut room = room.lock()
                && room.step == step
            {
                then(&mut room, value);
            }
        });
        self.pending = Some(Task(task.abort_handle()));
    }

    fn set_board(&mut self, opener: usize) {
        let settings = Settings { opener, move_time: self.rules.move_time, forgives_illegal: true };
        (self.referee, self.time) =
            (Referee::new(Game::new(self.rules.size), settings), Default::default());
    }

    fn clear_board(&mut self, opener: usize) {
        self.set_board(opener);
        self.enter(Phase::Waiting);
        self.publish();
    }

    fn start_game(&mut self, opener: usize) {
        self.set_board(opener);
        self.ask_for_move();
    }

    fn start_next_if_ready(&mut self) {
        if self.phase == Phase::Paused && self.seats.iter().flatten().all(|seat| seat.is_ready) {
            self.start_game(self.referee.seat_of(Side::Second));
        }
    }

    fn ask_for_move(&mut self) {
        self.enter(Phase::Playing);
        let (View { board, valid_actions, current_turn, .. }, move_time) =
            (self.view(), self.rules.move_time);
        let move_time_ms = move_time.map(|time| time.as_millis() as u64);
        self.tell_agents(&ToPlayer::State { board, valid_actions, current_turn, move_time_ms });
        self.publish();

        let seat = self.referee.seat_to_move();
        if let Some(opponent) = self.rules.opponent.clone().filter(|_| seat == 1) {
            let (services, game) = (Arc::clone(&self.services), self.referee.game().clone());
            // It may have had to queue, so it is not charged.
            let thinking =
                async move { services.opponents.answer(opponent, game, move_time).await };
            self.when(thinking, move |room, answer| _ = room.judge(seat, answer, Duration::ZERO));
        } else if let Some(time) = move_time {
            self.when(tokio::time::sleep(time), move |room, ()| {
                _ = room.judge(seat, Answer::Late, time)
            });
        }
    }

    fn end_game(&mut self) {
        let Some(ending) = self.referee.ending().cloned() else { return };
        let (game, opener) = (self.referee.game().clone(), self.referee.seat_of(Side::First));
        let played = Played { game, opening: 0, opener, ending, time: self.time };
        self.scores.one += u64::from(played.winning_seat() == Some(0));
        self.scores.two += u64::from(played.winning_seat() == Some(1));
        let names = Side::BOTH
            .map(|side| self.names()[self.referee.seat_of(side)].unwrap_or_default().to_owned());
        self.services.log(&Record {
            names: names.each_ref().map(String::as_str),
            played: &played,
            origin: None,
        });
        self.history.truncate(limits::KEPT_GAMES - 1);
        self.history.push_front((names, played));
        self.games_played += 1;

        self.enter(Phase::Pausing);
        self.seats.iter_mut().flatten().for_each(|seat| seat.is_ready = seat.secret.is_none());
        let message = self.result().unwrap_or_default().to_owned();
        self.tell_agents(&ToPlayer::GameOver {
            message,
            scores: self.scores,
            board: self.view().board,
        });
        self.publish();
        // A person sets the pace instead.
        let pause = if self.seats.iter().flatten().all(|seat| seat.is_ready) {
            self.services.pause
        } else {
            Duration::ZERO
        };
        self.when(tokio::time::sleep(pause), |room, ()| {
            room.enter(Phase::Paused);
            room.start_next_if_ready();
        });
    }

    /// A client whose backlog is full loses its outbox, which ends its connection.
    fn tell(&mut self, seat: usize, text: Utf8Bytes) {
        if let Some(seat) = &mut self.seats[seat] {
            seat.outbox.take_if(|outbox| outbox.try_send(text).is_err());
        }
    }

    fn tell_agents(&mut self, message: &ToPlayer) {
        let text = Utf8Bytes::from(messages::text(message));
        for seat in 0..2 {
            if self.seats[seat].as_ref().is_some_and(|seat| seat.secret.is_none()) {
                self.tell(seat, text.clone());
            }
        }
    }

    fn publish(&self) {
        if self.viewers.receiver_count() > 0 {
            _ = self.viewers.send(self.update());
        }
    }

    fn view(&self) -> View {
        View::new(self.referee.game(), self.referee.seat_of(Side::First))
    }

    fn names(&self) -> [Option<&str>; 2] {
        self.seats.each_ref().map(|seat| seat.as_ref().map(|seat| seat.name.as_str()))
    }

    fn result(&self) -> Option<&'static str> {
        let winner = self.referee.ending()?.winner;
        Some(winner.map_or("Draw!", |side| {
            ["Player 1 Wins!", "Player 2 Wins!"][self.referee.seat_of(side)]
        }))
    }

    fn update(&self) -> Utf8Bytes {
        let is_here = |seat: &Option<Seat>| {
            seat.as_ref().is_some_and(|seat| seat.ticket == 0 || seat.outbox.is_some())
        };
        let update = Update {
            view: self.view(),
            scores: self.scores,
            p1_connected: is_here(&self.seats[0]),
            p2_connected: is_here(&self.seats[1]),
            game_over: self.result(),
            names: self.names(),
            is_playing: self.phase == Phase::Playing,
            reason: self.referee.ending().map(|ending| ending.reason.to_string()),
            games_played: self.games_played,
        };
        messages::text(&update).into()
    }

    /// The room's line in the list of rooms.
    pub fn summary(&self, name: &str) -> Value {
        json!({"name": name, "size": self.rules.size.to_string(), "names": self.names(), "scores": self.scores, "games_played": self.games_played})
    }

    /// The latest games, newest first. Names are those of the first and the second player.
    pub fn history(&self) -> Value {
        let game = |(names, Played { game, ending, .. }): &([String; 2], Played)| {
            let winner = ending.winner.map(|side| &names[side as usize]);
            json!({"names": names, "size": game.position().size().to_string(), "moves": game.to_string(), "winner": winner, "reason": ending.reason.to_string()})
        };
        self.history.iter().map(game).collect()
    }
}
