"""A simulated family's laptop and browsers. Only their proxies know the laptop's addresses."""

import contextlib
import json
import os
import pty
import subprocess
import threading
from datetime import UTC, datetime, timedelta

from tests.phones.proxy import REFUSES
from tests.support.machine import ROOT, wait_until
from tests.support.servers import BANNER, Site

NAME = "laptop.local"
PORT = 8000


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
