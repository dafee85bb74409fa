"""The strategy runner's `check_victory`."""

from __future__ import annotations

from collections.abc import Sequence

import c4_desk


def check_victory(board: Sequence[Sequence[int]]) -> int:
    """0 while the game goes on, 1 or 2 for the winner, or -1 for a draw."""
    columns = "/".join(["".join(["012"[int(cell)] for cell in column]) for column in board])
    return int(c4_desk.ask(f"victory {columns}")[0])
