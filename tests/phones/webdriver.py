"""As much of the W3C WebDriver protocol as these tests use."""

import base64
import contextlib
import os
import signal
import subprocess
import tempfile

import httpx

from tests.support.machine import is_listening, wait_until

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_AWAIT = """const done = arguments[arguments.length - 1];
    Promise.resolve().then(() => (%s)(...[...arguments].slice(0, -1))).then(
        value => done({value: value ?? null}),
        error => done({thrown: `${error}\\n${error.stack}`}))"""


class WebDriverError(Exception):
    pass


class Session:
    """A driver's process and the one browser that it starts."""

    def __init__(self, command, port, capabilities, env):
        self._http = httpx.Client(trust_env=False, timeout=60)
        self._url = f"http://127.0.0.1:{port}/session"
        with tempfile.TemporaryFile("w+") as log:
            self._process = subprocess.Popen(
                command, env=env, stdout=log, stderr=log, start_new_session=True
            )
            try:
                wait_until(lambda: is_listening(port), command[0])
                opened = self.call("POST", "", capabilities={"alwaysMatch": capabilities})
            except BaseException as error:
                self._kill()
                log.seek(0)
                error.add_note(log.read())
                raise
        self._url += f"/{opened['sessionId']}"

    def call(self, method, path, **body):
        response = self._http.request(
            method, self._url + path, json=body if method == "POST" else None
        )
        value = response.json()["value"]
        if response.is_error:
            raise WebDriverError(f"{path}: {value['error']}: {value['message']}")
        return value

    def run(self, function, *args):
        """Call a JavaScript function in the window, and await its result."""
        outcome = self.call("POST", "/execute/async", script=_AWAIT % function, args=args)
        if "thrown" in outcome:
            raise WebDriverError(outcome["thrown"])
        return outcome["value"]

    def press(self, x, y, pointer):
        """Down and up, with a "mouse" or by "touch"."""
        steps = [
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}}
        self.call("POST", "/actions", actions=[source | {"actions": steps}])

    def type(self, text):
        steps = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.call("POST", "/actions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def delete_cookies(self):
        """WebKit's drivers answer before they have done it, and the next page can get in first."""
        if self.call("GET", "/cookie"):
            self.call("DELETE", "/cookie")
            wait_until(lambda: not self.call("GET", "/cookie"), "the cookies to go")

    def screenshot(self, selector):
        element = self.call("POST", "/element", using="css selector", value=selector)[_ELEMENT]
        return base64.b64decode(self.call("GET", f"/element/{element}/screenshot"))

    def close(self):
        self._kill()
        self._http.close()

    def _kill(self):
        """The browser is in the driver's process group."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
