"""When a room's code lets nobody into a private site, and what those who are refused can see."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client

from games import watching
from lobby.accounts.data.deletion import delete_account
from rooms.people import members
from tests.site.accounts.conftest import sign_up
from tests.site.conftest import Person

NAMES = "Quillon Xanthe Yorick"
PAGES = [
    *("", "state.json", "screen/", "players/", "terms/", "join/"),
    *("results/1/", "results/1/standings.csv", "results/1/matches.csv"),
]
LIVE_PAGES = ["", "screen/"]
BUTTONS = ["join/", "start/", "lock/", "leave/", "terms/", "players/1/rename/"]


def ban(browser):
    user = get_user(browser)
    user.is_active = False
    user.save()


def may_watch(browser, table):
    """What a spectator's socket asks."""
    cookies = {name: cookie.value for name, cookie in browser.cookies.items()}
    return watching.may_watch(table, watching.Viewer.of(get_user(browser).pk, cookies))


def leaks(browser, evening, table):
    """The addresses at which this browser is shown a player's name or a table."""
    paths = [evening.path + page for page in PAGES]
    paths += [f"/tv/?code={evening.code}", f"/i/?code={evening.code}", f"/r/{evening.code}/screen"]
    paths += [f"/t/{table.pk}/", f"/t/{table.pk}/watch/"]
    answers = {path: browser.get(path, follow=True) for path in paths}
    answers |= {
        ("live", page): browser.get(evening.path + page, headers={"X-Live": "1"}, follow=True)
        for page in LIVE_PAGES
    }
    answers |= {("POST", each): browser.post(evening.path + each, follow=True) for each in BUTTONS}
    secret = re.compile("|".join([*NAMES.split(), f"/ws/t/{table.pk}"]))
    found = [asked for asked, got in answers.items() if secret.search(got.getvalue().decode())]
    return found + ["socket"] * may_watch(browser, table)


def under_way(open_room, host=None):
    evening = open_room(NAMES, host=host).start()
    evening.win(evening.tables[0].names[0])
    return evening, evening.tables[0]


def hand_over_and_be_banned(evening):
    evening.do_to("Quillon", "hand-over")
    ban(evening.host)


def hand_over_and_be_deleted(evening):
    evening.do_to("Quillon", "hand-over")
    delete_account(get_user(evening.host))


def leave_and_be_banned(evening):
    evening.do("leave", "Xanthe")
    ban(evening.phones["Xanthe"])


def turn_out_never_to_have_been_invited(evening):
    host = get_user(evening.host)
    host.is_guest = True
    host.save()


def go_home(hours):
    def gone_home(evening):
        evening.clock.ahead += timedelta(hours=hours)

    return gone_home


ENDINGS = {
    "host banned": lambda evening: ban(evening.host),
    "host deleted": lambda evening: delete_account(get_user(evening.host)),
    "host not allowed in": turn_out_never_to_have_been_invited,
    "maker banned": hand_over_and_be_banned,
    "maker deleted": hand_over_and_be_deleted,
    "member banned": lambda evening: ban(evening.phones["Xanthe"]),
    "member deleted": lambda evening: delete_account(get_user(evening.phones["Xanthe"])),
    "former member banned": leave_and_be_banned,
    "locked": lambda evening: evening.do("lock"),
    "deserted": go_home(4),
    "expired": go_home(25),
}


@pytest.mark.slow
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_code_that_is_no_invitation_lets_nobody_in(open_room, settings, mia, ending):
    settings.SPEED_PRIVATE = True
    evening, table = under_way(open_room, mia)
    early, late = Client(), Client()
    early.get(evening.path)
    assert early.get("/accounts/signup/").status_code == 200

    ENDINGS[ending](evening)

    assert leaks(late, evening, table) == []
    assert [sign_up(each, "zoe").status_code for each in (early, late)] == [403, 403]


@pytest.mark.slow
def test_nor_does_a_full_rooms(open_room, settings, mia, client, monkeypatch):
    settings.SPEED_PRIVATE = True
    evening, table = under_way(open_room, mia)
    monkeypatch.setattr(members, "MAX_PLAYERS", 3)

    assert "This room is full" in client.get(evening.path).text
    assert leaks(client, evening, table) == []
    assert sign_up(client, "zoe").status_code == 403


def test_someone_may_sign_up_before_joining_and_after_a_hand_over(open_room, settings, mia, client):
    settings.SPEED_PRIVATE = True
    evening = open_room("Ann", host=mia)
    evening.do_to("Ann", "hand-over")

    client.get(evening.path)

    assert sign_up(client, "zoe").status_code == 302
    evening.join("Zoe", client)
    assert list(evening.points) == ["Ann", "Zoe"]


def test_a_deserted_room_invites_again_once_its_host_is_back(open_room, settings, mia, client):
    settings.SPEED_PRIVATE = True
    evening = open_room(host=mia)
    go_home(8)(evening)

    evening.page()

    evening.join("Ann", client)


def test_after_a_ban_the_host_is_told_and_those_who_are_in_can_join(open_room, settings, mia, leo):
    settings.SPEED_PRIVATE = True
    evening = open_room("Ann Bob", host=mia)
    assert "open a new room" not in evening.page()

    ban(evening.phones["Bob"])

    assert "open a new room" in evening.page()
    evening.join("Leo", leo)


@pytest.mark.slow
def test_a_locked_room_shows_a_visitor_nothing_and_its_own_people_everything(open_room, leo):
    evening, table = under_way(open_room)
    evening.do("lock")

    for visitor in Client(), leo:
        assert "The door is locked" in visitor.get(evening.path).text
        assert visitor.get(evening.path + "state.json").status_code == 403
        assert leaks(visitor, evening, table) == []
    for insider in evening.host, evening.phones["Yorick"], Person("boss", is_staff=True):
        for page in "", "state.json", "screen/", "results/1/", "results/1/standings.csv":
            assert b"Quillon" in insider.get(evening.path + page).getvalue()
        assert may_watch(insider, table)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["removed", "banned"])
def test_someone_put_out_sees_nothing_though_they_had_the_big_screen_open(open_room, how):
    evening, table = under_way(open_room)
    phone = evening.join("Pest")
    phone.get(evening.path + "screen/")

    if how == "removed":
        evening.do_to("Pest", "remove")
    else:
        ban(phone)

    assert leaks(phone, evening, table) == []


def test_removing_someone_locks_the_door_unless_the_host_unticks_that(open_room):
    evening = open_room("Ann Bob")
    page = evening.host.get(f"{evening.path}players/{evening.member('Ann').pk}/").text
    assert 'name="lock" checked' in page

    evening.do_to("Ann", "remove")
    assert not evening.room.locked
    evening.do_to("Bob", "remove", lock="on")
    assert evening.room.locked


@pytest.mark.slow
@pytest.mark.parametrize("private", [False, True])
def test_a_tv_that_was_on_before_the_lock_stays_on(open_room, settings, mia, client, private):
    settings.SPEED_PRIVATE = private
    evening, table = under_way(open_room, mia)
    client.get("/tv/", {"code": evening.code}, follow=True)

    evening.do("lock")

    for headers in {}, {"X-Live": "poll"}:
        assert "Quillon" in client.get(evening.path + "screen/", headers=headers).text
    assert may_watch(client, table)
    assert client.get(evening.path + "results/1/matches.csv").status_code == 403
    go_home(25)(evening)
    assert not may_watch(client, table)


def tv_key(page):
    return re.search(r'id="tv-key"[^>]*>(\w+)<', page)[1]


@pytest.mark.slow
def test_the_hosts_key_puts_a_locked_room_on_a_tv(open_room, settings, mia, client):
    settings.SPEED_PRIVATE = True
    evening, table = under_way(open_room, mia)
    evening.do("lock")
    key, screen = tv_key(evening.page()), evening.path + "screen/"
    assert key not in evening.page("Quillon")
    assert 'name="key"' in client.get("/tv/", {"code": evening.code}, follow=True).text

    for wrong in evening.code, "é\x00":
        refusal = client.get(screen, {"key": wrong})
        assert (refusal.status_code, "That key" in refusal.text) == (403, True)
    assert client.get(screen, {"key": f" {key.lower()} "}).url == screen

    assert "Quillon" in client.get(screen).text
    assert may_watch(client, table)
    assert sign_up(client, "zoe").status_code == 403
    ban(mia)
    assert Client().get(screen, {"key": key}).status_code == 403


@pytest.mark.slow
def test_a_removed_player_gains_nothing_by_signing_out(open_room, client):
    evening, table = under_way(open_room)
    client.get(evening.path + "screen/")
    client.post(evening.path + "join/", {"nickname": "Pest"})
    client.get(evening.path + "screen/")
    evening.do_to("Pest", "remove", lock="on")

    client.post("/accounts/logout/")

    assert leaks(client, evening, table) == []


@pytest.mark.slow
def test_the_host_can_turn_off_screens_from_before_the_lock(open_room, client):
    evening, table = under_way(open_room)
    client.get(screen := evening.path + "screen/")
    evening.do("lock")
    old_key = tv_key(evening.page())

    evening.do("screens-off")

    client.get(screen, {"key": old_key})
    assert leaks(client, evening, table) == []
    assert "Quillon" in client.get(screen, {"key": tv_key(evening.page())}, follow=True).text
    assert may_watch(client, table)


@pytest.mark.slow
def test_wrong_keys_count_as_wrong_codes(open_room, client):
    evening = open_room()
    evening.do("lock")
    for _ in range(100):
        client.get(evening.path + "screen/", {"key": "AAAAAA"})

    assert client.get(evening.path + "screen/", {"key": tv_key(evening.page())}).status_code == 429
