"""The commonest record, a new round of a match in play, written for many tables at once."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction

from games.models import Match, Round, Series
from games.results import records
from games.rules.score import tally
from games.table.results import RoundEnded


def save(ended: Sequence[tuple[str, RoundEnded]]) -> list[bool]:
    """Each comes with its table's id. Gives which were saved. Any other is for `records.save`."""
    try:
        saved = _save(dict(ended))
    except Exception as error:
        if not records.would_recur(error):
            raise
        saved = {}
    return [saved.get(table_id) is record for table_id, record in ended]


@transaction.atomic
def _save(ended: dict[str, RoundEnded]) -> dict[str, RoundEnded]:
    # The same lock as `records.save` takes. In one order, so that two batches cannot deadlock.
    tables = Series.objects.select_for_update().filter(pk__in=ended).order_by("pk")
    found = tables.values_list("pk", "closed_at")
    in_play = Match.objects.filter(series__in=[pk for pk, closed in found if not closed], ending="")
    winners: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    for pk, table, number, round_, winner in in_play.order_by().values_list(
        "pk", "series", "number", "rounds__number", "rounds__winner"
    ):
        if ended[str(table)].match == number:
            winners[str(table), pk].update({round_: winner} if round_ else {})

    saved, rows, by_score = {}, [], defaultdict(list)
    for (table_id, match_id), so_far in winners.items():
        if (record := ended[table_id]).number not in so_far:
            saved[table_id] = record
            rows.append(records.round_row(Match(pk=match_id), record))
            by_score[tally([*so_far.values(), record.result.winner])].append(match_id)
    Round.objects.bulk_create(rows)
    for (first, second), match_ids in by_score.items():
        Match.objects.filter(pk__in=match_ids).update(score_0=first, score_1=second)
    return saved
