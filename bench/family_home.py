"""A simulated family's laptop and browsers. Only their proxies know the laptop's addresses."""

import contextlib
import json
import os
import pty
import subprocess
import threading
from datetime import UTC, datetime, timedelta

from tests.phones.framed import CONTROLS, MAX_PRESSES, FramedPhone
from tests.phones.proxy import REFUSES
from tests.phones.webdriver import WebDriverError
from tests.support.machine import ROOT, wait_until
from tests.support.players import Visitor
from tests.support.servers import BANNER, Site

NAME = "laptop.local"
PORT = 8000
TILES = "[action='/accounts/switch/'] button"
_AIM = """async what => {
    const point = await window.phone?.aim(what);
    if (point) phone.isAimed = true;
    return point;
}"""
# Firefox may have a blank page between two others.
_IS_NEW_PAGE = "() => document.readyState === 'complete' && window.phone && !phone.isAimed"


class Tab(FramedPhone):
    """The site in the whole window. In a frame, it would get no cookies at another address."""

    def __init__(self, engine, session, folder, proxy):
        self.engine, self.session, self.folder, self.proxy = engine, session, folder, proxy
        self._scale = 1

    @property
    def url(self):
        return self.run("() => document.readyState === 'complete' && document.URL") or ""

    def open(self, url, script=None):
        # The driver's own way can wait for ever for a page that moves as it loads.
        self.run("url => { (window.phone ??= {}).isAimed = true; location.assign(url) }", url)
        self._wait(_IS_NEW_PAGE, url, "")

    def run(self, function, argument=None):
        """None if the page was left meanwhile."""
        script = f"return ({function})(arguments[0])"
        with contextlib.suppress(WebDriverError):
            return self.session.call("POST", "/execute/sync", script=script, args=[argument])

    def tap_control(self, words="", selector=CONTROLS):
        outcome = "() => phone.isAimed ? phone.click : 'taken'"
        for _ in range(MAX_PRESSES):
            self.tap(self._wait(_AIM, selector, words))
            if self._wait(outcome, selector, words) == "taken":
                return
        raise AssertionError(f"{selector} {words!r} takes no press in {self.engine}.")

    def press(self, selector):
        self.tap_control(selector=selector)

    def follow(self, selector):
        """Press it, and wait for the page that it leads to."""
        self.press(selector)
        self._wait(_IS_NEW_PAGE, selector, "to lead to a page")

    def wait_for_url(self, url):
        self._wait("([url]) => document.readyState === 'complete' && document.URL === url", url, "")

    def add_player(self, name):
        """From "Who's playing?"."""
        self.follow("a[href^='/accounts/switch/new/']")
        self.fill("[name=nickname]", name)
        self.follow("main form.panel .primary")

    def players(self):
        """On "Who's playing?"."""
        return self.run("tiles => [...document.querySelectorAll(tiles)].map(e => e.value)", TILES)

    def open_and_stay(self, url):
        """The page asks for the .local name, and afterwards has neither left nor reloaded."""
        requests = self.proxy.requests
        requests.clear()
        self.open(url)
        # The first waits for that answer, and the second for any request that follows from it.
        self.run("async () => { await probe.settle(); await probe.settle() }")
        about_moving = {method for method, to in requests if to.endswith("/accounts/move/")}
        assert about_moving == {"GET"}, requests
        assert (self.url, requests.count(("GET", url))) == (url, 1), requests

    def visitor(self, site):
        """For a scripted player with this page's cookies."""
        visitor = Visitor(site.url)
        for cookie in self.session.call("GET", "/cookie"):
            visitor.http.cookies.set(cookie["name"], cookie["value"])
        return visitor

    def take_errors(self):
        failures, self.proxy.failures = self.proxy.failures, []
        return failures


class Laptop(Site):
    """`serve` in a terminal, on loopback, with a pretend date and address."""

    def __init__(self, address):
        super().__init__(
            DJANGO_SETTINGS_MODULE="bench._family_settings",
            PYTHONPATH=ROOT,
            SPEED_TIME_ZONE="UTC",
            SPEED_COUNTDOWN_MS=0,
            SPEED_INTERMISSION_MS=0,
        )
        self.address = address
        self.proxies = []
        self._noon = datetime.now(UTC).replace(hour=12)
        self.set_day(1)

    @property
    def bare_host(self):
        return f"{self.address}:{PORT}"

    def connect(self, proxy):
        self.proxies.append(proxy)
        proxy.network |= {self.bare_host: self.port, f"{NAME}:{PORT}": REFUSES}

    def set_day(self, day):
        self.now = self._noon + timedelta(days=day)
        self._ahead = self.now - datetime.now(UTC)
        self._tell_server()

    def change_address(self, address):
        old, self.address = self.bare_host, address
        for proxy in self.proxies:
            proxy.network |= {old: REFUSES, self.bare_host: self.port}
        self._tell_server()

    def launch(self):
        self._banners_due = self.output.count(BANNER) + 1
        screen, terminal = pty.openpty()
        self.process = subprocess.Popen(
            [*self.program, "serve", "--host", "127.0.0.1", "--port", str(self.port), *self.flags],
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=terminal,
            stderr=terminal,
            start_new_session=True,
        )
        os.close(terminal)
        threading.Thread(target=self._copy_to_log, args=[screen], daemon=True).start()
        return self

    def admin_link(self):
        """As it is printed when `serve` listens on the Wi-Fi too."""

        def printed():
            return [word for word in self.output.split() if "/first-admin/" in word]

        link = wait_until(printed, "the first admin's link")[-1]
        return link.replace(self.url, f"http://{self.bare_host}")

    def _copy_to_log(self, screen):
        with contextlib.suppress(OSError), self._log.open("ab", buffering=0) as log:
            while text := os.read(screen, 4096):
                log.write(text)
        os.close(screen)

    def _tell_server(self):
        pretend = {"ahead_s": self._ahead.total_seconds(), "address": self.address, "name": NAME}
        draft = self.folder / "draft.json"
        draft.write_text(json.dumps(pretend))
        draft.replace(self.folder / "pretend.json")
