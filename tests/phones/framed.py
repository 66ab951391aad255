"""A phone in any engine: the site in a frame of a phone's size, driven over WebDriver."""

from tests.phones.browsers import TOUCH_ENGINES
from tests.phones.phone import PATIENCE_S, PHONE, Phone
from tests.phones.proxy import ORIGIN, OWN_PATH
from tests.phones.screen import photograph
from tests.support.machine import wait_until

MAX_PRESSES = 3
CONTROLS = "a, button, summary, label"
# A script that ran in the frame itself would be lost whenever its page was left.
_WITH_THE_PAGES_GLOBALS = "argument => { with (phone.frame.contentWindow) return (%s)(argument) }"
_FIND = """what => [window.probe?.find(...what)].filter(Boolean).map(e => e.value || e.innerText)"""
_FRAME_ON_SCREEN = """() => {
    const {width, height} = phone.frame.getBoundingClientRect();
    return [outerHeight - innerHeight, Math.floor(width), Math.floor(height)];
}"""


class FramedPhone(Phone):
    def __init__(self, engine, session, folder, proxy):
        self.engine = engine
        self.session = session
        self.folder = folder
        self.proxy = proxy
        self._scale = 1
        session.call("POST", "/url", url=f"{ORIGIN}{OWN_PATH}index.html")

    def reset(self):
        """As new: no page, no cookies and nothing stored."""
        self.open("about:blank")
        self.session.delete_cookies()
        self.session.run("() => localStorage.clear()")
        self.proxy.language = None
        self.resize(PHONE)
        self.take_errors()

    def open(self, url, script=None):
        self.session.run("(...to) => phone.open(...to)", url, script)

    def run(self, function, argument=None):
        return self.session.run(_WITH_THE_PAGES_GLOBALS % function, argument)

    def resize(self, size):
        self._scale = self.session.run("size => phone.resize(size)", size)

    def use_cookies(self, visitor):
        self.session.delete_cookies()
        for name, value in visitor.http.cookies.items():
            self.session.call("POST", "/cookie", cookie={"name": name, "value": value, "path": "/"})

    def tap(self, point):
        pointer = "touch" if self.engine in TOUCH_ENGINES else "mouse"
        self.session.press(*(length * self._scale for length in point), pointer)

    def tap_control(self, words="", selector=CONTROLS):
        """If it moves under the finger, the table ignores the press, and a player presses again."""
        for _ in range(MAX_PRESSES):
            self.tap(self._wait("what => phone.aim(what)", selector, words))
            if self._wait("() => phone.click", selector, words) == "taken":
                return
        raise AssertionError(f"{selector} {words!r} takes no press in {self.engine}.")

    def wait_for(self, selector, words=""):
        """Until a match is on show whose text starts with `words`. Gives its text."""
        return self._wait(_FIND, selector, words)[0]

    def fill(self, selector, text):
        self.tap_control(selector=selector)
        self.wait_for(f"{selector}:focus")
        self.session.type(text)

    def take_errors(self):
        """What has gone wrong since the last call."""
        failures, self.proxy.failures = self.proxy.failures, []
        return failures + self.session.run("() => phone.errors.splice(0)")

    def expect_failure(self, status, path):
        """This error page was asked for."""
        failure = f"{status} from {path}"
        assert failure in self.proxy.failures
        self.proxy.failures.remove(failure)

    def screenshot(self):
        self.run("() => { phone.frame.style.opacity = 1; return probe.settle() }")
        if self.engine == "webkit":  # Its driver never answers for some pages.
            return photograph(self.folder, *self.session.run(_FRAME_ON_SCREEN))
        return self.session.screenshot("iframe")

    def _wait(self, function, selector, words):
        what = f"{selector} {words!r} in {self.engine}"
        try:
            return wait_until(lambda: self.run(function, [selector, words]), what, PATIENCE_S)
        except TimeoutError as error:
            error.add_note(self.run("() => `${document.URL}\\n${document.body.innerText}`"))
            raise
