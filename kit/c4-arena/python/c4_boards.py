"""Call a function with the board in the shape that its framework promises."""

from __future__ import annotations

from c4_desk import Chooser
from c4_load import parameters


class Struct(dict):  # type: ignore[type-arg]
    """Kaggle's arguments allow both `x.key` and `x["key"]`."""

    def __getattr__(self, key: str) -> object:
        if key not in self:
            raise AttributeError(key)
        return self[key]


class Caller:
    """One player's view of one game."""

    def __init__(self, kind: str, function: Chooser, columns: int, rows: int, seat: int) -> None:
        self.kind, self.function, self.seat = kind, function, seat
        self.arity = 2 if kind == "strategy" else len(parameters(function))
        self.grid: list[list[object]] = [
            ["" if kind == "fiar" else 0] * rows for _ in range(columns)
        ]
        self.heights = [0] * columns
        self.plies = 0
        # The discs of whoever opened, and of the other player.
        self.marks: tuple[object, object] = ("R", "Y") if kind == "fiar" else (1, 2)
        self.is_new = True

    def catch_up(self, moves: str) -> None:
        for move in moves[self.plies :]:
            column = int(move, 11) - 1
            self.grid[column][self.heights[column]] = self.marks[self.plies & 1]
            self.heights[column] += 1
            self.plies += 1

    def call(self, moves: str, seconds: float) -> object:
        is_new, self.is_new = self.is_new, False
        # A strategy's number is its seat, whoever opens.
        if is_new and self.kind == "strategy" and len(moves) % 2 + 1 != self.seat:
            self.marks = (2, 1)
        self.catch_up(moves)
        mark = self.marks[self.plies & 1]
        if self.kind == "kaggle":
            return self.function(*self.kaggle_arguments(mark, seconds)[: self.arity])
        board = [column[:] for column in self.grid]
        return self.function(board, mark, is_new) if self.arity == 3 else self.function(board, mark)

    def kaggle_arguments(self, mark: object, seconds: float) -> tuple[Struct, Struct]:
        board = [cell for row in reversed(list(zip(*self.grid))) for cell in row]
        observation = Struct(board=board, mark=mark, step=self.plies, remainingOverageTime=0)
        configuration = Struct(
            columns=len(self.grid),
            rows=len(self.grid[0]),
            inarow=4,
            actTimeout=seconds,
            timeout=seconds,
            agentTimeout=60,
            episodeSteps=1000,
            runTimeout=1200,
        )
        return observation, configuration
