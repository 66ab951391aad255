"""A removed player's phone, a closed room, and a host at the big screen."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client

from lobby.accounts.data.deletion import delete_account
from rooms.people import hosting
from rooms.tournaments.state import State
from tests.site.accounts.conftest import sign_up
from tests.site.conftest import PASSWORD
from tests.site.rooms.test_shut_out import leaks, under_way


def sign_in(phone, games):
    form = {"login": "mia", "password": PASSWORD, "guest_games": games}
    assert phone.post("/accounts/login/", form).status_code == 302


def sign_up_as_zoe(phone, games):
    assert sign_up(phone, "zoe", guest_games=games).status_code == 302


def sign_up_and_out(phone):
    sign_up_as_zoe(phone, "keep")
    phone.post("/accounts/logout/")


DISGUISES = {
    "signs up": lambda phone: sign_up_as_zoe(phone, "keep"),
    "signs up as someone else": lambda phone: sign_up_as_zoe(phone, "leave"),
    "signs in": lambda phone: sign_in(phone, "keep"),
    "signs in as someone else": lambda phone: sign_in(phone, "leave"),
    "signs out": lambda phone: phone.post("/accounts/logout/"),
    "signs up and out": sign_up_and_out,
    "deletes the account": lambda phone: delete_account(get_user(phone)),
}


@pytest.mark.slow
@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_removal_holds_for_the_phone_until_the_host_lifts_it(open_room, mia, disguise):
    evening, table = under_way(open_room)
    phone, pest = evening.join("Pest"), f"players/{evening.member('Pest').pk}"
    evening.do(f"{pest}/remove")

    DISGUISES[disguise](phone)

    assert "removed" in phone.get(evening.path).text
    assert leaks(phone, evening, table) == []
    assert evening.room.members.filter(status="in").count() == 3

    assert f"{pest}/" in evening.host.get(evening.path + "players/").text
    assert "Allow back in" in evening.host.get(f"{evening.path}{pest}/").text
    evening.do(f"{pest}/let-back")
    evening.join("Sibling", phone)


def test_nor_does_an_account_that_had_left_get_back_in_on_it(open_room, mia):
    evening = open_room("Pest")
    evening.join("Mia", mia)
    evening.do("leave", "Mia")
    evening.do_to("Pest", "remove")

    sign_in(evening.phones["Pest"], "leave")

    assert evening.do("join", "Pest").status_code == 403
    evening.join("Mia")


def test_a_sibling_who_is_in_stays_in_and_other_rooms_are_open(open_room, mia):
    evening = open_room("Pest")
    tablet = evening.phones["Pest"]
    sign_in(tablet, "leave")
    evening.join("Mia", tablet)

    evening.do_to("Pest", "remove")

    assert "playing as" in evening.page("Mia")
    open_room().join("Mia", tablet)


@pytest.mark.slow
@pytest.mark.parametrize("has_begun", [False, True])
@pytest.mark.parametrize("host_plays", [False, True])
def test_a_closed_room_says_so_and_offers_no_play_or_way_in(open_room, has_begun, host_plays):
    evening = open_room("Ann Bob Cy")
    if host_plays:
        evening.join("Host", evening.host)
    evening.do("break", "Cy")
    if has_begun:
        evening.start()
    hosting.close(State.locked(evening.room.pk))
    evening.clock.ahead += timedelta(minutes=2)  # With the host away, any player may start.

    for page in evening.page("Ann"), evening.page("Cy"), evening.page():
        assert page.count(">This room has closed.") == 1
        assert set(re.findall(rf'action="{evening.path}(.+?)/"', page)) <= {"leave"}
        assert not re.search('class="qr"|terms/|tv-key|Tap Start|next one|open by itself', page)
    assert 'class="qr"' not in evening.host.get(evening.path + "screen/").text
    assert evening.host.get(evening.path + "terms/").url == evening.path


@pytest.mark.parametrize("is_hosts", [True, False])
def test_a_host_who_is_showing_the_big_screen_is_not_away(open_room, is_hosts):
    evening = open_room("Ann Bob")
    evening.join("Host", evening.host)
    screen = evening.host if is_hosts else Client()

    evening.clock.ahead += timedelta(minutes=2)
    screen.get(evening.path + "screen/", headers={"X-Live": "poll"})

    assert ("The host is away" not in evening.page("Ann")) == is_hosts
    # The screen would not call them to a table.
    assert not evening.member("Host").is_present(State(evening.room).now)
