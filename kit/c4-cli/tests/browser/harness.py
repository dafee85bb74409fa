"""A server, Chromium and agents for each test of the page.

Run the tests from this folder: `C4=../../../../target/debug/c4 python3 -m unittest test_play`.
With SCREENSHOTS=FOLDER they also save each screen at three sizes.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import unittest
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright
from relay import Relay
from websockets.sync.client import connect

C4 = os.path.abspath(os.environ["C4"])
PATIENCE_SECONDS = int(os.environ.get("PATIENCE_SECONDS", "60"))
PHONE = {"width": 360, "height": 700}
LAPTOP = {"width": 1366, "height": 768}
PROJECTOR = {"width": 1920, "height": 1080}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def words(text):
    """A pattern for `text` that allows the invisible marks which the page puts round names."""
    return re.compile("[\u2068\u2069]*".join(map(re.escape, text)))


def expect_status(page, text):
    expect(page.get_by_role("status")).to_contain_text(words(text))


def expect_discs(page, count):
    expect(page.locator(".board .disc")).to_have_count(count)


def column(page, number):
    return page.locator(".board .column").nth(number - 1)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def click_middle_of(page, box):
    """Clicks where something was, whatever is there now."""
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


class Agent:
    """An agent of the original protocol that moves when the test says so."""

    def __init__(self, socket, name):
        self.socket = socket
        socket.send(json.dumps({"client": "agent", "agent_name": name}))
        self.seat = self.until("setup")["player_id"]

    def until(self, kind):
        while (message := json.loads(self.socket.recv(PATIENCE_SECONDS)))["type"] != kind:
            pass
        return message

    def play(self, number):
        while self.until("state")["current_turn"] != self.seat:
            pass
        self.socket.send(json.dumps({"action": "move", "column": number - 1}))


def play_out(first, second, moves):
    for ply, number in enumerate(moves):
        (first, second)[ply % 2].play(int(number))
    first.until("game_over")
    second.until("game_over")


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        cls.browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=OFFLINE
        )
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        self.errors = []
        self.stack = contextlib.ExitStack()
        self.addCleanup(self.stack.close)

    def tearDown(self):
        self.assertEqual(self.errors, [])

    def start(self, *command, **options):
        options.setdefault("stdout", subprocess.PIPE)
        process = self.stack.enter_context(subprocess.Popen(command, text=True, **options))
        self.stack.callback(process.kill)
        return process

    def serve(self, *flags):
        """Starts a server. Browsers reach it through `self.network`, and agents directly."""
        self.server = self.start(C4, "serve", "--port=0", "--web-port=0", *flags)
        self.direct, self.agents = (self.server.stdout.readline().split()[1] for _ in range(2))
        if not hasattr(self, "network"):
            self.network = self.stack.enter_context(Relay())
        self.network.target_port = urlsplit(self.direct).port
        self.site = f"http://127.0.0.1:{self.network.port}/"

    def stop_server(self):
        self.server.kill()
        self.server.wait()

    def visitor(self, address="", viewport=LAPTOP, **options):
        """A tab in a browser of its own."""
        browser = self.browser.new_context(viewport=viewport, **options)
        self.stack.callback(browser.close)
        browser.set_default_timeout(PATIENCE_SECONDS * 1000)
        return self.tab(browser, address)

    def tab(self, browser, address):
        page = browser.new_page()
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(address if "://" in address else self.site + address)
        return page

    def agent(self, name, path=""):
        return Agent(self.stack.enter_context(connect(self.agents + path, proxy=None)), name)

    def start_game(self, name, opponent="none", size="7x6", clock="none", **options):
        page = self.visitor("#play", **options)
        page.get_by_label("Your name").fill(name)
        page.get_by_label("Opponent", exact=True).select_option(opponent)
        page.get_by_role("combobox", name="Board").select_option(size)
        page.get_by_label("Clock").select_option(clock)
        press(page, "Start game")
        expect_status(page, "Waiting for an opponent" if opponent == "none" else "Your move")
        return page

    def invitation(self, page):
        link = page.get_by_label("Link for a person").locator("code")
        expect(link).to_contain_text("#play")
        return link.inner_text()

    def join(self, address, name, **options):
        page = self.visitor(address, **options)
        page.get_by_label("Your name").fill(name)
        press(page, "Join")
        expect(page.get_by_role("button", name="Leave")).to_be_visible()
        return page

    def two_people(self, moves=""):
        """Ada, behind `self.network`, and Bo, whom her link leads past it, after these moves."""
        ada = self.start_game("Ada")
        bo = self.join(self.invitation(ada), "Bo")
        self.take_turns(ada, bo, moves)
        return ada, bo

    def take_turns(self, first, second, moves):
        for ply, number in enumerate(moves):
            mover = (first, second)[ply % 2]
            discs = mover.locator(".board .disc")
            expect_status(mover, "Your move")
            before = discs.count()
            column(mover, int(number)).click()
            for page in (first, second):
                expect_discs(page, before + 1)

    def look(self, page, name):
        """Checks that the screen fits at each size, and that none of its text is tiny."""
        before = page.viewport_size
        sizes = [("phone", PHONE, "dark"), ("laptop", LAPTOP, "light")]
        for size, viewport, scheme in [*sizes, ("projector", PROJECTOR, "light")]:
            page.set_viewport_size(viewport)
            page.emulate_media(color_scheme=scheme)
            if folder := os.environ.get("SCREENSHOTS"):
                path = f"{folder}/{name}-{size}.png"
                page.screenshot(path=path, animations="disabled", full_page=size == "phone")
            width = page.evaluate("document.documentElement.scrollWidth")
            self.assertLessEqual(width, viewport["width"], f"{name} on a {size}")
            self.assertGreaterEqual(page.evaluate(SMALLEST_TYPE), 12, f"{name} on a {size}")
        page.set_viewport_size(before)


SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll("body *")]
    .filter((element) => element.checkVisibility() && element.textContent.trim())
    .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""
