//! Playing one game between two players.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use c4_rules::{Game, Side, Size};

use crate::{Answer, Ending, HostFault, NewGame, Player, Reason, Referee, Seat, Settings};

/// A finished game.
#[derive(Clone, Debug)]
pub struct Played {
    /// Its moves.
    pub game: Game,
    /// How many of them were given as the opening.
    pub opening: usize,
    /// The seat that opened.
    pub opener: Seat,
    /// How it ended.
    pub ending: Ending,
    /// The thinking time of the first and of the second player.
    pub time: [Duration; 2],
}

impl Played {
    /// The seat that played `side`.
    pub fn seat_of(&self, side: Side) -> Seat {
        Seat::playing(side, self.opener)
    }

    /// The seat that won.
    pub fn winning_seat(&self) -> Option<Seat> {
        self.ending.winner.map(|side| self.seat_of(side))
    }

    /// The command that goes through this game.
    pub fn review_command(&self) -> String {
        match self.game.position().size() {
            Size::STANDARD => format!("c4 review {}", self.game),
            size => format!("c4 review --size {size} {}", self.game),
        }
    }
}

/// One game on 7x6 with a second a move. A coin decides who opens. `None` if a person leaves.
pub fn run_game(a: &mut dyn Player, b: &mut dyn Player) -> Option<Played> {
    let settings = Settings {
        opener: if rand::random() { Seat::One } else { Seat::Two },
        move_time: Some(Duration::from_secs(1)),
        ..Settings::default()
    };
    play_game([a, b], Game::new(Size::STANDARD), settings, rand::random(), &mut |_| {}).ok()
}

/// Why a game has no result. None of these is a forfeit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unfinished {
    /// A person wants to stop.
    Left,
    /// [`Hosting::interrupt`](crate::Hosting::interrupt) was raised.
    Interrupted,
    /// A player could not be run. It starts anew with its next game.
    Host(HostFault),
}

/// One game from `start`, which `watch` sees before each move.
pub(crate) fn play_game(
    mut players: [&mut dyn Player; 2],
    start: Game,
    settings: Settings,
    seed: u64,
    watch: &mut dyn FnMut(&Referee),
) -> Result<Played, Unfinished> {
    let (size, opening) = (start.position().size(), start.position().plies());
    let mut referee = Referee::new(start, settings);
    for seat in Seat::BOTH {
        players[seat].new_game(&NewGame { size, seat, seed: seed.wrapping_add(seat as u64) });
    }
    let mut time = [Duration::ZERO; 2];
    let mut ending = loop {
        if let Some(ending) = referee.ending() {
            break ending.clone();
        }
        watch(&referee);
        let (seat, side) = (referee.seat_to_move(), referee.game().position().turn());
        let limit = players[seat].own_limit().or(settings.move_time);
        let (answer, used) = ask(players[seat], referee.game(), limit);
        time[side as usize] += used;
        let answer = match answer {
            Ok(column)
                if used <= limit.unwrap_or(Duration::MAX) && referee.play(column).is_ok() =>
            {
                continue;
            }
            Ok(column) => Answer::Column(column),
            Err(other) => *other,
        };
        match answer {
            Answer::Left => return Err(Unfinished::Left),
            Answer::Interrupted => return Err(Unfinished::Interrupted),
            Answer::HostFault(fault) => return Err(Unfinished::Host(fault)),
            // A refused move is simply asked for again.
            answer => _ = referee.judge_within(limit, seat, answer, used),
        }
    };
    if Reason::FORFEITS.contains(&ending.reason) {
        let last_words = players[referee.seat_to_move()].forfeited();
        if !last_words.is_empty() {
            ending.detail = format!("{}\n{last_words}", ending.detail);
        }
    }
    Ok(Played {
        game: referee.game().clone(),
        opening,
        opener: referee.seat_of(Side::First),
        ending,
        time,
    })
}

/// A player's answer, and the time to charge for it. A panic is a crash.
pub fn timed_answer(
    player: &mut dyn Player,
    game: &Game,
    time: Option<Duration>,
) -> (Answer, Duration) {
    let (answer, used) = ask(player, game, time);
    (answer.map_or_else(|other| *other, Answer::Column), used)
}

/// The same, with the usual answer as a bare column. Copying an [`Answer`] takes a quarter of a
/// quick player's move.
#[inline(always)]
fn ask(
    player: &mut dyn Player,
    game: &Game,
    time: Option<Duration>,
) -> (Result<i64, Box<Answer>>, Duration) {
    let started = player.own_clock().is_none().then(Instant::now);
    let choose = || match player.choose(game, time) {
        Answer::Column(column) => Ok(column),
        other => Err(Box::new(other)),
    };
    let answer = catch_unwind(AssertUnwindSafe(choose)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Box::new(Answer::Crashed(format!("it panicked: {message}"))))
    });
    let used = started.map(|started| started.elapsed()).or_else(|| player.own_clock());
    (answer, used.unwrap_or_default())
}
