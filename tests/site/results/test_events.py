"""Other apps hear of a match's end exactly once."""

import pytest
from django.db import OperationalError
from django.utils import timezone

from games import events
from games.models import MatchEvent
from games.results import records
from games.table import commands as c
from lobby.models import Tally
from tests.site.conftest import played

pytestmark = pytest.mark.postgresql


@pytest.fixture
def heard(monkeypatch):
    matches = []
    monkeypatch.setattr(events, "listeners", {"test": matches.append})
    return matches


@pytest.mark.parametrize(
    ("winners", "then"), [((0, 0, 0, 0), None), ((), c.Resign(0)), ((1,), c.Close())]
)
def test_every_kind_of_ending_is_heard_once_however_often_it_is_saved(
    mia, leo, heard, winners, then
):
    series, game = played(mia, leo, *winners, then=then)

    for _ in range(2):
        records.save(series.pk, game.table.unsaved)
        events.deliver()

    assert heard == [series.matches.get()]
    assert heard[0].ending


def test_matches_that_wait_together_are_heard_in_order(mia, leo, heard, monkeypatch):
    monkeypatch.setattr(events, "BATCH", 2)
    ended = [played(mia, leo, then=c.Resign(0))[0].matches.get() for _ in range(3)]

    assert (events.deliver(), heard) == (True, ended[:2])
    assert (events.deliver(), heard) == (False, ended)


def test_a_match_in_play_is_no_event(mia, leo, heard):
    played(mia, leo, 0)

    events.deliver()

    assert heard == []


def test_a_listener_that_fails_writes_nothing_holds_up_no_other_and_is_tried_again(mia, leo, heard):
    tries = []

    def flaky(match):
        Tally.objects.create(key=f"try {len(tries)}", expires_at=timezone.now())
        tries.append(match)
        if len(tries) == 1:
            raise OperationalError("no such column")

    events.on_match_end("flaky", flaky)
    played(mia, leo, then=c.Resign(0))
    events.deliver()
    assert (len(heard), Tally.objects.count()) == (1, 0)
    assert MatchEvent.objects.get().failures == 1

    MatchEvent.objects.update(due_at=timezone.now())
    events.deliver()

    assert (len(heard), Tally.objects.get().key, MatchEvent.objects.count()) == (1, "try 1", 0)


def test_an_event_waits_for_a_version_that_has_its_listener(mia, leo, heard):
    played(mia, leo, then=c.Resign(0))
    events.listeners.clear()

    events.deliver()

    assert MatchEvent.objects.count() == 1


def test_a_match_that_a_listener_does_not_want_costs_no_row(mia, leo, heard):
    events.on_match_end("wins of seat 0", heard.append, only_if=lambda match: match.winner == 0)
    del events.listeners["test"]

    played(mia, leo, then=c.Resign(0))
    assert not MatchEvent.objects.exists()
    series, _ = played(mia, leo, then=c.Resign(1))
    events.deliver()

    assert heard == [series.matches.get()]
