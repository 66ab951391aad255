"""`serve --tunnel`: what it takes, and real games through a TLS proxy."""

from ipaddress import ip_network

import pytest
from django.core.exceptions import ImproperlyConfigured
from websockets.exceptions import InvalidStatus

from speedsite.config import env
from speedsite.config.tunnel import tunnel_environment, tunnel_origin
from tests.support.machine import need
from tests.support.players import Visitor, eventually
from tests.support.tls_proxy import TUNNELS, TlsProxy, cloudflared, without

ADDRESS = "https://red-fox.trycloudflare.com"


@pytest.mark.parametrize(
    "pasted",
    [
        ADDRESS,
        "red-fox.trycloudflare.com",
        "  HTTPS://Red-Fox.TryCloudflare.com/ \n",
        "https:// red-fox.trycloudflare.com",
        "https:/red-fox.trycloudflare.com",
        "//red-fox.trycloudflare.com",
        f"{ADDRESS}:443/i/XHWR43/?a=b#c",
        "red-fox.trycloudflare.com:443/check/",
        "red-fox.trycloudflare.com/login/?next=https://elsewhere.test/",
        f"<{ADDRESS}>.",
        f"\u201c{ADDRESS}\u201d\u200b",
        f"2026-01-16T08:32:58Z INF |  {ADDRESS}        |",
        f"Forwarding    {ADDRESS} -> http://localhost:8000",
    ],
)
def test_the_address_is_taken_however_it_is_pasted(pasted):
    assert tunnel_origin(pasted) == ADDRESS


def test_a_port_is_kept_and_accents_are_spelled_as_a_browser_sends_them():
    assert tunnel_origin("den.tail1.ts.net:8443/") == "https://den.tail1.ts.net:8443"
    assert tunnel_origin("https://Müller.example") == "https://xn--mller-kva.example"


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (" ", "is empty"),
        ("https://", "is empty"),
        ("http://red-fox.trycloudflare.com", "starts with http://"),
        ("tcp://0.tcp.ngrok.io:1234", "starts with tcp://"),
        ("http://localhost:8000", "where the tunnel leads"),
        ("192.168.1.20:8000", "where the tunnel leads"),
        ("8000", "not a public name"),
        ("cloudflared", "not a public name"),
        ("https://red fox.example", "has a space"),
        ("https://me:hunter2@fox.example", "a password"),
        ("https://*.ngrok.app", "not a host name"),
        ("https://fox..example", "not a host name"),
        ("https://fox.example:port", "not a host name"),
        ("https://fox.example:1:2", "not a host name"),
        ("https://fox.example:70000", "from 1 to 65535"),
    ],
)
def test_an_address_that_cannot_work_is_refused_with_the_cause(pasted, cause):
    with pytest.raises(ImproperlyConfigured, match=f"^--tunnel .*{cause}") as refusal:
        tunnel_origin(pasted)
    assert "hunter2" not in str(refusal.value)


def test_an_empty_address_does_not_start_an_open_site(make_site):
    result = make_site().manage("serve", "--host", "127.0.0.1", "--tunnel", "", check=False)

    assert result.returncode == 1
    assert result.stderr.endswith("but the address is empty.\n")
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(("chosen", "private"), [("", "on"), ("on", "on"), (" OFF ", "off")])
def test_the_site_is_private_unless_it_is_set_otherwise(monkeypatch, chosen, private):
    monkeypatch.setenv("SPEED_PRIVATE", chosen)

    assert tunnel_environment(ADDRESS, "0.0.0.0")["SPEED_PRIVATE"] == private


@pytest.mark.parametrize(("host", "more"), [("0.0.0.0", []), ("192.0.2.7", ["192.0.2.7"])])
def test_this_machine_is_trusted_beside_the_proxies_already_named(monkeypatch, host, more):
    monkeypatch.setenv("SPEED_TRUSTED_PROXIES", "172.17.0.0/16")
    monkeypatch.setenv("PROXIES", tunnel_environment(ADDRESS, host)["SPEED_TRUSTED_PROXIES"])

    trusted = ["172.17.0.0/16", "127.0.0.1", "::1", *more]
    assert env.networks("PROXIES") == [ip_network(each) for each in trusted]


@pytest.mark.parametrize("flags", [("--workers", 2), ("--server", "uvicorn")], ids=str)
async def test_a_phone_at_home_plays_a_friend_who_comes_through_each_tunnel(start_site, flags):
    need("redis")
    with TlsProxy() as proxy:
        address = f"https://localhost:{proxy.port}"
        site = start_site("--tunnel", f" {address.upper()}/ ", *flags)
        proxy.target = site.port
        home, friend = Visitor(site.url), Visitor(address)
        assert friend.post("/play/bot/").status_code == 403
        assert "/accounts/welcome/" not in site.output
        home.get(site.manage("welcome_link").stdout.strip())

        for proxy.rewrite in TUNNELS:
            invite = home.go("/play/friend/")
            assert f'value="{address}{invite}"' in home.get(invite).text
            table = friend.go(invite)
            players = [await home.sit(table), await friend.sit(table)]
            for player in players:
                await player.until(lambda state: True, phase="playing")
                await player.flip()
            for player in players:
                await player.until(lambda state: True, flips=1)
                await player.close()

        assert {cookie.secure for cookie in friend.http.cookies.jar} == {True}
        assert {cookie.secure for cookie in home.http.cookies.jar} == {False}
        assert f"Speed is ready at {address}/\n" in site.output
        assert "WARNING speedsite" not in site.output

        for dropped, status, logged in [
            ("upgrade", "400", "has dropped its Upgrade header"),
            ("origin", "403", "A socket was refused. The request came without a usable Origin"),
        ]:
            proxy.rewrite = lambda headers, name=dropped: without(cloudflared(headers), name)
            with pytest.raises(InvalidStatus, match=status):
                await friend.open_socket("/ws/lobby/")
            await eventually(lambda text=logged: text in site.output, logged)
