"""A phone in Chromium, through Playwright: several fingers, locators, and a viewport of its own."""

import json
import re
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect

from tests.phones.phone import PATIENCE_S, PROBE, Phone, bundle
from tests.support.machine import need, need_chromium
from tests.support.players import Visitor

# What a dialog covers stays unarmed.
_UNCOVERED = ":is(dialog[open], body:not(:has(dialog[open])) [data-overlay])"
UNARMED = f"{_UNCOVERED} :is(a, button):not([data-armed]):visible"
# A control that moves is dimmed until it is armed again, and has too little contrast meanwhile.
_NEVER_DIM = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("[data-overlay] :is(a, button):not([data-armed]) { opacity: 1 }");
    document.adoptedStyleSheets = [sheet];
}"""
_SET_VISIBILITY = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def launch(playwright, *flags):
    expect.set_options(timeout=PATIENCE_S * 1000)
    return playwright.chromium.launch(
        executable_path=need_chromium(),
        args=[
            "--host-resolver-rules=MAP cards.test 127.0.0.1",
            "--no-proxy-server",
            "--ignore-certificate-errors",  # The TLS proxy signs its own.
            "--renderer-process-limit=1",  # Or each context also starts a spare.
            *flags,
        ],
    )


def close(page):
    """Chromium drops a close that meets a navigation, and `Page.close` then waits for ever.

    With `run_before_unload` it does not wait, so it can be asked again. See crbug.com/536385539.
    """
    while not page.is_closed():
        with suppress(TimedOut), page.expect_event("close", timeout=1000):
            page.close(run_before_unload=True)


class ChromiumPhone(Phone):
    def __init__(self, page):
        page.set_default_timeout(PATIENCE_S * 1000)
        page.add_init_script(PROBE)
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note_blocked_content)
        self._devtools = page.context.new_cdp_session(page)
        self._fingers = {}
        self.table = page.locator(".table")
        self.flash = page.locator(".flash")
        self.flip_button = page.locator(".flip")
        self.status = page.locator(".sheet.status")
        self.result = page.locator(".sheet.result")

    def open(self, url, script=None):
        if script:
            record = f"sessionStorage.script ??= JSON.stringify({json.dumps(script)});"
            self.page.add_init_script(record + bundle("script.js"))
        self.page.goto(url)

    def run(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def use_cookies(self, visitor):
        cookies = visitor.http.cookies.items()
        self.page.context.add_cookies(
            [{"name": name, "value": value, "url": visitor.url} for name, value in cookies]
        )

    def tap_control(self, words):
        named = self.page.get_by_label(words, exact=True).and_(self.page.locator("button"))
        control = named.or_(self.page.get_by_text(words, exact=True)).locator("visible=true")
        control.tap()

    def wait_for(self, selector):
        self.page.locator(selector).first.wait_for()

    # Any page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def accessibility_faults(self, **options):
        """What axe-core finds serious or critical. `options` are those of `axe.run`."""
        expect(self.page.locator(UNARMED)).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            axe = Path(need("axe")).read_text()
            self.page.evaluate(f"() => {{ const {{setTimeout}} = probe; {axe}\n}}")
            self.page.evaluate(_NEVER_DIM)
        found = self.page.evaluate(
            "options => axe.run(options).then(found => found.violations)",
            {"resultTypes": ["violations"]} | options,
        )
        return [
            (fault["id"], node["html"], node["failureSummary"])
            for fault in found
            if fault["impact"] in {"serious", "critical"}
            for node in fault["nodes"]
        ]

    def small_targets(self):
        """Visible controls under 44 px. A link inside a sentence is exempt, as in WCAG."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("a, button, summary, input, select")]
                .filter(e => e.checkVisibility() && getComputedStyle(e).display !== "inline")
                .filter(e => {
                    const box = (e.closest("label") ?? e).getBoundingClientRect();
                    return Math.round(Math.min(box.width, box.height)) < 44;
                }).map(e => e.outerHTML)"""
        )

    # Getting to a table

    def give_head_start(self, who, cards):
        """Where the fields for a match's terms are on show."""
        self.page.get_by_role("radio", name=who, exact=True).check()
        self.page.get_by_role("slider").fill(str(cards))

    def invite(self, url):
        """Gives the invite's address."""
        self.page.goto(url)
        self.page.get_by_role("button", name=re.compile("Play a friend")).tap()
        self.page.wait_for_url("**/i/*/")
        return self.page.url

    # At the table

    def card(self, card):
        return self.page.locator(f".place[data-card='{card}']")

    def face(self, card):
        """The drawn card, which moves. `card` is the button under it, which does not."""
        return self.page.locator(f".layer [data-face='{card}']")

    def pile(self, index):
        return self.page.locator(".pile").nth(index)

    def centre(self, locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap(self, target):
        """A card, a locator or a point. Unlike Locator.tap, this waits for nothing."""
        self.press(target)
        self.lift()

    def press(self, target, finger=0):
        self._fingers[finger] = self._point(target)
        self._touch("touchStart", self._fingers)

    def slide(self, target, finger=0):
        self._fingers[finger] = self._point(target)
        self._touch("touchMove", self._fingers)

    def lift(self, finger=0):
        self._touch("touchEnd", {finger: self._fingers.pop(finger)})

    def lock_screen(self):
        """Headless Chromium is always visible, so the page is told that it is not."""
        self.page.evaluate(_SET_VISIBILITY, True)

    def unlock_screen(self):
        self.page.evaluate(_SET_VISIBILITY, False)

    def _point(self, target):
        if isinstance(target, tuple | list):
            return target
        return self.centre(self.card(target) if isinstance(target, str) else target)

    def _touch(self, kind, fingers):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in fingers.items()]
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def _note_blocked_content(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


def sit_together(url, host, friend, *, friend_url=None, signed_up=False, **terms):
    """Two new players at a round in play, without the pages on the way."""
    visitors = Visitor(url), Visitor(url)
    if signed_up:
        for visitor in visitors:
            visitor.sign_up()
    table = visitors[1].go(visitors[0].go("/play/friend/", **terms))
    for phone, visitor, origin in zip((host, friend), visitors, (url, friend_url), strict=True):
        phone.use_cookies(visitor)
        phone.open((origin or url) + table)
    for phone in (host, friend):
        phone.expect_phase("playing")


def overlap(one, other):
    """Whether two bounding boxes share any area."""
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in [("x", "width"), ("y", "height")]
    )


def assert_usable(phone):
    assert phone.accessibility_faults() == []
    assert phone.small_targets() == []
    assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
