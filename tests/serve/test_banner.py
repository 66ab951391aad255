import re
from types import SimpleNamespace

import pytest
import segno

from lobby import addresses
from speedsite.config.hosts import AllowedHosts
from speedsite.serving import banner, wsl

HALVES = {" ": (0, 0), "▄": (0, 1), "▀": (1, 0), "█": (1, 1)}


@pytest.fixture
def wifi(monkeypatch):
    found = ["192.0.2.7", "192.0.2.8"]
    monkeypatch.setattr(banner, "lan_addresses", lambda: found)
    monkeypatch.setattr(wsl.platform, "release", lambda: "6.1.0-18-amd64")
    return found


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Leaves on PATH only a program that prints `answer` when it is given `arguments`."""

    def install(name, arguments, answer):
        (tmp_path / name).write_text(f'#!/bin/sh\n[ "$*" = "{arguments}" ] && echo {answer}\n')
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    return install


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


def test_a_tunnel_gets_the_code_and_the_wifi_keeps_its_address(wifi):
    text = banner.banner("0.0.0.0", 8000, colour=True, tunnel="https://fox.example", private=True)
    welcome, on_wifi = text.splitlines()[-3:-1]
    assert inked_modules(text) == modules_of(welcome)
    assert welcome.startswith("https://fox.example/accounts/welcome/")
    assert on_wifi.startswith("http://192.0.2.7:8000/accounts/welcome/")
    assert "Point the tunnel at http://127.0.0.1:8000," in text
    assert "also at http://192.0.2.7:8000/" in text
    assert "The site is private" in text

    text = banner.banner("::1", 81, colour=True, tunnel="https://fox.example")
    assert "Point the tunnel at http://[::1]:81," in text
    assert "Wi-Fi" not in text
    assert "anyone who finds the address can play" in text


@pytest.mark.parametrize(
    ("kernel", "mode", "warned"),
    [
        ("5.15.146.1-microsoft-standard-WSL2", "nat", True),
        ("4.19.128-microsoft-standard", None, True),
        ("5.15.146.1-microsoft-standard-WSL2", "mirrored", False),
        ("4.4.0-19041-Microsoft", "wsl1", False),
    ],
)
def test_wsl_2_without_mirrored_networking_says_so(
    wifi, install, monkeypatch, kernel, mode, warned
):
    monkeypatch.setattr(wsl.platform, "release", lambda: kernel)
    if mode:
        install("wslinfo", "--networking-mode", mode)

    for tunnel in ("", "https://fox.example"):
        text = banner.banner("0.0.0.0", 8000, colour=False, tunnel=tunnel)
        assert ("networkingMode=mirrored" in text) == warned
        assert ("192.0.2.7" in text) != warned


@pytest.mark.parametrize(
    ("system", "bonjour", "name"),
    [
        ("darwin", "Mias-MacBook-2", "mias-macbook-2.local"),
        ("darwin", None, "dhcp-17.local"),
        ("linux", "Mias-MacBook-2", "dhcp-17.local"),
    ],
)
def test_a_macs_local_name_is_bonjours(wifi, install, monkeypatch, request, system, bonjour, name):
    monkeypatch.setattr(addresses, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(addresses.socket, "gethostname", lambda: "DHCP-17.lan")
    if bonjour:
        install("scutil", "--get LocalHostName", bonjour)
    addresses._bonjour_name.cache_clear()
    request.addfinalizer(addresses._bonjour_name.cache_clear)

    assert f"Also at http://{name}:8000/" in banner.banner("0.0.0.0", 8000, colour=False)
    assert {name, "dhcp-17.local"} <= set(iter(AllowedHosts([])))
