//! The rules, against known counts, known trouble spots and a cell-by-cell oracle.

use std::collections::HashSet;

use c4_rules::{Game, IllegalMove, Outcome, Position, PositionError, Side, Size};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

fn game(moves: &str) -> Game {
    Game::parse(Size::STANDARD, moves).unwrap()
}

/// OEIS A212693.
#[test]
fn reaches_the_known_number_of_positions() {
    let mut positions = HashSet::from([Position::new(Size::STANDARD)]);
    for expected in [7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275, 558_186] {
        positions = positions.iter().flat_map(Position::children).map(|(_, child)| child).collect();
        assert_eq!(positions.len(), expected);
    }
}

#[test]
fn decides_the_games_that_broke_other_programs() {
    let outcome = |moves| game(moves).position().outcome();
    assert_eq!(
        outcome("211131416572345677654327654322345677654321"),
        Some(Outcome::Win(Side::Second))
    );
    assert_eq!(outcome("257771314744647214154617633623313656555222"), Some(Outcome::Draw));
    for moves in ["76655454414", "12233434474", "777171727", "112244553"] {
        assert_eq!(outcome(moves), Some(Outcome::Win(Side::First)), "{moves}");
    }
    for moves in ["11224455", "1122667", "6172132", "1627637", "212111171"] {
        assert_eq!(outcome(moves), None, "{moves}");
    }
    assert_eq!(game("444444").play(3), Err(IllegalMove::Full(3)));
}

fn winning_cells_slowly(position: &Position) -> Vec<(usize, usize)> {
    let (columns, rows) = (position.size().columns() as i32, position.size().rows() as i32);
    let cell = |c, r| {
        ((0..columns).contains(&c) && (0..rows).contains(&r))
            .then(|| position.cell(c as usize, r as usize))?
    };
    let is_in_four = |&(c, r): &(i32, i32)| {
        [(1, 0), (0, 1), (1, 1), (1, -1)].iter().any(|(dc, dr)| {
            (-3..=0).any(|start| {
                (start..start + 4)
                    .all(|i| cell(c, r).is_some() && cell(c + i * dc, r + i * dr) == cell(c, r))
            })
        })
    };
    let cells = (0..columns).flat_map(|c| (0..rows).map(move |r| (c, r)));
    cells.filter(is_in_four).map(|(c, r)| (c as usize, r as usize)).collect()
}

#[test]
fn random_games_agree_with_the_oracle_on_every_size() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    assert_eq!(Size::at_least(4).count(), 49);
    for size in Size::at_least(4).flat_map(|size| [size; 30]) {
        let mut game = Game::new(size);
        while let Some(column) = game.position().legal_moves().choose(&mut rng) {
            game.play(column).unwrap();
            let (position, expected) = (game.position(), winning_cells_slowly(game.position()));
            assert_eq!(position.winning_cells(), expected, "{size} {game}");
            assert_eq!(
                position.outcome().is_some(),
                !expected.is_empty() || position.empty_cells() == 0
            );
        }
        assert_eq!(Game::parse(size, &game.to_string()), Ok(game));
    }
}

#[test]
fn reads_moves_as_people_type_them() {
    let wide: Size = " 10 X 6".parse().unwrap();
    for text in ["1a4", "1A4", "1 10 4", "1,10,4", " 1, 10, 4\r\n"] {
        assert_eq!(Game::parse(wide, text).unwrap().to_string(), "1a4");
    }
    assert_eq!(game("-").to_string(), "-");
    for (text, message) in [
        ("40", "move 2 is '0', which is no column"),
        ("448", "move 3 is '8': there is no such column; use 1 to 7"),
        ("4444444", "move 7 is '4': column 4 is full"),
        ("12121212", "move 8 is '2': the game is already over"),
    ] {
        assert!(Game::parse(Size::STANDARD, text).unwrap_err().to_string().starts_with(message));
    }
    assert!(["3x6", "7x11", "7", "x"].iter().all(|text| text.parse::<Size>().is_err()));
}

#[test]
fn draws_five_in_a_row_in_capitals() {
    let picture = game("112244553").picture().to_string();
    assert!(
        picture.ends_with(
            "| X  X [X] X  X  .  . |\n  +---------------------+\n    1  2  3  4  5  6  7"
        )
    );
}

#[test]
fn every_position_of_a_game_reads_back_from_its_stacks_and_its_grid() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for size in Size::at_least(4).flat_map(|size| [size; 6]) {
        let mut position = Position::new(size);
        loop {
            let stacks = position.stacks();
            assert_eq!(Position::parse(size, &stacks), Ok(position), "{size} {stacks}");
            assert_eq!(Position::from_grid(size, |c, r| position.cell(c, r)), Ok(position));
            // Putting off the win makes long games, whose order is the hardest to find.
            let going_on = position.children().filter(|(_, child)| child.outcome().is_none());
            let Some((_, child)) = going_on.choose(&mut rng).or(position.children().next()) else {
                break;
            };
            position = child;
        }
    }
}

#[test]
fn accepts_exactly_the_stacks_that_some_game_reaches() {
    let size = Size::new(4, 4).unwrap();
    let mut reached = HashSet::new();
    let mut level = HashSet::from([Position::new(size)]);
    while !level.is_empty() {
        reached.extend(level.iter().map(Position::stacks));
        level = level.iter().flat_map(Position::children).map(|(_, child)| child).collect();
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut stack = || match (0..=4).choose(&mut rng).unwrap() {
        0 => "-".to_owned(),
        height => (0..height).map(|_| "BR".chars().choose(&mut rng).unwrap()).collect(),
    };
    for _ in 0..20_000 {
        let stacks = [stack(), stack(), stack(), stack()].join("/");
        assert_eq!(Position::parse(size, &stacks).is_ok(), reached.contains(&stacks), "{stacks}");
    }
}

#[test]
fn says_why_stacks_are_no_position() {
    let parse = |text| Position::parse(Size::STANDARD, text);
    for typed in [
        " - / - / r / br / b / / - ",
        "-,-,R,BR,B,-,-",
        "- - R BR B - -",
        "“–|–|R|BR|B|–|–”",
        "'4453'",
    ] {
        assert_eq!(parse(typed), parse("4453"), "{typed}");
    }
    for (text, reason) in [
        ("B/R", "found 2 columns; give 7"),
        ("X/-/-/-/-/-/-", "'X' is not a disc"),
        ("-B/-/-/-/-/-/-", "'-' is not a disc"),
        ("BRBRBRB/-/-/-/-/-/-", "column 1 has more than 6 discs"),
        ("BB/-/-/-/-/-/-", "(B) has 2 discs and the second (R) has 0"),
        ("RB/-/-/-/-/-/-", "by taking turns"),
        ("BBBB/RRR/R/-/-/-/-", "gone on after a four"),
    ] {
        assert!(parse(text).unwrap_err().to_string().contains(reason), "{text}");
    }
    let upside_down = |column, row| ((column, row) == (3, 5)).then_some(Side::First);
    assert_eq!(Position::from_grid(Size::STANDARD, upside_down), Err(PositionError::Floating(3)));
}

proptest::proptest! {
    #[test]
    fn fuzzed_moves_are_refused_or_read_back_the_same(size in "[0-9]{1,2}[xX×][0-9]{1,2}|10x[4-9]", text in "([1-4]{0,30}[0-9aAb ,-]{0,3}.?){0,3}") {
        if let Ok(size) = size.parse() && let Ok(game) = Game::parse(size, &text) {
            assert_eq!(Game::parse(size, &game.to_string()), Ok(game));
        }
    }
}
