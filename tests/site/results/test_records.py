import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from games.models import Match, Round, Series
from games.results import rebuilding, records
from games.rules.log import replay
from games.table import commands as c
from games.table.state import Phase
from tests.site.conftest import played
from tests.support.positions import position

pytestmark = pytest.mark.postgresql


def test_saving_the_same_records_twice_changes_nothing(mia, leo):
    series, game = played(mia, leo, 0, 1, 0, 0, 0)
    before = list(Match.objects.values()), list(Round.objects.values())

    records.save(series.pk, game.table.unsaved)

    assert (list(Match.objects.values()), list(Round.objects.values())) == before
    match = Match.objects.get()
    assert (match.score, match.winner, match.ending) == ((4, 1), 0, "played")


def test_every_saved_log_replays_to_its_saved_result(mia, leo):
    played(mia, leo, 0, 1, 0, 1, 0, 1)

    assert Round.objects.count() == 6
    for round_ in Round.objects.all():
        *_, (_, end) = replay(round_.read_log())
        assert (end.winner, end.left, end.flips) == (
            round_.winner,
            round_.result.left,
            round_.flips,
        )


def test_a_late_race_is_added_to_its_round_and_never_taken_away(mia, leo):
    series, game = played(mia, leo)
    game.set_cards(position("7H", "8S | QD", "9C"))
    game.play(0, "7H", 0)
    without_race = game.table.unsaved
    game.play(1, "9C", 0, on="8S", stamp=game.now + 9)

    for batch in (without_race, game.table.unsaved, without_race):
        records.save(series.pk, batch)

    round_ = Round.objects.get()
    assert (round_.races, round_.closest_ms, len(round_.read_log().races)) == (1, 9, 1)


@pytest.mark.parametrize(("ms", "shown"), [(9, "9"), (0, "&lt;1")])
def test_a_matchs_page_never_shows_a_race_as_a_tie(mia, leo, ms, shown):
    played(mia, leo, 0, 0, 0, 0)
    Round.objects.update(races=1, closest_ms=ms)

    page = mia.get(Match.objects.get().get_absolute_url()).text

    assert f"closest {shown}&nbsp;ms" in page


@pytest.mark.parametrize(
    ("winners", "phase", "round_"),
    [((), Phase.PAUSED, 1), ((0, 1), Phase.PAUSED, 3), ((1, 1, 1, 1), Phase.OVER, 4)],
)
def test_a_table_is_rebuilt_with_its_score(mia, leo, winners, phase, round_):
    series, game = played(mia, leo, *winners)

    table = rebuilding.rebuild(series.pk, round(series.created_at.timestamp() * 1000) + game.now)

    assert (table.phase, table.round, table.deal) == (phase, round_, None)
    for field in ("rounds", "series", "result", "match"):
        assert getattr(table, field) == getattr(game.table, field)
    assert table.version > game.table.version


def test_a_closed_table_stays_closed_with_its_match_abandoned(mia, leo):
    series, game = played(mia, leo, 0)
    game.do(c.Close())

    records.save(series.pk, game.table.unsaved)

    assert rebuilding.rebuild(series.pk, 10**13).is_finished
    match = Match.objects.get()
    assert (match.ending, match.winner, match.score) == ("abandoned", None, (1, 0))


@pytest.mark.parametrize(
    "write",
    [
        lambda series: Series.objects.update(player_1=series.player_0),
        lambda series: Series.objects.update(bot_level="casual"),
        lambda series: Series.objects.update(handicap=13),
        lambda series: Series.objects.update(best_of=2),
        lambda series: series.matches.create(number=2, started_at=timezone.now()),
        lambda series: Match.objects.update(winner=0),
        lambda series: Match.objects.update(ended_at=timezone.now(), ending="resigned"),
        lambda series: Match.objects.update(ended_at=timezone.now(), ending="abandoned", winner=1),
        lambda series: Round.objects.update(number=1),
        lambda series: Round.objects.update(winner=1),
    ],
)
def test_the_database_refuses_a_record_that_cannot_be(mia, leo, write):
    series, _ = played(mia, leo, 0, 0)

    with pytest.raises(IntegrityError), transaction.atomic():
        write(series)
