//! Prints positions for the assignment's accuracy test: `positions SEED [FILE_TO_AVOID]`.

use std::collections::HashSet;

use c4_engine::{Engine, Limit, Options, Solver, Verdict};
use c4_rules::{Position, Side, Size};

const COUNT: usize = 1000;

/// The test's search sees this many moves of each side. Whatever ends sooner is mere tactics.
const HORIZON: i32 = 2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed: u64 =
        std::env::args().nth(1).ok_or("usage: positions SEED [FILE_TO_AVOID]")?.parse()?;
    let avoid =
        std::env::args().nth(2).map(std::fs::read_to_string).transpose()?.unwrap_or_default();
    let mut seen: HashSet<String> = avoid.lines().map(str::to_owned).collect();
    let solver = Solver::new(Size::STANDARD, Options::default())?;
    let mut engine = Engine::new(Some("5".parse()?), seed);
    println!(
        "# Columns from the bottom up, then the moves that keep the result. Made by the c4 solver."
    );
    let games = std::iter::repeat_with(|| {
        let next =
            |position: &Position| position.after(engine.choose(position, &Limit::NONE)?).ok();
        std::iter::successors(Some(Position::new(Size::STANDARD)), next).collect::<Vec<_>>()
    });
    // One from each game, since its positions are much alike.
    let lines = games.filter_map(|game| game.iter().find_map(|position| line(&solver, position)));
    lines.filter(|line| seen.insert(line.clone())).take(COUNT).for_each(|line| println!("{line}"));
    Ok(())
}

/// The position's line, if it is a quiet middle game where the right move is the exception.
fn line(solver: &Solver, position: &Position) -> Option<String> {
    if !(20..=30).contains(&position.plies()) || !has_open_three(position) {
        return None;
    }
    let scores = position.children().map(|(column, child)| (column, -solver.solve(&child)));
    let is_far =
        |score: c4_engine::Score| score.winners_moves(position).is_none_or(|moves| moves > HORIZON);
    let (best, scores) =
        (solver.solve(position), scores.filter(|&(_, score)| is_far(score)).collect::<Vec<_>>());
    let good: Vec<_> = scores
        .iter()
        .filter(|(_, score)| score.verdict() == best.verdict())
        .map(|(column, _)| column.to_string())
        .collect();
    let is_slow = best.winners_moves(position).is_none_or(|moves| moves > 5);
    if best.verdict() == Verdict::Loss || !is_slow || 3 * good.len() > scores.len() {
        return None;
    }
    // A short search that knows odd from even threats can find it, so judgement is enough.
    let is_found = |seed| {
        let choice = Engine::new("6".parse().ok(), seed).choose(position, &Limit::NONE);
        choice.is_some_and(|column| good.contains(&column.to_string()))
    };
    if !(0..20).all(is_found) {
        return None;
    }
    let stack = |column| match position.height(column) {
        0 => "-".to_owned(),
        height => (0..height)
            .filter_map(|row| Some(['B', 'R'][position.cell(column, row)? as usize]))
            .collect(),
    };
    Some(format!("{} {}", (0..7).map(stack).collect::<Vec<_>>().join("/"), good.join(",")))
}

/// Whether either side lacks just one disc of a four, in a cell that cannot be played yet.
fn has_open_three(position: &Position) -> bool {
    let cells = || (0..7).flat_map(|column| (0..6).map(move |row| (column, row)));
    let discs =
        |side| cells().filter(move |&(column, row)| position.cell(column, row) == Some(side));
    let mut gaps = cells().filter(|&(column, row)| row > position.height(column));
    gaps.any(|gap| {
        Side::BOTH.into_iter().any(|side| Size::STANDARD.has_four(discs(side).chain([gap])))
    })
}
