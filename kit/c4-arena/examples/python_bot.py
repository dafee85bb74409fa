"""A Python bot: `c4 match strategy:python_bot.py random`."""

from victory_check import check_victory


def play(board: list[list[int]], player_number: int) -> int:
    """Win if possible, else block, else play near the middle. `board[column][row]`, from 0."""
    open_columns = [index for index, column in enumerate(board) if 0 in column]
    for player in (player_number, 3 - player_number):
        for index in open_columns:
            trial = [column[:] for column in board]
            trial[index][trial[index].index(0)] = player
            if check_victory(trial) == player:
                return index
    return min(open_columns, key=lambda index: abs(index - len(board) // 2))
