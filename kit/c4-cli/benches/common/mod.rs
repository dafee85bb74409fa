//! What the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses some of it")]

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use c4_rules::{Game, Size};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IteratorRandom;

/// This build's `c4`, and then the one that `C4_BASELINE` names, if any.
pub fn programs() -> Vec<PathBuf> {
    let baseline = env::var_os("C4_BASELINE").map(|path| std::path::absolute(path).unwrap());
    [env!("CARGO_BIN_EXE_c4").into()].into_iter().chain(baseline).collect()
}

/// What `program` prints.
pub fn run(program: &Path, arguments: &str) -> String {
    let output = Command::new(program).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Whether the benchmark's argument, if it has one, is part of `job`.
pub fn is_wanted(job: &str) -> bool {
    let wanted = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    wanted.is_none_or(|text| job.contains(&text))
}

/// Unfinished random games of `plies` moves, in which nobody could have won at once.
pub fn games(size: Size, plies: usize, count: usize) -> Vec<Game> {
    let mut rng = Rng::seed_from_u64((plies + count) as u64);
    let mut attempt = || {
        let mut game = Game::new(size);
        for _ in 0..plies {
            let quiet = game
                .position()
                .children()
                .filter(|(_, child)| child.children().all(|(_, reply)| reply.outcome().is_none()));
            let (column, _) = quiet.choose(&mut rng)?;
            game.play(column).ok()?;
        }
        Some(game)
    };
    std::iter::repeat_with(&mut attempt).flatten().take(count).collect()
}
