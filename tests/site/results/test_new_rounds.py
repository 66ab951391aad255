"""Rounds that are saved together end up as they would one at a time."""

import pytest
from django.utils import timezone
from msgspec.structs import replace

from games.models import Round, Series
from games.results import new_rounds, records
from games.table.results import RoundEnded
from tests.site.conftest import played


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
        assert new_rounds.save(ended) == [True] * 8

    for table_id, record in ended:
        together = stored(table_id)
        Round.objects.filter(match__series=table_id, number=record.number).delete()
        Series.objects.get(pk=table_id).matches.update(score_0=0, score_1=0)
        records.save(table_id, [record])
        assert together == stored(table_id)


@pytest.mark.parametrize("oddity", ["saved", "closed", "deleted", "another match", "refused"])
def test_anything_unusual_is_left_untouched(mia, leo, oddity):
    table_id, record = next_round(mia, leo, 0, 1)
    series = Series.objects.filter(pk=table_id)
    match oddity:
        case "saved":
            records.save(table_id, [record])
        case "closed":
            series.update(closed_at=timezone.now())
        case "deleted":
            series.delete()
        case "another match":
            record = replace(record, match=2)
        case "refused":
            record = replace(record, number=99)
    before = stored(table_id)

    assert new_rounds.save([(table_id, record)]) == [False]
    assert stored(table_id) == before
