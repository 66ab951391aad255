"""How to start each engine, with all its traffic sent to a proxy."""

import contextlib
import os
import tempfile
from functools import partial
from pathlib import Path

from tests.phones.screen import virtual_screen
from tests.phones.webdriver import Session
from tests.support.machine import free_port, need, need_chromium

WINDOW = (700, 1000)
FIREFOX_PREFERENCES = {
    # A phone: a finger, and scroll bars that take no room.
    "ui.primaryPointerCapabilities": 1,
    "ui.allPointerCapabilities": 1,
    "ui.useOverlayScrollbars": 1,
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}


def _chromium(stack, folder):
    flags = ["--headless", "--disable-gpu", "--hide-scrollbars", "--force-prefers-reduced-motion"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    options = {"binary": need_chromium(), "args": flags}
    return [need("chromedriver")], {"goog:chromeOptions": options}, {}


def _webkit(stack, folder):
    # Reduced motion: drawing every frame without a GPU is most of a game's cost. WPE keeps motion.
    Path(folder, "gtk-3.0").mkdir()
    Path(folder, "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=false\n")
    options = {"binary": need("webkit"), "args": ["--automation"]}
    env = {
        "DISPLAY": stack.enter_context(virtual_screen(WINDOW, folder)),
        "GDK_BACKEND": "x11",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        "NO_AT_BRIDGE": "1",
    }
    return [need("WebKitWebDriver")], {"webkitgtk:browserOptions": options}, env


def _webkit_16(stack, folder):
    options = {"binary": need("webkit-16"), "args": ["--automation", "--headless"]}
    return [need("WPEWebDriver")], {"wpe:browserOptions": options}, {}


def _firefox(browser, driver, stack, folder):
    options = {"binary": need(browser), "args": ["-headless"], "prefs": FIREFOX_PREFERENCES}
    return [need(driver)], {"moz:firefoxOptions": options}, {}


ENGINES = {
    "webkit": _webkit,
    "webkit-16": _webkit_16,
    "firefox": partial(_firefox, "firefox", "geckodriver"),
    "firefox-100": partial(_firefox, "firefox-100", "geckodriver-0.30"),
    "chromium": _chromium,
}
# The other drivers have only a mouse.
TOUCH_ENGINES = {"firefox"}


@contextlib.contextmanager
def start_browser(engine, proxy_port):
    """Gives its session and its folder."""
    with contextlib.ExitStack() as stack:
        # Profiles and caches go here, and not in the user's own folders.
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="speed-browser-", ignore_cleanup_errors=True)
        )
        command, capabilities, env = ENGINES[engine](stack, folder)
        homes = ("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR")
        env = os.environ | dict.fromkeys(homes, folder) | env
        proxy = f"127.0.0.1:{proxy_port}"
        capabilities["proxy"] = {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy}
        port = free_port()
        session = Session([*command, f"--port={port}"], port, capabilities, env)
        stack.callback(session.close)
        if engine != "webkit-16":  # Its window is always 1280x720.
            session.call("POST", "/window/rect", width=WINDOW[0], height=WINDOW[1])
        yield session, folder
