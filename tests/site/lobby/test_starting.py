"""From the front page to a table."""

import pytest
from django.test import Client

from games.models import Series
from lobby.codes import addresses
from lobby.models import Invite, User
from tests.site.conftest import PASSWORD, played


def test_looking_makes_no_guest_and_sets_the_csrf_cookie(client):
    response = client.get("/")

    assert "csrftoken" in response.cookies
    assert client.get("/play/bot/").status_code == client.get("/play/friend/").status_code == 405
    assert not User.objects.exists()


@pytest.mark.parametrize(("form", "level"), [({}, "casual"), ({"level": " Fierce "}, "fierce")])
def test_a_visitor_plays_the_bot_as_a_guest(client, form, level):
    response = client.post("/play/bot/", form)

    series = Series.objects.get()
    assert response.url == f"/t/{series.pk}/"
    assert (series.bot_level, series.player_0.is_guest) == (level, True)
    assert client.get(response.url).status_code == 200


def test_an_unknown_level_is_explained(client):
    response = client.post("/play/bot/", {"level": "godlike"})

    assert response.status_code == 400
    assert "gentle, casual, quick or fierce" in response.text
    assert not Series.objects.exists()


def test_an_accepted_invite_leads_both_players_to_their_table(client, outsider):
    host, friend = client, Client()
    invite = host.post("/play/friend/").url
    assert "Join" in friend.get(invite.lower()).text

    table = friend.post(invite.lower()).url

    assert host.get(invite).url == friend.get(invite).url == friend.post(invite).url == table
    assert [each.get(table).status_code for each in (host, friend, outsider)] == [200, 200, 403]
    assert outsider.post(invite).status_code == 410
    assert Series.objects.count() == 1


def test_the_host_cannot_take_the_second_seat(mia):
    mia.post(mia.post("/play/friend/").url)

    assert Invite.objects.get().is_open


def test_a_bot_takes_the_empty_seat_for_the_host_alone(mia, outsider):
    invite = mia.post("/play/friend/").url
    assert outsider.post(f"{invite}bot/").status_code == 404

    table = mia.post(f"{invite}bot/").url

    assert table == Series.objects.get(bot_level="casual").get_absolute_url()
    assert outsider.post(invite).status_code == 410


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_the_invite_holds_an_address_that_another_phone_can_reach(mia, monkeypatch, host):
    monkeypatch.setattr(addresses, "lan_addresses", lambda: ["192.168.1.20"])
    invite = mia.post("/play/friend/").url

    assert mia.get(invite, HTTP_HOST=host).context["link"] == f"http://192.168.1.20:8000{invite}"


def test_the_public_address_comes_first(mia, settings):
    settings.SPEED_PUBLIC_URL = "https://cards.example"
    invite = mia.post("/play/friend/").url

    assert mia.get(invite).context["link"] == f"https://cards.example{invite}"


def test_a_newcomers_second_tab_still_works_until_they_sign_up():
    browser = Client(enforce_csrf_checks=True)
    tab = {"csrfmiddlewaretoken": str(browser.get("/").context["csrf_token"])}

    assert [browser.post("/play/bot/", tab).status_code for _ in range(2)] == [302, 302]

    browser.post(
        "/accounts/signup/", tab | {"username": "mia", "password1": PASSWORD, "guest_games": "keep"}
    )
    assert browser.post("/play/bot/", tab).status_code == 403


def test_the_empty_seat_offers_the_bot_last_chosen_or_else_last_played(mia):
    played(mia, "quick")
    assert mia.get(mia.post("/play/friend/").url).context["level"] == "quick"

    invite = mia.post("/play/friend/", {"level": "gentle"}).url

    assert 'value="gentle" checked' in mia.get(invite).text
    assert mia.get(mia.post(f"{invite}bot/").url).context["bot_level"] == "gentle"
    invite = mia.post("/play/friend/").url
    table = mia.post(f"{invite}bot/", {"level": "fierce"}).url
    assert mia.get(table).context["bot_level"] == "fierce"
