//! Analysis and review.

use std::time::Duration;

use c4_engine::{Limit, ReviewedMove};
use c4_rules::{Game, Side, Size};
use rand::SeedableRng;

use crate::oracle::{Oracle, Rng, random_game, size, solver};

#[test]
fn a_review_marks_exactly_the_moves_that_change_the_result() {
    let (mut rng, mut oracle, solver) =
        (Rng::seed_from_u64(6), Oracle::default(), solver(size("4x5")));
    let mut mistakes = 0;
    for _ in 0..60 {
        let game = random_game(solver.size(), 4, &mut rng);
        let review = solver.review(&game, &Limit::NONE);
        let found = solver.find_mistakes(&game, &Limit::NONE);
        for (ply, played) in review.moves.iter().enumerate() {
            assert_eq!(found.moves[ply], ReviewedMove { better: None, ..*played }, "{game}");
            let position = *game.rewound(ply).position();
            let before = oracle.score(&position).signum();
            assert_eq!(played.before.map(|verdict| verdict as i32), Some(before));
            let mut keeps =
                |column| -oracle.score(&position.after(column).unwrap()).signum() == before;
            assert_eq!(played.is_mistake(), !keeps(played.column), "{game}, ply {ply}");
            assert_eq!(played.better.is_some_and(keeps), played.is_mistake());
            mistakes += u64::from(played.is_mistake());
        }
        mistakes -= Side::BOTH
            .map(|side| review.accuracy(side))
            .iter()
            .map(|side| side.chances - side.kept)
            .sum::<u64>();
        assert_eq!(mistakes, 0);
    }
}

#[test]
fn results_are_in_words() {
    let words = |moves| {
        let analysis = solver(Size::STANDARD)
            .analyze(Game::parse(Size::STANDARD, moves).unwrap().position(), &Limit::NONE);
        analysis.moves.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    let choices = words("121212");
    assert_eq!([&choices[0], &choices[2]], ["wins in 1", "loses in 1"]);
    assert_eq!(words("25777131474464721415461763362331365655522"), ["draw"]);
}

#[test]
fn what_is_not_solved_in_time_is_marked_as_an_estimate() {
    let (solver, limit) = (solver(size("10x10")), Limit::time(Duration::ZERO));
    let game = Game::parse(solver.size(), "56565").unwrap();
    let analysis = solver.analyze(game.position(), &limit);
    assert!(!analysis.is_exact && !solver.review(&game, &limit).is_exact());
    assert_eq!(analysis.best_line, [4]);
    assert_eq!(analysis.moves[0].to_string(), "loses in 1");
    assert!(analysis.moves[4].to_string().ends_with("(estimate)"));
}
