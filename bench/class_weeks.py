"""Three weeks of a simulated class in real browsers: python -m bench.class_weeks [--shots DIR]

The teacher uses WebKit. Each of 24 children has a Chromium profile, whose cookies are cleared
every week. Scripts play the cards, and the rest happens in the browsers, under the default rate
limits. It fails unless standings, champions and attendance match the tally kept here.
"""

import argparse
import asyncio
import csv
import signal
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from bench.family_home import Laptop
from bench.family_people import SUBMIT, Device
from bench.report import print_table, progress
from tests.phones import chromium
from tests.phones.browsers import start_browser
from tests.phones.phone import PHONE, TV
from tests.phones.proxy import OWN_PATH, Proxy
from tests.phones.screen import photograph
from tests.support.players import Visitor
from tests.support.room_players import RoomPlayer, playing

MOST_S = 1_200
FIRST_NAMES = "Ava Ben Chloé Dev Elif Finn Gus Hana Ivo Jude Kai Lola Milo Nia Omar Pia Quinn Rosa"
FIRST_NAMES += " Theo Uma Wren Zoë"
SHEET = "No.\tLast name\tFirst name\n\n1\tBaker\tSam\n2\tKhan\tSam\n" + "".join(
    f"{number}\tSmith\t{name}\n" for number, name in enumerate(FIRST_NAMES.split(), 3)
)
NAMES = ["Sam B", "Sam K", *FIRST_NAMES.split()]
ABSENT = [[], ["Gus", "Nia"], []]
"""Each week."""


class Class:
    def __init__(self, stack: ExitStack, shots: Path | None) -> None:
        self.shots = shots
        self.site = stack.enter_context(closing(Laptop("192.168.1.20"))).launch()
        proxy = stack.enter_context(closing(Proxy(self.site.port)))
        self.site.connect(proxy)
        session, folder = stack.enter_context(start_browser("webkit", proxy.server_port))
        self.teacher = Device("webkit", session, folder, proxy)
        self.teacher.home = f"http://{self.site.bare_host}"
        session.call("POST", "/url", url=f"{self.teacher.home}{OWN_PATH}index.html")
        browser = chromium.launch(stack.enter_context(sync_playwright()), "--disable-gpu")
        self.children = {name: _new_page(browser, PHONE) for name in NAMES}
        self.tv = _new_page(browser, TV)
        self.site.wait_until_healthy()
        self.beaten: list[dict[str, set[str]]] = []
        """Each week, whom each child beat."""
        self.lost: list[dict[str, int]] = []

    def shoot(self, name, page=None, part=""):
        """A child's `page` or the TV, or else the teacher's window, scrolled to `part`."""
        if self.shots:
            picture = page.screenshot(full_page=True) if page else self._teachers_window(part)
            (self.shots / f"{name}.png").write_bytes(picture)

    def _teachers_window(self, part):
        self.teacher.run(_SHOW, part or "body")
        window = self.teacher.run("() => [outerHeight - innerHeight, innerWidth, innerHeight]")
        return photograph(self.teacher.folder, *window)

    def set_up(self):
        teacher = self.teacher
        teacher.go("/")
        teacher.follow("a[href='/groups/']")
        teacher.follow("main a[href^='/accounts/signup/']")
        teacher.fill("[name=username]", "Ms Hill")
        teacher.choose_password()
        teacher.fill("[name=name]", "Class 4B")
        teacher.follow(SUBMIT)
        self.path = teacher.url.removeprefix(teacher.home)
        teacher.follow("main .felt a")
        teacher.run("text => { document.querySelector('[name=names]').value = text }", SHEET)
        teacher.follow("details form .primary")
        assert teacher.wait_for(".notice.success") == "24 children added."
        self.shoot("members")
        teacher.follow("a[href$='/cards/']")
        self.cards = dict(
            zip(teacher.texts(".sheet h2"), teacher.texts(".sheet .code"), strict=True)
        )
        assert sorted(self.cards) == sorted(NAMES)
        self.shoot("cards")

    def lesson(self, week):
        here = {name: page for name, page in self.children.items() if name not in ABSENT[week]}
        for page in [*self.children.values(), self.tv]:
            page.context.clear_cookies()
        seconds = self.come_in(here, by_card=week == 2)
        room = self.gather(here)
        matches = self.play(here, room, week)
        self.teacher.go(self.path)
        assert self.standings("week") == self.points([week]), week
        return [week + 1, len(here), f"{seconds:.0f} s", matches]

    def come_in(self, here, by_card):
        teacher = self.teacher
        teacher.go(self.path)
        teacher.follow("[formaction$='/door/open/']")
        code, began = teacher.wait_for("#door .code"), time.monotonic()
        for number, (name, page) in enumerate(here.items()):
            has_card = by_card and number % 4 == 0
            page.goto(self.site.url)
            page.get_by_label("Got a code?").fill((self.cards[name] if has_card else code).lower())
            page.keyboard.press("Enter")
            if number == 13:
                page.wait_for_selector(".door")
                self.shoot("door of a child", page)
            if has_card:
                page.get_by_role("button", name="Yes, that").click()
                page.get_by_role("link", name="Class 4B").click()
            else:
                page.get_by_role("button", name=name, exact=True).click()
            expect(page.locator(".ranks .mine")).to_contain_text(name)
        seconds = time.monotonic() - began
        teacher.wait_for("#arrivals h2", f"In: {len(here) * (3 if by_card else 4) // 4} of 24")
        self.shoot("door of the teacher")
        teacher.follow("[formaction$='/door/close/']")
        expect(page.locator("#here button")).to_have_count(len(here))
        self.shoot("group of a child", page)
        return seconds

    def gather(self, here):
        teacher = self.teacher
        teacher.follow("[formaction$='/night/']")
        room = teacher.url.removeprefix(teacher.home)
        if not self.beaten:  # Later weeks keep it.
            teacher.follow("a[href$='/terms/']")
            teacher.run("() => { document.querySelector('#minutes').value = 1 }")
            teacher.follow("button[form=room-terms]")
        teacher.wait_for("#heading p", "Arena · 1 minute")
        teacher.press("#put-on-tv summary")
        self.tv.goto(f"{self.site.url}{room}screen/?key={teacher.wait_for('#tv-key')}")
        for page in here.values():
            page.locator("#night").get_by_role("button", name="Join").click()
            page.wait_for_url(f"**{room}")
        teacher.wait_for("#head-count", f"{len(here)} players are in")
        self.shoot("tv gathering", self.tv)
        return room

    def play(self, here, room, week):
        """Each browser is taken to its first table, where a script takes over."""
        self.teacher.follow("[formaction$='/start/']")
        players = []
        for name, page in here.items():
            page.wait_for_url("**/t/**")
            page.goto("about:blank")
            visitor = Visitor(self.site.url)
            for cookie in page.context.cookies():
                visitor.http.cookies.set(cookie["name"], cookie["value"])
            players.append(RoomPlayer(visitor, room, think=0.08 + 0.01 * NAMES.index(name)))
        with ThreadPoolExecutor(1) as thread:  # Playwright has this one's event loop.
            played = thread.submit(asyncio.run, _play_out(players, room))
            self.tv.wait_for_selector("#season .leader", timeout=120_000)
            self.shoot(f"tv playing {week}", self.tv)
            played.result()
        self.tv.wait_for_selector(".ceremony")
        self.shoot(f"tv podium {week}", self.tv)

        tables = defaultdict(dict)
        for name, player in zip(here, players, strict=True):
            for table, visit in player.visits.items():
                tables[table][visit.has_won] = name
        self.beaten.append(beaten := {name: set() for name in here})
        self.lost.append(lost := dict.fromkeys(here, 0))
        for seats in (won := [each for each in tables.values() if True in each]):
            beaten[seats[True]].add(seats[False])
            lost[seats[False]] += 1
        return len(won)

    def points(self, weeks):
        return {
            name: sum(2 * len(self.beaten[week].get(name, ())) for week in weeks)
            for name in [*NAMES, "Ms Hill"]
        }

    def champions(self, week):
        merit = {
            name: (len(own), -self.lost[week][name]) for name, own in self.beaten[week].items()
        }
        return {name for name in merit if merit[name] == max(merit.values())}

    def standings(self, period):
        self.teacher.go(f"{self.path}?period={period}")
        points = map(int, self.teacher.texts(".ranks td strong"))
        return dict(zip(self.teacher.texts(".ranks tbody th"), points, strict=True))

    def look_back(self, days):
        teacher = self.teacher
        assert self.standings("all") == self.points(range(3))
        for part in "h1", "#standings", "#champions":
            self.shoot(f"group of the teacher {part.strip('#')}", part=part)
        crowned = [set(each.split(", ")) for each in teacher.run(_WEEKLY_CHAMPIONS)]
        assert crowned == [self.champions(week) for week in (2, 1, 0)], crowned
        assert len(teacher.texts("#evenings li")) == 3
        sheet = teacher.visitor(self.site).get(self.path + "attendance.csv?period=all")
        rows = {
            row["name"]: row
            for row in csv.DictReader(sheet.content.decode("utf-8-sig").splitlines())
        }
        assert [[name for name in NAMES if rows[name][day] == "0"] for day in days] == ABSENT
        assert self.site.sql("SELECT count(*) FROM lobby_user") == [(len(NAMES) + 1,)]


_SHOW = "part => { document.querySelector(part).scrollIntoView(); return probe.settle() }"
_WEEKLY_CHAMPIONS = """() => [...document.querySelectorAll("#champions li:not(.great)")].map(
    title => [...title.querySelectorAll("strong")].map(name => name.textContent).join(", "))"""


def _new_page(browser, size):
    viewport = {"width": size[0], "height": size[1]}
    page = browser.new_context(viewport=viewport, reduced_motion="reduce").new_page()
    page.set_default_timeout(60_000)
    return page


async def _play_out(players, room):
    def is_over():
        return players[0].visitor.get(room + "state.json").json()["phase"] == "finished"

    async with playing(players):
        while not await asyncio.to_thread(is_over):  # noqa: ASYNC110
            await asyncio.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=Path, help="an existing folder for screenshots")
    signal.signal(signal.SIGALRM, signal.default_int_handler)  # So that it cleans up.
    signal.alarm(MOST_S)
    with ExitStack() as stack:
        pupils, rows, days = Class(stack, parser.parse_args().shots), [], []
        pupils.set_up()
        for week in range(3):
            progress(f"Week {week + 1}")
            days.append(str(pupils.site.now.date()))
            rows.append(pupils.lesson(week))
            pupils.site.set_day(7 * (week + 1) + 1)
            pupils.site.restart()
        pupils.look_back(days)
    print_table(["Week", "Children", "All signed in, one after another", "Matches"], rows)


if __name__ == "__main__":
    main()
