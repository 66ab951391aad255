import re
from types import SimpleNamespace

import pytest
import segno
from django.db import OperationalError
from django.test import Client

from lobby.accounts.access import welcome_links
from lobby.codes import addresses
from lobby.models import SignInCode, WelcomeLink
from speedsite.config.hosts import AllowedHosts
from speedsite.serving import banner, wsl

HALVES = {" ": (0, 0), "▄": (0, 1), "▀": (1, 0), "█": (1, 1)}


@pytest.fixture
def wifi(monkeypatch, db):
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


def where_to_play(text):
    return text.split("\n\n")[0].splitlines()


def modules_of(url):
    return [list(row) for row in segno.make_qr(url).matrix_iter(border=4)]


def test_the_code_holds_the_wifi_address_in_black_on_white(wifi):
    text = banner.banner("0.0.0.0", 8000, terminal=True)
    assert text.startswith("Speed is ready at http://192.0.2.7:8000/\n\x1b[38;5;16;48;5;231m")
    assert inked_modules(text) == modules_of("http://192.0.2.7:8000/")


def test_it_says_where_to_play_where_to_manage_and_where_the_data_is(wifi, settings):
    def parts(terminal):
        return banner.banner("0.0.0.0", 8000, terminal=terminal).split("\n\n")

    assert "createsuperuser" in parts(terminal=False)[1]
    assert not SignInCode.objects.exists()

    _, manage, data = parts(terminal=True)
    link = manage.splitlines()[-1].removeprefix("http://192.0.2.7:8000")
    assert Client().post(link, {"username": "Ada", "password1": "correct horse"}).url == "/admin/"

    assert parts(terminal=True)[1:] == ["Manage it at http://192.0.2.7:8000/admin/", data]
    assert str(settings.DATA_DIR) in data


def test_at_a_public_address_the_owner_gets_a_link_and_no_talk_of_wifi(wifi, settings):
    wifi[:] = ["81.2.69.142"]

    text = banner.banner("0.0.0.0", 8000, terminal=True)

    link, owner = where_to_play(text)[-1], Client(REMOTE_ADDR="93.184.216.34")
    assert inked_modules(text) == modules_of(link)
    assert "People from outside need an invite" in text
    assert "Wi-Fi" not in text
    owner.get(link.removeprefix("http://81.2.69.142:8000"))
    assert owner.post("/play/bot/").status_code == 302
    settings.SPEED_PRIVATE = False
    assert "anyone who finds the address" in banner.banner("0.0.0.0", 8000, terminal=True)


@pytest.mark.parametrize(("address", "private"), [("81.2.69.142", False), ("192.0.2.7", True)])
def test_a_log_gets_the_command_and_no_link_or_code(wifi, address, private):
    text = banner.banner(address, 8000, terminal=False, private=private)

    assert "speedsite welcome_link" in text
    assert not re.search("/welcome/|█|Scan", text)


def test_restarts_print_the_same_link_until_it_is_revoked(wifi):
    def printed():
        return where_to_play(banner.banner("0.0.0.0", 8000, terminal=True, private=True))

    first = printed()
    assert (printed(), WelcomeLink.objects.count()) == (first, 1)
    WelcomeLink.objects.revoke_all()
    assert printed() != first


def test_a_link_that_cannot_be_stored_does_not_stop_the_site(wifi, monkeypatch):
    def disk_is_full():
        raise OperationalError

    monkeypatch.setattr(welcome_links, "make_link", disk_is_full)

    assert "welcome_link" in banner.banner("0.0.0.0", 8000, terminal=True, private=True)


def test_a_public_url_takes_its_place_and_a_log_file_gets_no_colour_codes(wifi, settings):
    settings.SPEED_PUBLIC_URL = "https://speed.example.com"
    text = banner.banner("127.0.0.1", 8000, terminal=False)
    assert "\x1b" not in text
    dark = [[1 - module for module in row] for row in inked_modules(text)]
    assert dark == modules_of("https://speed.example.com/")


def test_no_code_is_shown_for_an_address_that_no_phone_can_open(wifi):
    on_loopback = banner.banner("::1", 8000, terminal=True)
    assert "http://[::1]:8000/\nOnly this computer" in on_loopback
    wifi.clear()
    offline = banner.banner("0.0.0.0", 8000, terminal=True)
    assert "until this computer joins a network" in offline
    assert "█" not in on_loopback + offline


def test_a_tunnel_gets_the_code_and_the_wifi_keeps_its_address(wifi):
    text = banner.banner("0.0.0.0", 8000, terminal=True, tunnel="https://fox.example", private=True)
    link, on_wifi = where_to_play(text)[-2:]
    assert inked_modules(text) == modules_of(link)
    assert link.startswith("https://fox.example/accounts/welcome/")
    assert on_wifi.startswith("http://192.0.2.7:8000/accounts/welcome/")
    assert "Point the tunnel at http://127.0.0.1:8000," in text
    assert "also at http://192.0.2.7:8000/" in text
    assert "The site is private" in text

    text = banner.banner("::1", 81, terminal=True, tunnel="https://fox.example")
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
        text = banner.banner("0.0.0.0", 8000, terminal=False, tunnel=tunnel)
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
def test_a_macs_local_name_is_bonjours(install, monkeypatch, request, system, bonjour, name):
    monkeypatch.setattr(addresses, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(addresses.socket, "gethostname", lambda: "DHCP-17.lan")
    if bonjour:
        install("scutil", "--get LocalHostName", bonjour)
    addresses._bonjour_name.cache_clear()
    request.addfinalizer(addresses._bonjour_name.cache_clear)

    assert addresses.local_name() == name
    assert {name, "dhcp-17.local"} <= set(iter(AllowedHosts([])))
