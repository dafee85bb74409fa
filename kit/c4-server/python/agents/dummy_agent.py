"""An agent that plays at random: `python agents/dummy_agent.py`."""

import asyncio
import contextlib
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from agents.base_agent import BaseC4Agent


class DummyAgent(BaseC4Agent):
    async def deliberate(self, valid_actions: list[int]) -> int:
        return random.choice(valid_actions)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, EOFError):
        asyncio.run(DummyAgent().run())
