//! Following a contest: a progress bar, or the board after each move.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use anstream::eprintln;
use c4_arena::{Observer, Record, Referee};
use c4_rules::{Game, Side};
use indicatif::ProgressBar;

use crate::terminal;

/// `Watcher::shown` between games.
const NO_GAME: usize = usize::MAX;

pub struct Watcher {
    /// If moves are shown, the wait after each.
    pause: Option<Duration>,
    /// How many moves of the current game have been shown.
    shown: AtomicUsize,
    progress: Option<ProgressBar>,
    interrupted: Arc<AtomicBool>,
}

impl Watcher {
    pub fn new(pause: Option<Duration>, has_human: bool) -> anyhow::Result<Self> {
        let progress = terminal::progress(if pause.is_some() {
            ""
        } else {
            "{wide_bar} {pos}/{len} games, {eta} to go"
        })?;
        // A person at a prompt expects Ctrl-C to end the program there and then.
        let interrupted = if has_human { Arc::default() } else { terminal::interruption()? };
        let progress = Some(progress).filter(|bar| pause.is_none() && !bar.is_hidden());
        Ok(Self { pause, shown: NO_GAME.into(), progress, interrupted })
    }

    /// Clears the progress bar, and says whether Ctrl-C was pressed.
    pub fn finish(self) -> bool {
        self.is_interrupted()
    }

    /// Draws `game` if it has changed. `names` are those of the first and the second player.
    fn show(&self, names: [&str; 2], game: &Game) {
        let Some(pause) = self.pause else { return };
        let plies = game.moves().len();
        let heading = match (self.shown.swap(plies, Relaxed), game.moves().next_back()) {
            (shown, _) if shown == plies => return,
            (NO_GAME, _) | (_, None) => format!("\n{} (x) against {} (o)", names[0], names[1]),
            (_, Some(column)) => format!(
                "{} ({}) plays {}.",
                names[(plies - 1) % 2],
                Side::after(plies - 1).letter(),
                column + 1
            ),
        };
        self.say(format_args!("{heading}\n\n{:#}\n", game.picture()));
        std::thread::sleep(pause);
    }

    fn say(&self, text: std::fmt::Arguments) {
        if writeln!(anstream::stdout(), "{text}").is_err() {
            self.interrupted.store(true, Relaxed);
        }
    }
}

impl Observer for Watcher {
    fn planned(&self, games: u64, logged: u64) {
        if logged >= games {
            eprintln!(
                "The log already has all {games} games. For new ones, give another --seed and --log.\n"
            );
        } else if logged > 0 {
            eprintln!("Resuming: the log has {logged} of {games} games.\n");
        }
        if let Some(bar) = &self.progress {
            bar.set_length(games);
            bar.set_position(logged);
            bar.reset_eta();
        }
    }

    fn turn(&self, names: [&str; 2], referee: &Referee) {
        self.show(Side::BOTH.map(|side| names[referee.seat_of(side)]), referee.game());
    }

    fn finished(&self, Record { names, played, .. }: &Record) {
        self.progress.iter().for_each(|bar| bar.inc(1));
        if self.pause.is_some() {
            self.show(*names, &played.game);
            self.shown.store(NO_GAME, Relaxed);
            let result = played
                .ending
                .winner
                .map_or("A draw".to_owned(), |side| format!("{} wins", names[side as usize]));
            let (reason, command) = (played.ending.reason, played.review_command());
            self.say(format_args!("{result}: {reason}.\nTo go through it: {command}\n"));
        }
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}
