//! Times `c4 solve` on hard positions, on one thread and on two:
//! `cargo bench -p c4-cli --bench solver`. Any argument picks rows by their text.
//!
//! With `C4_BASELINE=PATH`, that `c4` program is timed too, and must give the same scores.

mod common;

use std::time::Instant;

use common::{games, is_wanted, programs, run};

/// Each size, with the length of its random openings.
const OPENINGS: [(&str, usize); 6] =
    [("7x6", 4), ("8x6", 9), ("9x5", 8), ("9x6", 15), ("8x7", 15), ("10x6", 21)];
const COUNT: usize = 20;

const EMPTY_BOARDS: [&str; 6] = ["7x6", "6x7", "8x5", "7x7", "6x8", "9x5"];

fn main() {
    println!("| Job | Now | The baseline |\n|---|---|---|");
    for (size, plies) in OPENINGS {
        let games = games(size.parse().unwrap(), plies, COUNT);
        let games: Vec<_> = games.iter().map(ToString::to_string).collect();
        let arguments = format!("--size {size} --threads 1 {}", games.join(" "));
        row(&format!("{COUNT} openings of {plies} plies on {size}"), &arguments);
    }
    for size in EMPTY_BOARDS {
        for threads in [1, 2] {
            let flags = format!("--size {size} --threads {threads}");
            row(&format!("The empty board, `{flags}`"), &format!("{flags} -"));
        }
    }
}

fn row(job: &str, arguments: &str) {
    if !is_wanted(job) {
        return;
    }
    let mut scores = Vec::new();
    print!("| {job} |");
    for program in programs() {
        let started = Instant::now();
        scores.push(run(&program, &format!("solve --no-book {arguments}")));
        print!(" {:.2} s |", started.elapsed().as_secs_f64());
    }
    println!();
    assert!(scores.iter().all(|other| *other == scores[0]), "{scores:?}");
}
