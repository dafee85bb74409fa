"""The page's three flows in Chromium. Usage: flows.py PATH_TO_C4 [SCREENSHOT_FOLDER]"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

C4 = sys.argv[1]
CLIENT = Path(__file__).resolve().parents[3] / "c4-server" / "python"
SAMPLE = """
from agents.base_agent import BaseC4Agent
import asyncio, random

class MyAgent(BaseC4Agent):
    async def deliberate(self, valid_actions):
        assert valid_actions == [c for c, cell in enumerate(self.board[0]) if cell == 0]
        return random.choice(valid_actions)

asyncio.run(MyAgent().run())
"""
expect.set_options(timeout=30_000)


def start(stack, *command, **options):
    process = stack.enter_context(subprocess.Popen(command, text=True, **options))
    stack.callback(process.kill)
    return process


def screenshot(page, name):
    for suffix, width, scheme in [("phone", 390, "dark"), ("desktop", 1100, "light")]:
        page.set_viewport_size({"width": width, "height": 780})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if len(sys.argv) > 2:
            page.screenshot(path=f"{sys.argv[2]}/{name}-{suffix}.png", animations="disabled")


def watch(stack, page, site, agents):
    options = {"env": {**os.environ, "SERVER_URI": f"{agents}/room/class"}, "cwd": CLIENT}
    start(stack, C4, "agent", "<b>Ada=random", stdout=subprocess.DEVNULL, **options)
    start(stack, sys.executable, "-B", "-c", SAMPLE, stdout=subprocess.DEVNULL, **options)
    page.goto(site)
    page.get_by_role("link", name="class", exact=True).click()
    expect(page.locator(".players")).to_contain_text("<b>Ada")
    expect(page.get_by_role("status")).to_contain_text("wins: four in a row")
    screenshot(page, "watch")
    page.get_by_role("link", name=re.compile("MyAgent")).first.click()
    expect(page.locator(".board .disc")).to_have_count(3)


def play(page, friend, site):
    sockets = []
    page.route_web_socket("**/room/**", lambda ws: sockets.append((ws, ws.connect_to_server())))
    page.goto("about:blank")
    page.goto(f"{site}/#play")
    page.get_by_label("Your name").fill("Bo")
    page.get_by_role("button", name="Start game").click()
    expect(page.get_by_role("status")).to_contain_text("Your move")
    page.keyboard.press("4")
    expect(page.locator(".board .disc")).to_have_count(2)
    page.get_by_role("link", name="Leave").click()

    page.get_by_label("Opponent").first.select_option("none")
    page.get_by_label("Board").select_option("8x7")
    page.get_by_role("button", name="Start game").click()
    friend.goto(page.locator("code").first.inner_text())
    for ply, column in enumerate("1212121"):
        mover = (page, friend)[ply % 2]
        expect(mover.locator(".board .disc")).to_have_count(ply)
        expect(mover.get_by_role("status")).to_contain_text("Your move")
        if ply == 2:
            sockets[-1][0].close(code=4000)
            expect(page.get_by_role("status")).to_contain_text("Reconnecting")
            expect(page.get_by_role("status")).to_contain_text("Your move")
        if ply == 3:
            friend.reload()
        mover.get_by_role("button", name=f"Column {column}").click()
    expect(page.get_by_role("status")).to_contain_text("You win")
    expect(friend.locator(".winning")).to_have_count(4)
    screenshot(page, "play")
    for player in (page, friend):
        player.get_by_role("button", name="Play again").click()
    expect(friend.get_by_role("status")).to_have_text("Your move.")
    # Yellow opens this game, and Analyse keeps the colours.
    friend.keyboard.press("4")
    expect(page.locator(".board .disc.p2")).to_have_count(1)
    friend.goto(site + page.locator("a.button", has_text="Analyse").get_attribute("href"))
    expect(friend.get_by_role("status")).to_have_text("Red to move.")


def analyse(page, site):
    page.goto(f"{site}/#analyse")
    page.get_by_label("Load a game").fill("4 4 5 5")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Column 3: wins in 2")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("moves=4455&ply=3"))
    page.get_by_role("button", name="Redo").click()
    expect(page.locator(".board .disc")).to_have_count(4)
    page.goto(f"{site}/#analyse?moves=44444233332555526")
    page.get_by_role("button", name="Review this game").click()
    page.get_by_role("button", name=re.compile("Retry move")).last.click()
    expect(page.locator(".results .best").first).to_be_visible()
    screenshot(page, "analyse")
    page.goto(f"{site}/#analyse?moves=4444444")
    expect(page.get_by_role("status")).to_contain_text("column 4 is full")


def main():
    with ExitStack() as stack:
        server = start(stack, C4, "serve", "--port=0", "--web-port=0", stdout=subprocess.PIPE)
        site, agents = (server.stdout.readline().split()[1] for _ in range(2))
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, friend = browser.new_page(), browser.new_page()
        errors = []
        for tab in (page, friend):
            tab.on("pageerror", lambda error: errors.append(error))
        watch(stack, page, site, agents)
        play(page, friend, site)
        analyse(page, site)
        assert not errors, errors


main()
