//! Computing the opening book. Each score goes into a journal at once, so a run can be resumed.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use c4_rules::{Game, Position, Size};
use rayon::prelude::*;

use super::{ENTRY_BYTES, entry, key};
use crate::{Options, Score, Solver};

/// Every position of this many plies is solved. Shallower ones follow from them.
const FULL_DEPTH: usize = 8;

/// A deeper position is stored if it took this many nodes.
const SLOW_NODES: u64 = 100_000;

const MOST_BYTES: usize = 2_000_000;

/// Games are handed to the threads in runs, because neighbours share much of their work.
const RUN: usize = 2048;

struct Solved {
    game: Game,
    score: Score,
    nodes: u64,
}

/// The work so far: a file with one `MOVES SCORE NODES` line for each position solved.
pub struct Journal {
    file: File,
    solved: HashMap<u64, Solved>,
}

impl Journal {
    /// Opens or starts a journal. A line that an interruption cut short is dropped.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        let text = fs::read_to_string(path)?;
        let whole = text.rfind('\n').map_or(0, |end| end + 1);
        let read = |line: &str| {
            let [moves, score, nodes] = *line.split(' ').collect::<Vec<_>>() else { return None };
            let game = Game::parse(Size::STANDARD, moves).ok()?;
            Some((
                key(game.position())?,
                Solved { game, score: Score(score.parse().ok()?), nodes: nodes.parse().ok()? },
            ))
        };
        let solved: Option<_> = text[..whole].lines().map(read).collect();
        let solved =
            solved.ok_or_else(|| io::Error::other("this is not a journal; name a new file"))?;
        file.set_len(whole as u64)?;
        Ok(Self { file, solved })
    }

    /// Solves every position of the full depth. Then, for as long as there are any, solves the
    /// children of positions that took `hard` nodes: the slow deep positions are mostly among those.
    pub fn extend(&mut self, hard: u64) -> io::Result<()> {
        let mut games =
            (0..FULL_DEPTH).fold(vec![Game::new(Size::STANDARD)], |games, _| children(&games));
        while !games.is_empty() {
            self.solve(&games)?;
            games.retain(|game| {
                self.find(game.position()).is_some_and(|solved| solved.nodes >= hard)
            });
            games = children(&games);
        }
        Ok(())
    }

    fn find(&self, position: &Position) -> Option<&Solved> {
        self.solved.get(&key(position)?)
    }

    fn solve(&mut self, games: &[Game]) -> io::Result<()> {
        let wanted: Vec<_> =
            games.iter().filter(|game| self.find(game.position()).is_none()).collect();
        let journal = Mutex::new(self);
        wanted.chunks(RUN).par_bridge().try_for_each(|run| {
            let options =
                Options { threads: 1, memory: Some(256 << 20), book: false, portable: false };
            let solver = Solver::new(Size::STANDARD, options).map_err(io::Error::other)?;
            for &game in run {
                let before = solver.nodes();
                let (score, nodes) = (solver.solve(game.position()), solver.nodes() - before);
                let mut journal = journal.lock().expect("no thread panics");
                journal.file.write_all(format!("{game} {score} {nodes}\n").as_bytes())?;
                let solved = Solved { game: game.clone(), score, nodes };
                journal.solved.extend(key(game.position()).map(|key| (key, solved)));
            }
            Ok(())
        })
    }

    /// The book's file, from what has been solved so far.
    pub fn to_book(&self) -> Vec<u8> {
        let mut scores = HashMap::new();
        self.back_up(&Position::new(Size::STANDARD), &mut scores);
        let is_slow = |solved: &Solved| {
            solved.game.position().plies() > FULL_DEPTH && solved.nodes >= SLOW_NODES
        };
        let mut slow: Vec<_> = self.solved.iter().filter(|(_, solved)| is_slow(solved)).collect();
        slow.sort_by_key(|&(key, solved)| std::cmp::Reverse((solved.nodes, key)));
        let shallow = scores.into_iter().filter_map(|(key, score)| Some((key, score?)));
        let all = shallow.chain(slow.into_iter().map(|(&key, solved)| (key, solved.score)));
        let mut entries: Vec<_> =
            all.take(MOST_BYTES / ENTRY_BYTES).map(|(key, score)| entry(key, score)).collect();
        entries.sort_unstable();
        entries.concat()
    }

    /// The score of `position` by minimax down to the full depth, noted in `scores` on the way.
    fn back_up(
        &self,
        position: &Position,
        scores: &mut HashMap<u64, Option<Score>>,
    ) -> Option<Score> {
        if let Some(score) = crate::solver::obvious_score(position) {
            return Some(score);
        }
        let key = key(position)?;
        if let Some(&score) = scores.get(&key) {
            return score;
        }
        let score = if position.plies() == FULL_DEPTH {
            self.find(position).map(|solved| solved.score)
        } else {
            let replies: Vec<_> =
                position.children().map(|(_, child)| self.back_up(&child, scores)).collect();
            // `None` is the least, so one unknown reply leaves this unknown too.
            replies.into_iter().min().flatten().map(|score| -score)
        };
        scores.insert(key, score);
        score
    }
}

/// Each position one move on from `games`, once, where the game goes on and a key has room.
fn children(games: &[Game]) -> Vec<Game> {
    let mut seen = HashSet::new();
    let moves = games
        .iter()
        .flat_map(|game| game.position().legal_moves().map(move |column| (game.clone(), column)));
    let played = moves.filter_map(|(mut game, column)| game.play(column).is_ok().then_some(game));
    played
        .filter(|game| {
            game.position().outcome().is_none()
                && key(game.position()).is_some_and(|key| seen.insert(key))
        })
        .collect()
}
