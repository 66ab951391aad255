"""Visits each stop once, and measures it at each size of phone."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from django.urls import reverse

from tests.browser.phone import PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.browser.scripted import POSITION, for_a_spectator, with_rules
from tests.support.catalogs import PSEUDO

SIZES = [SMALL_PHONE, SMALL_LANDSCAPE, PHONE]
_IS_FOR_STAFF = "() => phone.page.location.pathname.startsWith('/admin/')"
_UNFOLD = "() => phone.page.querySelectorAll('details').forEach(part => { part.open = true })"


class Page:
    """A route as one of the household sees it. "{name}" in `args` is one of the household's ids."""

    def __init__(self, route, who, *args, status=200, part=None, query=""):
        self.route, self.who, self.args, self.status = route, who, args, status
        self.query = query
        self.part = part
        """A selector to scroll to, so that the screenshots show it."""
        self.name = " ".join(filter(None, [route, who, *args, query, part]))

    def visit(self, phone, ids):
        path = reverse(self.route, args=[arg.format_map(ids) for arg in self.args])
        phone.open(path + self.query)
        assert phone.run("() => phone.page.location.pathname") == path, f"{self.name} redirects"
        if self.status != 200:
            phone.expect_failure(self.status, path)
        phone.run(_UNFOLD)
        if self.part:
            phone.run("part => phone.page.querySelector(part).scrollIntoView()", self.part)


@dataclass
class Table:
    """The table showing a position. After `taps`, it `shows` what that selector matches."""

    name: str
    position: dict = field(default_factory=dict)
    who: str = "member"
    table: str = "{table}"
    taps: list = field(default_factory=list)
    newcomer: bool = False
    shows: str | None = None
    route = "table"

    @property
    def state(self):
        return with_rules(POSITION | self.position)

    def visit(self, phone, ids):
        path, state = reverse(self.route, args=[self.table.format_map(ids)]), self.state
        phone.run("taught => { localStorage['speed.taught'] = taught }", not self.newcomer)
        if self.newcomer or not phone.run("(...to) => phone.moveOn(...to)", path, state):
            phone.open(path, {"state": state})
        phone.wait_for(f".table[data-link=open][data-phase={state['phase']}]")
        for selector in self.taps:
            phone.tap(selector=selector)
        if self.shows:
            phone.wait_for(self.shows)


@dataclass
class Watch(Table):
    """The same position on a spectator's page."""

    who: str = "admin"
    route = "watch"

    @property
    def state(self):
        return for_a_spectator(super().state)


@dataclass
class Tile:
    """A tile of the table, showing a position."""

    name: str
    position: dict
    who = "admin"
    route = None

    def visit(self, phone, ids):
        state = for_a_spectator(with_rules(POSITION | self.position))
        phone.open(f"/drawn-tiles/?table={ids['arranged']}", {"state": state})
        phone.wait_for(f"table-tile[data-phase={state['phase']}]")


@dataclass
class LinkDown:
    """The table once its `link` is down, by a close code or by a last message from the server."""

    link: str
    close_with: int = 1006
    message: dict | None = None
    ever_opens: bool = True
    offline: bool = False
    away_left: int = 60_000
    who = "member"
    route = "table"

    @property
    def name(self):
        return f"link {self.link}" + ("" if self.away_left else " for too long")

    def visit(self, phone, ids):
        if not self.ever_opens:
            script = {"closeWith": self.close_with, "offline": self.offline}
            phone.open(reverse(self.route, args=[ids["table"]]), script)
        else:
            Table("playing", {"away_left": [self.away_left, 60_000]}).visit(phone, ids)
            if self.message:
                phone.run("message => phone.script.socket.receive(message)", self.message)
            else:
                phone.run("code => phone.hangUp(code)", self.close_with)
        phone.wait_for(f".table[data-link={self.link}] .sheet.status")


def walk(phone, household, stops, language="en"):
    """Gives a line for each fault. TEST_SCREENSHOTS is in docs/developing/contributing.md."""
    phone.proxy.language = language
    faults, who = [], None
    for stop in stops:
        if stop.who != who:
            who = stop.who
            phone.open("about:blank")
            phone.use_cookies(household.cookies(who))
        stop.visit(phone, household.ids)
        for size in SIZES:
            where = f"{stop.name} at {size[0]}x{size[1]}"
            faults += [f"{where}: {fault}" for fault in phone.layout_faults(size)]
            save_screenshot(phone, where)
        if language == PSEUDO and not phone.run(_IS_FOR_STAFF):
            unmarked = phone.run("names => unmarkedText(phone.page, names)", household.names)
            faults += [f"{stop.name}: {text}" for text in unmarked]
        faults += [f"{stop.name}: {error}" for error in phone.take_errors()]
    return faults


def save_screenshot(phone, where):
    if folder := os.environ.get("TEST_SCREENSHOTS"):
        path = Path(folder, phone.engine, re.sub(r"\W+", "-", where) + ".png")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(phone.screenshot())
