"""A site with no public address is for its own network."""

from io import StringIO
from types import SimpleNamespace

import ifaddr
import pytest
from django.core.management import call_command
from django.test import Client

from games import watching
from games.replays import sharing
from lobby.models import User
from tests.site.accounts.conftest import Guest, sign_in, sign_up
from tests.site.conftest import Person, played

# Only ever given to the test client, which sends nothing.
FAR = "93.184.216.34"
OWN, OWN_V6 = "81.2.69.142", "2a02:c7c:1:2::5"


@pytest.fixture(autouse=True)
def _machine(monkeypatch):
    ips = [ifaddr.IP(OWN, 24, "eth0"), ifaddr.IP((OWN_V6, 0, 0), 64, "eth0")]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(name="eth0", ips=ips)])


def can_play(browser):
    return browser.post("/play/bot/").status_code == 302


def outsider():
    return Client(REMOTE_ADDR=FAR)


@pytest.mark.slow
@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "192.168.1.9", "10.1.2.3", "100.101.102.103", "::1", "fe80::1%eth0"),
        *("fd00::7", "::ffff:192.168.1.9", OWN, f"::ffff:{OWN}", "2a02:c7c:1:2:aaaa::1", ""),
    ],
)
def test_the_sites_own_network_needs_no_invite(address):
    assert can_play(Client(REMOTE_ADDR=address))


@pytest.mark.parametrize(
    "address",
    [FAR, f"::ffff:{FAR}", "81.2.69.143", "2a02:c7c:1:3::5", "2002:5db8:d822::1", "unknown"],
)
def test_anyone_else_does(address):
    stranger = Client(REMOTE_ADDR=address, headers={"X-Forwarded-For": "192.168.1.9"})

    assert "for friends and family" in stranger.get("/").text
    assert not can_play(stranger)
    assert sign_up(stranger, "zoe").status_code == 403


@pytest.mark.parametrize(
    ("header", "value", "is_inside"),
    [
        ("X-Forwarded-For", FAR, False),
        ("X-Forwarded-For", f"192.168.1.9, {FAR}:50123,10.0.0.1", False),
        ("X-Forwarded-For", "2606:4700::1", False),
        ("X-Real-IP", FAR, False),
        ("CF-Connecting-IP", FAR, False),
        ("Forwarded", 'for=10.0.0.1, For="[2606:4700::1]:4711";proto=https', False),
        ("Forwarded", f"for=192.168.1.9;by={FAR};host={FAR}", True),
        ("X-Forwarded-For", "192.168.1.9, unknown, [, 2a02:c7c:1:2::77", True),
    ],
)
def test_a_proxy_that_is_not_trusted_can_still_say_that_a_visitor_is_outside(
    header, value, is_inside
):
    assert can_play(Client(headers={header: value})) == is_inside


@pytest.mark.parametrize(
    ("url", "private", "is_open"),
    [
        ("http://192.168.1.20:8000", None, False),
        ("http://[fd00::7]:8000", None, False),
        ("http://cards.local", None, False),
        ("http://127.0.0.1:8000", None, True),
        ("http://localhost", None, True),
        (f"http://{OWN}", None, True),
        ("http://speed.example.com", None, True),
        ("", False, True),
    ],
)
def test_a_public_address_or_the_switch_opens_it(settings, url, private, is_open):
    settings.SPEED_PUBLIC_URL, settings.SPEED_PRIVATE = url, private

    assert can_play(outsider()) == is_open
    assert can_play(Client())


def test_an_outsider_gets_in_by_a_guests_invite_or_room_a_welcome_link_or_an_account(mia):
    host, printed = Guest(), StringIO()
    call_command("welcome_link", stdout=printed, stderr=StringIO())
    links = [host.post("/play/friend/").url, host.post("/rooms/").url, printed.getvalue().strip()]

    for link in links:
        friend = outsider()
        friend.get(link)
        assert can_play(friend), link
    sign_in(away := outsider(), "mia")
    assert can_play(away)


def test_links_show_an_outsider_no_names():
    host = Person("Quillon")
    series = played(host, Person("Xanthe"), 0, 0, 0, 0)[0]
    links = [sharing.share(series.matches.get().rounds.first(), 0), watching.share(series, 0)]
    invite = host.post("/play/friend/").url

    for browser, is_named in (Client(), True), (outsider(), False):
        for link in links:
            page = browser.get(link.get_absolute_url())
            assert (page.status_code, "Quillon" in page.text) == (200, is_named)
        assert ("Quillon" in browser.get(invite).text.partition("</head>")[0]) == is_named


@pytest.mark.slow
@pytest.mark.parametrize(
    ("url", "private", "opponents_only"),
    [
        ("https://speed.example.com", None, True),
        ("", False, True),
        ("https://speed.example.com", True, False),
        ("http://192.168.1.20:8000", None, False),
        ("", None, False),
    ],
)
def test_where_strangers_can_sign_up_a_new_account_takes_no_requests_from_them(
    settings, mia, url, private, opponents_only
):
    settings.SPEED_PUBLIC_URL, settings.SPEED_PRIVATE = url, private
    fresh, guest = Client(), Client()
    fresh.get(mia.post("/play/friend/").url)
    guest.post(mia.post("/play/friend/").url)

    for name, browser in ("zoe", fresh), ("ava", guest):
        sign_up(browser, name, guest_games="keep")
        assert User.objects.get(username=name).requests_from_opponents_only == opponents_only
        refusal = mia.post("/friends/request/", {"name": name}).text
        assert ("only takes requests" in refusal) == opponents_only
        browser.post("/friends/who-can-ask/", {"who": "anyone"})
        assert mia.post("/friends/request/", {"name": name}).status_code == 302
    mia.user.save()
    assert not User.objects.get(username="mia").requests_from_opponents_only
