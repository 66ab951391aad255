"""Records that are saved together end up as they would one at a time."""

import pytest
from msgspec.structs import replace

from games.models import Match, MatchEvent, Rating, RefusedRecord, Round, Series
from games.results import records
from games.table.results import Ending, MatchEnded, MatchResult, MatchStarted, RoundEnded
from tests.site.conftest import played

pytestmark = pytest.mark.postgresql


def next_round(mia, leo, *winners):
    """A table's id, and the record of its last round, which alone is not saved."""
    series, game = played(mia, leo, *winners[:-1])
    record = game.win_rounds(winners[-1]).table.unsaved[-1]
    assert isinstance(record, RoundEnded)
    return str(series.pk), record


def stored(table_id):
    rounds = Round.objects.filter(match__series=table_id).order_by("number")
    fields = [f.name for f in Round._meta.concrete_fields if f.name not in ("id", "match")]
    return list(rounds.values(*fields, "match__score_0", "match__score_1"))


def test_many_tables_take_a_few_queries(mia, leo, django_assert_max_num_queries):
    ended = [next_round(mia, leo, *winners) for winners in [(0,), (1,), (0, 1), (1, 0)] * 2]

    with django_assert_max_num_queries(8):
        assert records.save_or_set_aside([(pk, [record]) for pk, record in ended]) == [None] * 8

    for table_id, record in ended:
        together = stored(table_id)
        Round.objects.filter(match__series=table_id, number=record.number).delete()
        Series.objects.get(pk=table_id).matches.update(score_0=0, score_1=0)
        records.save(table_id, [record])
        assert together == stored(table_id)


def test_many_ends_and_rematches_take_a_few_queries_and_are_rated_in_turn(
    mia, leo, django_assert_max_num_queries
):
    batch = []
    for table_id, last in (next_round(mia, leo, 0, 0, 0) for _ in range(4)):
        end = MatchEnded(0, last.at, 1, MatchResult(0, Ending.RESIGNED))
        batch.append((table_id, [last, end, MatchStarted(0, last.at, 2)]))

    with django_assert_max_num_queries(12):
        records.save_all(batch)
    records.save_all(batch)

    matches = Match.objects.values_list("number", "ending", "winner", "score_0")
    assert sorted(matches) == [(1, "resigned", 0, 3)] * 4 + [(2, "", None, 0)] * 4
    ratings = Rating.objects.filter(player=mia.user).order_by("pk")
    assert [rating.matches for rating in ratings] == [1, 2, 3, 4]
    assert MatchEvent.objects.filter(listener="coach").count() == 4


@pytest.mark.parametrize("oddity", ["saved", "deleted", "refused", "contradicted"])
def test_a_round_that_cannot_be_added_holds_up_no_other(mia, leo, oddity):
    first, (table_id, record), last = (next_round(mia, leo, 0, 1) for _ in range(3))
    match oddity:
        case "saved":
            records.save(table_id, [record])
        case "deleted":
            Series.objects.filter(pk=table_id).delete()
        case "refused":
            record = replace(record, number=99)
        case "contradicted":
            record = replace(record, number=1)
    before = stored(table_id)

    errors = records.save_or_set_aside(
        [(pk, [each]) for pk, each in (first, (table_id, record), last)]
    )

    assert list(map(bool, errors)) == [False, oddity == "contradicted", False]
    assert stored(table_id) == before
    assert len(stored(first[0])) == len(stored(last[0])) == 2
    assert RefusedRecord.objects.count() == (oddity == "refused")


def test_a_round_that_is_in_one_batch_twice_counts_once(mia, leo):
    table_id, record = next_round(mia, leo, 0, 1)

    records.save_all([(table_id, [record])] * 2)

    assert Series.objects.get().matches.get().score == (1, 1)
    assert Round.objects.count() == 2
