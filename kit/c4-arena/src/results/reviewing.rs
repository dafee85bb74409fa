//! Measuring each player's 7x6 games against perfect play.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;

use c4_engine::{Accuracy, Limit, MemoryError, Options, Review, Solver};
use c4_rules::Size;

use super::accuracy::MeasuredAccuracy;
use super::mistakes::Mistakes;
use super::samples::{ReviewSample, ToReview};
use super::standings::Standings;

/// By the game's fingerprint.
type Reviews = HashMap<u64, Review>;

impl ReviewSample {
    /// Gives each row of `standings` its accuracy and typical mistakes, and adds a notice if these
    /// do not rest on all the games. `progress` is told how many games are done, and of how many.
    pub fn measure(
        &self,
        standings: &mut Standings,
        limit: &Limit,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(), MemoryError> {
        let solver = Solver::new(Size::STANDARD, Options::default())?;
        let queue = self.queue();
        let mut reviews = Reviews::new();
        // It ends at the first game that is cut short, so that quick games are not favoured.
        let reviewed = solver.for_each_in_order(
            queue.iter(),
            |&(fingerprint, job)| (fingerprint, solver.find_mistakes(&job.game, limit)),
            |(fingerprint, review)| {
                if !review.is_exact() {
                    return Err(());
                }
                reviews.insert(fingerprint, review);
                progress(reviews.len(), queue.len());
                Ok(())
            },
        );

        let Ok(()) = solver.for_each_in_order(
            standings.rows.iter_mut(),
            |row| {
                let (by_game, mistakes) = self.count_moves(row.player, &reviews);
                row.accuracy = MeasuredAccuracy::of(&by_game);
                row.mistakes = mistakes.typical().map(|it| it.describe(&solver, limit)).collect();
            },
            Ok::<(), Infallible>,
        );

        if reviewed.is_err() {
            let games = reviews.len();
            standings.notices.push(format!(
                "Accuracy rests on only {games} games: the review was stopped, or its \
                 --review-time ran out."
            ));
        } else if let Some(most) = self.most_each {
            standings.notices.push(format!(
                "Accuracy rests on a random sample: at most {most} games of each player."
            ));
        }
        Ok(())
    }

    /// Each game once: every player's first, then every player's second, and so on. Wherever the
    /// review ends, the players have then had equal shares of it.
    fn queue(&self) -> Vec<(u64, &ToReview)> {
        let mut entries: Vec<_> = self.games.iter().flat_map(|it| it.iter().enumerate()).collect();
        entries.sort_by_key(|&(place, _)| place);
        let mut queued = HashSet::new();
        let games = entries.into_iter().map(|(_, (&fingerprint, job))| (fingerprint, job));
        games.filter(|&(fingerprint, _)| queued.insert(fingerprint)).collect()
    }

    /// A player's accuracy in each of its games that were reviewed, with how often it was played;
    /// and its mistakes in them.
    fn count_moves(&self, player: usize, reviews: &Reviews) -> (Vec<(Accuracy, u64)>, Mistakes) {
        let mut by_game = Vec::new();
        let mut mistakes = Mistakes::default();
        for (fingerprint, ToReview { game, opening, players, times }) in &self.games[player] {
            let Some(review) = reviews.get(fingerprint) else { break };
            let mut accuracy = Accuracy::default();
            let chosen = review.moves.iter().enumerate().skip(*opening);
            for (ply, played) in chosen.filter(|(_, it)| players[it.side as usize] == player) {
                accuracy.add(played);
                if played.is_mistake() {
                    mistakes.add(game.rewound(ply), played.column, *times);
                }
            }
            by_game.push((accuracy, *times));
        }
        (by_game, mistakes)
    }
}
