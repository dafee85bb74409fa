"""Compare `c4 solve` with Markus Thill's independent opening books.

Usage: check_book.py PATH_TO_C4 < lines that start with moves. Needs `bitbully-databases`.
That package has win, draw or loss at 8 plies, and exact distances at 12.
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
    books = {8: BitBullyDatabases("8-ply"), 12: BitBullyDatabases("12-ply-dist")}
    positions = [moves for line in sys.stdin if len(moves := line.split()[0]) in books]
    solved = subprocess.check_output([sys.argv[1], "solve"], input="\n".join(positions), text=True)
    for moves, score in map(str.split, solved.splitlines()):
        print(moves, score, books[len(moves)].get_book_value(grid(moves)))


main()
