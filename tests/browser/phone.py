"""A browser on the site, driven as a person would: by touch, and by what is on screen."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.machine import need

SMALL_PHONE = (320, 568)
PHONE = (390, 844)
SMALL_LANDSCAPE = (568, 320)
LANDSCAPE = (844, 390)
DESKTOP = (1280, 720)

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
_LOOK = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const cards = selector => all(selector).map(e => e.dataset.card || null);
    return {
        phase: document.querySelector(".table").dataset.phase,
        hand: cards(".place"),
        piles: cards(".pile"),
        left: all("[data-left]").map(e => Number(e.textContent)).reverse(),
        score: document.querySelector("[data-score]").textContent,
        places: all(".place").map(place => {
            const box = place.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }),
        asked: document.querySelector(".flip").ariaPressed === "true",
    };
}"""


class Phone:
    def __init__(self, page):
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

    # Any page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def accessibility_faults(self):
        """What axe-core finds serious or critical."""
        expect(self.page.locator(UNARMED)).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Path(need("axe")).read_text())
            self.page.evaluate(_NEVER_DIM)
        found = self.page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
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

    def play_bot(self, url):
        self.page.goto(url)
        self.page.get_by_role("button", name=re.compile("Play the bot")).tap()

    def invite(self, url):
        """Gives the invite's address."""
        self.page.goto(url)
        self.page.get_by_role("button", name=re.compile("Play a friend")).tap()
        self.page.wait_for_url("**/i/*/")
        return self.page.url

    def join(self, invite):
        self.page.goto(invite)
        self.page.get_by_role("button", name=re.compile("^Join")).tap()

    # At the table

    def look(self):
        """What is drawn: phase, hand, piles, left (own first), score, places and asked."""
        return self.page.evaluate(_LOOK)

    def expect_phase(self, phase):
        expect(self.table).to_have_attribute("data-phase", phase)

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

    def ask_to_flip(self):
        seen = self.look()
        if seen["phase"] == "playing" and not seen["asked"]:
            self.tap(self.flip_button)

    def resign(self):
        for name in ("Menu", "Resign", "Yes, resign"):
            self.button(name).tap()

    def lock_screen(self):
        """Headless Chromium is always visible, so the page is told that it is not."""
        self.page.evaluate(_SET_VISIBILITY, True)

    def unlock_screen(self):
        self.page.evaluate(_SET_VISIBILITY, False)

    def _point(self, target):
        if isinstance(target, tuple):
            return target
        return self.centre(self.card(target) if isinstance(target, str) else target)

    def _touch(self, kind, fingers):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in fingers.items()]
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def _note_blocked_content(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


def sit_together(url, host, friend, *, friend_url=None):
    """From the lobby, through an invite, to a round in play."""
    friend.join(host.invite(url).replace(url, friend_url or url))
    for phone in (host, friend):
        phone.expect_phase("playing")


def assert_usable(phone):
    assert phone.accessibility_faults() == []
    assert phone.small_targets() == []
    assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
