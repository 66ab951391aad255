import html

import pytest
from django.contrib.auth import get_user
from django.test import Client

from lobby.models import Invite, User
from rooms.models import Room, Tournament
from rooms.people import members
from tests.site.conftest import Person, without_name_tags


def test_a_visitor_opens_a_room_as_a_guest_and_does_not_play_unless_they_join(open_room):
    evening = open_room()

    page = evening.page()
    assert get_user(evening.host).is_guest
    assert evening.code in page
    assert f'value="http://testserver{evening.path}"' in page
    assert 'class="qr"' in page
    assert evening.state() == {"phase": "gathering", "table": None, "tables": [], "standings": []}
    tournament = Tournament.objects.get()
    assert (tournament.format, tournament.best_of) == ("round_robin", 1)


def test_the_chosen_rules_reach_every_table(open_room):
    evening = open_room("Ann Bob", format=" Round-Robin", rounds=3, jokers="on", same_rank="on")

    (table,) = evening.start().tables

    assert (table.best_of, table.jokers, table.same_rank, table.one_match) == (3, True, True, True)
    assert "Round robin · Best of three · Doubles · Jokers" in evening.page("Ann")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"format": "swiss"}, "Choose a round robin"),
        ({"minutes": "0"}, "from 1 to 120"),
        ({"minutes": "121"}, "from 1 to 120"),
        ({"minutes": "ten"}, "from 1 to 120"),
        ({"rounds": "2"}, "1, 3 or 6"),
        ({"handicap": "13"}, "12 cards at most"),
    ],
)
def test_bad_terms_are_refused_with_the_reason_and_the_rest_are_kept(client, fields, reason):
    response = client.post("/rooms/", {"jokers": "on", **fields})

    assert (response.status_code, reason in response.text) == (400, True)
    assert 'name="jokers" autocomplete="off" checked' in response.text
    assert not Room.objects.exists()
    assert not User.objects.exists()


@pytest.mark.parametrize(
    "typed", ["{0}", " {1} ", "{2}-{3}", "Join us! https://x.example/r/{0}/.", "the code is {1}"]
)
def test_the_code_box_and_the_tv_take_a_rooms_code_however_it_is_typed(open_room, client, typed):
    evening = open_room()
    code = evening.code
    query = {"code": typed.format(code, code.lower(), code[:3], code[3:])}

    assert client.get("/i/", query).url == evening.path
    assert client.get("/tv/", query).url == evening.path + "screen/"


@pytest.mark.parametrize("path", ["/r/{0}", "/r/{1}/", "/R/{0}/", "/r/{0}/.", "/r/{0}/%20come!"])
def test_an_untidy_link_leads_to_the_room(open_room, client, path):
    evening = open_room()

    response = client.get(path.format(evening.code, evening.code.lower()), follow=True)

    assert response.redirect_chain[-1][0] == evening.path


def test_a_television_goes_straight_to_the_big_screen(open_room):
    evening = open_room()
    television = Client(headers={"User-Agent": "Mozilla/5.0 (SMART-TV; Linux; Tizen 7.0)"})

    response = television.get("/i/", {"code": evening.code}, follow=True)

    assert response.redirect_chain[-1][0] == evening.path + "screen/"


def test_an_invite_never_gets_a_rooms_code(open_room, mia, monkeypatch):
    codes = iter([open_room().code, "AAAAAA"])
    field = Invite._meta.get_field("code")
    monkeypatch.setitem(vars(field), "_get_default", lambda: next(codes))

    assert mia.post("/play/friend/").url == "/i/AAAAAA/"


@pytest.mark.slow
def test_thirty_behind_one_address_get_in_despite_typos(open_room, settings):
    assert settings.SPEED_RATE_LIMITS
    evening = open_room()
    for number in range(30):
        phone = Client()
        for typo in "AAAAAA", "nonsense":
            assert phone.get("/i/", {"code": typo}).status_code == 404
        assert phone.get("/i/", {"code": evening.code}, follow=True).status_code == 200
        evening.join(f"Child {number}", phone)

    assert len(evening.start().tables) == 15


@pytest.mark.slow
def test_guessing_is_limited_but_those_in_the_room_never_notice(open_room, client):
    evening = open_room("Ann")
    screen = Client()
    screen.get(evening.path + "screen/")
    for _ in range(100):
        assert client.get("/r/AAAAAA/state.json").status_code == 404

    for path in "/r/AAAAAA/", evening.path, evening.path + "screen/", f"/i/?code={evening.code}":
        assert client.get(path).status_code == 429
    for insider in evening.host, evening.phones["Ann"], screen:
        assert insider.get(evening.path + "screen/").status_code == 200


def test_a_full_room_says_so_and_makes_no_guest(open_room, client, monkeypatch):
    monkeypatch.setattr(members, "MAX_PLAYERS", 2)
    evening = open_room("Ann Bob")

    response = client.post(evening.path + "join/", {"nickname": "Cy"})

    assert (response.status_code, "It takes 2 players" in response.text) == (403, True)
    assert User.objects.count() == 3
    evening.do("leave", "Bob")
    evening.join("Cy", client)


@pytest.mark.parametrize(
    "typed", ["Mia", " mia ", "M\N{CYRILLIC SMALL LETTER BYELORUSSIAN-UKRAINIAN I}a"]
)
def test_a_nickname_that_could_be_taken_for_another_is_not_left_so(open_room, client, typed):
    evening = open_room("Mia")

    client.post(evening.path + "join/", {"nickname": typed})

    assert [name.lower() for name in evening.points] in (["mia", "mia 2"], ["mia"])
    assert len(evening.points) == 1 + typed.isascii()


@pytest.mark.parametrize("typed", ["x" * 31, "<b>Mia</b>", "admin", "a\x00b"])
def test_a_bad_nickname_gets_a_reason_and_stays_in_the_box(open_room, client, typed):
    evening = open_room()

    response = client.post(evening.path + "join/", {"nickname": typed})

    assert response.status_code == 400
    assert 'class="notice error"' in response.text
    assert f'value="{html.escape(typed)}"' in response.text
    assert not evening.points


def test_with_no_nickname_an_account_is_given_one_that_is_not_its_own(open_room, mia):
    evening = open_room()

    mia.post(evening.path + "join/")

    (name,) = evening.points
    assert "mia" not in name.lower()


def test_joining_twice_is_joining_once(open_room):
    evening = open_room("Ann")

    evening.join("Ann")

    assert list(evening.points) == ["Ann"]


def test_on_a_private_site_a_room_lets_its_visitors_in(open_room, client, mia, settings):
    settings.SPEED_PRIVATE = True
    assert client.post("/rooms/").status_code == 403
    evening = open_room(host=mia)

    evening.do("lock")
    client.get(evening.path)
    client.get(evening.path + "screen/")
    assert client.post("/play/bot/").status_code == 403

    evening.do("unlock")
    assert evening.join("Ann", client).post("/play/bot/").status_code == 302


def test_after_a_day_it_opens_only_for_those_who_were_in_it(open_room, client):
    evening = open_room("Ann Bob").start()
    evening.win("Ann")

    evening.wait(86_401, step=86_401)

    assert "Ann wins!" in without_name_tags(evening.phones["Bob"].get(evening.path))
    assert Person("boss", is_staff=True).get(evening.path).status_code == 200
    for page in "", "screen/", "state.json", "results/1/", "results/1/standings.csv":
        assert client.get(evening.path + page).status_code == 404
    assert "This room has closed" in evening.do("again").text


def test_the_front_page_leads_back_to_a_room_until_it_is_left(open_room):
    evening = open_room("Ann")
    ann = evening.phones["Ann"]
    assert evening.path in ann.get("/").text
    assert evening.path in evening.host.get("/").text

    evening.do("leave", "Ann")

    assert evening.path not in ann.get("/").text
    assert evening.path in ann.get("/rooms/").text
