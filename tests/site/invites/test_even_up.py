"""Even it up is offered, and changes nothing until both have agreed."""

import re

import pytest

from games.models import Match, Round, Series
from games.results import ratings
from lobby.invites import challenges
from lobby.models import Invite
from tests.site.conftest import befriend, challenge, played, without_name_tags


@pytest.fixture
def lopsided(mia, leo):
    """Mia won 4-0, and Leo had 7 cards left each time."""
    befriend(mia, leo)
    series, _ = played(mia, leo, 0, 0, 0, 0)
    Round.objects.update(left_1=7)
    return series


def offer_on(page):
    found = re.search(r'"handicap"(?:: | value=")(-?\d+)\W+>Even', page.text)
    return found and int(found[1])


def test_after_a_lopsided_match_each_reads_the_offer_from_their_own_side(lopsided, mia, leo):
    mias, leos = (each.get(f"/t/{lopsided.pk}/after/", {"match": 1}) for each in (mia, leo))

    assert offer_on(mias) == offer_on(leos) == 6
    assert "Head start for leo: 6 cards" in without_name_tags(mias)
    assert "Head start for you: 6 cards" in leos.text


def test_a_close_match_brings_no_offer(mia, leo):
    series, _ = played(mia, leo, 0, 1, 0, 1, 0, 0)

    assert offer_on(mia.get(f"/t/{series.pk}/after/", {"match": 1})) is None


def test_a_challenge_offers_it_whoever_hosts_and_applies_none(lopsided, mia, leo):
    invite = challenge(leo, mia).url

    assert offer_on(leo.get(invite)) == offer_on(mia.get(invite)) == -6
    assert Invite.objects.get().handicap == 0


def test_a_void_match_counts_for_nothing(lopsided, mia, leo):
    ratings.void(Match.objects.get())

    assert offer_on(mia.get(challenge(mia, leo).url)) is None


@pytest.mark.parametrize("asker", ["host", "friend"])
def test_either_can_ask_and_the_other_sees_it_before_joining(lopsided, mia, leo, asker):
    first = challenge(mia, leo, jokers="on").url
    asks, agrees = (mia, leo) if asker == "host" else (leo, mia)

    second = asks.post(f"{first}even/", {"handicap": 6}).url

    assert agrees.post(first).url == second  # Join, on the page from before, takes no seat.
    assert Series.objects.count() == 1
    page = agrees.get(second)
    assert offer_on(page) is None
    assert re.search("Head start for (leo|you): 6 cards", without_name_tags(page))
    agrees.post(second)
    table = Series.objects.exclude(pk=lopsided.pk).get()
    assert table.options.shares[table.seat_of(leo.user.pk)] == 15


def test_nobody_else_can_and_no_handicap_past_the_limit(lopsided, mia, leo, outsider):
    invite = challenge(mia, leo).url

    assert outsider.post(f"{invite}even/", {"handicap": 6}).status_code == 404
    assert "12 cards at most" in mia.post(f"{invite}even/", {"handicap": 13}, follow=True).text
    assert Invite.objects.get().is_open


def test_asking_over_and_over_is_refused_and_leaves_the_last_offer(lopsided, mia, leo, monkeypatch):
    monkeypatch.setattr(challenges, "COUNTER_OFFERS", challenges.COUNTER_OFFERS._replace(most=1))
    second = mia.post(f"{challenge(mia, leo).url}even/", {"handicap": 6}).url

    assert mia.post(f"{second}even/", {"handicap": 5}).status_code == 429
    assert Invite.objects.open().get().handicap == 6
