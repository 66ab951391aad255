"""Sharing a replay by link."""

import re

import pytest
from django.test import Client

from games.models import ReplayLink, Round
from lobby.accounts.data.deletion import delete_account
from tests.site.conftest import PASSWORD, Person, played, without_name_tags


@pytest.fixture
def replay(mia, leo):
    played(mia, leo, 1, 0)
    return Round.objects.first().get_absolute_url()


def share(person, replay):
    page = person.post(f"{replay}share/", follow=True).text
    return re.search(r'value="http://testserver(/replay/[0-9a-f]{32})"', page)[1]


def test_a_link_shows_a_visitor_that_round_from_its_makers_seat_and_no_more(replay, leo, client):
    page = client.get(share(leo, replay))

    assert page.context["replay_data"] == leo.get(replay).context["replay_data"]
    assert page.context["replay_data"]["table"]["seat"] == 1
    assert not re.search("/history/|/t/", page.text)
    assert (page["X-Robots-Tag"], "no-store" in page["Cache-Control"]) == ("noindex", True)
    assert client.get(replay).status_code == 404


def test_each_player_has_one_link_to_a_round_and_looking_makes_none(replay, mia, leo):
    assert "Make a link" in mia.get(f"{replay}share/").text
    assert not ReplayLink.objects.exists()

    assert share(mia, replay) == share(mia, replay) != share(leo, replay)


def test_only_the_two_players_share_or_stop(replay, mia, outsider, client):
    link, boss = share(mia, replay), Person("boss", is_staff=True, is_superuser=True)

    for other in (outsider, client, boss):
        assert other.get(f"{replay}share/").status_code == 404
        assert other.post(f"{replay}share/").status_code == 404
        assert other.post(f"{replay}unshare/").status_code == 404
    assert ReplayLink.objects.get().get_absolute_url() == link
    assert [f"{replay}share/" in each.get(replay).text for each in (mia, boss)] == [True, False]


def test_the_round_in_play_cannot_be_shared(replay, mia):
    assert mia.post(f"{replay.removesuffix('1/')}3/share/").status_code == 404


def test_either_player_stops_both_links_for_good(replay, mia, leo, client):
    links = [share(mia, replay)]
    assert "mia has a link" in without_name_tags(leo.get(f"{replay}share/"))
    links.append(share(leo, replay))

    leo.post(f"{replay}unshare/")

    assert share(mia, replay) not in links
    for link in links:
        page = client.get(link)
        assert (page.status_code, "Ask your friend" in page.text) == (404, True)


@pytest.mark.parametrize("tail", ["/", ")", ".", "!", "%20", "/,", "?utm_source=chat"])
def test_a_link_works_with_what_a_chat_app_leaves_on_it(replay, mia, client, tail):
    token = share(mia, replay).removeprefix("/replay/")

    assert client.get(f"/replay/{token.upper()}{tail}").status_code == 200


def test_a_part_of_a_link_opens_nothing(replay, mia, client):
    for path in (share(mia, replay)[:-1], "/replay/%00", f"/replay/{'0' * 32}"):
        assert client.get(path).status_code == 404


def test_a_private_site_shows_names_only_to_those_signed_in(replay, mia, outsider, settings):
    link = share(mia, replay)
    settings.SPEED_PRIVATE = True

    page = Client().get(link).text
    assert "mia v leo" not in without_name_tags(Person("old", is_guest=True).get(link))

    assert not re.search(r"(?i)(\b|u2068)(mia|leo)\b", page)
    assert r"\u2068Player 2\u2069 wins the round" in page
    assert "mia v leo" in without_name_tags(outsider.get(link))


def test_a_bot_keeps_its_name_on_a_private_site(mia, client, settings):
    played(mia, "gentle", 0)
    link = share(mia, Round.objects.get().get_absolute_url())
    settings.SPEED_PRIVATE = True

    assert "Player 1 v Gentle bot" in without_name_tags(client.get(link))


def test_a_link_ends_with_its_makers_ban_or_account(replay, mia, leo, client):
    hers, his = share(mia, replay), share(leo, replay)

    delete_account(mia.user)
    assert client.get(hers).status_code == 404
    assert "leo v Former player" in without_name_tags(client.get(his))

    leo.user.is_active = False
    leo.user.save()
    assert client.get(his).status_code == 404


def test_a_guests_link_outlives_signing_in(mia, client):
    guest = Person("LuckyOtter1", is_guest=True)
    played(guest, "gentle", 0)
    link = share(guest, Round.objects.get().get_absolute_url())

    guest.post("/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"})

    assert "mia v Gentle bot" in without_name_tags(client.get(link))


def test_a_link_to_a_damaged_round_says_so(replay, mia, client):
    link = share(mia, replay)
    Round.objects.update(log={"format": 2})

    page = client.get(link)

    assert (page.status_code, "Front page" in page.text) == (409, True)


def test_the_link_is_at_the_sites_public_address(replay, mia, settings):
    link = share(mia, replay)
    settings.SPEED_PUBLIC_URL = "https://speed.example"

    assert f'value="https://speed.example{link}"' in mia.get(f"{replay}share/").text
