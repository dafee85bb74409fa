"""Compare `c4 solve` with Markus Thill's independent 8-ply database.

Usage: check_book.py PATH_TO_C4 < lines that start with moves. Needs `bitbully-databases`.
"""

import subprocess
import sys

from bitbully_databases import BitBullyDatabases


def grid(moves: str) -> list[list[int]]:
    rows = [[0] * 7 for _ in range(6)]
    for ply, move in enumerate(moves):
        column = int(move) - 1
        next(row for row in reversed(rows) if not row[column])[column] = ply % 2 + 1
    return rows


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def main() -> None:
    book = BitBullyDatabases("8-ply")
    positions = [moves for line in sys.stdin if len(moves := line.split()[0]) == 8]
    solved = subprocess.check_output([sys.argv[1], "solve"], input="\n".join(positions), text=True)
    scores = [line.split() for line in solved.splitlines()]
    wrong = [
        moves for moves, score in scores if sign(int(score)) != book.get_book_value(grid(moves))
    ]
    print(f"{len(scores) - len(wrong)} of {len(scores)} agree", *wrong[:20])
    sys.exit(bool(wrong))


main()
