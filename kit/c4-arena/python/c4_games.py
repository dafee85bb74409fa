"""Play a game between two functions in this process. The referee decides it."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import c4_desk
from c4_boards import Caller

LETTERS = {f"move {number}": letter for number, letter in enumerate("123456789a", 1)}

warned: set[tuple[str, str]] = set()


class Overrun(BaseException):
    """Raised inside a function whose time is up. `except Exception` does not catch it."""


class Ending(NamedTuple):
    winner: int | None  # 0 for whoever opened
    moves: str
    reason: str


def interrupt(_signal: int, _frame: object) -> None:
    raise Overrun


def answer_of(caller: Caller, moves: str, limit: float) -> str:
    """What the function did, as the referee wants to hear it."""
    try:
        try:
            if limit:
                signal.setitimer(signal.ITIMER_REAL, limit, 0.05)
            answer = "move " + c4_desk.spell(caller.call(moves, limit))
        finally:
            if limit:
                signal.setitimer(signal.ITIMER_REAL, 0)
    except Overrun:
        answer = "late -"
    except (Exception, SystemExit) as error:
        c4_desk.print_exception(error)
        answer = "crash -"
    return answer


def warn_once(loser: Caller, ruling: str, size: str, moves: str) -> None:
    """A script may print only totals, which would hide that its games were forfeited."""
    name, cause = getattr(loser.function, "__name__", "a function"), ruling.split("forfeits ", 1)[1]
    if (name, cause.split(":")[0]) not in warned:
        warned.add((name, cause.split(":")[0]))
        place = f"on {size} after the moves {moves or '-'}"
        print(f"warning: {name} forfeits {cause} {place}; repeats are not shown", file=sys.stderr)


def play(
    callers: tuple[Caller, Caller],
    size: str,
    limit: float = 0,
    watch: Callable[[str], None] | None = None,
) -> Ending:
    """`callers[0]` opens. `watch` is given the moves so far after each one."""
    is_main = threading.current_thread() is threading.main_thread()
    alarm = limit if is_main and hasattr(signal, "setitimer") else 0
    earlier = signal.signal(signal.SIGALRM, interrupt) if alarm else None
    # `quiet` is the lines from `judged` on that the referee has accepted in advance.
    moves = judged = quiet = ""
    try:
        while True:
            if limit:
                c4_desk.ask(f"watch {limit}")
            started = time.perf_counter()
            answer = answer_of(callers[len(moves) & 1], moves, alarm)
            after = moves + LETTERS.get(answer, "?")
            reason: list[str] = []
            if f"/{after[len(judged) :]}/" not in quiet:
                seconds = time.perf_counter() - started
                question = f"judge {size} {moves or '-'} {limit} {answer} {seconds:.6f}"
                after, ruling, *reason = c4_desk.ask(question)
                after = judged = after.strip("-")
                quiet = ruling
            if watch and after != moves:
                watch(after)
            moves = after
            if "forfeits" in reason:
                warn_once(callers[len(moves) & 1], " ".join(reason), size, moves)
            if reason:
                return Ending(None if ruling == "-" else int(ruling), moves, " ".join(reason))
    finally:
        if alarm:
            signal.signal(signal.SIGALRM, earlier)
