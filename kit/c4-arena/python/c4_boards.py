"""Call a function with the board in the shape that its framework promises."""

from __future__ import annotations

from types import FunctionType

from c4_referee import Chooser

# An empty cell, a disc of whoever opened, and a disc of the other player.
CELLS: dict[str, tuple[object, object, object]] = {
    "strategy": (0, 1, 2),
    "fiar": ("", "R", "Y"),
    "kaggle": (0, 1, 2),
}

# Moves are written from 1, with `a` for the tenth column.
LETTERS = "123456789a"
COLUMNS = {letter: column for column, letter in enumerate(LETTERS)}


def parameter_counts(function: Chooser) -> tuple[int, int]:
    """How many positional parameters it needs, and how many it names."""
    if isinstance(function, FunctionType) and not hasattr(function, "__wrapped__"):
        named = function.__code__.co_argcount
        return named - len(function.__defaults__ or ()), named
    import inspect

    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return 2, 2
    positional = [one for one in parameters if one.kind <= one.POSITIONAL_OR_KEYWORD]
    return sum(one.default is one.empty for one in positional), len(positional)


def argument_count(framework: str, function: Chooser) -> int:
    """How many arguments the framework would pass to `function`."""
    if framework == "strategy":
        return 2
    named = parameter_counts(function)[1]
    if framework == "fiar":
        return 3 if named == 3 else 2
    # Kaggle cuts the arguments to fit. A function that has only `*args` gets both from us.
    is_variadic = isinstance(function, FunctionType) and function.__code__.co_flags & 0x04
    return 2 if is_variadic and not named else min(named, 2)


class Struct(dict):  # type: ignore[type-arg]
    """Kaggle's arguments allow both `x.key` and `x["key"]`."""

    def __init__(self, **fields: object) -> None:
        super().__init__(fields)
        vars(self).update(fields)

    def __setattr__(self, key: str, value: object) -> None:
        self[key] = vars(self)[key] = value


class Caller:
    """One player's view of one game."""

    def __init__(
        self,
        framework: str,
        function: Chooser,
        size: tuple[int, int],
        seat: int,
        path: str = "",
        cells: tuple[object, ...] = (),
    ) -> None:
        self.framework, self.function, self.seat, self.path = framework, function, seat, path
        self.argument_count = argument_count(framework, function)
        empty, *self.discs = cells or CELLS[framework]
        columns, rows = size
        self.grid: list[list[object]] = [[empty] * rows for _ in range(columns)]
        self.heights = [0] * columns
        self.plies = 0
        self.is_new = True

    def catch_up(self, moves: str) -> None:
        grid, heights, discs, plies = self.grid, self.heights, self.discs, self.plies
        for letter in moves[plies:]:
            column = COLUMNS[letter]
            grid[column][heights[column]] = discs[plies % 2]
            heights[column] += 1
            plies += 1
        self.plies = plies

    def call(self, moves: str, seconds: float, bank: float = 0) -> object:
        """Only a Kaggle bot is told its `seconds` for this move, and its `bank` of extra time."""
        is_new, self.is_new = self.is_new, False
        # A strategy's number is its seat, whoever opens.
        if is_new and self.framework == "strategy" and len(moves) % 2 + 1 != self.seat:
            self.discs.reverse()
        self.catch_up(moves)
        disc = self.discs[self.plies % 2]
        if self.framework == "kaggle":
            arguments = self.kaggle_arguments(disc, seconds, bank)
            return self.function(*arguments[: self.argument_count])
        board = [*map(list.copy, self.grid)]
        if self.argument_count == 3:
            return self.function(board, disc, is_new)
        return self.function(board, disc)

    def kaggle_arguments(self, disc: object, seconds: float, bank: float) -> tuple[Struct, Struct]:
        rows_from_top = reversed(list(zip(*self.grid)))
        observation = Struct(
            remainingOverageTime=int_if_whole(bank),
            step=self.plies,
            board=[cell for row in rows_from_top for cell in row],
            mark=disc,
        )
        configuration = Struct(
            episodeSteps=1000,
            actTimeout=int_if_whole(seconds),
            runTimeout=1200,
            columns=len(self.grid),
            rows=len(self.grid[0]),
            inarow=4,
            agentTimeout=60,
            timeout=int_if_whole(seconds),
        )
        configuration["__raw_path__"] = self.path
        return observation, configuration


def int_if_whole(number: float) -> float:
    return int(number) if number == int(number) else number
