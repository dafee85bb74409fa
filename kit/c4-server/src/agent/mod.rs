//! Connecting any player to a server.

mod connect;
mod error;

use std::time::{Duration, Instant};

use c4_arena::{Answer, NewGame, Player, Referee, Seat, Settings, timed_answer};
use c4_rules::{Game, Size};
use c4_text::printable;
use connect::{Socket, connect};
pub use error::AgentError;
use serde::Serialize;
use tungstenite::Message;
use tungstenite::error::ProtocolError;
use tungstenite::protocol::frame::coding::CloseCode;

use crate::messages::{self, Action, Grid, Hello, ToPlayer};

/// The share of a room's move time that a player gets. The rest is for the network.
const THINKING_SHARE: f64 = 0.9;

const RETRY_EVERY: Duration = Duration::from_millis(500);

/// A player's connection to a server.
#[derive(Clone, Debug)]
pub struct Agent {
    /// Such as `ws://localhost:8765/room/NAME`, or `wss://` for TLS.
    pub server: String,
    /// The name to show.
    pub name: String,
    /// The time for a move, unless the room sets less.
    pub move_time: Option<Duration>,
    /// Leave after this many games.
    pub games: Option<u64>,
    /// How long to keep trying after a connection is lost.
    pub retry_time: Duration,
}

/// Something that an agent's user may want to know.
#[derive(Debug)]
pub enum Event<'a> {
    /// The agent has this seat, 1 or 2.
    Seated(u8),
    /// The board has changed, and it is the agent's turn or the game's end.
    Board(&'a Game),
    /// A game has ended, with this message and these scores.
    GameOver(&'a str, [u64; 2]),
    /// Something went wrong that the agent recovers from.
    Trouble(&'a str),
}

impl Agent {
    /// Plays until enough games are over or a person leaves. A lost connection is made again.
    pub fn run(
        &self,
        player: &mut dyn Player,
        mut tell: impl FnMut(Event),
    ) -> Result<(), AgentError> {
        let mut games_played = 0;
        let mut lost_at = None;
        loop {
            let outcome = connect(&self.server).and_then(|socket| {
                let mut connection = Connection { socket, seat: None };
                self.play(&mut connection, player, &mut games_played, &mut tell)
            });
            let may_retry = lost_at.is_some_and(|lost: Instant| lost.elapsed() < self.retry_time);
            match outcome {
                Err(lost @ AgentError::Lost(_)) => {
                    tell(Event::Trouble(&format!("{lost}; connecting again")));
                    lost_at = Some(Instant::now());
                }
                Err(AgentError::NoServer { .. } | AgentError::NoSeat(_)) if may_retry => {}
                done => return done,
            }
            std::thread::sleep(RETRY_EVERY);
        }
    }

    fn play(
        &self,
        connection: &mut Connection,
        player: &mut dyn Player,
        games_played: &mut u64,
        tell: &mut impl FnMut(Event),
    ) -> Result<(), AgentError> {
        connection.send(&Hello::Agent { agent_name: self.name.as_str().into() })?;
        let mut game = Game::new(Size::STANDARD);
        while Some(*games_played) != self.games {
            match connection.receive()? {
                ToPlayer::Setup { player_id } => {
                    connection.seat = Some(if player_id == 2 { Seat::Two } else { Seat::One });
                    tell(Event::Seated(player_id));
                }
                ToPlayer::State { board, current_turn, move_time_ms, .. } => {
                    let jumped = "the server's board does not follow from its last one";
                    game = follow(&game, &board).ok_or_else(|| connection.ended(jumped))?;
                    let seat = connection.seat.unwrap_or_default();
                    if game.position().plies() == 0 {
                        let size = game.position().size();
                        player.new_game(&NewGame { size, seat, seed: rand::random() });
                    }
                    if current_turn == seat.number() {
                        tell(Event::Board(&game));
                        let time = self.thinking_time(move_time_ms);
                        let Some(column) = choose(player, &game, time)? else { break };
                        connection.send(&Action::Move { column: column.into() })?;
                    }
                }
                ToPlayer::GameOver { message, scores, board } => {
                    *games_played += 1;
                    if let Some(finished) = follow(&game, &board) {
                        tell(Event::Board(&finished));
                    }
                    tell(Event::GameOver(&printable(&message), [scores.one, scores.two]));
                }
                ToPlayer::Error { message } => tell(Event::Trouble(&printable(&message))),
            }
        }
        _ = connection.socket.close(None).and_then(|()| connection.socket.flush());
        Ok(())
    }

    /// The lesser of the agent's own limit and its share of the room's.
    fn thinking_time(&self, room_limit_ms: Option<u64>) -> Option<Duration> {
        let share = room_limit_ms.map(|limit| Duration::from_millis(limit).mul_f64(THINKING_SHARE));
        [self.move_time, share].into_iter().flatten().min()
    }
}

struct Connection {
    socket: Socket,
    /// Once the server has given one.
    seat: Option<Seat>,
}

impl Connection {
    fn send(&mut self, message: &impl Serialize) -> Result<(), AgentError> {
        let sent = self.socket.send(messages::text(message).into());
        sent.map_err(|error| self.failed(&error))
    }

    /// The next message that an agent knows. Any other is skipped.
    fn receive(&mut self) -> Result<ToPlayer, AgentError> {
        loop {
            match self.socket.read().map_err(|error| self.failed(&error))? {
                Message::Close(Some(frame)) if !frame.reason.is_empty() => {
                    return Err(match self.ended(&frame.reason) {
                        AgentError::Lost(reason) if frame.code == CloseCode::Normal => {
                            AgentError::Dismissed(reason)
                        }
                        error => error,
                    });
                }
                Message::Close(_) => return Err(self.ended("it closed the connection")),
                message => {
                    if let Ok(known) = serde_json::from_slice(&message.into_data()) {
                        return Ok(known);
                    }
                }
            }
        }
    }

    fn failed(&self, error: &tungstenite::Error) -> AgentError {
        match error {
            tungstenite::Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => {
                self.ended("the server has stopped")
            }
            _ => self.ended(&error.to_string()),
        }
    }

    fn ended(&self, cause: &str) -> AgentError {
        match self.seat {
            Some(_) => AgentError::Lost(printable(cause)),
            None => AgentError::NoSeat(printable(cause)),
        }
    }
}

/// The game that leads to `board`: a new one, or `game` with at most one more move. A server
/// sends only boards, but a player is given moves.
fn follow(game: &Game, board: &Grid) -> Option<Game> {
    let size = Size::new(board.first()?.len(), board.len()).ok()?;
    let height = |column: usize| {
        board.iter().filter(|row| row.get(column).is_some_and(|&cell| cell != 0)).count()
    };
    let is_empty = (0..size.columns()).all(|column| height(column) == 0);
    let mut game =
        if is_empty || size != game.position().size() { Game::new(size) } else { game.clone() };
    let differs = |game: &Game| {
        (0..size.columns()).find(|&column| height(column) != game.position().height(column))
    };
    if let Some(column) = differs(&game) {
        game.play(column).ok()?;
    }
    differs(&game).is_none().then_some(game)
}

/// The player's column, or `None` if its user stops. A server would only wait after a bad move.
fn choose(
    player: &mut dyn Player,
    game: &Game,
    move_time: Option<Duration>,
) -> Result<Option<usize>, AgentError> {
    let (answer, _) = timed_answer(player, game, move_time);
    if matches!(answer, Answer::Left | Answer::Interrupted) {
        return Ok(None);
    }
    let mut referee = Referee::new(game.clone(), Settings { move_time, ..Settings::default() });
    let failure = |detail| AgentError::Player { game: game.to_string(), detail };
    referee.judge(referee.seat_to_move(), answer, Duration::ZERO).map_err(failure)?;
    let has_forfeited = referee.game() == game;
    match referee.ending().filter(|_| has_forfeited) {
        Some(ending) => {
            let detail = format!("{}\n{}", ending.detail, player.forfeited());
            Err(failure(detail.trim_end().to_owned()))
        }
        None => Ok(referee.game().moves().next_back()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_fuzzed_board_is_refused_or_adds_one_move_at_most(
            board in vec(vec(proptest::bool::weighted(0.03), 0..12), 0..12),
        ) {
            let board = board.iter().map(|row| row.iter().map(|&is_set| is_set.into()).collect());
            let game = follow(&Game::new(Size::STANDARD), &board.collect());
            assert!(game.is_none_or(|game| game.position().plies() <= 1));
        }
    }
}
