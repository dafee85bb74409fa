//! Times `c4 report`, with accuracy on a class's games and without it on a large log:
//! `cargo bench -p c4-cli --bench accuracy`.
//!
//! With `C4_BASELINE=PATH`, that `c4` program is timed too, and must give the same standings.

mod common;

use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

use common::{programs, run};

const CLASS_SIZE: usize = 80;
const KINDS: &str = "engine:1 engine:2 engine:3 engine:4 engine:5 engine:6 engine:7 \
                     streaks:1 streaks:2 streaks:3 streaks:4 random";

/// The columns of the CSV that are compared.
const PLAYER: usize = 1;
const SCORE: usize = 8;
const ACCURACY: usize = 13;

fn main() {
    let programs = programs();
    let own = &programs[0];
    let folder = tempfile::tempdir().unwrap();
    env::set_current_dir(&folder).unwrap();

    let kinds = KINDS.split_whitespace().cycle().take(CLASS_SIZE);
    let class: Vec<_> = kinds.zip(1..).map(|(kind, number)| format!("p{number}={kind}")).collect();
    let flags = "--move-time none --review-time 0 --seed 7";
    run(own, &format!("tournament {} --format swiss {flags} --log class", class.join(" ")));
    run(own, &format!("match random random --games 1000000 {flags} --log large"));

    compare(&programs[..1], "4,000 games of a class, with accuracy", "class");
    // Version 0.1.0 reviews no more than this, however long it is given.
    let class_log = fs::read_to_string("class").unwrap();
    fs::write("part", class_log.split_inclusive('\n').take(3000).collect::<String>()).unwrap();
    compare(&programs, "The first 3,000 of them", "part --review-time 1h");
    compare(&programs, "1,000,000 games, without accuracy", "large --review-time 0");
}

fn compare(programs: &[PathBuf], job: &str, arguments: &str) {
    println!("{job}");
    let reports = programs.iter().map(|program| {
        let started = Instant::now();
        let csv = run(program, &format!("report {arguments} --csv"));
        println!("{:7.2} s  {}", started.elapsed().as_secs_f64(), program.display());
        csv
    });
    let standings: Vec<_> = reports.map(|csv| rows(&csv)).collect();
    for (row, other) in standings[1..].iter().flat_map(|other| standings[0].iter().zip(other)) {
        assert_eq!([&row[SCORE], &row[ACCURACY]], [&other[SCORE], &other[ACCURACY]], "{row:?}");
    }
}

/// In the order of the names.
fn rows(csv: &str) -> Vec<Vec<String>> {
    let cells = |line: &str| line.split(',').map(str::to_owned).collect::<Vec<_>>();
    let mut rows: Vec<_> = csv.lines().skip(1).map(cells).collect();
    rows.sort_by_key(|row| row[PLAYER].clone());
    rows
}
