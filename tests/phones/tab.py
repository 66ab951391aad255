"""A browser with the site in its whole window, for pages that change address."""

import contextlib

from tests.phones.framed import CONTROLS, MAX_PRESSES, FramedPhone
from tests.phones.webdriver import WebDriverError
from tests.support.players import Visitor

TILES = "[action='/accounts/switch/'] button"
_AIM = """async what => {
    const point = await window.phone?.aim(what);
    if (point) phone.isAimed = true;
    return point;
}"""
# Firefox may have a blank page between two others.
_IS_NEW_PAGE = "() => document.readyState === 'complete' && window.phone && !phone.isAimed"


class Tab(FramedPhone):
    """In a frame, the site would get no cookies at another address."""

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
