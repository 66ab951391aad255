"""Play again, and challenges that wait for a day or are missed."""

from datetime import timedelta

import pytest
from django.db.models import F

from games.models import Series
from games.results import records
from games.rules.ruleset import Ruleset
from games.rules.score import Options
from games.table import commands as c
from games.table.terms import Terms
from lobby.models import Block, Invite
from tests.site.conftest import (
    PASSWORD,
    Person,
    befriend,
    challenge,
    on_front_page,
    played,
    without_name_tags,
)

ONE = Ruleset(1)


def again(person, table, **fields):
    return person.post(f"/play/again/{table.pk}/", fields)


def pass_time(**time):
    ago = timedelta(**time)
    Invite.objects.update(created_at=F("created_at") - ago, expires_at=F("expires_at") - ago)


@pytest.fixture
def guest():
    return Person("guest", is_guest=True)


def test_two_guests_meet_again_with_the_head_start_where_it_was(guest, client):
    other = Person("other", is_guest=True)
    table, _ = played(guest, other, 0, rules=ONE, handicap=6)

    invite = again(other, table, rounds=3).url

    assert again(other, table).url == invite
    assert other.get("/").context["chosen"] == Terms()
    assert [each.code for each in on_front_page(guest, "challenge")] == [invite.split("/")[2]]
    assert (
        client.post(invite).status_code
        == Person("x", is_guest=True).post(invite).status_code
        == 403
    )
    guest.post(invite)
    new = Series.objects.latest("created_at")
    assert (new.player_0, new.options) == (other.user, Options(handicap=-6, rules=ONE))


def test_two_who_both_tap_it_get_one_table(mia, guest):
    table, _ = played(mia, guest, 0, rules=ONE, handicap=6)

    pages = [each.get(again(each, table).url, follow=True) for each in (mia, guest, mia)]

    assert pages[1].context["series"] == pages[2].context["series"] != table


def test_the_round_that_settled_a_draw_is_not_what_comes_next(mia, leo):
    table, game = played(mia, leo, *(0, 1) * 3, all_six=True)
    for seat in (0, 1):
        game.do(c.Rematch(seat, Terms(rounds=1)))
    records.save(table.pk, game.win_rounds(1).table.unsaved)

    again(mia, table)

    assert Invite.objects.get().options == Options(all_six=True)
    sheet = mia.get(f"{table.get_absolute_url()}after/", {"match": 2}).text
    assert """'{"rounds": 6, "all_six": true}'>Back to best of six""" in sheet


@pytest.mark.parametrize("alias", ["", "Fox"])
def test_a_block_refuses_both_and_is_named_only_to_one_who_made_it_by_name(mia, guest, alias):
    table, _ = played(mia, guest, 0, rules=ONE)
    Block.objects.create(blocker=mia.user, blocked=guest.user, alias=alias)

    for person, words in ((mia, "Try later" if alias else "is blocked"), (guest, "Try later")):
        response = again(person, table)
        assert (response.status_code, words in response.text) == (400, True)
    assert not Invite.objects.exists()
    assert len(on_front_page(mia, "person")) == bool(alias)
    assert len(on_front_page(guest, "person")) == 1


def test_an_alias_and_another_players_table_lead_nowhere(mia, leo, outsider, client):
    table, _ = played(mia, leo, 0, rules=ONE)
    assert again(outsider, table).status_code == 404
    assert again(client, table).url.startswith("/accounts/login/")

    Series.objects.update(uses_aliases=True, alias_0="Fox", alias_1="Owl")

    assert again(mia, table).status_code == 404
    assert on_front_page(mia, "person") == []


def test_against_a_bot_it_opens_a_table(mia):
    table, _ = played(mia, "quick", 0, rules=ONE)

    new = mia.get(again(mia, table).url).context["series"]

    assert (new != table, new.bot_level, new.options.rules) == (True, "quick", ONE)


def test_only_a_friend_is_told_whether_the_other_is_online(mia, leo):
    table, _ = played(mia, leo, 0, rules=ONE)

    assert "offline" not in mia.get(again(mia, table).url).text


@pytest.mark.slow
def test_a_challenge_follows_a_guest_into_their_account_unless_it_came_from_there(mia, leo, guest):
    invites = [again(host, played(host, guest, 0, rules=ONE)[0]).url for host in (mia, leo)]

    guest.post("/accounts/login/", {"login": "leo", "password": PASSWORD, "guest_games": "keep"})

    assert [each.host for each in on_front_page(guest, "challenge")] == [mia.user]
    assert leo.get(invites[1]).status_code == 410


def test_a_challenge_has_a_link_and_still_brings_the_two_together_late_in_its_day(mia, leo):
    befriend(mia, leo)
    invite = challenge(mia, leo).url
    assert f'value="http://testserver{invite}"' in mia.get(invite).text

    pass_time(hours=23)
    first = leo.post(invite).url
    Series.objects.update(closed_at=F("created_at"), closed_by="idle")

    assert len(on_front_page(mia, "joined")) == 1
    assert mia.post(invite).url == leo.get(invite).url != first


@pytest.fixture
def missed(mia, leo):
    befriend(mia, leo)
    invite = challenge(mia, leo, handicap=3).url
    pass_time(hours=25)
    return invite


def test_a_missed_challenge_leaves_a_note_that_challenges_back(missed, mia, leo, outsider, client):
    assert "missed this challenge from mia" in without_name_tags(leo.get(missed))
    assert "leo missed your challenge" in without_name_tags(mia.get(missed))
    assert "If that is you, sign in" in client.get(missed).text
    assert f'formaction="{missed}back/"' in leo.get("/").text
    assert [each.post(f"{missed}back/").status_code for each in (mia, outsider)] == [404, 404]

    leo.post(f"{missed}back/")

    [back] = on_front_page(mia, "challenge")
    assert (back.host, back.handicap) == (leo.user, -3)
    assert on_front_page(leo, "note") == []


@pytest.mark.parametrize("end", ["hidden", "a week", "played", "blocked"])
def test_a_note_goes(missed, mia, leo, end):
    assert len(on_front_page(leo, "note")) == 1

    {
        "hidden": lambda: leo.post(f"{missed}cancel/"),
        "a week": lambda: pass_time(days=6),
        "played": lambda: played(leo, mia, 0, rules=ONE),
        "blocked": lambda: mia.post("/friends/block/", {"name": "leo"}),
    }[end]()

    assert on_front_page(leo, "note") == []


@pytest.mark.parametrize(("action", "notes"), [("bot/", 1), ("cancel/", 0)])
def test_a_seat_that_went_to_a_bot_was_missed_but_one_taken_back_was_not(mia, leo, action, notes):
    befriend(mia, leo)

    mia.post(challenge(mia, leo).url + action)

    assert len(on_front_page(leo, "note")) == notes
