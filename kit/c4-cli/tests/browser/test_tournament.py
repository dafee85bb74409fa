"""The tournament page: live, and as a report."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from harness import (
    C4,
    PATIENCE_SECONDS,
    PHONE,
    PROJECTOR,
    PageTest,
    click_middle_of,
    expect_discs,
    press,
    words,
)
from playwright.sync_api import expect
from relay import Relay

PYTHON_CLIENT = Path(__file__).resolve().parents[3] / "c4-server" / "python"
MARKUP = "<img alt><b>bold"
CRASHING_BOT = "def play(board, player_number):\n    raise ValueError('private')\n"


def field(size):
    return [f"student-{number:03}={['random', 'streaks:1'][number % 2]}" for number in range(size)]


class TournamentTest(PageTest):
    def setUp(self):
        super().setUp()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))

    def tournament(self, *arguments):
        """Browsers reach it through `self.network`, and agents directly."""
        command = [C4, "tournament", "--serve", "--port=0", "--web-port=0", "--review-time=0"]
        quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.server = self.start(*command, *arguments, cwd=self.folder, **quiet)
        page, agents, presenter = (self.server.stdout.readline().split()[1] for _ in range(3))
        self.agents = agents.removesuffix("NAME/SECRET")
        self.presenter_link = "#" + urlsplit(presenter).fragment
        if not hasattr(self, "network"):
            self.network = self.stack.enter_context(Relay())
        self.network.target_port = urlsplit(page).port
        self.site = f"http://127.0.0.1:{self.network.port}/"

    def report(self, *arguments, viewport=PROJECTOR):
        """The report of a tournament, opened as a file."""
        play = ["tournament", *arguments, "--log=games.jsonl", "--move-time=none"]
        for command in [play, ["report", "games.jsonl", "--html=report.html"]]:
            options = {"cwd": self.folder, "check": True, "capture_output": True}
            subprocess.run([C4, *command, "--review-time=0"], **options)
        return self.visitor((self.folder / "report.html").as_uri(), viewport)

    def paused_at_first_move(self, presenter):
        """Pauses the featured game, and takes back all its moves. Returns its players."""
        expect(presenter.locator(".featured")).to_be_visible()
        press(presenter, "Pause")
        expect(presenter.locator(".between")).to_contain_text("paused")
        discs = presenter.locator(".board .disc").count()
        for _ in range(discs):
            press(presenter, "Back")
        expect_discs(presenter, 0)
        return presenter.locator(".plate .name").all_inner_texts()

    def skip_until(self, presenter, locator):
        deadline = time.monotonic() + 3 * PATIENCE_SECONDS
        while not locator.is_visible():
            self.assertLess(time.monotonic(), deadline)
            press(presenter, "Next game")
            presenter.wait_for_timeout(150)


class Live(TournamentTest):
    def test_a_knockout_with_an_agent_and_a_held_final(self):
        self.tournament(*field(10), f"{MARKUP}=left", "--format=knockout", "--move-time=none")
        presenter = self.visitor(self.presenter_link, PROJECTOR)
        student = self.visitor(viewport=PHONE)
        environment = {**os.environ, "SERVER_URI": self.agents + "ada/owl"}
        agent = [sys.executable, "-B", "-m", "agents.dummy_agent"]
        self.start(*agent, cwd=PYTHON_CLIENT, env=environment, stdout=subprocess.DEVNULL)
        expect(student.locator(".entrants li").first).to_contain_text("ada")
        expect(student.locator(".entrants")).to_contain_text(MARKUP)
        self.assertNotIn("presenter", presenter.url)
        self.look(presenter, "tournament-lobby")

        press(presenter, "Hold the final")
        press(presenter, "Start the tournament")
        players = self.paused_at_first_move(presenter)
        presenter.keyboard.press("ArrowRight")
        expect_discs(student, 1)
        expect(student.locator(".plate .name")).to_have_text(players)
        expect(student.get_by_role("button")).to_have_count(0)
        self.look(presenter, "tournament-knockout")

        self.skip_until(presenter, presenter.locator(".interval .pairing"))
        student.get_by_role("link", name="Bracket").click()
        the_final = student.locator(".round").last
        expect(the_final.locator(".slot[href]")).to_have_count(2)
        expect(the_final.locator(".winner")).to_have_count(0)
        self.look(student, "tournament-bracket")

        press(presenter, "Show the final")
        self.skip_until(presenter, presenter.locator(".podium"))
        champion = the_final.locator(".winner .name").inner_text()
        expect(presenter.locator(".podium h2")).to_have_text(words(f"{champion} wins!"))
        self.look(presenter, "tournament-podium")

    def test_a_student_finds_and_follows_their_bot(self):
        self.tournament(*field(79), "Zoë Ng=right", "--games=2")
        student = self.visitor(viewport=PHONE)
        press(self.visitor(self.presenter_link), "Start the tournament")
        expect(student.get_by_role("heading", name="Final standings")).to_be_attached()
        self.look(student, "tournament-league")
        student.get_by_label("Find a bot").fill("zoe")
        expect(student.locator("tbody tr")).to_have_count(1)
        student.keyboard.press("Enter")
        press(student, "Follow this bot")
        student.goto(self.site)
        expect(student.locator(".own-bot")).to_contain_text("Zoë Ng")
        expect(student.locator(".own-bot")).to_be_in_viewport()

    def test_the_presenter_chooses_a_game_over_a_bad_network(self):
        self.tournament(*field(4))
        presenter = self.visitor(self.presenter_link)
        press(presenter, "Hold the final")
        press(presenter, "Start the tournament")
        self.paused_at_first_move(presenter)
        self.network.delay = 0.15
        presenter.goto(self.site + "#player?name=student-003&against=student-002")
        presenter.locator(".chip").last.click()
        players = presenter.locator(".replay-names .name").all_inner_texts()
        self.assertCountEqual(players, ["student-002", "student-003"])
        press(presenter, "Show on the projector")
        expect(presenter.locator(".plate .name")).to_have_text(players)
        expect_discs(presenter, 4)
        press(presenter, "Step")
        press(presenter, "Step")
        expect_discs(presenter, 6)

        self.network.is_frozen = True
        expect(presenter.locator(".trouble")).to_contain_text("No connection")
        self.network.cut()
        expect(presenter.locator(".trouble")).to_be_hidden()
        press(presenter, "Back")
        expect_discs(presenter, 5)

    def test_the_page_outlives_a_killed_run(self):
        arguments = [*field(4), "--format=knockout"]
        self.tournament(*arguments)
        presenter = self.visitor(self.presenter_link)
        press(presenter, "Hold the final")
        press(presenter, "Start the tournament")
        self.skip_until(presenter, presenter.locator(".interval .pairing"))
        finalists = presenter.locator(".pairing .name").all_inner_texts()
        self.stop_server()
        expect(presenter.locator(".trouble")).to_contain_text("No connection")

        self.tournament(*arguments)
        expect(presenter.locator(".trouble")).to_be_hidden()
        expect(presenter.locator(".pairing .name")).to_have_text(finalists)
        press(presenter, "Show the final")
        expect(presenter.locator(".occasion")).to_have_text("Final")


class Report(TournamentTest):
    def test_forfeits_and_bots_that_did_not_load_are_listed_without_tracebacks(self):
        (self.folder / "crash.py").write_text(CRASHING_BOT)
        (self.folder / "broken.py").write_text("import no_such_module\n")
        bots = ["strategy:crash.py", "strategy:broken.py", "--no-sandbox"]
        page = self.report(*field(3), *bots)
        expect(page.locator(".not-loaded")).to_have_text("broken")
        self.assertNotIn("no_such_module", (self.folder / "report.html").read_text())
        self.look(page, "report-standings")

        page.get_by_role("link", name="crash", exact=True).click()
        forfeits = page.get_by_role("region", name="Forfeits")
        expect(forfeits).to_contain_text("30 games")
        self.assertNotIn("ValueError", (self.folder / "report.html").read_text())
        self.look(page, "report-player")

    def test_a_replay_is_always_of_the_game_that_was_asked_for(self):
        page = self.report("a  b=left", "a b=right", "c++ & co=streaks:3", "--empty-board")
        page.locator("a[title='a  b']").click()
        page.get_by_label("Opponent", exact=True).fill("c++")
        names = page.locator(".replay-names .name")
        expect(names.filter(has_text="c++")).to_have_count(1)
        self.assertCountEqual(names.all_text_contents(), ["a  b", "c++ & co"])
        press(page, "Start")
        press(page, "Next")
        expect_discs(page, 1)
        expect(page.locator(".column-number")).to_have_text(list("1234567"))

        page.get_by_label("Opponent", exact=True).fill("nobody")
        expect(page.locator(".board")).to_be_hidden()
        page.goto(page.url.split("#")[0] + "#player?name=a+b&game=999")
        expect(page.get_by_text("That game is not among those kept here.")).to_be_visible()

    def test_a_large_class_fits_and_its_games_are_called_a_sample(self):
        page = self.report(*field(120), "--games=2")
        expect(page.locator("tbody tr")).to_have_count(120)
        self.look(page, "report-large")
        click_middle_of(page, page.locator("tbody a").first.bounding_box())
        expect(page.get_by_text(re.compile(r"A sample: \d+ of its 238 games"))).to_be_visible()
