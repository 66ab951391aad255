"""The real table page on a socket that the test speaks for, with the page's clock stopped."""

from tests.phones.phone import PATIENCE_S
from tests.phones.states import POSITION, with_rules
from tests.support.machine import wait_until

# Long enough for a new control to be noticed, and then armed.
ARMED_MS = 1400
# A notice, or a result's extras, would come when they came and move the buttons under a press.
# Table settings stay with the phone, since many tests are the same player.
QUIET = {"/notices/": [204], "/after/": [200, '<p id="after-match">'], "/table-settings/": None}


class Script:
    """The Python end of js/script.js.

    `answers` are for fetches, by a part of the URL: [status, body], or None for no network.
    With `refuse_with`, a close code, no socket opens. `view` turns a state into what is sent.
    """

    def __init__(self, phone, url, position, *, answers=None, refuse_with=None, view=dict):
        self.phone = phone
        self.url = url
        self.state = POSITION | position
        self._view = view
        phone.open(url, {"state": self._sent, "answers": answers or {}, "refuseWith": refuse_with})
        if not refuse_with:
            phone.wait_for(".table[data-link=open], table-tile[data-phase]")

    def update(self, **changes):
        """Send the next state."""
        self.state |= {"version": self.state["version"] + 1} | changes
        self._call("show", self._sent)

    def show(self, position):
        """Send a state that owes nothing to the last one."""
        self.update(**POSITION | position | {"version": self.state["version"] + 1})

    def refuse(self, card, why="beaten", **fields):
        self.send(type="refused", card=card, why=why, **fields)

    def send(self, **message):
        self._call("send", message)

    def close(self, code):
        self._call("close", code)

    def greet_with(self, changes):
        """Change the state that the next socket gets."""
        self.state |= changes
        self._call("set", {"state": self._sent})

    def refuse_with(self, code):
        """Close every new socket with this code, until it is None."""
        self._call("set", {"refuseWith": code})

    def draw_in(self, ms):
        """From now on, a frame takes this long by the page's clock."""
        self._call("set", {"frameMs": ms})

    def wait(self, ms):
        """Move the page's clock on. After five silent seconds it takes the link for dead."""
        self._call("wait", ms)

    def idle(self, ms=ARMED_MS):
        """The same, with the server's pings."""
        self._call("idle", ms)

    def press(self, name):
        """Tap a control in a sheet or a dialog, once it has been there long enough to take it."""
        self.idle(1100)
        self.phone.tap_control(name)

    def idle_until(self, selector):
        def is_shown():
            self.idle(200)
            return self.phone.run("selector => Boolean(probe.find(selector))", selector)

        wait_until(is_shown, selector, PATIENCE_S)

    @property
    def sockets(self):
        """How many the page has opened."""
        return self._call("get", "sockets")

    def heard(self, kind):
        return [message for message in self._call("get", "heard") if message["type"] == kind]

    def next(self, kind, since=0):
        return wait_until(lambda: self.heard(kind)[since:], f"a {kind} message", PATIENCE_S)[0]

    def plays(self):
        return [(play["card"], play["pile"], play["on"]) for play in self.heard("play")]

    @property
    def _sent(self):
        return self._view(with_rules(self.state))

    def _call(self, name, argument):
        return self.phone.run("call => window.script(...call)", [name, argument])
