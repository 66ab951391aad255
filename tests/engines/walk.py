"""Visits each stop once, and measures it at each size of phone."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from django.urls import reverse

from tests.phones.phone import PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.phones.script import Script
from tests.phones.states import for_a_spectator
from tests.support.catalogs import PSEUDO

SIZES = [SMALL_PHONE, SMALL_LANDSCAPE, PHONE]
_IS_FOR_STAFF = "() => location.pathname.startsWith('/admin/')"
_UNFOLD = "() => document.querySelectorAll('details').forEach(part => { part.open = true })"


class Page:
    """A route as one of the household sees it. "{name}" in `args` is one of the household's ids."""

    def __init__(self, route, who, *args, status=200, part=None, query=""):
        self.route, self.who, self.args, self.status = route, who, args, status
        self.query = query
        self.part = part
        """A selector to scroll to, so that the screenshots show it."""
        self.name = " ".join(filter(None, [route, who, *args, query, part]))

    def visit(self, phone, ids, script=None):
        path = reverse(self.route, args=[arg.format_map(ids) for arg in self.args])
        phone.open(path + self.query.format_map(ids))
        assert phone.run("() => location.pathname") == path, f"{self.name} redirects"
        if self.status != 200:
            phone.expect_failure(self.status, path)
        phone.run(_UNFOLD)
        if self.part:
            phone.run("part => document.querySelector(part).scrollIntoView()", self.part)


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
    view = dict

    def visit(self, phone, ids, script=None):
        """Given the `script` of the stop before, it may go on from there and save a page load."""
        url = self.url(ids)
        if script and script.url == url and not self.newcomer:
            script.show({})  # Or a result would stay as it was, since its round has not changed.
            script.show(self.position)
        else:
            taught = not self.newcomer
            phone.session.run("taught => { localStorage['speed.taught'] = taught }", taught)
            script = Script(phone, url, self.position, view=self.view)
        script.idle()
        phone.wait_for(f"[data-phase={script.state['phase']}]")
        for selector in self.taps:
            phone.tap_control(selector=selector)
        if self.shows:
            script.idle_until(self.shows)
            script.idle()  # Until its buttons are armed, and no longer dim.
        can_go_on = not (self.taps or self.newcomer or script.state["phase"] == "closed")
        return script if can_go_on else None

    def url(self, ids):
        return reverse(self.route, args=[self.table.format_map(ids)])


@dataclass
class Watch(Table):
    """The same position on a spectator's page."""

    who: str = "admin"
    route = "watch"
    view = staticmethod(for_a_spectator)


@dataclass
class Tile(Watch):
    """The same position on a tile."""

    route = None

    def url(self, ids):
        return f"/drawn-tiles/?table={ids['arranged']}"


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

    def visit(self, phone, ids, script=None):
        playing = Table("playing", {"away_left": [self.away_left, 60_000]})
        if self.ever_opens:
            script = playing.visit(phone, ids, script)
            script.refuse_with(self.close_with)
            script.send(**self.message) if self.message else script.close(self.close_with)
        else:
            answers = {"/healthz": None} if self.offline else {}
            url = playing.url(ids)
            script = Script(phone, url, {}, answers=answers, refuse_with=self.close_with)
        script.idle_until(f".table[data-link={self.link}] .sheet.status")


def walk(phone, household, stops, language="en"):
    """Gives a line for each fault. TEST_SCREENSHOTS is in docs/developing/contributing.md."""
    phone.proxy.language = language
    faults, who, script, sizes = [], None, None, SIZES
    if language == PSEUDO:  # It is for finding where room runs out.
        sizes = [SMALL_PHONE, SMALL_LANDSCAPE]
    for stop in stops:
        if stop.who != who:
            who, script = stop.who, None
            phone.open("about:blank")
            phone.use_cookies(household.visitors[who])
        script = stop.visit(phone, household.ids, script)
        sizes = sizes[::-1]  # So it starts at the size that it has.
        for size in sizes:
            where = f"{stop.name} at {size[0]}x{size[1]}"
            phone.resize(size)
            for fault in phone.layout_faults():
                # Its words are stretched, so in a narrow column they have to break.
                if not (language == PSEUDO and fault.startswith("squeezed")):
                    faults.append(f"{where}: {fault}")
            save_screenshot(phone, where)
        if language == PSEUDO and not phone.run(_IS_FOR_STAFF):
            unmarked = phone.run("names => probe.unmarkedText(names)", household.names)
            faults += [f"{stop.name}: {text}" for text in unmarked]
        faults += [f"{stop.name}: {error}" for error in phone.take_errors()]
    return faults


def save_screenshot(phone, where):
    if folder := os.environ.get("TEST_SCREENSHOTS"):
        path = Path(folder, phone.engine, re.sub(r"\W+", "-", where) + ".png")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(phone.screenshot())
