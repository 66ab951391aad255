"""Requests through proxies that are set up well and badly, against the site's real settings."""

import html
import json
import logging
import re
import runpy
from datetime import timedelta

import httpx
import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.core import signals
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.test import Client

from lobby.codes.addresses import local_name
from lobby.limits import Limit, TooManyError
from lobby.models import User
from speedsite.config.logs import logging_config
from speedsite.config.tunnel import tunnel_environment
from speedsite.http.diagnostics import sockets
from speedsite.http.proxies import behind
from tests.support.tls_proxy import TUNNELS, VISITOR, cloudflared, ngrok_rewriting_host, without

NAME = "fox.example"
ADDRESS = f"https://{NAME}"
TUNNEL = tunnel_environment(ADDRESS, "0.0.0.0") | {"SPEED_PRIVATE": "off"}
OWN_PROXY = {"SPEED_PUBLIC_URL": ADDRESS, "SPEED_TRUSTED_PROXIES": "127.0.0.1"}
HOME = "http://192.0.2.7:8000"
PHONE = "192.0.2.50"
FROM_ENV = re.compile(r"SPEED_|SECURE_|CSRF_|SESSION_COOKIE|ALLOWED_HOSTS|CONTENT_SECURITY")

pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")


class Browser(httpx.Client):
    """At `url`. The site sees plain http from `peer`, with the headers that `proxy` gives."""

    def __init__(self, application, url, proxy, peer):
        site = httpx.ASGITransport(application, client=(peer, 1))

        @async_to_sync
        async def forward(request):
            headers = proxy([(name.lower(), value) for name, value in request.headers.items()])
            plain = request.url.copy_with(scheme="http")
            sent = httpx.Request(request.method, plain, headers=headers, content=request.content)
            answer = await site.handle_async_request(sent)
            body = b"".join([part async for part in answer.aiter_raw()])
            return httpx.Response(answer.status_code, headers=answer.headers, content=body)

        super().__init__(base_url=url, transport=httpx.MockTransport(forward), trust_env=False)
        self.origin = url

    def press(self, path, fields=(), **headers):
        self.get("/check/")
        token = {"csrfmiddlewaretoken": self.cookies.get("csrftoken", "")}
        return self.post(path, data=token | dict(fields), headers={"Origin": self.origin} | headers)


@pytest.fixture
def visit(settings, monkeypatch):
    """visit(env) gives a browser on a site with that environment."""
    monkeypatch.setattr("speedsite.config.hosts.lan_addresses", lambda: ["192.0.2.7"])

    def start(env, url=ADDRESS, proxy=cloudflared, peer="127.0.0.1"):
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_module("speedsite.settings").items():
            if FROM_ENV.match(name):
                setattr(settings, name, value)
        return Browser(behind(settings.SPEED_TRUSTED_PROXIES, ASGIHandler()), url, proxy, peer)

    # As Django's own client does, or the first request would end the test's transaction.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield start
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def told(caplog):
    """Checks that the page, and the one line in the log, both hold each phrase."""
    filters = logging_config(debug=False)["handlers"]["stderr"]["filters"]

    def check(response, status, *phrases):
        page = html.unescape(re.sub(r"<[^>]+>", "", response.text))
        [line] = {
            record.getMessage()
            for record in caplog.records
            if record.name != "django.request" and record.levelno >= logging.WARNING
            if all(keep(record) for keep in filters)
        }
        assert response.status_code == status
        assert "gone stale" not in page
        assert "default-src 'none'" in response.headers["content-security-policy"]
        for phrase in phrases:
            assert phrase in page
            assert phrase in line

    return check


def dropping(*names):
    return lambda headers: without(cloudflared(headers), *names)


def setting(name, value, proxy=cloudflared):
    return lambda headers: [*without(proxy(headers), name), (name, value)]


@pytest.mark.parametrize("tunnel", TUNNELS)
def test_through_a_tunnel_play_works_and_cookies_are_secure(visit, tunnel):
    friend = visit(TUNNEL, proxy=tunnel)

    played = friend.press("/play/bot/", **{"X-Forwarded-Proto": "http"})

    assert played.status_code == 302
    assert played.headers["strict-transport-security"] == "max-age=2592000"
    assert {cookie.secure for cookie in friend.cookies.jar} == {True}
    assert ".local" not in friend.get(played.headers["location"]).text


def test_a_phone_at_home_plays_over_http_and_invites_by_the_tunnels_address(visit):
    phone = visit(TUNNEL, HOME, list, PHONE)

    invite = phone.press("/play/friend/").headers["location"]

    page = phone.get(invite)
    assert f'value="{ADDRESS}{invite}"' in page.text
    assert "connect-src 'self' ws:" in page.headers["content-security-policy"]
    assert {cookie.secure for cookie in phone.cookies.jar} == {False}
    assert local_name() in phone.get(phone.press("/play/bot/").headers["location"]).text


@pytest.mark.parametrize("tunnel", [cloudflared, ngrok_rewriting_host])
def test_the_tunnels_http_address_leads_to_https(visit, tunnel):
    friend = visit(TUNNEL, f"http://{NAME}", setting("x-forwarded-proto", "http", tunnel))

    for _ in range(2):
        assert friend.get("/i/ABC/?a=b").headers["location"] == f"{ADDRESS}/i/ABC/?a=b"


def test_a_phone_at_home_cannot_forge_its_address_or_https(visit, monkeypatch):
    spent = []
    monkeypatch.setattr(Limit, "spend", lambda limit, who: spent.append(who))

    forged = visit(TUNNEL, HOME, cloudflared, PHONE).press("/play/bot/")
    assert "strict-transport-security" not in forged.headers
    assert spent[0] == PHONE

    spent.clear()
    visit(TUNNEL).press("/play/bot/", **{"X-Forwarded-For": "198.51.100.1"})
    assert spent[0] == VISITOR


@pytest.mark.parametrize(
    ("hops", "client"),
    [
        ("198.51.100.1:5678", "198.51.100.1"),
        ("[2001:db8::1]:443", "2001:db8::/64"),
        ("[2001:db8::2]", "2001:db8::/64"),
        ("2001:db8::3:443", "2001:db8::/64"),
        ("[::ffff:198.51.100.1]:443", "198.51.100.1"),
        ("192.0.2.9, 198.51.100.1:5678, 127.0.0.1:4000", "198.51.100.1"),
        ("192.0.2.9, unknown", ""),
    ],
)
def test_a_limit_goes_by_the_clients_address_without_its_port(visit, monkeypatch, hops, client):
    spent = set()
    monkeypatch.setattr(Limit, "spend", lambda limit, who: spent.add(who))

    visit(OWN_PROXY, proxy=setting("x-forwarded-for", hops)).press("/play/bot/")

    assert spent == {client}


def test_hsts_is_for_this_host_alone(visit):
    policy = visit(OWN_PROXY).get("/check/").headers["strict-transport-security"]

    assert policy == "max-age=2592000"


@pytest.mark.parametrize(
    ("env", "proxy", "phrases"),
    [
        ({}, cloudflared, [f"--tunnel {ADDRESS}", "SPEED_TRUSTED_PROXIES=127.0.0.1"]),
        (
            TUNNEL | {"SPEED_PUBLIC_URL": "https://old.example"},
            cloudflared,
            [f"again with --tunnel {ADDRESS}"],
        ),
        ({}, list, [f"add '{NAME}' to SPEED_ALLOWED_HOSTS"]),
        (TUNNEL, setting("host", "speed:81", TUNNELS[1]), [f"from {NAME} to speed:81"]),
        (TUNNEL, setting("host", "<b>$(x)`"), ["not a valid host name"]),
    ],
    ids=["no flag", "a new address", "no proxy", "host rewritten", "host malformed"],
)
def test_an_unknown_host_is_explained(visit, told, env, proxy, phrases):
    page = visit(env, proxy=proxy).get("/")

    told(page, 400, *phrases)
    assert "$(x)" not in page.text


@pytest.mark.parametrize("env", [OWN_PROXY, TUNNEL], ids=["own proxy", "tunnel"])
@pytest.mark.parametrize(
    ("proxy", "peer", "phrases"),
    [
        (cloudflared, "172.17.0.2", ["172.17.0.2", "add it to SPEED_TRUSTED_PROXIES"]),
        (dropping("x-forwarded-proto"), "127.0.0.1", ["does not send X-Forwarded-Proto"]),
        (list, "172.17.0.2", ["does not send X-Forwarded-Proto", "SPEED_TRUSTED_PROXIES"]),
        (setting("x-forwarded-proto", "http"), "127.0.0.1", ["two proxies in a row"]),
    ],
    ids=["untrusted", "no scheme", "no headers", "wrong scheme"],
)
def test_a_redirect_that_would_never_end_is_explained(visit, told, env, proxy, peer, phrases):
    told(visit(env, proxy=proxy, peer=peer).get("/", follow_redirects=True), 400, *phrases)


@pytest.mark.parametrize(
    ("env", "proxy", "phrases"),
    [
        ({"SPEED_ALLOWED_HOSTS": NAME}, cloudflared, ["does not trust", f"--tunnel {ADDRESS}"]),
        ({}, ngrok_rewriting_host, ["as http://localhost:8000", f"--tunnel {ADDRESS}"]),
        (TUNNEL, dropping("origin"), ["without a usable Origin"]),
        (TUNNEL, setting("origin", "null"), ["Referrer-Policy: no-referrer"]),
        (TUNNEL, dropping("cookie"), ["Cookie and Set-Cookie"]),
    ],
    ids=["only the host is allowed", "host rewritten", "no origin", "null origin", "no cookie"],
)
def test_play_that_a_proxy_spoils_is_explained(visit, told, env, proxy, phrases):
    told(visit(env, proxy=proxy).press("/play/bot/"), 403, *phrases)
    assert not User.objects.exists()


def test_a_form_from_another_site_gets_no_advice_to_trust_that_site(visit):
    elsewhere = {"Origin": "https://elsewhere.test", "Sec-Fetch-Site": "cross-site"}

    page = visit(TUNNEL).press("/play/bot/", **elsewhere)

    assert page.status_code == 403
    assert "came from another site" in page.text
    assert "elsewhere.test" not in page.text


def test_with_no_proxy_a_missing_cookie_and_a_stale_page_are_told_apart():
    browser = Client(enforce_csrf_checks=True)
    page = browser.post("/check/").text
    assert "Speed needs cookies" in page
    assert "proxy" not in page

    browser.get("/check/")
    assert "gone stale" in browser.post("/check/", {"csrfmiddlewaretoken": "a" * 32}).text


def test_a_socket_without_its_upgrade_header_is_explained(visit, told):
    told(visit(TUNNEL).get("/ws/lobby/"), 400, "dropped its Upgrade header")


@pytest.mark.parametrize("path", ["/play/bot/", "/accounts/login/"])
def test_a_limit_that_everyone_shares_is_explained(visit, told, monkeypatch, path):
    def refuse(limit, *who):
        raise TooManyError(timedelta(minutes=1))

    monkeypatch.setattr(Limit, "spend", refuse)
    browser = visit({}, HOME, cloudflared, "::ffff:172.17.0.2")

    page = browser.press(path, {"login": "mia", "password": "a guess"})

    told(page, 429, "share one set of rate limits", "If 172.17.0.2 is", "SPEED_TRUSTED_PROXIES")


@pytest.mark.parametrize(
    ("proxy", "peer", "said"),
    [
        (cloudflared, "127.0.0.1", "one that Speed trusts"),
        (ngrok_rewriting_host, "172.17.0.2", "SPEED_TRUSTED_PROXIES"),
        (dropping("x-forwarded-for"), "127.0.0.1", "X-Forwarded-For"),
    ],
)
def test_the_check_judges_the_proxy_and_makes_no_guest(visit, proxy, peer, said):
    browser = visit(TUNNEL, proxy=proxy, peer=peer)

    assert said in browser.get("/check/").text
    assert browser.press("/check/").status_code == 204
    assert not User.objects.exists()


@async_to_sync
async def check_socket(origin, sends):
    """The messages that it sends, up to its close."""
    headers = [(b"host", b"localhost"), (b"origin", origin.encode())]
    socket = ApplicationCommunicator(sockets.check_socket, {"headers": headers})
    await socket.send_input({"type": "websocket.connect"})
    for _ in range(sends):
        await socket.send_input({"type": "websocket.receive", "bytes": b"anything"})
    events = []
    while (event := await socket.receive_output(10))["type"] != "websocket.close":
        events.append(event)
    return [json.loads(event["text"]) for event in events[1:]]


def test_the_checks_socket_ends_after_a_few_echoes_or_a_short_while(monkeypatch):
    hello = {"type": "hello", "fault": None}
    assert check_socket("http://localhost", 50) == [hello, *[{"type": "echo"}] * 10]

    monkeypatch.setattr(sockets, "OPEN_FOR_S", 0.01)
    assert check_socket("http://localhost", 0) == [hello]


def test_the_checks_socket_tells_another_origin_why_and_nothing_more():
    [hello] = check_socket(ADDRESS, 3)

    assert f"--tunnel {ADDRESS}" in hello["fault"]
