"""A browser with the site in a frame of a phone's size, driven by real presses and keys."""

from tests.browser.phone import PHONE
from tests.engines.browsers import TOUCH_ENGINES
from tests.engines.proxy import ORIGIN, OWN_PATH
from tests.engines.screen import photograph
from tests.support.machine import wait_until

PATIENCE_S = 30
MAX_PRESSES = 3
CONTROLS = "a, button, summary, label"
_FRAME_ON_SCREEN = """() => phone.settle().then(
    () => phone.frame.getBoundingClientRect()
).then(box => [outerHeight - innerHeight, Math.floor(box.width), Math.floor(box.height)])"""


class Phone:
    def __init__(self, engine, session, folder, proxy):
        self.engine = engine
        self.session = session
        self.folder = folder
        self.proxy = proxy
        self.run = session.run
        session.call("POST", "/url", url=f"{ORIGIN}{OWN_PATH}index.html")

    def reset(self):
        """As new: no page, no cookies and nothing stored."""
        self.open("about:blank")
        self.use_cookies({})
        self.run("() => localStorage.clear()")
        self.resize(PHONE)
        self.take_errors()

    def use_cookies(self, cookies):
        self.session.call("DELETE", "/cookie")
        for name, value in cookies.items():
            self.session.call("POST", "/cookie", cookie={"name": name, "value": value, "path": "/"})

    def open(self, url, script=None):
        """With a `script`, the table's socket is a stand-in: see frame/probe.js."""
        self.run("(url, script) => { phone.script = script; return phone.open(url) }", url, script)

    def resize(self, size):
        self.run("size => phone.resize(size)", size)

    def take_errors(self):
        """What has gone wrong since the last call."""
        failures, self.proxy.failures = self.proxy.failures, []
        return failures + self.run("() => phone.errors.splice(0)")

    def expect_failure(self, status, path):
        """This error page was asked for."""
        failure = f"{status} from {path}"
        assert failure in self.proxy.failures
        self.proxy.failures.remove(failure)

    def layout_faults(self, size):
        return self.run("size => phone.lastingFaults(size)", size)

    def screenshot(self):
        if self.engine == "webkit":  # Its driver never answers for some pages.
            return photograph(self.folder, *self.run(_FRAME_ON_SCREEN))
        return self.session.screenshot("iframe")

    def wait_for(self, selector, words=""):
        """Until a match is on show whose text starts with `words`. Gives its text."""
        find = "(...what) => [phone.find(...what)].filter(Boolean).map(e => e.value || e.innerText)"
        return self._wait(find, selector, words)[0]

    def tap(self, words="", selector=CONTROLS):
        """Waits until the control is on show, uncovered and armed.

        If it moves under the finger, the table ignores the press, and a player would press again.
        """
        for _ in range(MAX_PRESSES):
            self.press(self._wait("(...what) => phone.aim(...what)", selector, words))
            if self._wait("() => phone.click", selector, words) == "taken":
                return
        raise AssertionError(f"{selector} {words!r} takes no press in {self.engine}.")

    def press(self, point):
        self.session.press(*point, "touch" if self.engine in TOUCH_ENGINES else "mouse")

    def fill(self, selector, text):
        self.tap(selector=selector)
        self.wait_for(f"{selector}:focus")
        self.session.type(text)

    def look(self):
        """The table as it is drawn. `phase` is None on any other page."""
        return self.run("() => phone.look()")

    def _wait(self, function, selector, words):
        what = f"{selector} {words!r} in {self.engine}"
        try:
            return wait_until(lambda: self.run(function, selector, words), what, PATIENCE_S)
        except TimeoutError as error:
            error.add_note(self.run("() => `${phone.page.URL}\\n${phone.page.body.innerText}`"))
            raise
