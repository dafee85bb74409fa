"""Run a user's script, with a line to the referee."""

from __future__ import annotations

import os
import runpy
import socket
import sys
from io import BufferedIOBase

import c4_desk


def main(port: str, path: str, *arguments: str) -> None:
    token = os.environ.pop("C4_TOKEN")
    # By process, since a script may fork.
    lines: dict[int, tuple[BufferedIOBase, BufferedIOBase]] = {}

    def connect() -> tuple[BufferedIOBase, BufferedIOBase]:
        process = os.getpid()
        if process not in lines:
            line = socket.create_connection(("127.0.0.1", int(port)))
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line.sendall(f"{token}\n".encode())
            lines[process] = line.makefile("rb"), line.makefile("wb")
        return lines[process]

    c4_desk.connect = connect
    sys.argv = [path, *arguments]
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    try:
        runpy.run_path(path, run_name="__main__")
    except (Exception, KeyboardInterrupt) as error:
        c4_desk.print_exception(error)
        sys.exit(1)
