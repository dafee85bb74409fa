//! A knockout's bracket. It follows from the seeds and the games so far, and has no other state.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{KnockoutSetup, Results};

/// A tie-break is one opening, played from both sides.
pub(crate) const TIE_BREAK_GAMES: u64 = 2;
const MOST_TIE_BREAKS: u64 = 5;

/// Where a knockout's seeds came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeededBy {
    /// They were drawn by lot.
    Lot,
    /// The order in which the players were named.
    Order,
    /// Earlier standings.
    Ranking,
}

/// All the matches of a knockout, played or not.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bracket {
    /// Where the seeds came from.
    pub seeding: SeededBy,
    /// The winners of matches `2k` and `2k + 1` meet in match `k` of the next round.
    pub rounds: Vec<BracketRound>,
    /// The winner of the final.
    pub champion: Option<usize>,
}

/// One round of a knockout.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BracketRound {
    /// Such as `Round of 16` or `Final`.
    pub name: String,
    /// From the top of the bracket down. A bye is a match too.
    pub matches: Vec<BracketMatch>,
}

/// One match of a knockout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BracketMatch {
    /// A slot is empty opposite a bye, and until the match before it is decided.
    pub slots: [Option<BracketSlot>; 2],
    /// How many games have been played, tie-breaks included.
    pub games: u64,
    /// The player who goes through.
    pub winner: Option<usize>,
    /// Why it goes through.
    pub decided_by: Option<DecidedBy>,
}

/// A player in a match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BracketSlot {
    /// Its place in [`Results::names`].
    pub player: usize,
    /// From 1.
    pub seed: usize,
    /// In this match so far.
    pub points: f64,
}

/// What decided a match. Each rule applies only if those before it leave a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DecidedBy {
    /// There was no opponent.
    Bye,
    /// More points in the regular games.
    Points,
    /// More points in one of up to five tie-breaks, each an opening played from both sides.
    ExtraGames,
    /// More cells left empty by its wins.
    FasterWins,
    /// The better seed.
    Seed,
}

impl BracketMatch {
    /// The two players, once both are known.
    pub fn players(&self) -> Option<[usize; 2]> {
        Some([self.slots[0]?.player, self.slots[1]?.player])
    }

    /// The slot of the player who goes through.
    fn winning_slot(&self) -> Option<BracketSlot> {
        self.slots.into_iter().flatten().find(|slot| Some(slot.player) == self.winner)
    }
}

impl Bracket {
    /// The earliest round with undecided matches, from 1, and those matches.
    pub(crate) fn current_round(&self) -> Option<(usize, Vec<&BracketMatch>)> {
        self.rounds.iter().zip(1..).find_map(|(round, number)| {
            let open: Vec<_> = round.matches.iter().filter(|it| it.winner.is_none()).collect();
            (!open.is_empty()).then_some((number, open))
        })
    }

    /// For each of so many `players`, how many rounds it has come through.
    pub(super) fn rounds_survived(&self, players: usize) -> Vec<usize> {
        let mut survived = vec![0; players];
        let matches = self.rounds.iter().flat_map(|round| &round.matches);
        for winner in matches.filter_map(|decided| decided.winner) {
            survived[winner] += 1;
        }
        survived
    }
}

impl Results {
    /// The bracket, if these are the results of a knockout.
    pub fn bracket(&self) -> Option<Bracket> {
        let setup = self.knockout.as_ref()?;
        let slot_of = |seed: usize| {
            setup.seeds.get(seed - 1).map(|&player| BracketSlot { player, seed, points: 0.0 })
        };
        let places = setup.seeds.len().next_power_of_two();
        let mut slots: Vec<_> = seeds_from_the_top(places).into_iter().map(slot_of).collect();

        let mut rounds: Vec<BracketRound> = Vec::new();
        while slots.len() > 1 {
            let is_first_round = rounds.is_empty();
            let matches = slots.chunks(2).map(|two| match [two[0], two[1]] {
                [Some(a), Some(b)] => self.bracket_match([a, b], setup),
                [Some(alone), None] if is_first_round => bye(alone),
                slots => BracketMatch { slots, games: 0, winner: None, decided_by: None },
            });
            let round = BracketRound { name: round_name(slots.len()), matches: matches.collect() };
            let winners = round.matches.iter().map(BracketMatch::winning_slot);
            slots = winners.map(|slot| Some(BracketSlot { points: 0.0, ..slot? })).collect();
            rounds.push(round);
        }
        let champion = slots[0].map(|slot| slot.player);
        Some(Bracket { seeding: setup.seeded_by, rounds, champion })
    }

    /// Two players meet at most once in a knockout, so all their games belong to this match.
    fn bracket_match(&self, [a, b]: [BracketSlot; 2], setup: &KnockoutSetup) -> BracketMatch {
        let of_a = self.head_to_head(a.player, b.player);
        let of_b = self.head_to_head(b.player, a.player);
        let games = of_a.tally.games();
        let by_points = of_a.tally.wins.cmp(&of_b.tally.wins);
        let by_speed = of_a.cells_to_spare.cmp(&of_b.cells_to_spare);
        let decision = match games.checked_sub(setup.games_per_match) {
            None => None,
            Some(extra) if !extra.is_multiple_of(TIE_BREAK_GAMES) => None,
            Some(0) if by_points.is_ne() => Some((by_points, DecidedBy::Points)),
            Some(_) if by_points.is_ne() => Some((by_points, DecidedBy::ExtraGames)),
            Some(extra) if extra < MOST_TIE_BREAKS * TIE_BREAK_GAMES => None,
            Some(_) if by_speed.is_ne() => Some((by_speed, DecidedBy::FasterWins)),
            Some(_) => Some((b.seed.cmp(&a.seed), DecidedBy::Seed)),
        };
        let winner = |lead_of_a: Ordering| if lead_of_a.is_gt() { a.player } else { b.player };
        BracketMatch {
            slots: [
                Some(BracketSlot { points: of_a.tally.points(), ..a }),
                Some(BracketSlot { points: of_b.tally.points(), ..b }),
            ],
            games,
            winner: decision.map(|(lead_of_a, _)| winner(lead_of_a)),
            decided_by: decision.map(|(_, rule)| rule),
        }
    }
}

fn bye(slot: BracketSlot) -> BracketMatch {
    BracketMatch {
        slots: [Some(slot), None],
        games: 0,
        winner: Some(slot.player),
        decided_by: Some(DecidedBy::Bye),
    }
}

/// The seeds of a bracket with this many `places`, such as 1 8 4 5 2 7 3 6. The best seeds meet as
/// late as possible, and get the byes.
fn seeds_from_the_top(places: usize) -> Vec<usize> {
    let mut seeds = vec![1];
    while seeds.len() < places {
        let sum_of_opponents = 2 * seeds.len() + 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, sum_of_opponents - seed]).collect();
    }
    seeds
}

fn round_name(places: usize) -> String {
    match places {
        2 => "Final".to_owned(),
        4 => "Semi-finals".to_owned(),
        8 => "Quarter-finals".to_owned(),
        _ => format!("Round of {places}"),
    }
}
