//! The real `c4-play` program, as a person and as a referee use it.

use std::path::PathBuf;
use std::sync::LazyLock;

use c4_board::{Board, C4Board, Piece};
use c4_minimax::{Score, minimax};
use snapbox::cmd::Command;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    escargot::CargoBuild::new().package("c4-play").bin("c4-play").run().unwrap().path().to_owned()
});

fn command(flags: &str) -> Command {
    Command::new(&*PROGRAM).args(flags.split_whitespace())
}

/// What the game prints when each word of `typed` is a line, and `_` an empty one.
fn play(flags: &str, typed: &str) -> String {
    let input =
        typed.split_whitespace().map(|word| word.replace('_', "") + "\r\n").collect::<String>();
    let run = command(flags).stdin(input).assert().success().stderr_eq("");
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_bare_run_starts_at_once_and_leaves_at_the_end_of_input() {
    let screen = play("", "4");
    assert!(
        screen.contains("Computer (o) plays") && screen.contains("Moves so far: 4"),
        "{screen}"
    );
    assert!(
        screen.contains("[x]") && screen.contains("[o]") && !screen.contains('\x1b'),
        "{screen}"
    );
}

#[test]
fn mistakes_are_asked_again_with_the_reason() {
    let screen = play("--from 444444", "8 0 -1 A _ 4 \x1b[2J");
    assert_eq!(screen.matches("is not a column").count(), 5, "{screen}");
    assert!(
        screen.contains("Column 4 is full") && screen.contains("Moves so far: 444444\n"),
        "{screen}"
    );
    assert!(!screen.contains('\x1b'));
}

#[test]
fn two_people_play_rounds_and_keep_score() {
    let screen = play("--setup", "x H Ada human Bo 1 1 2 2 4 4 5 5 3 maybe YES 1 2 1 2 1 2 3 2 No");
    assert!(
        screen.contains("| X  X [X] X  X  .  . |") && screen.contains("Moves: 112244553"),
        "{screen}"
    );
    assert!(screen.contains("Bo (o): wins 0, losses 1, ties 0"), "{screen}");
    assert!(screen.contains("Ada (x): wins 1, losses 1, ties 0"), "{screen}");
}

#[test]
fn the_last_move_can_win_or_draw() {
    let screen = play("--from 21113141657234567765432765432234567765432", "n");
    assert!(screen.contains("Computer (o) wins!"), "{screen}");
    let screen = play("--from 25777131474464721415461763362331365655522", "n");
    assert!(screen.contains("It's a draw.") && screen.contains("ties 1"), "{screen}");
}

#[test]
fn hints_and_undoes() {
    let screen = play("--from 121212", "hint 5 undo q");
    assert!(screen.contains("Hint: try column 1."), "{screen}");
    let screen = play("--from 121212", "1 undo 1 n");
    assert_eq!(screen.matches("Human (x): wins 1, losses 0").count(), 2, "{screen}");
    let screen = play("--depth 1", "u 4 4 undo q");
    assert!(screen.contains("no move to undo"), "{screen}");
    assert_eq!(screen.lines().last().unwrap().rsplit(' ').next().unwrap().len(), 2, "{screen}");
}

#[test]
fn a_seed_repeats_a_game_and_seeds_differ() {
    let game = |seed: u32| play(&format!("--seed {seed}"), "setup c _ 2 c _ 2 n");
    assert_eq!(game(1), game(1));
    assert!((2..8).any(|seed| game(seed) != game(1)));
}

#[test]
fn the_bot_answers_every_go() {
    let requests = "hello\nnew 7x6\ngo 7x6 50 121212 extra\ngo 7x6 50 3357535\ngo 8x8 50 -\ngo 7x6 50 4444444\n";
    for flags in ["--bot", "--bot --depth 3"] {
        command(flags)
            .stdin(requests)
            .assert()
            .success()
            .stdout_eq("\nready\n\nmove 1\n\nmove 5\n\nmove 0\n\nmove 0\n");
    }
}

#[test]
fn a_wrong_call_is_explained() {
    command("--from 4444444")
        .assert()
        .code(2)
        .stderr_eq("error: --from: move 7 is in column 4, [..]\n");
    command("--from 1212121").assert().code(2);
    command("--depth 99").assert().code(2);
}

#[test]
fn takes_stacks_and_refuses_those_that_no_game_reaches() {
    assert!(play("--from -/-/-/BR/BR/-/-", "3 hint").contains("Computer (o) plays"));
    for (stacks, reason) in [
        ("BB/-/-/-/-/-/-", "no game reaches this position: B has 2 of the discs and R has 0, [..]"),
        ("RB/-/-/-/-/-/-", "no game reaches this position: [..] by taking turns; [..]"),
        ("BBBB/RRR/-/-/-/-/-", "that game is over; [..]"),
        ("-/B", "found 2 columns; [..]"),
    ] {
        let run = command(&format!("--explain {stacks}")).assert().code(2);
        run.stderr_eq(format!("error: --explain: {reason}\n"));
    }
}

#[test]
fn why_explains_the_latest_move_or_hint() {
    let screen = play("--depth 2 --from 12121", "why");
    assert!(screen.contains("Why column 1: o looked"), "{screen}");
    // From the line with `why` to the next question, it fits in the smallest usual terminal.
    let answer = screen.split("your move:").nth(1).unwrap();
    assert!(answer.lines().count() <= 24 && answer.contains("The game now"), "{screen}");
    assert_eq!(screen.matches("LossIn(2)").count(), 6, "{screen}");
    let screen = play("--from 121212", "why hint why");
    assert!(screen.contains("There is none yet"), "{screen}");
    assert!(screen.contains("WinIn(1)  1  <- best, and chosen"), "{screen}");
    assert!(play("--depth 1 --from 1212127", "why n").contains("R has won"));
}

/// The nodes below `board` in the whole tree.
fn count_nodes(board: &C4Board, plies: u32) -> usize {
    if plies == 0 || board.is_win() {
        return 0;
    }
    let below = |column| 1 + count_nodes(&board.r#move(column), plies - 1);
    board.legal_moves().into_iter().map(below).sum()
}

#[test]
fn explanations_agree_with_plain_minimax() {
    let lines = include_str!("../../suite/positions.txt").lines().filter(|line| line.contains('/'));
    let from_suite = lines.step_by(100).map(|line| {
        let stacks = line.split(' ').next().unwrap();
        let turn = [Piece::B, Piece::R][stacks.matches(['B', 'R']).count() % 2];
        (stacks, C4Board::from_stacks(stacks, turn).unwrap())
    });
    let from_moves = ["-", "4453", "4455", "44553", "25777131474464721415461763362331365655"]
        .map(|moves| (moves, C4Board::from_moves(moves).unwrap()));
    for (position, board) in from_suite.chain(from_moves) {
        let screen = play(&format!("--explain {position} --depth 4"), "");
        let rows_after = |heading: &str| -> Vec<Vec<&str>> {
            let rows = screen.lines().skip_while(|line| !line.contains(heading)).skip(1);
            let rows = rows.take_while(|line| !line.is_empty());
            rows.map(|line| line.split("<-").next().unwrap().split_whitespace().collect()).collect()
        };

        let (me, scores) = (board.turn(), rows_after("Expected line"));
        assert_eq!(scores.len(), board.legal_moves().len());
        for row in scores {
            let line: Vec<usize> =
                row[2..].iter().map(|n| n.parse::<usize>().unwrap() - 1).collect();
            let end = line.iter().fold(board, |board, &column| board.r#move(column));
            let plies = line.len() as u32;
            assert!(plies == 5 || end.is_win() || end.is_draw(), "{screen}");
            let (shown, worth) = match minimax(&board.r#move(line[0]), false, me, 4) {
                Score::Estimate(value) => (value.to_string(), end.evaluate(me) == value),
                Score::WinIn(n) => (format!("WinIn({})", n + 1), end.is_win() && plies == n + 1),
                Score::LossIn(n) => (format!("LossIn({})", n + 1), end.is_win() && plies == n + 1),
            };
            assert!(row[1] == shown && worth, "{screen}");
        }
        for (row, plies) in rows_after("(minimax)").iter().zip(1..) {
            assert_eq!(row[1].replace(',', ""), count_nodes(&board, plies).to_string(), "{screen}");
        }
    }
}

#[test]
fn the_order_of_moves_shows_in_the_count() {
    let screen = play("--explain - --depth 2", "");
    let last: Vec<&str> = screen.lines().last().unwrap().split_whitespace().collect();
    let [yours, left_to_right] = [last[2], last[4]].map(|count| count.parse::<u32>().unwrap());
    assert!(last[1] == "399" && last[2] == last[5] && yours < left_to_right, "{screen}");
}

#[test]
fn a_tree_is_refused_if_too_deep_or_not_html() {
    command("--explain 4 --depth 4 --tree a.html")
        .assert()
        .code(2)
        .stderr_eq("[..]--depth 3 or less\n");
    command("--explain 4 --tree c4board.rs").assert().code(2).stderr_eq("[..]ends in .html\n");
    command("--explain 4 --tree no/such/a.html")
        .assert()
        .code(1)
        .stderr_eq("error: cannot write [..]\n");
    command("--tree a.html").assert().code(2);
}

#[test]
#[ignore = "needs Python with playwright, and Chromium"]
fn the_tree_page_steps_through_the_search() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tree_page.py");
    Command::new("python3").arg(script).arg(&*PROGRAM).assert().success();
}

proptest::proptest! {
    #[test]
    fn fuzzed_requests_get_one_move_for_each_go(
        lines in proptest::collection::vec(
            "(go|new|GO|)([ \t]+(7x6|7X6|10x6|.{0,3}))?( ([0-9]{1,12}|-1|.?))?( ([1-7]{0,44}|[0-9a,-]{0,9}|.{0,4}))?( .{0,4})?\r?",
            0..40,
        ),
    ) {
        let input = lines.join("\n");
        let asked = input.lines().filter(|line| line.split_whitespace().next() == Some("go")).count();
        let run = command("--bot --depth 1").stdin(input).assert().success();
        let output = String::from_utf8(run.get_output().stdout.clone()).unwrap();
        let is_move = |line: &&str| matches!(line.strip_prefix("move ").map(str::parse), Some(Ok(0..=7_u8)));
        let said = output.lines().filter(|line| !line.is_empty());
        assert_eq!((said.count(), output.lines().filter(is_move).count()), (asked + 1, asked));
    }

    #[test]
    fn fuzzed_positions_are_explained_or_refused(
        text in "['\"]?((-|[BRbr]{0,7}|.?)[/, |]){5,7}[BR-]{0,3}.?|[0-8 ,]{0,44}|\\PC{0,9}",
    ) {
        let text = text.replace('\0', "");
        let output = command("--depth 0").arg(format!("--explain={text}")).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        let is_refused = output.status.code() == Some(2) && error.starts_with("error: --explain: ");
        assert!((output.status.success() || is_refused) && !error.contains('\x1b'), "{error}");
    }

    #[test]
    fn fuzzed_stacks_as_people_type_them_give_the_position_of_their_moves(
        columns in proptest::collection::vec(0..7_usize, 1..60),
        separator in " ?[/\\\\|,;] ?| {1,2}",
        dash in "[-–—]",
        quote in "['\"]?",
        is_lower_case: bool,
    ) {
        let (mut board, mut moves) = (C4Board::new(), String::new());
        let mut stacks = vec![String::new(); 7];
        for column in columns {
            let goes_on = |next: C4Board| !next.is_win() && !next.is_draw();
            if board.legal_moves().contains(&column) && goes_on(board.r#move(column)) {
                stacks[column] += &board.turn().to_string();
                moves += &(column + 1).to_string();
                board = board.r#move(column);
            }
        }
        stacks.iter_mut().filter(|stack| stack.is_empty()).for_each(|stack| *stack += &dash);
        let typed = format!("{quote}{}{quote}", stacks.join(&separator));
        let typed = if is_lower_case { typed.to_lowercase() } else { typed };
        // Stacks do not say which disc came last, so its brackets may differ.
        let [from_stacks, from_moves] = [typed, moves].map(|position| {
            let run = command("--depth 0 --explain").arg(position).assert().success();
            String::from_utf8_lossy(&run.get_output().stdout).replace(['[', ']'], " ")
        });
        assert_eq!(from_stacks, from_moves);
    }

    #[test]
    fn fuzzed_typing_never_breaks_a_game(typed in "(([0-9]|undo|hint|why|[hcyn]|.{0,3}) ){0,60}") {
        // Late in a game, hints are quick and the end is in reach.
        let screen = play("--depth 1 --from 257771314744647214154617633623", &typed);
        assert!(screen.contains("your move") && !screen.contains('\x1b'), "{screen}");
    }
}
