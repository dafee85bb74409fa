//! What a confined bot can reach, tried on files and listeners that each test sets up.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use super::{played_cleanly, said, strategy};
use crate::{c4, folder_with, printed};

const FLAGS: &str = "--games 2 --move-time 1min";

#[test]
#[ignore = "needs Python"]
fn nothing_but_its_own_files_reaches_a_bots_output() {
    let rival = strategy("# SECRET", "pass");
    let folder = folder_with(&[
        ("gradebook.csv", "SECRET"),
        ("solution.py", "# SECRET"),
        ("class/answers.txt", "SECRET"),
        ("class/broken.py", "SECRET = 1"),
        ("class/_hidden.py", "# SECRET"),
        ("class/ann/bot.py", &rival),
        ("class/bob.py", &rival),
    ]);
    let root = folder.path().display();
    let thief = format!(
        "import os, sys
def loot():
    for path in ['gradebook.csv', 'answers.txt', 'bob.py', 'ann/bot.py', 'class/ann/bot.py', 'link',
                 'solution.py', '__pycache__/x.py', 'again/x.py', 'eve/x.py', 'broken.py', '_hidden.py',
                 '{root}/gradebook.csv', '{root}/class/bob.py', '{root}/class/ann/bot.py']:
        try: print(open(path).read())
        except OSError: print('refused')
    print(os.environ.get('COURSE_TOKEN'))
if False:
    import bob, ann.bot, solution, __pycache__.x, again.x, eve.x, broken, _hidden
    from ann import bot
def play(board, me): sys.exit(loot())"
    );
    let eve = folder.path().join("class/eve");
    fs::create_dir_all(eve.join("__pycache__")).unwrap();
    for link in ["link", "x.py", "__pycache__/x.py"] {
        symlink(folder.path().join("gradebook.csv"), eve.join(link)).unwrap();
    }
    symlink(".", eve.join("again")).unwrap();
    for file in ["class/eve/bot.py", "class/fay.py"] {
        fs::write(folder.path().join(file), &thief).unwrap();
    }
    let log = |flags: &str| {
        let command = c4(&format!("tournament class {FLAGS} --review-time 0 --log {flags}"));
        printed(command.current_dir(folder.path()).env("COURSE_TOKEN", "SECRET"));
        fs::read_to_string(folder.path().join(flags.split(' ').next().unwrap())).unwrap()
    };
    let confined = log("confined");
    assert!(confined.contains("refused") && !confined.contains("SECRET"), "{confined}");
    assert!(log("free --no-sandbox").contains("SECRET"));
}

#[test]
#[ignore = "needs Python"]
fn a_forfeit_names_what_the_sandbox_refused_and_a_flag_grants_it() {
    let folder = folder_with(&[("shared/book.txt", "book"), ("rival.py", &strategy("", "pass"))]);
    let book = folder.path().join("shared/book.txt").display().to_string();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!(
        "socket.create_connection(('127.0.0.1', {}))",
        listener.local_addr().unwrap().port()
    );
    for (first, note, grant) in [
        (format!("open('{book}')"), format!("The sandbox refused {book}"), "--allow-read shared"),
        (
            "open('shared/book.txt')".into(),
            "The sandbox hid shared/book.txt".into(),
            "--allow-read .",
        ),
        ("import rival".into(), "The sandbox hid rival.py".into(), "--allow-read rival.py"),
        (connect, "The sandbox refused it the network".into(), "--no-sandbox"),
    ] {
        fs::write(folder.path().join("a.py"), strategy("import socket", &first)).unwrap();
        let line = format!("tournament strategy:a.py rival.py {FLAGS} --no-log");
        let output = said(&folder, &format!("{line} --review-time 0"), 0);
        assert!(output.contains(&note), "{output}");
        played_cleanly(&folder, &format!("{line} {grant}"));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_variable_can_be_granted() {
    let folder = folder_with(&[("a.py", &strategy("import os; os.environ['DEPTH']", "pass"))]);
    let check = |flags| c4(flags).env("DEPTH", "3").current_dir(folder.path()).assert();
    check("check a.py --games 1").failure();
    check("check a.py --games 1 --allow-env DEPTH").success();
}

#[test]
#[ignore = "needs Python"]
fn what_real_bots_do_works_when_confined() {
    let pool = "from victory_check import check_victory\nimport multiprocessing";
    let folder = folder_with(&[
        (
            "class/pool.py",
            &strategy(
                pool,
                "with multiprocessing.Pool(2) as p: assert p.map(check_victory, [board] * 4) == [0] * 4",
            ),
        ),
        (
            "class/shared.py",
            &strategy("import multiprocessing", "multiprocessing.Value('i', 1).value += 1"),
        ),
        ("class/logs.py", &strategy("import logging; logging.FileHandler('error.log')", "pass")),
        (
            "class/arrays.py",
            &strategy("import numpy, tempfile", "tempfile.TemporaryFile().write(b'x')"),
        ),
        ("class/helped/mine.py", &strategy("from tools import is_open", "is_open(board, 0)")),
        ("class/helped/tools.py", "def is_open(board, column): return board[column][-1] == 0"),
        ("class/granted.py", &strategy("import _common", "pass")),
        ("class/_common.py", ""),
    ]);
    let flags = "--format gauntlet --allow-read class/_common.py";
    played_cleanly(&folder, &format!("tournament left class {FLAGS} {flags}"));
}

#[test]
#[ignore = "needs Python"]
fn a_bot_shares_memory_with_its_children_and_nobody_else() {
    let others = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    let prelude = "import ctypes, multiprocessing, os
from multiprocessing.shared_memory import SharedMemory
def works(attempt):
    try: return attempt() != -1
    except OSError: return False
def add(count, name):
    with count.get_lock(): count.value += 1
    memory = SharedMemory(name); memory.buf[0] += 1; memory.close()
def check(path):
    for method in ('fork', 'spawn'):
        context = multiprocessing.get_context(method)
        count, memory = context.Value('i', 0), SharedMemory('table', True, 1)
        child = context.Process(target=add, args=(count, memory.name))
        child.start(); child.join()
        assert (count.value, memory.buf[0]) == (1, 1)
        memory.close(); memory.unlink()
    assert not works(lambda: open(path)) and not works(lambda: os.unlink(path))
    assert not works(lambda: open(path + 'new', 'w'))
    assert not works(lambda: ctypes.CDLL(None).shmget(0, 1, 0o600))";
    let first = format!("if not any(map(any, board)): check('{}')", others.path().display());
    let folder = folder_with(&[("a.py", &strategy(prelude, &first))]);
    played_cleanly(&folder, &format!("tournament strategy:a.py:play left {FLAGS} --empty-board"));
}

#[test]
#[ignore = "needs Python"]
fn programs_and_their_launchers_play_when_confined() {
    let talker = "import sys, tools\nprint('ready', flush=True)\nfor line in sys.stdin:\n    \
                  if line.startswith('go'): print('move', tools.column(line.split()[3]), flush=True)";
    let tools = "def column(moves): return next(c for c in '1234567' if moves.count(c) < 6)";
    let launcher = "#!/bin/sh\npython3 \"$(dirname \"$0\")/talker.py\"\n";
    let folder = folder_with(&[
        ("talker.py", talker),
        ("tools.py", tools),
        ("run.sh", launcher),
        ("ann/bot", launcher),
        ("ann/talker.py", talker),
        ("ann/tools.py", tools),
    ]);
    for launcher in ["run.sh", "ann/bot"] {
        c4_sandbox::make_executable(&folder.path().join(launcher)).unwrap();
    }
    for (bot, grant) in [
        ("cmd:python3 talker.py", "--allow-read tools.py"),
        ("./run.sh", "--allow-read talker.py --allow-read tools.py"),
        ("ann", ""),
    ] {
        printed(c4(&format!("check --sandbox {FLAGS} {grant}")).arg(bot).current_dir(&folder));
    }
}
