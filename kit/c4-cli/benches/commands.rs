//! Times each feature through each interface, on a usual job and on ten times as much, and prints
//! the table of `docs/speed.md`: `cargo bench -p c4-cli --bench commands`. Any argument picks rows
//! by their text.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use c4_arena::{Series, run_match};
use c4_engine::{Limit, Options, Solver};
use c4_rules::{Game, Size};
use common::{games, is_wanted};

const FILES: [(&str, &str); 4] = [
    (
        "bot.py",
        "import random\ndef play(board, me):\n    return random.choice([i for i, c in enumerate(board) if not c[-1]])\n",
    ),
    (
        "fiar.py",
        "import sys, fiar_test_runner as f\nf.runAgainstRandom(f.randomMoveChooser, int(sys.argv[1]))\n",
    ),
    (
        "clocked.py",
        "import sys, bot, run_game\nfor _ in range(int(sys.argv[1])):\n    run_game.run_game('a', 'b', bot.play, bot.play, False, 0, 1)\n",
    ),
    (
        "victory.py",
        "import sys, victory_check\nfor _ in range(int(sys.argv[1])):\n    assert victory_check.check_victory([[1, 2, 0, 0, 0, 0]] * 3 + [[0] * 6] * 4) == 0\n",
    ),
];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    env::set_current_dir(&folder).unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(name, text).unwrap());
    println!("| Interface | Job | N | Time | With ten times N |\n|---|---|---|---|---|");
    command_line();
    library();
    python();
    server();
}

fn command_line() {
    let solving = |job: &str, line: &'static str, size: &str, plies, usual| {
        row("Command", job, usual, |count| {
            let games = games(size.parse().unwrap(), plies, count);
            fs::write("in", games.iter().map(|game| format!("{game}\n")).collect::<String>())
                .unwrap();
            timed(|| c4(line, fs::File::open("in").unwrap().into()))
        });
    };
    solving("`solve`: N positions of 12 plies", "solve", "7x6", 12, 100);
    solving("`solve`: N positions of 26 plies", "solve", "7x6", 26, 10_000);
    solving("`solve -a`: N positions of 16 plies", "solve -a", "7x6", 16, 100);
    solving("`solve`: N positions of 30 plies on 8x7", "solve --size 8x7", "8x7", 30, 100);
    for (name, plies) in [("analyze", 10), ("review", 30)] {
        row("Command", &format!("`{name}`: N runs, on {plies} plies"), 5, |count| {
            let games = games(Size::STANDARD, plies, count);
            timed(|| games.iter().for_each(|game| c4(&format!("{name} {game}"), Stdio::null())))
        });
    }
    let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    row("Command", "`starter`: N runs", 1, |count| {
        let mut starter = Command::new(env!("CARGO_BIN_EXE_c4"));
        starter.arg("starter").arg("--course").arg(&course).arg("handout").stdout(Stdio::null());
        timed(|| {
            for _ in 0..count {
                assert!(starter.status().unwrap().success());
                fs::remove_dir_all("handout").unwrap();
            }
        })
    });
    command("Command", "match random random --games N", 100_000);
    command("Command", "match random random --games N --log N.jsonl", 100_000);
    command("Command", "report N.jsonl --html page.html", 100_000);
    command("Command", "match engine:5 streaks:4 --games N", 100);
}

fn library() {
    let solver = || Solver::new(Size::STANDARD, Options::default()).unwrap();
    row("Library", "`Solver::solve`: N positions of 12 plies, one at a time", 100, |count| {
        let (games, solver) = (games(Size::STANDARD, 12, count), solver());
        timed(|| games.iter().for_each(|game| _ = solver.solve(game.position())))
    });
    row("Library", "`Solver::review`: N games of 30 plies", 10, |count| {
        let (games, solver) = (games(Size::STANDARD, 30, count), solver());
        timed(|| assert!(games.iter().all(|game| solver.review(game, &Limit::NONE).is_exact())))
    });
    row("Library", "`run_match`: N games between closures", 100_000, |count| {
        let mut left = |game: &Game| game.position().legal_moves().min().unwrap();
        let mut right = |game: &Game| game.position().legal_moves().max().unwrap();
        let series = Series::of(count as u64);
        timed(|| assert_eq!(run_match(&mut left, &mut right, &series).games(), series.games))
    });
}

fn python() {
    command("Python", "match bot.py bot.py --games N", 1000);
    row("Python", "`tournament`: N bots, in a Swiss of 5 rounds of 10 games", 30, |count| {
        fs::create_dir(format!("bots{count}")).unwrap();
        (0..count).for_each(|bot| fs::write(format!("bots{count}/{bot}.py"), FILES[0].1).unwrap());
        let line = format!("tournament bots{count} --format swiss --rounds 5 --review-time 0");
        timed(|| c4(&line, Stdio::null()))
    });
    for (job, script, usual) in [
        ("`runAgainstRandom`, N games", "fiar", 1000),
        ("N calls of `run_game`, with a clock", "clocked", 1000),
        ("N calls of `check_victory`", "victory", 10_000),
    ] {
        row("Python", &format!("`run`: {job}"), usual, |count| {
            timed(|| c4(&format!("run {script}.py {count}"), Stdio::null()))
        });
    }
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn server() {
    let mut serve = Command::new(env!("CARGO_BIN_EXE_c4"));
    serve.args("serve --port 0 --web-port 0 --pause 0 --opponent random".split(' '));
    let mut server = Running(serve.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    let address = first.rsplit('/').next().unwrap();
    for (player, room) in [("random", "a"), ("bot.py", "b")] {
        row(
            "WebSocket",
            &format!("`agent {player}`: N games against the server's `random`"),
            100,
            |count| {
                let line = format!(
                    "agent {player} --games {count} --server ws://{address}/room/{room}{count}"
                );
                timed(|| c4(&line, Stdio::null()))
            },
        );
    }
    row("Page", "Analyses of N positions of 10 plies", 10, |count| {
        let ask = |game: &Game| {
            let mut stream = TcpStream::connect(address).unwrap();
            let request =
                format!("GET /api/analysis?moves={game} HTTP/1.1\r\nconnection: close\r\n\r\n");
            stream.write_all(request.as_bytes()).unwrap();
            let mut response = String::new();
            stream.read_to_string(&mut response).unwrap();
            assert!(response.contains("\"is_exact\":true"), "{response}");
        };
        let games = games(Size::STANDARD, 10, count);
        timed(|| games.iter().for_each(ask))
    });
}

fn c4(line: &str, input: Stdio) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_c4"));
    let output = command.args(line.split(' ')).stdin(input).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn command(interface: &str, line: &str, usual: usize) {
    row(interface, &format!("`{line}`"), usual, |count| {
        timed(|| c4(&line.replace('N', &count.to_string()), Stdio::null()))
    });
}

fn row(interface: &str, job: &str, usual: usize, time: impl Fn(usize) -> Duration) {
    if is_wanted(&format!("{interface} {job}")) {
        let [small, large] = [usual, 10 * usual].map(|count| time(count).as_secs_f64());
        println!("| {interface} | {job} | {usual} | {small:.2} s | {large:.2} s |");
    }
}
