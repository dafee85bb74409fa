"""What the wheel installs beside the module: the command and the WebSocket client."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import c4kit
import pytest

C4 = shutil.which("c4", path=sysconfig.get_path("scripts"))

# Only this environment's Python has c4kit.
MANUAL = Path(__file__).resolve().parents[3] / "docs" / "python.md"
[BOT] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)

AGENT = """
import asyncio
import c4kit
from agents.base_agent import BaseC4Agent
from agents.opponents import engine

class Mine(BaseC4Agent):
    async def deliberate(self, valid_actions):
        position = c4kit.Position.from_grid(self.board, to_move=self.player_id)
        assert list(position.legal_moves) == valid_actions
        print("turn", position.turn, flush=True)
        return engine(position)

asyncio.run(Mine().run())
"""


def c4(*arguments, **options):
    """Runs the command with no Rust on the path, and no environment activated."""
    environment = {**os.environ, "PATH": os.defpath}
    environment.pop("VIRTUAL_ENV", None)
    command = [C4, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment, **options)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_command_has_the_modules_version_and_its_own_exit_statuses():
    assert c4("--version").stdout == f"c4 {c4kit.__version__}\n"
    assert c4("solve", "4455").stdout == "4455 18\n"
    assert [c4(*call).returncode for call in (["solve", "4"], ["solve", "9"], ["x"])] == [0, 1, 2]


@pytest.mark.parametrize("contest", ["match", "tournament"])
def test_the_command_runs_bots_in_its_own_environment(contest, tmp_path):
    if contest == "tournament" and sys.platform != "linux":
        pytest.skip("a tournament confines its bots")
    (tmp_path / "bot.py").write_text(BOT)
    arguments = ["bot.py", "left", "--games", "2", "--move-time", "60s"]
    done = c4(contest, *arguments, "--log", "games.jsonl", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "games.jsonl").read_text().count('"four"') == 2, done.stdout + done.stderr


def test_an_agent_plays_without_a_checkout_and_keeps_its_own_agents_folder(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents" / "opponents.py").write_text("import c4kit\nengine = c4kit.Engine(3)")
    with running([C4, "serve", "--port", "0", "--web-port", "0", "--opponent", "left"]) as server:
        words = (word for line in server.stdout for word in line.split())
        address = next(word for word in words if word.startswith("ws://"))
        environment = {**os.environ, "SERVER_URI": address}
        with running([sys.executable, "-c", AGENT], cwd=tmp_path, env=environment) as agent:
            # It opens one of the first two games, and so has both turns.
            assert {"turn 1\n", "turn 2\n"} <= set(islice(agent.stdout, 100))
