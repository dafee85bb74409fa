//! `solve`, `analyze` and `review`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::{c4, printed};

#[test]
fn solves_arguments_in_each_mode() {
    assert_eq!(printed(c4("solve - 4455")), "- 1\n4455 18\n");
    assert_eq!(printed(c4("solve -w 4455 44553")), "4455 1\n44553 -1\n");
    assert_eq!(printed(c4("solve -a 226744515337")), "226744515337 -1 0 -1 7 6 -2 0\n");
    assert_eq!(
        printed(c4("solve -a --size 4x4 --no-book --threads 1 --table-size 1MB 1111")),
        "1111 - 0 0 0\n"
    );
}

#[test]
fn reads_lines_as_people_save_them() {
    let lines = "\u{feff}Spring term\nGames of week 2\n\"Moves\",score\n\"4,4,5,5\",18\n4455\r\n\r\n# a note\n  4455\t18\n\"4455\",18\n4455;18\r4 4 5 5\n4,4,5,5";
    assert_eq!(printed(c4("solve").stdin(lines)), "4455 18\n".repeat(7));
}

#[test]
fn names_each_bad_line_and_solves_the_rest() {
    let run = c4("solve")
        .stdin("4444444\n4455\n1212121\n4x\n4,4\n")
        .assert()
        .code(1)
        .stdout_eq("4455 18\n");
    run.stderr_eq(
        "error: line 1: move 7 is '4': column 4 is full\n\
         error: line 3: the game ends with move 7; [..]\n\
         error: line 4: move 2 is 'x', [..]\n\
         error: line 5: is this two moves, [..]\n",
    );
    c4("solve --size 3x3").assert().code(2);
}

#[test]
fn spaced_moves_are_read_whole_or_refused() {
    let lines = "4 4 5 5 18\n4 4 5 5 -2\n4 4 5 5,2\n4,4,5,5 2\n4, 4, 5, 5\t2\n4;4;5;5;0\n";
    assert_eq!(printed(c4("solve").stdin(lines)), "4455 18\n".repeat(6));
    assert_eq!(
        printed(c4("solve").stdin("1 2\n4 -1\n4 -4 -2 -2 -1 -2 -2 -4")),
        "1 2\n4 -1\n4 -1\n"
    );
    c4("solve").stdin("4 4 -2\n4 4 5 x 3\n").assert().code(1).stdout_eq("").stderr_eq(
        "error: line 1: is this two moves, [..]\nerror: line 2: it is not clear where [..]\n",
    );
}

#[test]
fn goes_on_after_a_line_that_is_too_long() {
    let lines = format!("4455\r\n{}\r\n4455\r\n8\r\n", "4".repeat(3 << 20));
    c4("solve").stdin(lines).assert().code(1).stdout_eq("4455 18\n4455 18\n").stderr_eq(
        "error: line 2: this line is over 1 MB; [..]\nerror: line 4: move 1 is '8'[..]\n",
    );
}

#[test]
fn takes_stacks_where_one_position_is_meant() {
    assert_eq!(printed(c4("solve -/-/-/BR/BR/-/- -w 4455")), "-/-/-/BR/BR/-/- 1\n4455 1\n");
    let lines = "# As in the suite\n-/-/-/BR/BR/-/- 2,5\n- / - / - / br / br / - / -\n";
    assert_eq!(printed(c4("solve").stdin(lines)), "-/-/-/BR/BR/-/- 18\n".repeat(2));
    assert_eq!(printed(c4("solve -,-,-,BR,BR,-,-")), "-/-/-/BR/BR/-/- 18\n");
    assert_eq!(printed(c4("solve").stdin("- - - BR BR - -\n")), "-/-/-/BR/BR/-/- 18\n");
    c4("solve").stdin("-,-,-,BR,BR,-,-,18\n").assert().code(1).stdout_eq("");
    let analysis = printed(c4("analyze -/-/-/BR/BR/-/- --time none"));
    assert!(analysis.contains("3  wins in 2") && !analysis.contains('['), "{analysis}");

    c4("analyze RB/-/-/-/-/-/-").assert().code(1).stderr_eq("error: no game reaches [..]\n");
    c4("review -/-/-/BR/BR/-/-")
        .assert()
        .code(1)
        .stderr_eq("error: a review needs the moves [..]\n");
}

#[test]
fn answers_each_line_before_the_next_arrives() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_c4"))
        .arg("solve")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..3 {
        writeln!(child.stdin.as_mut().unwrap(), "4455").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "4455 18");
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn explains_a_position_and_a_game() {
    let analysis = printed(c4("analyze 4455 --time none"));
    assert!(
        analysis.contains("   3  wins in 2  <- best") && analysis.contains("Best line: 3"),
        "{analysis}"
    );
    let review = printed(c4("review 4455376 --time 1h"));
    assert!(
        review.contains("x has won.") && review.contains("mistake: x gives up a win;"),
        "{review}"
    );
    assert!(printed(c4("analyze --size 10x10 --time 0 -")).contains("(estimate)"));
}
