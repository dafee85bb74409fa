"""Play a Python function for the referee.

The referee sends `new COLUMNS ROWS SEAT SEED`, `go MILLISECONDS BANK_MILLISECONDS MOVES` and
`reload`. A move goes back as in the bot protocol, and all else as JSON.
"""

from __future__ import annotations

import _thread
import os
import sys
from io import BufferedIOBase

import c4_referee
import c4_refusals
from c4_boards import Caller, argument_count
from c4_candidates import Candidate
from c4_choose import UnclearError, choose
from c4_load import BotFile
from c4_trial import Trial


def main(framework: str, path: str, wanted: str, sandbox: str) -> None:
    """`sandbox` is `off`, `on`, or `watched` to have every refusal told."""
    # The referee gets private copies of the streams, so whatever the bot prints is only logged.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    c4_referee.connect = lambda: (requests, replies)
    if sandbox != "off" and sys.version_info >= (3, 14):
        prefer_fork()
    if sandbox == "watched":
        c4_refusals.watch()
    try:
        file = BotFile(path)
        serve(file, load(file, framework, wanted), requests, replies.fileno())
    except UnclearError as error:
        c4_referee.tell(type="undecided")
        print(error, file=sys.stderr, flush=True)
    except BaseException as error:
        c4_referee.print_exception(error)
        if isinstance(error, ModuleNotFoundError):
            print(f"Its Python is {sys.executable}; --python names another.", file=sys.stderr)
        c4_refusals.tell_causes(error)
    finally:
        # The bot's own threads must not keep the process alive.
        os._exit(1)


def prefer_fork() -> None:
    """The default since Python 3.14 takes a socket, which the sandbox refuses on most kernels."""
    import multiprocessing

    default = vars(multiprocessing.context)["_default_context"]
    default._default_context = multiprocessing.get_context("fork")


def load(file: BotFile, framework: str, wanted: str) -> Candidate:
    file.run()
    trial = Trial(file.path)
    chosen, evidence = choose(file, framework, wanted, trial)
    was_tried = evidence in ("trial", "nothing")
    needs_restart = was_tried and bool(trial.overran or _thread._count())
    gets_is_new_game = argument_count(chosen.framework, chosen.function) == 3
    if was_tried and not needs_restart:
        c4_referee.tell(type="reloading")
        chosen = reload(file, chosen)
    choice = {
        "framework": chosen.framework,
        "function": chosen.name,
        "needs_empty_board": chosen.framework == "kaggle" or gets_is_new_game,
        "evidence": evidence,
    }
    c4_referee.tell(type="ready", choice=choice, needs_restart=needs_restart)
    return chosen


def reload(file: BotFile, chosen: Candidate) -> Candidate:
    file.run()
    return Candidate(chosen.framework, chosen.name, vars(file.module)[chosen.name])


def seed_generators(seed: int) -> None:
    if "random" in sys.modules:
        sys.modules["random"].seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed % 2**32)


def serve(file: BotFile, chosen: Candidate, requests: BufferedIOBase, replies: int) -> None:
    caller = Caller(chosen.framework, chosen.function, (7, 6), 1, file.path)
    told, seconds, bank = "", 0.0, 0.0
    for line in requests:
        request, _, last_word = line.decode().rpartition(" ")
        # The times seldom change, and a quick bot's move takes little longer than reading them.
        if request != told and request.startswith("go "):
            told = request
            seconds, bank = (int(milliseconds) / 1000 for milliseconds in request.split()[1:])
        if told and request == told:
            choice = caller.call(last_word.strip("-\n"), seconds, bank)
            # Kaggle puts its default action in the place of none.
            if choice is None and chosen.framework == "kaggle":
                choice = 0
            column = choice if type(choice) is int else c4_referee.column_of(choice)
            if column is None:
                print(f"{chosen.name} returned {repr(choice)[:200]}")
                c4_referee.tell(type="not_an_integer", text=ascii(choice)[:200])
            else:
                os.write(replies, b"move %d\n" % (column + 1))
        elif request.startswith("new "):
            columns, rows, seat, seed = map(int, line.split()[1:])
            caller = Caller(chosen.framework, chosen.function, (columns, rows), seat, file.path)
            seed_generators(seed)
        elif line == b"reload\n":
            chosen = reload(file, chosen)
            c4_referee.tell(type="reloaded")
