"""Make a Python function speak the bot protocol."""

from __future__ import annotations

import os
import sys

import c4_desk
import c4_load
from c4_boards import Caller


def seed_dice(seed: int) -> None:
    if "random" in sys.modules:
        sys.modules["random"].seed(seed)


def main(kind: str, path: str, wanted: str) -> None:
    # The protocol gets private copies of the streams, so whatever the bot prints is only logged.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    c4_desk.connect = lambda: (requests, replies)
    out = replies.fileno()
    try:
        module, entered = c4_load.load(path)
        kind = kind or c4_load.kind_of(module)
        function = c4_load.find(module, entered, kind, wanted)
        os.write(out, b"ready\n")
        for line in requests:
            word, size, number, rest = line.decode().split()
            if word == "new":
                columns, rows = map(int, size.split("x"))
                caller = Caller(kind, function, columns, rows, int(number))
                seed_dice(int(rest))
            else:
                choice = caller.call(rest.strip("-"), int(number) / 1000)
                word = c4_desk.spell(choice)
                if word[0] == "?":
                    print(f"{getattr(function, '__name__', 'It')} returned {repr(choice)[:200]}")
                os.write(out, f"move {word}\n".encode())
    except c4_load.NoBotError as error:
        print(error, file=sys.stderr, flush=True)
    except BaseException as error:
        c4_desk.print_exception(error)
    # The bot's own threads must not keep the process alive.
    os._exit(1)
