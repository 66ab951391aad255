import re

import pytest
import segno

from speedsite.serving import banner

HALVES = {" ": (0, 0), "▄": (0, 1), "▀": (1, 0), "█": (1, 1)}


@pytest.fixture
def wifi(monkeypatch):
    addresses = ["192.0.2.7", "192.0.2.8"]
    monkeypatch.setattr(banner, "lan_addresses", lambda: addresses)
    return addresses


def inked_modules(text):
    lines = [
        re.sub(r"\x1b\[[0-9;]*m", "", line)
        for line in text.splitlines()
        if "█" in line or "\x1b" in line
    ]
    return [[HALVES[block][half] for block in line] for line in lines for half in (0, 1)][:-1]


def modules_of(url):
    return [list(row) for row in segno.make_qr(url).matrix_iter(border=4)]


def test_the_code_holds_the_wifi_address_in_black_on_white(wifi):
    text = banner.banner("0.0.0.0", 8000, colour=True)
    assert text.startswith("Speed is ready at http://192.0.2.7:8000/\n\x1b[38;5;16;48;5;231m")
    assert inked_modules(text) == modules_of("http://192.0.2.7:8000/")
    assert "Also at http://192.0.2.8:8000/" in text


def test_a_public_url_takes_its_place_and_a_log_file_gets_no_colour_codes(wifi, settings):
    settings.SPEED_PUBLIC_URL = "https://speed.example.com"
    text = banner.banner("127.0.0.1", 8000, colour=False)
    assert "\x1b" not in text
    dark = [[1 - module for module in row] for row in inked_modules(text)]
    assert dark == modules_of("https://speed.example.com/")


def test_no_code_is_shown_for_an_address_that_no_phone_can_open(wifi):
    on_loopback = banner.banner("::1", 8000, colour=True)
    assert "http://[::1]:8000/\nOnly this computer" in on_loopback
    wifi.clear()
    offline = banner.banner("0.0.0.0", 8000, colour=True)
    assert "until this computer joins a network" in offline
    assert "█" not in on_loopback + offline
