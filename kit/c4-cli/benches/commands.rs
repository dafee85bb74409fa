//! Times `c4` as users call it, on a usual job and on ten times as much: `cargo bench -p c4-cli`.

use std::fs;
use std::time::Instant;

use snapbox::cmd::Command;

const BOT: &str = "import random\ndef play(board, me):\n    return random.choice([i for i, c in enumerate(board) if not c[-1]])\n";
const SCRIPT: &str = "import sys, fiar_test_runner as f\nf.runAgainstRandom(f.randomMoveChooser, int(sys.argv[1]))\n";
const CLOCKED: &str = "import sys, bot, run_game\nfor _ in range(int(sys.argv[1])):\n    run_game.run_game('a', 'b', bot.play, bot.play, False, 0, 1)\n";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let bots = [30, 300].into_iter().flat_map(|count| {
        (0..count).map(move |number| (format!("bots{count}/bot{number}.py"), BOT))
    });
    for (name, text) in bots.chain(
        [("bot.py", BOT), ("fiar.py", SCRIPT), ("clocked.py", CLOCKED)]
            .map(|(name, text)| (name.to_owned(), text)),
    ) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let time = |line: &str| {
        let started = Instant::now();
        Command::new(env!("CARGO_BIN_EXE_c4"))
            .args(line.split(' '))
            .current_dir(folder.path())
            .assert()
            .success();
        started.elapsed()
    };
    println!("| Command | Time | With ten times N |\n|---|---|---|");
    for line in [
        "solve 4444443327",
        "analyze 44444433",
        "review 257771314744647214154617633623313656555222",
        "analyze --size 10x10 --time 1s 56",
    ] {
        println!("| `c4 {line}` | {:.0?} | |", time(line));
    }
    for (line, usual) in [
        ("match random random --games N", 100_000),
        ("match random random --games N --log N.jsonl", 100_000),
        ("report N.jsonl --html page.html", 100_000),
        ("match bot.py bot.py --games N", 1000),
        ("tournament botsN --format swiss --games 2 --review-time 0", 30),
        ("run fiar.py N", 500),
        ("run clocked.py N", 500),
    ] {
        let [usual_time, large_time] =
            [usual, 10 * usual].map(|count: u32| time(&line.replace('N', &count.to_string())));
        println!("| `c4 {line}`, N = {usual} | {usual_time:.2?} | {large_time:.2?} |");
    }
}
