//! `c4 run`, with scripts as the frameworks' users write them.

use crate::{c4, folder_with, printed};

#[test]
#[ignore = "needs Python"]
fn runs_a_strategy_script_with_our_referee_and_their_strategies() {
    let script = "
import time
from run_game import run_game
from strategies import methodical, manual
calls = []
def counted(board, me):
    calls.append(me)
    assert sum(column.count(me) for column in board) == len(calls) - 1
    return 6
def slow(board, me):
    while True:
        try: time.sleep(60)
        except Exception: pass
assert run_game('L', 'C', methodical.fill_left_right, counted, randomise_first_player=False) == 1
assert calls == [2, 2, 2]
assert run_game('S', 'L', slow, methodical.fill_left_right, max_move_time=0.05) == 2
assert run_game('L', 'E', methodical.fill_left_right, lambda b, p: 1 // 0, print_output=False) == 1
assert run_game('M', 'L', manual.manual, methodical.fill_left_right, False, 0, 100, False) == 1
";
    let folder =
        folder_with(&[("game.py", script), ("run_game.py", "raise SystemExit('the local copy')")]);
    let output = printed(c4("run game.py").current_dir(folder.path()).stdin("3\n3\nx\n3\n3\n"));
    assert!(
        output.contains("L wins: four in a row.")
            && output.contains("timeout")
            && output.contains("|[X]"),
        "{output}"
    );

    let own = folder_with(&[
        ("game.py", "from strategies import methodical"),
        ("strategies/methodical.py", "print('mine')"),
    ]);
    assert_eq!(printed(c4("run game.py").current_dir(own.path())), "mine\n");
}

#[test]
#[ignore = "needs Python"]
fn runs_a_four_in_a_row_script() {
    let script = "
import fourinarow
from fiar_test_runner import *
starts = []
def mine(boardGrid, colour, isNewGame):
    starts.extend([(len(boardGrid), len(boardGrid[0]), colour)] * isNewGame)
    return randomMoveChooser(boardGrid, colour)
results = runNGames(mine, randomMoveChooser, 50)
assert len(starts) == len(set(starts)) == 50 == sum(len(results[key]) for key in ('A', 'B', 'Draw'))
game = fourinarow.runSingleGame(lambda grid, colour: 0, lambda grid, colour: 1)
assert game['winner'] == 'R' and game['moveSequence'] == [0, 1] * 3 + [0] and game['finalBoard'][1][:4] == ['Y', 'Y', 'Y', '']
runAgainstRandom(lambda grid, colour: -1, numGames=10)
";
    let folder = folder_with(&[("bot.py", script)]);
    c4("run bot.py")
        .current_dir(folder.path())
        .assert()
        .success()
        .stdout_eq("Wins: 0 (0.0%)\nLosses: 10 (100.0%)\nDraws: 0 (0.0%)\n")
        .stderr_eq("warning: <lambda> forfeits (illegal move: index -1 is no column[..]\n");
}

#[test]
#[ignore = "needs Python"]
fn ends_a_run_that_will_not_be_interrupted() {
    let script = "import run_game, signal, time\ndef deaf(board, me):\n    signal.signal(signal.SIGALRM, signal.SIG_IGN); time.sleep(600)\nrun_game.run_game('a', 'b', deaf, deaf, max_move_time=0.05)\n";
    let folder = folder_with(&[("game.py", script)]);
    c4("run game.py")
        .current_dir(folder.path())
        .assert()
        .code(1)
        .stderr_eq("error: a function overran its time [..]\n");
}
