"""Who's playing: several people on one device."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from games.models import Series
from lobby.accounts import guests
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.devices import cookie, players
from lobby.models import Device, User
from realtime.access import sessions
from tests.site.accounts.conftest import NEW_PASSWORD, sign_up
from tests.site.conftest import PASSWORD, played, without_name_tags
from tests.site.devices.conftest import Tablet, named


def removal(player):
    return f"/accounts/switch/remove/{player.devices.latest('pk').pk}/"


def test_each_keeps_their_own_games_terms_language_and_settings(tablet):
    tablet.post("/play/bot/", {"level": "fierce", "rounds": 3})
    tablet.post("/language/", {"language": "de"})
    tablet.post("/accounts/table-settings/", {"leftHanded": "true"})

    def front_page():
        page = tablet.get("/")
        seen = page.context
        return page["Content-Language"], seen["level"], seen["chosen"].rounds, len(seen["rows"])

    assert tablet.switch(" aNN ").url == "/"
    assert front_page() == ("en", "casual", 6, 0)
    assert 'name="table-settings" content="{}"' in tablet.post("/play/bot/", follow=True).text

    tablet.switch("Ben")
    assert front_page() == ("de", "fierce", 3, 1)
    assert "{&quot;leftHanded&quot;: true}" in tablet.post("/play/bot/", follow=True).text
    assert tablet.names == ["Ann", "Ben"]


def test_a_new_player_starts_in_the_language_that_was_on_show(tablet):
    tablet.post("/language/", {"language": "fr"})

    assert tablet.add("Cy").language == "fr"
    assert tablet.get("/")["Content-Language"] == "fr"


@pytest.mark.parametrize("sent", [{}, {"sound": "loud"}, {"colour": "true"}])
def test_a_table_setting_that_is_not_one_is_refused(tablet, sent):
    assert tablet.post("/accounts/table-settings/", sent).status_code == 400
    assert tablet.user.table_settings is None


def test_two_cookies_say_who_it_is_and_the_session_alone_gives_nobody_else(tablet):
    assert {*tablet.cookies} == {"sessionid", "csrftoken", cookie.name()}
    assert tablet.cookies[cookie.name()]["httponly"]

    thief = tablet.copy("sessionid")

    assert thief.names == ["Ben"]
    assert thief.switch("Ann").status_code == 404


def test_an_old_copy_of_the_device_cookie_gives_nobody_who_came_later(tablet, mia, boss):
    copy = tablet.copy(cookie.PREFIX)

    for name in ("mia", "boss"):
        tablet.sign_in(name, remember="on")
        assert (copy.user, copy.names) == (None, ["Ann", "Ben"])


@pytest.mark.parametrize("name", ["Cy", "", "mia", "\0", "A" * 9000])
def test_knowing_a_name_is_not_enough(tablet, mia, name):
    Tablet().add("Cy")

    page = tablet.switch(name)

    assert (page.status_code, tablet.user) == (404, named("Ben"))
    assert "Nobody by that name is on this device" in page.text
    assert Tablet().switch("Ann").status_code == 404


def test_a_switch_ends_the_last_session_and_tells_its_sockets(tablet, monkeypatch):
    told, old_page = [], tablet.copy("sessionid")
    monkeypatch.setattr(sessions, "session_ended", told.append)

    tablet.switch("Ann")

    assert named("Ben").pk in told
    assert (old_page.user, Session.objects.count()) == (None, 1)


def test_an_answer_that_is_lost_or_a_double_tap_loses_nobody(tablet):
    before = tablet.copy()
    tablet.switch("Ann")
    assert (before.user, before.names) == (named("Ann"), ["Ann", "Ben"])

    before = tablet.copy()
    tablet.add("Cy")
    assert before.switch("Ann").status_code == 302


def test_a_look_at_a_site_that_lacks_its_rows_loses_nobody(tablet):
    with transaction.atomic():
        User.objects.all().delete()
        Session.objects.all().delete()
        assert tablet.names == []
        transaction.set_rollback(True)

    assert (tablet.user, tablet.names) == (named("Ben"), ["Ann", "Ben"])


def test_a_match_in_play_is_waiting_after_a_switch(tablet, mia):
    table, _ = played(tablet, mia, 0)
    assert "Ben is in a match" in without_name_tags(tablet.get("/accounts/switch/"))

    tablet.switch("Ann")

    assert 'name="name" value="Ben"' in tablet.get(table.get_absolute_url()).text
    assert Series.objects.in_play().filter(close_ordered=False).get() == table
    assert tablet.switch("Ben").url == table.get_absolute_url()


def test_a_switch_goes_on_to_next_if_that_is_here(tablet):
    assert tablet.switch("Ann", next="/daily/").url == "/daily/"
    assert tablet.switch("Ben", next="https://example.com/").url == "/"


def test_two_of_one_name_are_never_one_player(tablet):
    assert "has that name" in tablet.post("/accounts/switch/new/", {"nickname": "ANN "}).text

    assert "has that name" in tablet.post("/accounts/nickname/", {"nickname": "Ann"}).text

    first, other = named("Ann"), Tablet()
    second = other.add("Ann")
    tablet.use(other.code())
    assert tablet.names == ["Ann", "Ben", "Ann 2"]
    for name, player in ("Ann", first), ("ann2", second):
        tablet.switch(name)
        assert tablet.user == player

    remove_first = removal(first)
    for _ in range(2):
        tablet.post(remove_first)
    assert (tablet.names, tablet.user) == (["Ben", "Ann"], second)


@pytest.mark.parametrize("answer", [{}, {"guest_games": "leave"}])
def test_a_parent_who_signs_up_does_not_take_over_a_child_who_has_yet_to_play(tablet, answer):
    assert "Is that you?" in tablet.get("/accounts/signup/").text

    sign_up(tablet, "papa", **answer)

    assert tablet.names == ["Ann", "Ben", "papa"]


def test_a_full_device_says_so(tablet, monkeypatch):
    monkeypatch.setattr(players, "MAX_PLAYERS", 2)
    other = Tablet()
    other.add("Cy")

    assert "is full" in tablet.post("/accounts/switch/new/", {"nickname": "Di"}).text
    assert "is full" in tablet.use(other.code()).text


class TestAGuest:
    def test_stays_after_signing_out_and_once_the_session_is_gone(self, tablet):
        tablet.post("/accounts/logout/")
        assert (tablet.user, tablet.names) == (None, ["Ann", "Ben"])

        tablet.switch("Ben")
        Session.objects.all().delete()
        assert 'name="name" value="Ann"' in tablet.get("/").text

    def test_with_a_name_is_not_cleared_for_never_having_played(self, tablet, guest):
        User.objects.update(date_joined=timezone.now() - timedelta(days=30))

        assert guests.clear_unused() == 1
        assert tablet.names == ["Ann", "Ben"]

    def test_is_kept_for_as_long_as_anyone_uses_the_device(self, tablet):
        for days in (300, 300, 366):
            assert tablet.names == ["Ann", "Ben"]
            for row in Device.objects.all():
                row.seen_at -= timedelta(days=days)
                row.save()
            Session.objects.update(expire_date=timezone.now() + timedelta(days=365 - days))
            guests.clear_unused()
            tablet.get("/")

        assert not Device.objects.exists()

    def test_is_removed_only_after_a_warning_of_what_is_lost(self, tablet, mia):
        ben = tablet.user
        played(tablet, mia, 0, 0, 0, 0)

        path = removal(ben)
        Tablet().post(path)

        warning = tablet.get(path).text
        assert "would lose" in warning
        assert "1 match" in warning
        assert "Other devices" not in warning
        assert tablet.names == ["Ann", "Ben"]

        Tablet().use(tablet.code())
        assert "Other devices" in tablet.get(path).text
        tablet.post(path)
        assert (tablet.user, tablet.names) == (named("Ann"), ["Ann"])
        assert Series.objects.get().player_0 == ben


class TestAnAccount:
    def test_is_remembered_only_if_it_asks(self, tablet, mia):
        tablet.sign_in("mia")
        assert "Switching signs mia out" in without_name_tags(tablet.get("/accounts/switch/"))
        tablet.switch("Ann")
        assert tablet.switch("mia").status_code == 404

        tablet.sign_in("mia")
        tablet.post("/accounts/switch/remember/")
        tablet.switch("Ann")
        tablet.switch("mia")
        assert tablet.user == mia.user

    @pytest.mark.parametrize("asks", [{}, {"remember": "on"}])
    def test_that_was_a_guest_has_to_ask_too(self, tablet, asks):
        sign_up(tablet, "benny", guest_games="keep", **asks)
        tablet.switch("Ann")

        assert tablet.names == ["Ann", *(["benny"] if asks else [])]

    def test_is_forgotten_on_signing_out(self, tablet, mia):
        tablet.sign_in("mia", remember="on")
        copy = tablet.copy()

        tablet.post("/accounts/logout/")

        assert tablet.names == copy.names == ["Ann", "Ben"]

    def test_takes_nothing_from_a_guest_by_a_switch(self, tablet, mia):
        tablet.sign_in("mia", remember="on")
        tablet.switch("Ben")
        tablet.post("/play/bot/")

        tablet.switch("mia", guest_games="keep")

        assert Series.objects.get().player_0 == named("Ben")

    def test_of_staff_is_never_remembered(self, tablet, boss):
        tablet.sign_in("boss", remember="on")
        tablet.post("/accounts/switch/remember/")
        tablet.switch("Ann")

        assert tablet.names == ["Ann", "Ben"]

    @pytest.mark.parametrize("change", ["password", "reset", "ban", "deletion", "staff"])
    def test_is_gone_from_every_device_after(self, tablet, mia, change):
        tablet.sign_in("mia", remember="on")
        tablet.switch("Ann")

        if change == "password":
            mia.post(
                "/accounts/password/change/", {"password": PASSWORD, "password1": NEW_PASSWORD}
            )
        elif change == "ban":
            for mia.user.is_active in (False, True):
                mia.user.save(update_fields=["is_active"])
        elif change == "deletion":
            delete_account(mia.user)
        else:
            mia.user.change(**{"password": "other"} if change == "reset" else {"is_staff": True})

        assert tablet.switch("mia").status_code == 404
        assert tablet.names == ["Ann", "Ben"]


def test_a_ban_leaves_the_others_playing_but_lets_nobody_new_start(tablet):
    named("Ben").change(is_active=False)

    assert tablet.switch("Ben").status_code == 404
    tablet.switch("Ann")
    assert tablet.post("/play/bot/").status_code == 302
    assert tablet.post("/accounts/switch/new/", {"nickname": "Cy"}).status_code == 403
    assert sign_up(tablet, "zoe", guest_games="leave").status_code == 403

    named("Ben").change(is_active=True)
    assert tablet.names == ["Ann", "Ben"]


def test_on_a_private_site_only_a_player_who_is_in_can_add_another(mia, settings):
    settings.SPEED_PRIVATE = True
    tablet = Tablet()
    assert tablet.post("/accounts/switch/new/", {"nickname": "Cy"}).status_code == 403

    tablet.sign_in("mia")
    tablet.add("Cy")
    tablet.post("/accounts/logout/")
    tablet.add("Di")

    assert tablet.post("/play/bot/").status_code == 302
