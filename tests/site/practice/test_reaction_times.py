"""A player who never taps in under half a second is never told that they did."""

import re

import pytest
from asgiref.sync import async_to_sync
from msgspec.structs import replace

from games import events
from games.history import profiles
from games.models import Round
from games.results import records
from games.series.opening import open_table
from games.table.results import Ending, MatchEnded, MatchResult, MatchStarted
from games.table.terms import Level
from practice.coach import bests, retiming, round_records
from practice.models import RoundSummary
from stats.models import PlayerDay
from stats.summaries.day_cache import refresh
from tests.sim.player import Intent, Person, Player
from tests.sim.simulation import Simulation

HALF_A_SECOND = range(499, 562)
"""A stamp is rounded to a millisecond."""


class Steady(Player):
    def _intend(self, move, share):
        self._intent = Intent(self.world.now + self.world.rng.uniform(500, 560), move)
        self.world.at(self._intent.due, self._tap, self._intent)


def play(person, rounds, jitter_ms=0):
    """On a 300 ms link. Each round is saved as a match of its own."""
    link = Person(round_trip_ms=300, jitter_ms=jitter_ms)
    sim = Simulation(link, Level.PATIENT, seed=1, checked=False)
    sim.players[0] = Steady(sim.world, link)
    series = open_table(person.user.pk, Level.PATIENT)
    for number, record in enumerate(sim.run(rounds), 1):
        at, result = 1_700_000_000_000 + 60_000 * number, MatchResult(0, Ending.PLAYED)
        ended = replace(record, at=at + 1, match=number, number=1)
        records.save(
            series.pk, [MatchStarted(0, at, number), ended, MatchEnded(0, at + 2, number, result)]
        )
    events.deliver()


def as_an_earlier_release_left_it():
    Round.objects.update(reaction_0=210, timed_as_shown=None)
    RoundSummary.objects.update(reaction_ms=210)


def figures(person):
    """From the rounds, the profile, the best and the dashboard."""
    refresh()
    return {
        *Round.objects.values_list("reaction_0", flat=True),
        *profiles.of(person.user.pk).bots.reactions,
        bests.of(person.user.pk)[0].bests[1].ms,
        PlayerDay.objects.get().quickest_ms,
    }


def retime():
    while rounds := retiming.next_batch():
        retiming.store(rounds)


@pytest.mark.slow
@pytest.mark.parametrize("jitter_ms", [0, 20])
def test_a_slow_link_flatters_no_figure(mia, jitter_ms):
    play(mia, 12, jitter_ms)

    assert figures(mia) <= set(range(499, 600))
    assert re.search(r"quickest reactions</a></dt><dd>0\.5\d", mia.get("/profile/").text)


def test_every_card_is_timed_from_when_it_showed(mia):
    play(mia, 5)

    assert {timing.ms for timing in round_records.latest_timings(mia.user.pk)} <= set(HALF_A_SECOND)


@pytest.mark.django_db(transaction=True)
def test_the_job_puts_stored_figures_right(mia, monkeypatch):
    monkeypatch.setattr(retiming, "BATCH", 2)
    monkeypatch.setattr(retiming, "REST_S", 0)
    play(mia, 5)
    right = figures(mia)
    as_an_earlier_release_left_it()
    assert figures(mia) == {210}

    async_to_sync(retiming.retime_some)()

    assert figures(mia) == right
    assert PlayerDay.objects.get().implausible_rounds == 0
    assert retiming.next_batch() == []


def test_a_round_that_was_never_summarised_can_become_the_best(mia):
    play(mia, 5)
    best = bests.of(mia.user.pk)[0].bests[1]
    RoundSummary.objects.filter(reaction_ms=best.ms).delete()
    as_an_earlier_release_left_it()

    retime()

    assert bests.of(mia.user.pk)[0].bests[1].ms == best.ms


def test_a_summary_made_before_the_job_has_come_is_right(mia):
    play(mia, 2)
    as_an_earlier_release_left_it()
    RoundSummary.objects.all().delete()

    assert bests.of(mia.user.pk)[0].bests[1].ms in HALF_A_SECOND


@pytest.mark.parametrize("log", [{"format": 99}, {"format": 1}])
def test_a_log_that_cannot_be_read_holds_up_no_other(mia, log):
    play(mia, 2)
    as_an_earlier_release_left_it()
    Round.objects.filter(match__number=2).update(log=log)

    retime()

    assert Round.objects.get(match__number=1).reaction_0 in HALF_A_SECOND
