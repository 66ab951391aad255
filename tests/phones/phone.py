"""A browser on the site, driven as a person would: by touch, and by what is on screen."""

from abc import ABC, abstractmethod
from pathlib import Path

SMALL_PHONE = (320, 568)
PHONE = (390, 844)
SMALL_LANDSCAPE = (568, 320)
LANDSCAPE = (844, 390)
DESKTOP = (1280, 720)
TV = (1920, 1080)
PATIENCE_S = 30

JS = Path(__file__).parent / "js"


def bundle(*names):
    """These files of js/ as one script, which keeps its names from the page."""
    return "(() => {\n" + "".join((JS / name).read_text() for name in names) + "})();"


PROBE = bundle("layout.js", "unmarked.js", "probe.js")
"""Each driver runs this first on every page."""


class Phone(ABC):
    """Its drivers are chromium.py, which has several fingers, and framed.py, for every engine."""

    @abstractmethod
    def open(self, url, script=None):
        """With a `script`, the table's socket and the clock are stand-ins: see script.py."""

    @abstractmethod
    def run(self, function, argument=None):
        """Call a JavaScript function in the page, and await its result."""

    @abstractmethod
    def resize(self, size): ...

    @abstractmethod
    def use_cookies(self, visitor): ...

    @abstractmethod
    def tap(self, point):
        """Waits for nothing."""

    @abstractmethod
    def tap_control(self, words):
        """Waits until the control is on show, uncovered and armed."""

    @abstractmethod
    def wait_for(self, selector): ...

    def look(self):
        """The table as it is drawn, own seat first. `phase` is None on any other page."""
        return self.run("() => window.probe?.look() ?? {phase: null}")

    def layout_faults(self, *, enlarged=False):
        """What is clipped, overlapped, off screen, squeezed or collapsed: see js/layout.js."""
        return self.run("enlarged => probe.lastingFaults(enlarged)", enlarged)

    def set_text_size(self, percent):
        """As the browser's own setting does, for this page."""
        self.run("size => { document.documentElement.style.fontSize = size }", f"{percent}%")

    def expect_phase(self, phase):
        self.wait_for(f".table[data-phase={phase}]")

    def play_bot(self, url):
        self.open(url)
        self.tap_control("Play the bot")

    def join(self, invite):
        self.open(invite)
        self.tap_control("Join")

    def ask_to_flip(self):
        seen = self.look()
        if seen["phase"] == "playing" and not seen["asked"]:
            self.tap(seen["flip"])

    def resign(self):
        for words in ("Menu", "Resign", "Yes, resign"):
            self.tap_control(words)
