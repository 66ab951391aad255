"""From the machine's bare address to its .local name."""

import pytest
from django.contrib.sessions.models import Session

from lobby.accounts.access import welcome_links
from lobby.codes import addresses
from lobby.models import SignInCode
from tests.site.conftest import without_name_tags
from tests.site.devices.conftest import JSON, Tablet, named

BARE, LOCAL = "192.168.1.5:8000", f"{addresses.local_name()}:8000"


@pytest.fixture(autouse=True)
def _at_home(settings, monkeypatch):
    settings.ALLOWED_HOSTS = ["192.168.1.5", "127.0.0.1", "cards.test", addresses.local_name()]
    settings.SPEED_LOOPBACK_ONLY = False
    monkeypatch.setattr(addresses, "lan_addresses", lambda: ["192.168.1.5"])


def at(host):
    """One browser has separate cookies for each host."""
    return Tablet(headers={"Host": host})


@pytest.fixture
def bare():
    browser = at(BARE)
    browser.add("Ann")
    browser.add("Ben")
    return browser


def way_from(bare, path="/daily/"):
    url = bare.post("/accounts/move/", {"next": path}, headers={"X-Live": "1"}).json()["url"]
    assert url.startswith(f"http://{LOCAL}/")
    return url.removeprefix(f"http://{LOCAL}")


def move(bare, local):
    return local.get(way_from(bare), headers={"Referer": f"http://{BARE}/"})


def test_only_a_page_at_a_bare_address_on_a_home_network_tries(settings):
    def tries(host, path="/"):
        return "move.js" in at(host).get(path).text

    assert tries(BARE)
    assert not any(map(tries, [LOCAL, "127.0.0.1:8000", "cards.test"]))
    assert not tries(BARE, "/check/")
    assert at(LOCAL).post("/accounts/move/").status_code == 404
    settings.SPEED_LOOPBACK_ONLY = True
    assert not tries(BARE)
    settings.SPEED_LOOPBACK_ONLY, settings.SPEED_PUBLIC_URL = False, f"http://{BARE}"
    assert not tries(BARE)


def test_the_name_says_which_site_it_is(settings):
    answer = at(LOCAL).get("/accounts/move/")
    assert f'content="{answer.json()["site"]}"' in at(BARE).get("/").text
    assert answer["Access-Control-Allow-Origin"] == "*"

    settings.SECRET_KEY = "another site's"
    assert at(LOCAL).get("/accounts/move/").json() != answer.json()


def test_everyone_comes_along_as_one_device(bare, mia):
    bare.sign_in("mia")
    bare.post("/language/", {"language": "es"})
    local = at(LOCAL)

    assert move(bare, local).url == "/daily/"

    assert (local.user, local.names) == (mia.user, ["Ann", "Ben", "mia"])
    assert local.get("/")["Content-Language"] == "es"
    assert len(local.get("/accounts/").context["devices"]) == 1
    local.switch("Ann")
    assert bare.user == named("Ann")
    assert SignInCode.objects.get().cookies == {}


def test_a_later_move_adds_to_those_who_are_there(bare):
    local = at(LOCAL)
    move(bare, local)
    local.add("Cy")

    move(bare, local)
    assert local.user == named("Cy")

    (new_address := at(BARE)).add("Di")
    move(new_address, local)
    assert (local.user, local.names) == (named("Di"), ["Ann", "Ben", "Cy", "Di"])
    assert Session.objects.count() == 1


def test_a_browser_with_nothing_just_goes_and_stores_nothing():
    assert way_from(at(BARE), "/i/ACDEFH/?x=1") == "/i/ACDEFH/?x=1"
    assert way_from(at(BARE), "//example.com/") == way_from(at(BARE), "@example.com") == "/"
    assert not SignInCode.objects.exists()


def test_an_invitation_to_a_private_site_comes_along(settings):
    settings.SPEED_PRIVATE = True
    bare, local = at(BARE), at(LOCAL)
    bare.get(welcome_links.make_link().get_absolute_url())

    move(bare, local)

    assert local.post("/play/bot/").status_code == 302


@pytest.mark.parametrize(
    "referrer",
    [
        "",
        "http://example.com:8000/",
        "http://192.168.1.5:9000/",
        "http://192.168.1.6:8000/",
        "http://[",
    ],
)
def test_a_link_from_anywhere_else_asks_first_and_works_once(bare, referrer):
    way, local, late = way_from(bare), at(LOCAL), at(LOCAL)

    page = local.get(way, headers={"Referer": referrer})

    assert "Ann" in without_name_tags(page)
    assert local.names == []
    assert local.post(way).url == late.post(way).url == "/daily/"
    assert (local.user, late.names) == (named("Ben"), [])


def test_so_does_another_phones_link_that_a_page_of_ours_has_led_to(bare):
    local = at(LOCAL)

    page = local.get(way_from(bare), headers={"Referer": f"http://{BARE}/"}, REMOTE_ADDR="10.0.0.9")

    assert (page.status_code, local.names) == (200, [])


def test_codes_and_links_made_at_the_name_keep_the_bare_address():
    local = at(LOCAL)
    invite = local.post("/play/friend/", follow=True)

    assert invite.context["link"].startswith(f"http://{BARE}/i/")
    assert local.post("/accounts/link/", headers=JSON).json()["url"].startswith(f"http://{BARE}/")
