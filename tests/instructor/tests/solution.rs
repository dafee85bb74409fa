//! The model solution and the fixed search, against known results and plain minimax.

use std::collections::BTreeSet;

use c4_board::Piece::{B, R};
use c4_board::{Board, BoardError, C4Board, TicTacToe};
use c4_minimax::{Score, alphabeta, minimax};
use c4_play::find_best_move;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

fn played(moves: &str) -> C4Board {
    C4Board::from_moves(moves).unwrap()
}

/// The checks of David Kopec's Connect4Challenge, the assignment that this one replaces.
#[test]
fn agrees_with_the_original_assignment() {
    let board = |stacks| C4Board::from_stacks(stacks, B).unwrap();
    let open = BTreeSet::from_iter(board("RR/BBBRBR/B/RBRBR/-/-/-").legal_moves());
    assert_eq!(open, BTreeSet::from([0, 2, 3, 4, 5, 6]));
    assert!(!board("-/-/BRBRBR/BR/BRBRB/-/-").is_draw());
    let drawn = board("RBBBRR/RBRBRB/BRBRBR/BRBRBR/RRBRBR/BBRBRB/RBRBRB");
    assert!(drawn.is_draw() && !drawn.is_win());
    for won in [
        "RBRBRB/RBRBRR/BRBRBR/BRBRBR/RRBRBR/BBRBRB/RBRBBB",
        "RBBBRR/RBRBRR/BRBRBR/BRBRBB/RRBRBR/BBRBRB/RBRBBR",
        "RRRBRB/RBRBRR/BRBRBR/BRBRBB/RRBRBR/BBRBRB/RRBBBR",
        "RRRR/BBB/B/-/-/-/-",
    ] {
        assert!(board(won).is_win(), "{won}");
    }
    assert_eq!(find_best_move(&board("RR/BBB/B/R/-/-/-"), 3), Some(1));
    assert_eq!(find_best_move(&board("RR/BB/BB/RRB/RBR/-/-"), 3), Some(4));
    assert!(matches!(find_best_move(&played("443"), 3), Some(1 | 4)));
}

#[test]
fn marks_each_winning_disc_once() {
    assert_eq!(played("112244553").winning_cells(), [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)]);
    assert_eq!(played("11224455").winning_cells(), []);
}

#[test]
fn prizes_a_three_whose_gap_is_in_its_owners_rows() {
    // Three across with a gap in column 3: in row 1 it suits R, and in row 2 it suits B.
    let edge = |stacks: &str, player| C4Board::from_stacks(stacks, B).unwrap().evaluate(player);
    assert_eq!(edge("BR/RR/BR/-/-/-/-", R) - edge("RB/BB/RB/-/-/-/-", B), 20);
    assert_eq!(edge("RRB/RBB/BRB/-/-/-/-", B) - edge("BBR/BRR/RBR/-/-/-/-", R), 50);
}

#[test]
fn a_drawn_board_is_even() {
    let drawn = played("257771314744647214154617633623313656555222");
    assert_eq!((drawn.evaluate(B), drawn.evaluate(R)), (0, 0));
}

/// With perfect play, the middle column is the only winning move in each of these.
#[test]
fn opens_in_the_middle_with_no_tie() {
    for moves in ["-", "44", "4444"] {
        let board = played(moves);
        let score = |column| alphabeta(&board.r#move(column), false, B, 7, Score::MIN, Score::MAX);
        let middle = score(3);
        assert!([0, 1, 2, 4, 5, 6].into_iter().all(|column| score(column) < middle), "{moves}");
    }
}

#[test]
fn the_suites_fours_are_all_69_lines() {
    let rows = include_str!("../../suite/fours.txt").lines().filter(|line| !line.starts_with('#'));
    let lines: BTreeSet<_> = rows
        .map(|row| {
            C4Board::from_stacks(row.split(' ').next_back().unwrap(), B).unwrap().winning_cells()
        })
        .collect();
    assert_eq!(lines.len(), 69);
    assert!(lines.iter().all(|cells| cells.len() == 4));
}

#[test]
fn reads_moves_as_people_type_them() {
    for text in ["4 4 5 3", "4,4,5,3", " 4, 4, 5, 3\r\n"] {
        assert_eq!(played(text), played("4453"));
    }
    assert_eq!(played("-"), C4Board::default());
    for (text, error) in [
        ("448", BoardError::NotAColumn { number: 3, found: '8' }),
        ("4444444", BoardError::FullColumn { number: 7, column: 4 }),
        ("12121212", BoardError::GameOver { number: 7 }),
    ] {
        assert_eq!(C4Board::from_moves(text), Err(error));
    }
    assert_eq!(C4Board::from_stacks("B/R", B), Err(BoardError::ColumnCount(2)));
    assert_eq!(C4Board::from_stacks("BBBRRRB", B), Err(BoardError::TooManyDiscs));
    assert_eq!(C4Board::from_stacks("X", B), Err(BoardError::NotADisc('X')));
}

/// Along random games, pruning changes no score, and the chosen move is one of the best.
fn agrees_with_minimax<G: Board>(start: impl Fn() -> G, depth: u32) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..40 {
        let mut board = start();
        while !board.is_win() && !board.is_draw() {
            let me = board.turn();
            for (maximizing, player) in [(true, me), (false, me.opposite())] {
                let pruned = alphabeta(&board, maximizing, player, depth, Score::MIN, Score::MAX);
                assert_eq!(pruned, minimax(&board, maximizing, player, depth));
            }
            let score = |choice| minimax(&board.r#move(choice), false, me, depth - 1);
            let best = board.legal_moves().into_iter().map(score).max();
            assert_eq!(find_best_move(&board, depth - 1).map(score), best);
            board = board.r#move(*board.legal_moves().choose(&mut rng).unwrap());
        }
    }
}

#[test]
fn alphabeta_agrees_with_minimax() {
    agrees_with_minimax(C4Board::new, 4);
    agrees_with_minimax(|| TicTacToe::EMPTY, 6);
}

#[test]
fn scores_count_the_plies_to_the_end() {
    assert_eq!(minimax(&played("121212"), true, B, 5), Score::WinIn(1));
    assert_eq!(minimax(&played("44553"), true, R, 4), Score::LossIn(2));
    assert_eq!(minimax(&TicTacToe::EMPTY, true, B, 9), Score::Estimate(0));
}
