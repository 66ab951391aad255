"""Play with hints on is kept apart from the rest."""

import csv
import json

import pytest

from games.days import day_of
from games.history import profiles
from games.models import Round
from stats.days import Span
from stats.summaries import players
from tests.site.conftest import download, played, without_name_tags

NOTE = "Rounds with hints on"


@pytest.fixture
def match(mia, leo):
    """Mia had hints on in the first round, which was her quickest."""
    series, _ = played(mia, leo, 0, 0, 0, 0)
    Round.objects.update(duration_ms=40_000, reaction_0=None, reaction_1=None)
    Round.objects.filter(number=1).update(
        hinted_0=True, duration_ms=9_000, reaction_0=200, reaction_1=210
    )
    Round.objects.filter(number=2).update(reaction_0=900)
    return series.matches.get()


def test_the_profile_leaves_out_that_seats_times_and_says_so(match, mia, leo):
    mine, theirs = (profiles.of(each.user.pk).people for each in (mia, leo))

    assert (mine.record, mine.fastest.duration_ms, mine.reactions) == ((1, 0, 0), 40_000, [900])
    assert theirs.reactions == [210]
    assert NOTE in mia.get("/profile/").text
    assert NOTE not in leo.get("/profile/").text


def test_the_match_page_marks_the_round(match, leo):
    page = without_name_tags(leo.get(match.get_absolute_url()))

    assert page.count("had hints on") == page.count("mia had hints on") == 1


def test_the_exports_carry_it(match, mia, leo):
    [exported] = json.loads(download(mia, "/history/export.json"))["matches"]
    rows = [csv.DictReader(download(p, "/history/export.csv").splitlines()) for p in (mia, leo)]

    assert [each["hinted"] for each in exported["rounds"][:2]] == [[True, False], [False, False]]
    assert [next(row)["rounds_with_hints"] for row in rows] == ["1", "0"]


def test_a_hinted_seat_is_not_implausibly_quick(match, mia, leo):
    span = Span(*[day_of(match.started_at)] * 2)
    days = {day.player_id: day for day in players.player_days(span)}
    mine, theirs = days[mia.user.pk], days[leo.user.pk]

    assert (mine.implausible_rounds, mine.timed_rounds, mine.quickest_ms) == (0, 1, 900)
    assert theirs.implausible_rounds == 1
