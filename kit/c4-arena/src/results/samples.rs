//! The games that are kept whole, in bounded memory.

use std::collections::BTreeMap;

use c4_rules::{Game, Size};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::career::KeptGame;

/// Up to this many games are all kept, both to replay and to review.
const MOST_GAMES: usize = 6000;

/// However many players there are, each keeps this many games to review.
const LEAST_GAMES_EACH: usize = 20;

/// Where there has to be a sample, this many games of a player give a margin of about 1%.
const MOST_SAMPLED_EACH: usize = 1000;

/// All games or, by reservoir sampling, a uniform sample.
#[derive(Clone, Debug)]
pub(super) struct ReplaySample {
    pub games: Vec<KeptGame>,
    random: Random,
}

/// Each player's different games on 7x6. Of too many, those with the lowest fingerprints are kept.
/// That is a uniform sample, which does not depend on the order of the games, and a game in one
/// player's sample tends to be in its opponent's too.
#[derive(Clone, Debug, Default)]
pub(super) struct ReviewSample {
    /// For each player, by fingerprint.
    pub games: Vec<BTreeMap<u64, ToReview>>,
    /// The most that a player keeps, once any have been dropped.
    pub most_each: Option<usize>,
    /// How many are in `games`, where most stand twice.
    entries: usize,
}

#[derive(Clone, Debug)]
pub(super) struct ToReview {
    pub game: Game,
    pub opening: usize,
    /// Who moved first, and who second.
    pub players: [usize; 2],
    /// How often it was played.
    pub times: u64,
}

impl ReplaySample {
    pub fn new() -> Self {
        Self { games: Vec::new(), random: Random::seed_from_u64(0) }
    }

    pub fn add(&mut self, game: KeptGame) {
        if self.games.len() < MOST_GAMES {
            self.games.push(game);
            return;
        }
        let place = self.random.random_range(0..=game.number);
        if let Some(kept) = self.games.get_mut(place as usize) {
            *kept = game;
        }
    }
}

impl ReviewSample {
    pub fn add(&mut self, &KeptGame { players, ref played, .. }: &KeptGame, fingerprint: u64) {
        if played.game.position().size() != Size::STANDARD {
            return;
        }
        // The same moves can follow openings of different lengths, and then other moves count.
        let fingerprint = fingerprint.wrapping_add(played.opening as u64);
        let is_self_play = players[0] == players[1];
        for player in players.into_iter().skip(usize::from(is_self_play)) {
            let games = &mut self.games[player];
            let is_full = Some(games.len()) == self.most_each;
            if is_full && games.last_key_value().is_some_and(|(&last, _)| fingerprint > last) {
                continue;
            }
            let kept = games.entry(fingerprint).or_insert_with(|| {
                self.entries += 1;
                ToReview { game: played.game.clone(), opening: played.opening, players, times: 0 }
            });
            kept.times += 1;
            self.trim(player);
        }
        self.make_room();
    }

    /// Takes games from the players who have most, until all fit.
    fn make_room(&mut self) {
        while self.entries > 2 * MOST_GAMES && self.most_each != Some(LEAST_GAMES_EACH) {
            let longest = self.games.iter().map(BTreeMap::len).max().unwrap_or_default();
            if longest <= LEAST_GAMES_EACH {
                return;
            }
            self.most_each = Some(MOST_SAMPLED_EACH.min(longest - 1));
            (0..self.games.len()).for_each(|player| self.trim(player));
        }
    }

    fn trim(&mut self, player: usize) {
        while self.most_each.is_some_and(|most| self.games[player].len() > most) {
            self.games[player].pop_last();
            self.entries -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::{Ending, Played, Reason, Seat};

    fn sample_of(games: &[([usize; 2], u64)]) -> ReviewSample {
        let played = Played {
            game: Game::new(Size::STANDARD),
            opening: 0,
            opener: Seat::One,
            ending: Ending { winner: None, reason: Reason::Full, detail: String::new() },
            time: Default::default(),
        };
        let mut sample = ReviewSample { games: vec![BTreeMap::new(); 42], ..Default::default() };
        for &(players, fingerprint) in games {
            sample.add(&KeptGame { number: 0, players, played: played.clone() }, fingerprint);
        }
        sample
    }

    #[test]
    fn only_the_busiest_players_are_sampled_and_the_order_does_not_matter() {
        let mut random = Random::seed_from_u64(1);
        for (busy_pairs, most_each) in [(1, MOST_SAMPLED_EACH), (20, (MOST_GAMES - 50) / 20)] {
            // Players 0 and 1 have 50 games, and the busy pairs share the rest.
            let pair = |number: usize| if number < 50 { 0 } else { 1 + number % busy_pairs };
            let game = |number| ([2 * pair(number), 2 * pair(number) + 1], random.random());
            let mut games: Vec<_> = (0..20_000).map(game).collect();
            assert_eq!(sample_of(&games[..MOST_GAMES]).most_each, None);

            let of_busy_player = games.iter().filter(|(players, _)| players[0] == 2);
            let mut lowest: Vec<u64> =
                of_busy_player.map(|&(_, fingerprint)| fingerprint).collect();
            lowest.sort_unstable();
            for _ in 0..2 {
                games.shuffle(&mut random);
                let sample = sample_of(&games);
                assert_eq!(sample.most_each, Some(most_each));
                assert!(sample.games[2].keys().eq(&lowest[..most_each]));
                assert_eq!(sample.games[0].len(), 50);
            }
        }
    }
}
