"""The tables that a player has going: which are offered, and which are closed."""

import pytest

from games.models import Series
from games.series.opening import MAX_TABLES
from lobby.models import Invite
from tests.site.conftest import befriend, challenge, on_front_page, played


def offered(person):
    return [game.series.get_absolute_url() for game, _ in on_front_page(person, "game")]


def closing():
    return [series.get_absolute_url() for series in Series.objects.filter(close_ordered=True)]


def link_table(host, friend):
    return friend.post(host.post("/play/friend/").url).url


@pytest.fixture
def undealt(mia, leo):
    befriend(mia, leo)
    return leo.post(challenge(mia, leo, handicap=2).url).url


def test_a_challenge_on_the_same_terms_leads_to_the_undealt_table(undealt, mia, leo):
    assert challenge(mia, leo, handicap=2).url == challenge(leo, mia, handicap=-2).url == undealt
    assert closing() == []


@pytest.mark.slow
@pytest.mark.parametrize("terms", [{}, {"handicap": 2}, {"handicap": -2, "decider": "on"}])
def test_a_challenge_on_other_terms_replaces_the_undealt_table(undealt, mia, leo, terms):
    invite = Invite.objects.open().get(code=challenge(leo, mia, **terms).url.split("/")[2])

    assert (invite.handicap, invite.decider) == (terms.get("handicap", 0), "decider" in terms)
    assert (closing(), offered(mia)) == ([undealt], [])


def test_a_block_closes_only_the_undealt_table_between_the_two(undealt, mia, leo, outsider):
    played(mia, leo, 0)
    link_table(mia, outsider)

    leo.post("/friends/block/", {"name": "mia"})

    assert closing() == [undealt]
    assert undealt not in offered(mia) + offered(leo)


def test_the_front_page_offers_a_few_games_with_people_and_then_one_with_a_bot(mia, leo):
    people = [link_table(mia, leo) for _ in range(4)]
    bots = [mia.post("/play/bot/").url for _ in range(3)]

    assert offered(mia) == [people[3], people[2], people[1], bots[2]]


def test_at_the_limit_each_new_table_closes_the_oldest_with_a_bot(mia, leo):
    link_table(mia, leo)
    bots = [mia.post("/play/bot/").url for _ in range(MAX_TABLES - 1)]
    invite = mia.post("/play/friend/").url
    assert closing() == []

    assert mia.post("/play/bot/").status_code == leo.post(invite).status_code == 302

    assert set(closing()) == set(bots[:2])


def test_at_the_limit_no_game_with_a_person_is_given_up(mia, leo):
    for _ in range(MAX_TABLES):
        link_table(mia, leo)

    assert "You have 10 games going" in mia.post("/play/bot/").text
    assert closing() == []
