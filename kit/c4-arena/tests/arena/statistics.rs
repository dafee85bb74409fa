//! Ratings and early stops, on simulated players of known strength.

use c4_arena::{
    Conclusion, Ending, Format, Novelty, Played, Reason, Results, Seat, Sprt, SprtProgress,
    SprtVerdict,
};
use c4_rules::{Game, Side, Size};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::fixtures::{contest, run};

const TRUE_RATINGS: [f64; 5] = [-300.0, -100.0, 0.0, 150.0, 250.0];
const TEST: Sprt = Sprt { low: 0.0, high: 50.0 };

fn wins(lead: f64, rng: &mut Rng) -> bool {
    rng.random_bool(1.0 / (1.0 + 10_f64.powf(-lead / 400.0)))
}

/// A game whose moves spell `number`, so that games with different numbers differ.
fn game(number: usize, first_wins: bool) -> Played {
    let mut game = Game::new(Size::STANDARD);
    for digit in 0..6 {
        game.play(number / 7_usize.pow(digit) % 7).unwrap();
    }
    let winner = Some(if first_wins { Side::First } else { Side::Second });
    let ending = Ending { winner, reason: Reason::Crash, detail: String::new() };
    Played { game, opening: 0, opener: Seat::One, ending, time: Default::default() }
}

/// A round robin of 30 games a pair, in which each game of a pair comes `copies` times.
fn round_robin(copies: impl Fn(usize, usize) -> usize, rng: &mut Rng) -> Results {
    let mut results = Results::between_players(["a", "b", "c", "d", "e"]);
    for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
        for number in 0..30 / copies(a, b) {
            let played = game(number, wins(TRUE_RATINGS[a] - TRUE_RATINGS[b], rng));
            for _ in 0..copies(a, b) {
                results.add([a, b], &played);
            }
        }
    }
    results
}

/// Of 2,000 intervals, how many hold the true rating.
fn intervals_that_hold(copies: fn(usize, usize) -> usize) -> usize {
    let mut rng = Rng::seed_from_u64(1);
    let ratings = (0..400).flat_map(|_| round_robin(copies, &mut rng).ratings());
    let with_truth = ratings.zip(TRUE_RATINGS.iter().cycle());
    with_truth.filter(|(rating, truth)| (rating.elo - *truth).abs() <= rating.margin).count()
}

#[test]
fn about_95_in_100_intervals_hold_the_true_rating_with_repeats_or_without() {
    let no_repeats = intervals_that_hold(|_, _| 1);
    let all_repeat = intervals_that_hold(|_, _| 5);
    let one_player_repeats = intervals_that_hold(|a, b| if a == 2 || b == 2 { 15 } else { 1 });
    for held in [no_repeats, all_repeat, one_player_repeats] {
        assert!((1860..=1970).contains(&held), "{held} of 2000");
    }
}

#[test]
fn playing_the_same_games_again_changes_no_rating_and_no_margin() {
    let ratings = |games| {
        let mut contest = contest("left right a=left", Format::RoundRobin, games);
        contest.series.openings = false;
        let results = run(&contest);
        assert_eq!(results.standings().repeats, 3 * (games - 2));
        results.ratings()
    };
    for (once, often) in ratings(2).iter().zip(ratings(200)) {
        assert!((once.elo - often.elo).abs() < 0.01 && (once.margin - often.margin).abs() < 0.01);
    }
}

#[test]
fn a_round_robin_ranks_by_points_even_if_some_pairs_repeat() {
    let mut rng = Rng::seed_from_u64(5);
    for _ in 0..50 {
        let rows = round_robin(|a, _| if a == 3 { 15 } else { 1 }, &mut rng).standings().rows;
        assert!(rows.is_sorted_by(|a, b| a.tally.points() >= b.tally.points()));
    }
}

#[test]
fn a_clean_sweep_has_a_finite_rating_and_an_idle_player_comes_last() {
    let mut results = Results::between_players(["best", "worst", "idle"]);
    for number in 0..50_000 {
        results.add([0, 1], &game(number, true));
    }
    let ratings = results.ratings();
    assert!(ratings.iter().all(|it| it.elo.abs() < 2000.0 && it.margin < 2000.0), "{ratings:?}");
    assert!(ratings[0].elo > 800.0);
    assert_eq!(results.standings().rows[2].name, "idle");
}

/// Runs a test on game pairs from `play`. Each game comes with whether it is new.
fn verdict(mut play: impl FnMut(u64) -> ([bool; 2], Novelty)) -> SprtVerdict {
    let mut progress = SprtProgress::new(TEST, 1);
    for pair in 0.. {
        let ([first, second], novelty) = play(pair);
        progress.add(2 * pair + 1, Some(second), novelty);
        progress.add(2 * pair, Some(first), novelty);
        if let Some(verdict) = progress.verdict() {
            return verdict;
        }
    }
    unreachable!()
}

/// How many of 1,000 tests err at each of the two leads, and their mean length in games.
fn errors_and_length(mut play: impl FnMut(f64, u64) -> ([bool; 2], Novelty)) -> ([usize; 2], u64) {
    let mut games = 0;
    let errors =
        [(TEST.low, Conclusion::Low), (TEST.high, Conclusion::High)].map(|(lead, right)| {
            let verdicts = (0..1000).map(|_| verdict(|pair| play(lead, pair)));
            verdicts.inspect(|it| games += it.games).filter(|it| it.conclusion != right).count()
        });
    (errors, games / 2000)
}

#[test]
fn an_early_stop_errs_about_once_in_twenty_however_the_games_of_a_pair_are_linked() {
    let rng = &mut Rng::seed_from_u64(2);
    let independent =
        errors_and_length(|lead, _| ([wins(lead, rng), wins(lead, rng)], Novelty::New));
    // Whoever understands an opening wins it from both sides.
    let alike = errors_and_length(|lead, _| ([wins(lead, rng); 2], Novelty::New));
    // Half of the openings win for one side, whoever has it.
    let lopsided = errors_and_length(|lead, _| match rng.random() {
        true => ([true, false], Novelty::New),
        false => ([wins(2.04 * lead, rng), wins(2.04 * lead, rng)], Novelty::New),
    });
    let mut last = [false; 2];
    // Each pair comes four times.
    let repeated = errors_and_length(|lead, pair| {
        if pair % 4 > 0 {
            return (last, Novelty::Repeat);
        }
        last = [wins(lead, rng), wins(lead, rng)];
        (last, Novelty::New)
    });
    for (errors, _) in [independent, alike, lopsided, repeated] {
        assert!(errors.iter().all(|wrong| (20..=70).contains(wrong)), "{errors:?} of 1000");
    }
    assert!(3 * lopsided.1 < 2 * independent.1, "{lopsided:?} {independent:?}");
}
