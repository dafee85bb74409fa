//! Trying one bot out, before a tournament does.

use std::time::{Duration, Instant};

use c4_rules::{Game, Size};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use super::files::{Entry, OwnFiles};
use super::program::Program;
use super::{Entrant, Hosting, NewGame, Player, Refusal};
use crate::{Answer, Error, Played, Reason, Seat, Settings, Unfinished, play_game};

/// The bot meets these in turn. Games against the second last long, and fill columns.
const OPPONENTS: [&str; 2] = ["random", "engine:3"];

const OPENING_PLIES: usize = 4;

/// How a bot fared. It had seat one in every game.
#[derive(Debug)]
pub struct Checkup {
    /// The files that it has in a tournament, by their paths in its private copy.
    pub files: Vec<String>,
    /// From starting it until it was ready.
    pub start_time: Duration,
    /// The bytes that its processes held, at most.
    pub memory: u64,
    /// What each of its moves was charged, and the limit on that move.
    pub moves: Vec<(Duration, Option<Duration>)>,
    /// Its games.
    pub games: Vec<Played>,
    /// What the sandbox kept from it, whether or not that cost it a game.
    pub refusals: Vec<Refusal>,
}

impl Checkup {
    /// The games that it lost by a fault.
    pub fn forfeits(&self) -> impl Iterator<Item = &Played> {
        self.games.iter().filter(|played| {
            Reason::FORFEITS.contains(&played.ending.reason)
                && played.winning_seat() == Some(Seat::Two)
        })
    }
}

/// Starts `entrant`, which must be a program, and plays `games` on `size` with it.
pub fn check(
    entrant: &Entrant,
    hosting: &Hosting,
    size: Size,
    move_time: Option<Duration>,
    games: u64,
) -> Result<Checkup, Error> {
    let Some(bot) = entrant.bot() else {
        let problem = "only a bot of your own can be checked; name its file or folder".to_owned();
        return Err(Error::Spec { text: entrant.name.clone(), problem });
    };
    let started = Instant::now();
    let program = Program::new(bot, hosting).watched().started();
    let program = program.map_err(|error| entrant.error_from(error))?;
    let start_time = started.elapsed();

    let mut timed = Timed { memory: program.memory(), program, moves: Vec::new() };
    let mut played = Vec::new();
    for game in 0..games {
        let opponent: Entrant = OPPONENTS[(game / 2 % 2) as usize].parse()?;
        // In a tournament most games start from an opening, which a bot may not expect.
        let has_opening = game >= 2 && !entrant.needs_empty_board();
        let start = if has_opening { opening(size, game) } else { Game::new(size) };
        let opener = Seat::BOTH[(game % 2) as usize];
        let settings = Settings { opener, move_time, forgives_illegal: false };
        let players: [&mut dyn Player; 2] = [&mut timed, &mut *opponent.player(hosting)];
        let finished = play_game(players, start, settings, game, &mut |_| {});
        played.push(finished.map_err(|unfinished| match unfinished {
            Unfinished::Host(fault) => Error::Host(fault),
            Unfinished::Left | Unfinished::Interrupted => Error::Interrupted,
        })?);
    }
    let entries = OwnFiles::of(bot, hosting.confined).unwrap_or_default().entries;
    let files = entries.iter().filter(|(_, entry)| **entry != Entry::Folder);
    Ok(Checkup {
        files: files.map(|(name, _)| c4_text::clean_name(&name.to_string_lossy())).collect(),
        start_time,
        memory: timed.memory,
        moves: timed.moves,
        games: played,
        refusals: timed.program.refusals().into_iter().collect(),
    })
}

fn opening(size: Size, seed: u64) -> Game {
    let (mut game, mut rng) = (Game::new(size), Xoshiro256PlusPlus::seed_from_u64(seed));
    for _ in 0..OPENING_PLIES {
        let column = game.position().legal_moves().choose(&mut rng);
        column.and_then(|column| game.play(column).ok()).expect("no game ends this soon");
    }
    game
}

/// A program, with a note of each move's time.
struct Timed {
    program: Program,
    moves: Vec<(Duration, Option<Duration>)>,
    memory: u64,
}

impl Player for Timed {
    fn choose(&mut self, game: &Game, time: Option<Duration>) -> Answer {
        let answer = self.program.choose(game, time);
        self.moves.push((self.own_clock().unwrap_or_default(), time));
        self.memory = self.memory.max(self.program.memory());
        answer
    }

    fn new_game(&mut self, game: &NewGame) {
        self.program.new_game(game);
    }

    fn own_clock(&self) -> Option<Duration> {
        self.program.own_clock()
    }

    fn own_limit(&self) -> Option<Duration> {
        self.program.own_limit()
    }

    fn forfeited(&mut self) -> String {
        self.program.forfeited()
    }
}
