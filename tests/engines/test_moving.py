"""From the machine's bare address to its .local name. tests/site/devices has the server's side."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lobby.codes.addresses import local_name
from tests.engines.conftest import BARE_ADDRESS
from tests.phones.proxy import ORIGIN, OWN_PATH, REFUSES
from tests.phones.tab import TILES, Tab
from tests.support.machine import wait_until

BARE, LOCAL = f"{BARE_ADDRESS}:8000", f"{local_name()}:8000"
FRAME = f"{OWN_PATH}index.html"
SWITCH = "/accounts/switch/"


@pytest.fixture
def tab(phone):
    """At first it reaches the bare address, and not the name."""
    proxy = phone.proxy
    tab = Tab(phone.engine, phone.session, phone.folder, proxy)
    proxy.network = {BARE: proxy.site_port, LOCAL: REFUSES}
    yield tab
    proxy.network[LOCAL] = proxy.site_port
    for host in (BARE, LOCAL):
        phone.session.call("POST", "/url", url=f"http://{host}{FRAME}")
        phone.session.delete_cookies()
    phone.session.call("POST", "/url", url=ORIGIN + FRAME)
    proxy.network, proxy.without_sockets, proxy.requests = {}, set(), []


class OtherSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(200)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(b'{"site": "speed_site_00000000"}')


def test_a_browser_moves_with_its_players_once_it_can_reach_the_name(tab):
    for name in ("Ann", "Ben"):
        tab.open_and_stay(f"http://{BARE}{SWITCH}")
        tab.add_player(name)
    tab.open(before := f"http://{BARE}{FRAME}")

    tab.proxy.network[LOCAL] = tab.proxy.site_port
    tab.open(f"http://{BARE}{SWITCH}?next=/daily/#top")

    tab.wait_for_url(f"http://{LOCAL}{SWITCH}?next=/daily/#top")
    assert tab.players() == ["Ann", "Ben"]
    assert tab.wait_for(f"{TILES}[aria-current]") == "Ben"

    tab.run("() => history.back()")
    tab.wait_for_url(before)


@pytest.mark.parametrize("phone", ["webkit"], indirect=True)
def test_a_table_whose_socket_is_blocked_moves_to_the_name_and_plays(tab):
    tab.proxy.without_sockets = {BARE}
    tab.open_and_stay(f"http://{BARE}/")
    tab.proxy.network[LOCAL] = tab.proxy.site_port

    tab.tap_control("Play the bot")

    tab.press("#rules [data-closes]")
    tab.expect_phase("playing")
    assert tab.url.startswith(f"http://{LOCAL}/t/")
    # A tap just after the deal is taken for a stray one.
    wait_until(lambda: tab.ask_to_flip() or tab.look()["asked"], "a request to flip")


@pytest.mark.parametrize("phone", ["webkit"], indirect=True)
def test_another_site_at_the_name_causes_no_move(tab):
    with HTTPServer(("127.0.0.1", 0), OtherSite) as other:
        threading.Thread(target=other.handle_request, daemon=True).start()
        tab.proxy.network[LOCAL] = other.server_port

        tab.open_and_stay(f"http://{BARE}/")
