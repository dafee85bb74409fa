"""Times c4kit beside the Rust call, BitBully and OpenSpiel, in one run, and checks the answers.

    pip install ./kit/c4-python bitbully==0.0.79 open_spiel==2.0.2
    python kit/c4-python/benches/speed.py [FILE:COUNT ...]

A FILE has a 7x6 move string at the start of each line, as Pascal Pons's sets do. Its first COUNT
positions are solved beside BitBully. Without one, random positions are.
"""

from __future__ import annotations

import importlib
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import c4kit

T = TypeVar("T")

MANIFEST = Path(__file__).resolve().parent.parent / "Cargo.toml"
RUST_CALL = ["cargo", "bench", "--quiet", "--bench", "rust_call", "--manifest-path", str(MANIFEST)]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def random_move_strings(count: int, plies: int) -> list[str]:
    return [str(position.moves) for position in c4kit.random_positions(count, plies=plies, seed=1)]


def beside_rust() -> None:
    positions = random_move_strings(50_000, plies=30)
    rust = subprocess.run(
        RUST_CALL, input="\n".join(positions), stdout=subprocess.PIPE, text=True, check=True
    )
    rust_sum, rust_seconds = rust.stdout.split()
    seconds, score_sum = timed(lambda: sum(map(c4kit.solve, positions)))
    assert score_sum == int(rust_sum)
    ours, theirs = (1e6 * total / len(positions) for total in (seconds, float(rust_seconds)))
    print(f"An easy solve: {ours:.1f} µs from Python, {theirs:.1f} µs from Rust")


def beside_bitbully(name: str, positions: list[str]) -> None:
    """Both have one thread and no book, and keep their table between positions."""
    bitbully = importlib.import_module("bitbully")
    peer, solver = bitbully.BitBully(opening_book=None), c4kit.Solver(threads=1, book=False)
    ours, scores = timed(lambda: [c4kit.solve(moves, solver=solver) for moves in positions])
    boards = [bitbully.Board(c4kit.Position(moves).history) for moves in positions]
    theirs, their_scores = timed(lambda: [peer.mtdf(board) for board in boards])
    assert scores == their_scores
    print(f"{name}: {ours:.2f} s, BitBully {theirs:.2f} s: {theirs / ours:.1f} times as fast")


def our_random_games(games: int) -> int:
    choice, plies = random.Random(1).choice, 0
    for _ in range(games):
        position = c4kit.Position()
        while not position.is_over:
            position = position.after(choice(position.legal_moves))
        plies += position.plies
    return plies


def open_spiel_random_games(games: int) -> int:
    game = importlib.import_module("pyspiel").load_game("connect_four")
    choice, plies = random.Random(1).choice, 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
        plies += state.move_number()
    return plies


def beside_open_spiel(games: int = 100_000) -> None:
    open_spiel_random_games(0)  # Its import is not timed.
    ours, plies = timed(lambda: our_random_games(games))
    theirs, their_plies = timed(lambda: open_spiel_random_games(games))
    # With the same seed, both play the very same games.
    assert plies == their_plies
    print(
        f"Random games a second: {games / ours:,.0f}, OpenSpiel {games / theirs:,.0f}: "
        f"{theirs / ours:.1f} times as fast"
    )


def other_features(count: int) -> None:
    def at_random(position: c4kit.Position) -> int:
        return random.choice(position.legal_moves)

    positions = c4kit.random_positions(count, seed=count)
    grids = [position.grid() for position in positions]
    jobs: dict[str, Callable[[], object]] = {
        "random_positions": lambda: c4kit.random_positions(count),
        "Position from a grid": lambda: [c4kit.Position(grid) for grid in grids],
        "solve_many": lambda: c4kit.solve_many(positions, solver=c4kit.Solver()),
        "accuracy": lambda: c4kit.accuracy(at_random, positions, solver=c4kit.Solver()),
        "play_match": lambda: c4kit.play_match(at_random, at_random, count),
    }
    for name, job in jobs.items():
        print(f"{name}, {count:,} positions or games: {timed(job)[0]:.3f} s")


def main() -> None:
    beside_rust()
    beside_open_spiel()
    for argument in sys.argv[1:]:
        file, _, count = argument.rpartition(":")
        lines = Path(file).read_text().splitlines()[: int(count)]
        beside_bitbully(f"{Path(file).stem}, {count}", [line.split()[0] for line in lines])
    if not sys.argv[1:]:
        beside_bitbully("10 random positions of 6 plies", random_move_strings(10, plies=6))
    other_features(500)
    other_features(5000)


if __name__ == "__main__":
    main()
