//! Times the game as students build it: `cargo bench -p c4-instructor`.

use std::time::{Duration, Instant};

use snapbox::cmd::Command;

fn main() {
    // No `--release`: this is the build that a plain `cargo run` makes.
    let program = escargot::CargoBuild::new().package("c4-play").bin("c4-play").run().unwrap();
    let run = |flags: &[&str], input: String| {
        let start = Instant::now();
        let done = Command::new(program.path()).args(flags).stdin(input).assert().success();
        (start.elapsed(), String::from_utf8_lossy(&done.get_output().stdout).into_owned())
    };
    let think = |depth: &str, seed: &str, moves: &str| {
        let (time, answer) =
            run(&["--bot", "--depth", depth, "--seed", seed], format!("go 7x6 1000 {moves}\n"));
        assert!(answer.contains("move") && !answer.contains("move 0"));
        time
    };
    let seeds: Vec<String> = (0..20).map(|seed: u32| seed.to_string()).collect();
    report("first move at depth 5", seeds.iter().map(|seed| think("5", seed, "-")).collect());

    let mut times = Vec::new();
    for seed in &seeds[..6] {
        let (_, screen) = run(&["--setup", "--seed", seed], "c\n\n1\nc\n\n2\n".to_owned());
        let moves = screen.lines().find_map(|line| line.strip_prefix("Moves: ")).unwrap();
        times.extend((1..moves.len()).map(|count| think("7", seed, &moves[..count])));
    }
    report("a move at the default depth", times);
}

fn report(job: &str, mut times: Vec<Duration>) {
    times.sort();
    let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
    println!(
        "{job}, process start included: median {median:.1?}, slowest {slowest:.1?} of {}",
        times.len()
    );
}
