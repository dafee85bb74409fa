//! Accuracy against perfect play, and its margins.

use std::time::Duration;

use c4_arena::{Format, MeasuredAccuracy, Report, Results};
use c4_engine::{Accuracy, Goal, Limit, Options, Solver, Verdict};
use c4_rules::{Game, Size};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::fixtures::{contest, run};

fn verdict(solver: &Solver, game: &Game) -> Verdict {
    solver.bounds(game.position(), Goal::Verdict, &Limit::NONE).verdict().unwrap()
}

/// Solves the positions before and after each of a player's moves, each for itself.
fn slow_accuracy(solver: &Solver, results: &Results, player: usize) -> Accuracy {
    let mut accuracy = Accuracy::default();
    for kept in results.kept_games() {
        let game = &kept.played.game;
        let plies = kept.played.opening..game.moves().len();
        for ply in plies.filter(|ply| kept.players[ply % 2] == player) {
            let before = verdict(solver, &game.rewound(ply));
            if before != Verdict::Loss {
                accuracy.chances += 1;
                accuracy.kept += u64::from(-verdict(solver, &game.rewound(ply + 1)) == before);
            }
        }
    }
    accuracy
}

#[test]
fn accuracy_is_that_of_solving_every_position_and_the_same_every_time() {
    let mut results = run(&contest("random streaks:2 engine:3 engine:6", Format::RoundRobin, 4));
    let repeats = results.kept_games()[..5].to_vec();
    for repeat in repeats {
        results.add(repeat.players, &repeat.played);
    }
    let report = Report::new(&results, Duration::MAX);
    assert_eq!(report.standings(), Report::new(&results, Duration::MAX).standings());
    assert_eq!(report.standings().notices, [""; 0]);

    let solver = Solver::new(Size::STANDARD, Options::default()).unwrap();
    for row in &report.standings().rows {
        let expected = slow_accuracy(&solver, &results, row.player).percent().unwrap();
        assert!((row.accuracy.unwrap().percent - expected).abs() < 1e-9, "{}", row.name);
        assert_eq!(row.mistakes.len(), 3);
        for mistake in &row.mistakes {
            let words: Vec<&str> = mistake.split([' ', ',']).collect();
            let ["after", moves, "it", "plays", played, "", "where", better, _, _, kept, ..] =
                *words
            else {
                panic!("{mistake}");
            };
            let left_by = |column: &str| {
                -verdict(
                    &solver,
                    &Game::parse(Size::STANDARD, &format!("{moves}{column}")).unwrap(),
                )
            };
            assert!(left_by(played) < left_by(better), "{mistake}");
            assert_eq!(left_by(better).to_string(), kept, "{mistake}");
        }
    }
}

#[test]
fn a_review_that_is_cut_short_says_so() {
    let results = run(&contest("engine:4 engine:5", Format::RoundRobin, 20));
    let hurried = Report::new(&results, Duration::from_nanos(1));
    assert!(hurried.to_string().contains("Accuracy rests on only"), "{hurried}");
}

#[test]
fn at_least_95_in_100_accuracy_intervals_hold_the_truth() {
    let mut rng = Rng::seed_from_u64(3);
    // In a hard game a player goes wrong three times as often as in an easy one.
    for (truth, games) in [(0.8, 1), (0.6, 3), (0.5, 10), (0.8, 10), (0.97, 10), (0.7, 100)] {
        let mut play = |_| {
            let mistakes = (1.0 - truth) * if rng.random() { 0.5 } else { 1.5 };
            let chances = rng.random_range(3..15);
            let kept = (0..chances).filter(|_| !rng.random_bool(mistakes)).count() as u64;
            (Accuracy { kept, chances }, 1)
        };
        let measure = |_| MeasuredAccuracy::of(&(0..games).map(&mut play).collect::<Vec<_>>());
        let measured: Vec<_> = (0..1000).map(measure).map(Option::unwrap).collect();
        let held_by = |share_of_margin: f64| {
            let error = |it: &MeasuredAccuracy| (it.percent - 100.0 * truth).abs();
            measured.iter().filter(|it| error(it) <= share_of_margin * it.margin).count()
        };
        assert!(held_by(1.0) >= 940, "{} of 1000 at {truth} in {games} games", held_by(1.0));
        let is_too_wide = games >= 10 && held_by(0.4) >= 940;
        assert!(!is_too_wide, "the margin at {truth} in {games} games is far too wide");
    }
}

#[test]
fn repeats_do_not_narrow_the_margin() {
    let games = [(3, 5), (6, 8), (2, 4)].map(|(kept, chances)| Accuracy { kept, chances });
    let measure = |times: [u64; 3]| {
        MeasuredAccuracy::of(&games.into_iter().zip(times).collect::<Vec<_>>()).unwrap()
    };
    let once = measure([1, 1, 1]);
    assert!((measure([100, 100, 100]).margin - once.margin).abs() < 1e-9);
    assert!(measure([100, 1, 1]).margin > once.margin);
}
