"""An agent that asks you: `python agents/manual_agent.py`."""

import asyncio
import contextlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from agents.base_agent import BaseC4Agent


class ManualAgent(BaseC4Agent):
    async def deliberate(self, valid_actions: list[int]) -> int:
        for row in self.board:
            print(" ".join(".xo"[cell] for cell in row))
        print(" ".join(str(column) for column in range(len(self.board[0]))))
        choices = [str(column) for column in valid_actions]
        prompt = f"You are {'.xo'[self.player_id or 0]}. Column ({', '.join(choices)}): "
        while (answer := input(prompt).strip()) not in choices:
            print("That is not an open column.")
        return int(answer)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, EOFError):
        asyncio.run(ManualAgent().run())
