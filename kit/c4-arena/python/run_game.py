"""The strategy runner's `run_game`."""

from __future__ import annotations

import random
import time

import c4_desk
from c4_boards import Caller
from c4_desk import Chooser
from c4_games import play


def run_game(
    name_1: str,
    name_2: str,
    function_1: Chooser,
    function_2: Chooser,
    print_output: bool = True,
    move_duration: float = 0,
    max_move_time: float = 0,
    randomise_first_player: bool = True,
) -> int:
    """Play one game. Returns 1 or 2 for the winner, or -1 for a draw."""
    if c4_desk.is_only_loading(function_1, function_2):
        return -1
    seats = [(1, name_1, function_1), (2, name_2, function_2)]
    if randomise_first_player:
        random.shuffle(seats)
    first, second = (Caller("strategy", function, 7, 6, number) for number, _, function in seats)

    def watch(moves: str) -> None:
        if print_output:
            print(f"\n{seats[~len(moves) & 1][1]} plays in column {int(moves[-1]) - 1}.")
            print("".join(c4_desk.ask(f"draw 7x6 {moves}")).replace("_", " ").replace("/", "\n"))
        time.sleep(move_duration)

    if print_output:
        print(f"{seats[0][1]} (x) goes first, against {seats[1][1]} (o).")
    is_watched = print_output or move_duration > 0
    ending = play((first, second), "7x6", max_move_time or 0, watch if is_watched else None)
    if ending.winner is None:
        if print_output:
            print("The game is a draw: the board is full.")
        return -1
    number, name, _ = seats[ending.winner]
    if print_output:
        print(f"{name} wins: {ending.reason}.")
    return number
