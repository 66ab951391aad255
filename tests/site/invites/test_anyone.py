"""Play anyone."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from games.models import Match, Rating, Series
from games.models.ratings import POINTS_A_MU, START_MU
from games.rules.ruleset import Ruleset
from games.rules.score import Options
from lobby.friends import presence
from lobby.invites import anyone
from lobby.invites.pairing import Candidate, pairs
from lobby.models import Invite
from tests.site.conftest import Person, on_front_page, played

NOBODY = "Nobody else is waiting"


def tap(person, **terms):
    return person.post("/play/anyone/", terms).url


def tables():
    return set(
        Series.objects.filter(matches=None, bot_level="").values_list("player_0", "player_1")
    )


def pair_again():
    anyone.seat_pairs(anyone.find_pairs())


def rate(person, above_start):
    played(person, "casual", 0, rules=Ruleset(1))
    mu = START_MU + above_start / POINTS_A_MU
    Rating.objects.create(match=Match.objects.last(), player=person.user, mu=mu, sigma=1, matches=1)


@pytest.mark.parametrize(
    ("waiting", "blocked", "expected"),
    [
        ([(1, 1000, 9), (2, 1140, 5), (3, 1100, 0)], [], [(2, 3)]),
        ([(1, 1000, 9), (2, 1140, 5), (3, 1100, 0)], [(2, 3)], [(1, 3)]),
        ([(1, 1000, 0), (2, 1000, 2), (3, 1000, 1)], [], [(2, 3)]),
        ([(1, 1000, 8), (2, 1600, 0)], [], []),
        ([(1, 1000, 9), (2, 1600, 0)], [], [(1, 2)]),
        ([(1, 900, 0), (2, 1500, 0), (3, 1510, 0), (4, 950, 0)], [], [(2, 3), (1, 4)]),
    ],
    ids=["nearest", "blocked", "longest wait", "too far", "wider later", "several"],
)
def test_the_nearest_in_strength_are_paired_first(waiting, blocked, expected):
    assert pairs([Candidate(*each) for each in waiting], blocked) == expected


def test_two_visitors_at_home_get_one_table_however_often_they_tap():
    first, second = Client(), Client()
    waiting_room = tap(first)
    assert tap(first) == waiting_room
    assert NOBODY in first.get(waiting_room).text

    table = tap(second)

    assert tap(second) == tap(first) == first.get(waiting_room).url == table
    assert table == Series.objects.get().get_absolute_url()


@pytest.mark.parametrize(
    ("seconds", "fields", "has_come", "moves_on"),
    [
        (1, {}, False, False),
        (11, {}, False, True),
        (1, {"someone_else": ""}, False, True),
        (11, {"someone_else": ""}, True, False),
    ],
)
def test_a_partner_who_does_not_come_can_be_left(mia, leo, seconds, fields, has_come, moves_on):
    tap(mia)
    url, table = tap(leo), Series.objects.get()
    assert "Find someone else" in leo.get(f"{url}whereabouts/").text
    Invite.objects.update(accepted_at=F("accepted_at") - timedelta(seconds=seconds))
    presence.publish("process", {mia.user.pk: table.pk if has_come else None})

    assert (tap(leo, **fields) != url) == moves_on

    assert Series.objects.get().close_ordered == moves_on
    assert len(on_front_page(mia, "game")) == (not moves_on)


def test_two_far_apart_are_told_of_each_other_by_no_name_and_paired_as_they_wait(mia, leo):
    rate(mia, 700)
    waiting_room, _ = tap(mia), tap(leo)

    page = mia.get(waiting_room, headers={"X-Live": "1"})
    assert (page.status_code, tables()) == (202, set())
    assert "Someone else is waiting" in page.text
    assert "leo" not in page.text + mia.get("/").text
    assert "mia" not in leo.get(waiting_room).text

    Invite.objects.update(created_at=F("created_at") - timedelta(seconds=12))
    pair_again()
    assert tables() == {(mia.user.pk, leo.user.pk)}


def test_across_a_block_each_is_alone_and_a_third_is_paired(mia, leo, outsider):
    mia.post("/friends/block/", {"name": "leo"})
    rooms = {each: tap(each) for each in (mia, leo)}

    assert all(NOBODY in each.get(room).text for each, room in rooms.items())
    assert leo.post(rooms[mia]).status_code == 403
    tap(outsider)
    assert tables() == {(mia.user.pk, outsider.user.pk)}


def test_someone_who_has_gone_is_not_paired_until_they_are_back(mia, leo):
    tap(mia)
    Invite.objects.update(seen_at=timezone.now() - presence.LIFE)

    assert NOBODY in leo.get(tap(leo)).text

    presence.publish("process", {mia.user.pk: None})
    pair_again()
    assert len(tables()) == 1


def test_a_game_with_the_bot_keeps_the_place_and_brings_the_news(mia, leo):
    at_bot = mia.post(tap(mia, rounds=1) + "bot/", {"level": "quick"}).url
    presence.publish("process", {mia.user.pk: Series.objects.get(bot_level="quick", best_of=1).pk})
    assert len(on_front_page(mia, "place")) == 1

    assert tap(leo) in mia.get(f"{at_bot}notices/").text


def test_nobody_is_taken_out_of_a_match_with_a_person(mia, leo, outsider):
    in_play, _ = played(mia, outsider, 0)
    tap(mia)
    presence.publish("process", {mia.user.pk: in_play.pk})

    assert NOBODY in leo.get(tap(leo)).text


def test_starting_a_game_with_someone_gives_up_the_place(mia, leo):
    waiting_room = tap(mia)

    mia.post(leo.post("/play/friend/").url)

    assert mia.get(waiting_room).status_code == 410


@pytest.mark.parametrize(
    ("theirs", "options"),
    [({"rounds": 1}, Options(rules=Ruleset(1))), ({"jokers": "on"}, Options())],
)
def test_only_terms_that_both_chose_apply_and_never_a_head_start(mia, leo, theirs, options):
    tap(mia, rounds=1, handicap=-9)
    tap(leo, **theirs)

    assert Series.objects.get().options == options


@pytest.mark.parametrize(("private", "guests_may"), [(None, True), (True, True), (False, False)])
def test_a_guest_needs_an_account_only_where_strangers_can_sign_up(
    mia, settings, private, guests_may
):
    settings.SPEED_PRIVATE = private
    guest = Person("guest", is_guest=True, was_invited=True)
    waiting_room = tap(mia)

    assert ("Play anyone" in guest.get("/").text) == guests_may
    assert guest.get(waiting_room).status_code == (200 if guests_may else 403)
    assert tap(guest).startswith("/t/" if guests_may else "/accounts/login/")


def test_it_can_be_turned_off(mia, leo, outsider, settings):
    rate(mia, 700)
    invite, _ = tap(mia), tap(outsider)
    Invite.objects.update(created_at=F("created_at") - timedelta(minutes=1))

    settings.SPEED_OPEN_TABLES = False

    pair_again()
    assert not tables()
    assert "Play anyone" not in mia.get("/").text
    assert (mia.post("/play/anyone/").status_code, leo.post(invite).status_code) == (404, 410)
