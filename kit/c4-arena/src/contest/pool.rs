//! Keeping players started between their games, since starting one can cost more than its games.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::settings::Contest;
use crate::{Entrant, Error, HostFault, Player};

const MOST_RESTING: usize = 512;

/// Resting players may hold half of the available memory, up to this.
const MOST_RESTING_BYTES: u64 = 4 << 30;

/// Open files that are left for the log, the terminal and the like.
const SPARE_FILES: u64 = 24;

/// Each job runs two programs, and may be starting one.
const FILES_PER_JOB: u64 = 2 * Entrant::OPEN_FILES + Entrant::OPEN_FILES_TO_START;

/// How often a job is tried when the machine is short of something. With the room halved each
/// time, the last tries are made with no player resting.
const TRIES: u32 = MOST_RESTING.ilog2() + 3;
const WAIT_BETWEEN_TRIES: Duration = Duration::from_millis(30);

const STOPPED_PER_THREAD: usize = 16;

/// A player, with its place among the entrants.
struct Started {
    entrant: usize,
    player: Box<dyn Player>,
}

struct Resting {
    /// The most recently used come first. Each has the bytes of memory that it holds.
    players: VecDeque<(Started, u64)>,
    most_players: usize,
    most_bytes: u64,
}

/// The players that rest between games, for any thread to take.
pub(super) struct PlayerPool<'a> {
    contest: &'a Contest,
    jobs: usize,
    resting: Mutex<Resting>,
}

/// The two players that one thread is using. They go back to the pool when this is dropped.
pub(super) struct CheckedOut<'a> {
    pool: &'a PlayerPool<'a>,
    players: Vec<Started>,
}

impl<'a> PlayerPool<'a> {
    /// A pool that fits this machine's memory and its limit on open files.
    pub fn new(contest: &'a Contest) -> Self {
        let mut jobs = contest.jobs.max(1);
        let mut most_players = MOST_RESTING;
        if contest.entrants.iter().any(Entrant::is_program) {
            c4_sandbox::allow_many_open_files();
            let files = c4_sandbox::open_file_limit().unwrap_or(u64::MAX);
            let for_players = files.saturating_sub(SPARE_FILES);
            jobs = (jobs as u64).min(for_players / FILES_PER_JOB).max(1) as usize;
            let for_resting = for_players.saturating_sub(jobs as u64 * FILES_PER_JOB);
            most_players = (for_resting / Entrant::OPEN_FILES).min(MOST_RESTING as u64) as usize;
        }
        let half_of_available = c4_sandbox::available_memory().map_or(u64::MAX, |bytes| bytes / 2);
        let most_bytes = half_of_available.min(MOST_RESTING_BYTES);
        let resting = Mutex::new(Resting { players: VecDeque::new(), most_players, most_bytes });
        Self { contest, jobs, resting }
    }

    /// How many threads may use the pool. It is fewer than the contest asks for if files are few.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    /// Runs `work` on as many threads as the pool allows and so many `tasks` can keep busy.
    pub fn on_threads(
        &self,
        tasks: u64,
        work: impl Fn() -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        thread::scope(|scope| {
            let count = tasks.min(self.jobs as u64);
            let threads: Vec<_> = (0..count).map(|_| scope.spawn(&work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("a job panicked"))
        })
    }

    pub fn check_out(&self) -> CheckedOut<'_> {
        CheckedOut { pool: self, players: Vec::new() }
    }

    /// Lets a started player rest. Those who have rested longest are stopped if there is no room.
    pub fn put_back(&self, entrant: usize, player: Box<dyn Player>) {
        let bytes = player.memory();
        self.change(|resting| resting.players.push_front((Started { entrant, player }, bytes)));
    }

    /// Does `job`. While it fails for a shortage, which `fault_of` tells, resting players are
    /// stopped to make room and it is tried again.
    pub fn despite_shortage<T, E>(
        &self,
        mut job: impl FnMut() -> Result<T, E>,
        fault_of: impl Fn(&E) -> Option<&HostFault>,
    ) -> Result<T, E> {
        for _ in 1..TRIES {
            match job() {
                Err(error) if fault_of(&error).is_some_and(|fault| fault.shortage.is_some()) => {
                    self.change(|resting| resting.most_players = resting.players.len() / 2);
                    thread::sleep(WAIT_BETWEEN_TRIES);
                }
                done => return done,
            }
        }
        job()
    }

    fn take(&self, entrant: usize) -> Started {
        let mut resting = self.resting();
        let place = resting.players.iter().position(|(started, _)| started.entrant == entrant);
        let found = place.and_then(|place| resting.players.remove(place));
        drop(resting);
        let new = || self.contest.entrants[entrant].player(&self.contest.hosting);
        found.map_or_else(|| Started { entrant, player: new() }, |(started, _)| started)
    }

    fn take_any(&self) -> Option<Started> {
        self.resting().players.pop_back().map(|(started, _)| started)
    }

    /// Makes a change, and stops the players for whom there is then no room.
    fn change(&self, change: impl FnOnce(&mut Resting)) {
        let mut resting = self.resting();
        change(&mut resting);
        let mut total_bytes = 0;
        let within_count = resting.players.iter().take(resting.most_players);
        let within_memory = within_count.take_while(|(_, bytes)| {
            total_bytes += bytes;
            total_bytes <= resting.most_bytes
        });
        let room = within_memory.count();
        let too_many = resting.players.split_off(room);
        // Stopping a program takes a while, in which other threads should have the pool.
        drop(resting);
        drop(too_many);
    }

    fn resting(&self) -> MutexGuard<'_, Resting> {
        self.resting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Stopping a program is mostly waiting for it, so hundreds are stopped side by side.
impl Drop for PlayerPool<'_> {
    fn drop(&mut self) {
        let stop_some = || while self.take_any().is_some() {};
        let helpers = self.resting().players.len() / STOPPED_PER_THREAD;
        thread::scope(|scope| {
            for _ in 0..helpers {
                // If there can be no more threads, this one does the rest.
                _ = thread::Builder::new().spawn_scoped(scope, stop_some);
            }
            stop_some();
        });
    }
}

impl CheckedOut<'_> {
    /// The two players of `pair`, in its order.
    pub fn fill(&mut self, pair: [usize; 2]) -> [&mut dyn Player; 2] {
        if !self.players.iter().map(|started| started.entrant).eq(pair) {
            let mut earlier = std::mem::take(&mut self.players);
            for wanted in pair {
                let stays = earlier.extract_if(.., |started| started.entrant == wanted).next();
                self.players.push(stays.unwrap_or_else(|| self.pool.take(wanted)));
            }
            for Started { entrant, player } in earlier {
                self.pool.put_back(entrant, player);
            }
        }
        let [a, b] = &mut self.players[..] else { unreachable!("a pair is checked out") };
        [a.player.as_mut(), b.player.as_mut()]
    }
}

impl Drop for CheckedOut<'_> {
    fn drop(&mut self) {
        for Started { entrant, player } in self.players.drain(..) {
            self.pool.put_back(entrant, player);
        }
    }
}
