//! The library's promises about time: `cargo bench -p c4-engine`.

use std::time::{Duration, Instant};

use c4_engine::{Engine, Goal, Limit, Options, Score, Solver};
use c4_rules::{Position, Size};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IteratorRandom;

fn main() {
    let mut rng = Rng::seed_from_u64(2027);
    let mut random = |position: &Position| position.legal_moves().choose(&mut rng);
    let mut engine = Engine::new("7".parse().ok(), 2027);
    let mut careful = |position: &Position| engine.choose(position, &Limit::NONE);

    let well_played = positions(Size::STANDARD, 5000, &mut careful);
    for (name, positions) in
        [("random", &positions(Size::STANDARD, 5000, &mut random)), ("well-played", &well_played)]
    {
        // A new solver each time, so that no position is helped by the one before.
        let times = positions.iter().map(|position| {
            timed(|| Solver::new(Size::STANDARD, Options::default()).unwrap().solve(position))
        });
        report(&format!("7x6 with the book, {name} games"), times.collect());
    }

    let (judge, mut full) =
        (Solver::new(Size::STANDARD, Options::default()).unwrap(), Engine::new(None, 0));
    let verdict = |position: &Position| {
        judge.bounds(position, Goal::Verdict, &Limit::NONE).verdict().unwrap()
    };
    let past_the_book =
        well_played.iter().filter(|position| (8..=12).contains(&position.plies())).take(100);
    let times = past_the_book.map(|position| {
        let mut column = None;
        let time = timed(|| column = full.choose(position, &Limit::time(Duration::from_secs(1))));
        assert_eq!(-verdict(&position.after(column.unwrap()).unwrap()), verdict(position));
        time
    });
    report("a 1 s move on 7x6, 8 to 12 plies in, all keeping the result", times.collect());

    let (mut moves, mut quick_ends) = (Vec::new(), Vec::new());
    for size in Size::at_least(4) {
        for position in positions(size, 40, &mut random).iter().step_by(2) {
            moves.push(timed(|| full.choose(position, &Limit::time(Duration::from_millis(10)))));
            let new_solver = || Solver::new(size, Options::default()).unwrap();
            let (judge, empty) = (new_solver(), position.empty_cells() as i32);
            let at_least = |score| {
                judge.bounds(position, Goal::AtLeast(Score(score)), &Limit::NONE).lower.0 >= score
            };
            // The scores of winning with the 7th ply from here, and of lasting beyond the 8th.
            if empty > 8 && (at_least((empty - 7) / 2 + 1) || !at_least(-(empty - 8) / 2)) {
                quick_ends.push(timed(|| new_solver().solve(position)));
            }
        }
    }
    report("a 10 ms move, on all 49 sizes", moves);
    report("a position that ends within 8 plies, on all 49 sizes", quick_ends);

    for name in ["7x6", "6x7", "8x5"] {
        empty_board(name.parse().unwrap());
    }
}

/// Times the portable instructions, and counts the extra nodes that threads cost.
fn empty_board(size: Size) {
    let solve = |threads, portable| {
        let options = Options { threads, portable, book: false, memory: None };
        let solver = Solver::new(size, options).unwrap();
        (timed(|| solver.solve(&Position::new(size))), solver.nodes() as f64)
    };
    let ((usual, nodes), (portable, _)) = (solve(1, false), solve(1, true));
    let extra = [2, 8, 16].map(|threads| solve(threads, false).1 / nodes);
    println!(
        "the empty {size} board: {usual:.2?}, or {portable:.2?} with portable instructions; \
         2, 8 and 16 threads visit {extra:.2?} times the nodes"
    );
}

/// The unfinished positions of as many games as it takes.
fn positions(
    size: Size,
    count: usize,
    choose: &mut impl FnMut(&Position) -> Option<usize>,
) -> Vec<Position> {
    let next = |position: &Position| {
        let child = position.after(choose(position)?).ok()?;
        Some(if child.outcome().is_some() { Position::new(size) } else { child })
    };
    std::iter::successors(Some(Position::new(size)), next).take(count).collect()
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed()
}

fn report(job: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, most, slowest] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "{job}: median {median:.1?}, 99% within {most:.1?}, slowest {slowest:.1?} of {}",
        times.len()
    );
}
