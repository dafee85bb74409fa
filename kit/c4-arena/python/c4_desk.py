"""The line to the referee. Python holds no rules: it asks."""

from __future__ import annotations

import _thread
import operator
import sys
from collections.abc import Callable
from io import BufferedIOBase

Chooser = Callable[..., object]

lock = _thread.allocate_lock()
# Gives the streams of answers and of questions. Whoever starts this process sets it.
connect: Callable[[], tuple[BufferedIOBase, BufferedIOBase]] | None = None

# While a bot's file loads, the games that it asks for are not played: their players are noted here.
entered: list[Chooser] | None = None


def ask(question: str) -> list[str]:
    assert connect, "these modules work only under c4"
    with lock:
        answers, questions = connect()
        questions.write(f"ask {question}\n".encode())
        questions.flush()
        words = answers.readline().decode().split()
    if not words:
        sys.exit("the referee has gone")
    if words[0] == "error":
        raise ValueError(" ".join(words[1:]))
    return words


def is_only_loading(*players: Chooser) -> bool:
    if entered is not None:
        entered.extend(players)
        if len(entered) > 10_000:
            sys.exit("this file plays games without end")
    return entered is not None


def spell(choice: object) -> str:
    """A bot's answer as one word: a column from 1, or what came in place of an integer."""
    if type(choice) is int:
        return str(choice + 1)
    if hasattr(choice, "__index__") and not type(choice).__name__.startswith("bool"):
        try:
            return str(operator.index(choice) + 1)
        except TypeError:
            pass
    return "?" + "\u2423".join(repr(choice)[:60].split())


def print_exception(error: BaseException) -> None:
    """Print a traceback that has only the user's own frames."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith("<")]
    sys.stdout.flush()
    print("".join(report.format()), end="", file=sys.stderr, flush=True)
