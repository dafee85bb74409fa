//! Playing the games of one stage, side by side.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use c4_rules::{Game, Side};

use super::events::{Event, Observer};
use super::log_writer::LogWriter;
use super::pool::{CheckedOut, PlayerPool};
use super::settings::Contest;
use crate::number_set::NumberSet;
use crate::plan::Plan;
use crate::schedule::{BLOCK, Stage, Start, Starts};
use crate::scorekeeper::Scorekeeper;
use crate::{Counted, Error, Origin, Played, Record, Referee, Settings, Unfinished, play_game};

/// Up to this many games, one thread plays all those of a pair.
const SHORT_SERIES: u64 = 20;

/// A thread takes at most this fraction of its fair share of the remaining games at once.
const TAKES_PER_SHARE: u64 = 8;

/// Where finished games go.
pub(super) struct Scoresheet<'a> {
    pub scorekeeper: Scorekeeper<'a>,
    pub log_writer: Option<LogWriter<'a>>,
}

/// What stays the same from stage to stage.
pub(super) struct RunContext<'a> {
    pub contest: &'a Contest,
    pub plan: &'a Plan,
    pub pool: &'a PlayerPool<'a>,
    pub observer: &'a dyn Observer,
    pub starts: Starts,
}

/// What the threads of one stage share.
struct StageInPlay<'a, 'b> {
    context: &'a RunContext<'a>,
    stage: &'a Stage,
    logged: &'a NumberSet,
    scoresheet: Mutex<&'a mut Scoresheet<'b>>,
    /// The first game that no thread has taken.
    next: AtomicU64,
    is_over: AtomicBool,
}

impl RunContext<'_> {
    /// Plays the games of `stage` that are not `logged`, unless the contest is stopped first.
    pub fn play(
        &self,
        stage: &Stage,
        logged: &NumberSet,
        scoresheet: &mut Scoresheet,
    ) -> Result<(), Error> {
        let is_decided = scoresheet.scorekeeper.results().sprt_verdict().is_some();
        let in_play = StageInPlay {
            context: self,
            stage,
            logged,
            scoresheet: Mutex::new(scoresheet),
            next: AtomicU64::new(0),
            is_over: is_decided.into(),
        };
        let work = || in_play.work().inspect_err(|_| in_play.is_over.store(true, Relaxed));
        self.pool.on_threads(stage.games() - logged.len(), work)
    }

    /// Whether both players have loaded. If later rounds depend on them, they must have.
    fn can_play(&self, pair: [usize; 2]) -> Result<bool, Error> {
        for player in pair.map(|player| &self.plan.players[player]) {
            let Some(problem) = player.problem.clone() else { continue };
            if self.plan.conditions.format.has_rounds() {
                return Err(Error::NoLongerLoads { name: player.name.clone(), problem });
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn play_game(
        &self,
        players: &mut CheckedOut,
        pair: [usize; 2],
        start: &Start,
    ) -> Result<Played, Unfinished> {
        let Self { contest, observer, .. } = self;
        if contest.is_interrupted() {
            return Err(Unfinished::Interrupted);
        }
        let entrants = pair.map(|player| &contest.entrants[player]);
        let opening = if entrants.iter().any(|entrant| contest.keeps_empty_board(entrant)) {
            Game::new(start.opening.position().size())
        } else {
            start.opening.clone()
        };
        let move_time = contest.series.move_time;
        let settings = Settings { opener: start.opener, move_time, ..Settings::default() };
        let names = entrants.map(|entrant| entrant.name.as_str());
        let watch = &mut |referee: &Referee| observer.observe(Event::Turn { names, referee });
        play_game(players.fill(pair), opening, settings, start.seed, watch)
    }
}

impl StageInPlay<'_, '_> {
    /// Takes games until there are none left.
    fn work(&self) -> Result<(), Error> {
        let mut players = self.context.pool.check_out();
        while let Some(games) = self.take_games() {
            for game in games {
                if self.is_over.load(Relaxed) || self.context.contest.is_interrupted() {
                    return Ok(());
                }
                let is_due =
                    self.stage.is_in(game, self.context.plan.shard) && !self.logged.contains(game);
                if is_due && self.context.can_play(self.stage.locate(game).0.players)? {
                    self.play(game, &mut players)?;
                }
            }
        }
        Ok(())
    }

    /// The next games for one thread.
    fn take_games(&self) -> Option<Range<u64>> {
        let all = self.stage.games();
        let end_from = |first: u64| all.min(first + self.games_to_take(all - first));
        let first = self.next.fetch_update(Relaxed, Relaxed, |it| (it < all).then(|| end_from(it)));
        first.ok().map(|first| first..end_from(first))
    }

    /// Many games at once keep a thread with the same bots. Few share out the end evenly.
    fn games_to_take(&self, remaining: u64) -> u64 {
        // A sequential test can use games only in their order.
        if self.context.plan.sprt.is_some() {
            return 1;
        }
        let jobs = self.context.pool.jobs() as u64;
        let series = self.stage.games_per_pairing;
        // A short series stays whole if there are enough, or two threads would start its bots.
        let stays_whole = series <= SHORT_SERIES && self.stage.pairings.len() as u64 >= 2 * jobs;
        let unit = if stays_whole { series } else { 1 };
        let wanted = remaining / (TAKES_PER_SHARE * jobs);
        let one_block = (BLOCK * BLOCK) as u64 * series;
        (wanted / unit * unit).clamp(unit, one_block)
    }

    fn play(&self, game: u64, players: &mut CheckedOut) -> Result<(), Error> {
        let RunContext { pool, observer, starts, .. } = self.context;
        let pair = self.stage.locate(game).0.players;
        let start = self.stage.start(game, starts);

        observer.observe(Event::GameStarts { pair });
        let played = pool.despite_shortage(
            || self.context.play_game(players, pair, &start),
            |why| if let Unfinished::Host(fault) = why { Some(fault) } else { None },
        );
        observer.observe(Event::GameEnds { pair, played: played.as_ref().ok() });

        match played {
            // The signal that stops us may have reached a bot too, which must not lose for it.
            Ok(played) if self.context.contest.is_interrupted() && is_forfeit(&played) => Ok(()),
            Ok(played) => self.record(game, &played),
            Err(Unfinished::Host(fault)) => Err(Error::Host(fault)),
            Err(Unfinished::Left | Unfinished::Interrupted) => {
                self.is_over.store(true, Relaxed);
                Ok(())
            }
        }
    }

    fn record(&self, game: u64, played: &Played) -> Result<(), Error> {
        let RunContext { plan, observer, .. } = self.context;
        let (pairing, index) = self.stage.locate(game);
        let players = Side::BOTH.map(|side| pairing.players[played.seat_of(side)]);
        let record = Record {
            names: players.map(|player| plan.players[player].name.as_str()),
            played,
            origin: Some(Origin { run: pairing.id.0, seed: plan.seed, game: index }),
        };

        let mut scoresheet = self.scoresheet.lock().expect("no job panicked");
        if let Some(log_writer) = &mut scoresheet.log_writer {
            log_writer.append(&record)?;
        }
        scoresheet.scorekeeper.count(self.stage, game, players, played);
        if scoresheet.scorekeeper.results().sprt_verdict().is_some() {
            self.is_over.store(true, Relaxed);
        }
        observer.observe(Event::Finished(&Counted { players, round: self.stage.round, record }));
        Ok(())
    }
}

fn is_forfeit(played: &Played) -> bool {
    played.game.position().outcome().is_none()
}
