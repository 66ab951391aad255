import json
import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from msgspec.structs import replace

from games import events
from games.live import codec
from games.models import Match, MatchEvent, Round, Series
from games.results import rebuilding, records
from games.rules.ruleset import Ruleset
from games.rules.score import Options
from games.series.opening import open_table
from games.table import commands as c
from games.table.results import Ending, MatchEnded, MatchResult, MatchStarted
from games.table.state import Phase
from games.table.terms import Level, Terms
from lobby.accounts.data.deletion import delete_account
from lobby.models import User
from practice.coach import bests, round_records
from practice.coach.report import ROUNDS_READ
from practice.coach.wording import card_label
from practice.models import CatchUp, RoundSummary
from practice.templatetags.coach import best_time
from tests.sim.pupils import Pupil
from tests.sim.simulation import Simulation
from tests.site.admin.conftest import act, listing, staff
from tests.site.conftest import PASSWORD, Person, download
from tests.support.positions import HandDriven


def play(person, pace=900, *, rounds=1, weakness="none", hinted=False, seed=0, **options):
    """A simulated player's rounds against the patient bot, each saved as a match of its own."""
    series = open_table(person.user.pk, Level.PATIENT, Options(**options))
    pupil = Pupil(pace, weakness=weakness)
    played = Simulation(pupil, Level.PATIENT, seed=seed, checked=False, **options).run(rounds)
    for number, record in enumerate(played, 1):
        at = 1_700_000_000_000 + 60_000 * Match.objects.count()
        ended = replace(record, at=at + 1, match=number, number=1, hinted=(hinted, False))
        result = MatchResult(record.result.winner, Ending.PLAYED)
        records.save(
            series.pk, [MatchStarted(0, at, number), ended, MatchEnded(0, at + 2, number, result)]
        )
    Series.objects.filter(pk=series.pk).update(closed_at=timezone.now())
    return series.matches.latest("number")


def sheet(person, match):
    return person.get(f"/t/{match.series_id}/after/?match={match.number}").text


def test_tips_lead_from_the_result_sheet_to_the_match_and_on_to_the_replay(mia):
    match = play(mia, 2_500, seed=2)

    assert re.search(rf'href="/history/{match.pk}/#coach">\d tips?<', sheet(mia, match))
    tips, helper = mia.get(match.get_absolute_url()).context["tips"], staff("view_match")
    assert 1 <= len(tips) <= 3
    for tip in tips:
        shown = json.loads(re.search(r'id="replay_tip"[^>]*>([^<]+)', mia.get(tip["url"]).text)[1])
        assert shown["caption"] == tip["words"]
        assert all(card_label(card) in tip["words"] for card in shown["marked"])
        assert "replay_tip" not in mia.get(tip["url"] + "nonsense").text
        assert "replay_tip" not in helper.get(tip["url"]).text
    assert "Your coach" not in helper.get(match.get_absolute_url()).text


def test_a_log_that_cannot_be_read_breaks_no_page(mia):
    match = play(mia)
    Round.objects.update(log={"format": 99})
    events.deliver()

    assert not MatchEvent.objects.exists()
    assert "#coach" not in sheet(mia, match)
    assert mia.get(match.get_absolute_url()).status_code == mia.get("/profile/").status_code == 200


def test_a_new_best_is_celebrated_but_not_in_a_first_match(mia):
    assert "new-best" not in sheet(mia, play(mia, 1_500))
    events.deliver()
    quicker = play(mia, 500)

    assert "Your fastest round yet" in sheet(mia, quicker)
    events.deliver()
    assert "Your fastest round yet" in sheet(mia, quicker)
    assert "Your quickest reactions yet" in mia.get(quicker.get_absolute_url()).text
    assert "new-best" not in sheet(mia, play(mia, 1_000))


@pytest.mark.parametrize(
    "unlike", [{"hinted": True}, {"handicap": -5}, {"rules": Ruleset(jokers=True)}]
)
def test_bests_compare_like_with_like(mia, unlike):
    play(mia, 1_500)

    assert "new-best" not in sheet(mia, play(mia, 400, **unlike))
    events.deliver()
    assert "new-best" in sheet(mia, play(mia, 700))


def test_the_profile_waits_for_enough_play_and_then_names_the_weakness(mia):
    play(mia, rounds=3, weakness="aces and kings")
    page = mia.get("/profile/").text
    assert "still getting to know you" in page
    assert "/play/twin/" not in page

    play(mia, rounds=15, weakness="aces and kings", seed=1)
    events.deliver()
    page = mia.get("/profile/").text
    assert "Aces and kings take you a little longer" in page
    assert "/play/twin/" in page


def test_hinted_and_voided_rounds_feed_nothing(mia):
    play(mia, hinted=True)
    voided = play(mia)
    events.deliver()
    assert round_records.latest_timings(mia.user.pk)

    Match.objects.filter(pk=voided.pk).update(voided_at=timezone.now())
    assert round_records.latest_timings(mia.user.pk) == bests.of(mia.user.pk) == []


@pytest.mark.slow
def test_older_rounds_are_summarised_once_and_an_old_best_is_kept(mia):
    fastest = play(mia, 300)
    play(mia, 1_500, rounds=ROUNDS_READ + 15)
    MatchEvent.objects.all().delete()

    assert fastest.rounds.get().get_absolute_url() == bests.of(mia.user.pk)[0].bests[0].url
    assert ROUNDS_READ < RoundSummary.objects.count() <= ROUNDS_READ + 6
    mia.get("/profile/")
    with CaptureQueriesContext(connection) as queries:
        mia.get("/profile/")
    assert not any('"log"' in query["sql"] or "INSERT" in query["sql"] for query in queries)


def test_the_twin_is_refused_until_there_is_enough_play(mia):
    for visitor in mia, Client():
        assert "learn your speed" in visitor.post("/play/twin/").text
    assert not Series.objects.exists()


@pytest.mark.slow
def test_a_twin_keeps_its_name_and_times_through_a_rematch_and_has_a_line_of_its_own(mia):
    play(mia, rounds=12)
    table_url = mia.post("/play/twin/", {"rounds": 1, "jokers": "on"}).url
    series = Series.objects.get(bot_level="twin")
    assert series.options.rules == Ruleset(1, jokers=True)
    assert "Twin bot" in mia.get(table_url).text
    assert 'name="level"' not in mia.get(table_url).text

    game = HandDriven()
    game.table = rebuilding.rebuild(series.pk, round(series.created_at.timestamp() * 1000))
    reflexes = game.table.seats[1].reflexes
    game.join(0)
    game.do(c.Ready(0))
    game.wait_for(Phase.PLAYING)
    game.do(c.Resign(0))
    game.do(c.Rematch(0, Terms(rounds=3, level=Level.FIERCE)))
    game.wait_for(Phase.PLAYING)
    assert game.view().terms == Terms(rounds=3)
    assert codec.decode(codec.encode(game.table)).seats[1].reflexes == reflexes
    game.do(c.Resign(0))
    records.save(series.pk, game.table.unsaved)

    assert [match.names[1] for match in series.matches.all()] == ["Twin bot"] * 2
    assert " bot<" not in sheet(mia, series.matches.first())
    assert mia.get("/").context["level"] == Level.PATIENT
    assert list(mia.get("/profile/").context["bots"].by_level) == [Level.PATIENT, "twin"]
    assert "Twin bot" in mia.get("/history/opponents/").text
    assert mia.get("/history/?against=twin").text.count('href="/history/') >= 2
    boss = Person("boss", is_staff=True, is_superuser=True)
    assert "Twin" not in boss.get("/admin/stats/fairness/").text
    assert boss.get(listing(Match), {"opponent": "twin"}).context["cl"].result_count == 2


def test_summaries_are_downloaded_listed_and_deleted_with_the_account(mia):
    play(mia)
    round_records.latest_timings(mia.user.pk)
    row, viewer = RoundSummary.objects.get(), staff("view_roundsummary")

    [exported] = json.loads(download(mia, "/accounts/data.json"))["round_summaries"]
    assert [list(card.values()) for card in exported["cards"]] == row.timings
    assert viewer.get(f"{listing(RoundSummary)}{row.pk}/change/").status_code == 200
    assert str(row) in viewer.get(listing(RoundSummary), {"q": "mia"}).text
    assert b"mia" in act(viewer, "export_csv", row).getvalue()
    delete_account(mia.user)
    assert not RoundSummary.objects.exists()
    assert not CatchUp.objects.exists()


def test_a_guest_brings_their_rounds_to_an_account(mia):
    guest = Client()
    guest.post("/play/bot/")
    guest.user = User.objects.get(is_guest=True)
    round_records.catch_up(mia.user.pk)
    play(guest)
    MatchEvent.objects.all().delete()  # As if from before the coach.
    play(guest, seed=1)
    events.deliver()

    guest.post("/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"})
    assert round_records.of(mia.user.pk).count() == 1
    guest.get("/profile/")
    assert round_records.of(mia.user.pk).count() == 2


@pytest.mark.parametrize(
    ("ms", "shown"), [(40_890, "40.89\N{NO-BREAK SPACE}s"), (129_040, "2:09.04")]
)
def test_a_best_of_over_a_minute_is_in_minutes(ms, shown):
    assert best_time(ms) == shown
