"""Puts right the reaction times that 0.2.0 and earlier stored, and the bests made from them.

They timed a card in a run from when the one before had landed, which flattered a slow link.
"""

import asyncio

from django.db import transaction

from games.models import Round
from practice.coach import round_records
from practice.models import CatchUp, RoundSummary
from realtime import db

BATCH = 50
BATCHES_A_TURN = 12
REST_S = 0.25
"""Replaying logs takes the CPU from the tables in play."""


async def retime_some() -> None:
    for _ in range(BATCHES_A_TURN):
        if not (rounds := await db.read(next_batch)):
            return
        await db.write(store, rounds)
        await asyncio.sleep(REST_S)


def next_batch() -> list[Round]:
    """The newest first, since those are what a profile shows."""
    waiting = Round.objects.filter(timed_as_shown=None).order_by("-pk")
    rounds = list(waiting.prefetch_related("match__series")[:BATCH])
    for round_ in rounds:
        round_.time_reactions()
    return rounds


@transaction.atomic
def store(rounds: list[Round]) -> None:
    Round.objects.bulk_update(rounds, ["reaction_0", "reaction_1", "timed_as_shown"])
    by_id = {round_.pk: round_ for round_ in rounds}
    rows = list(RoundSummary.objects.filter(round__in=by_id).defer("timings"))
    for row in rows:
        row.reaction_ms = round_records.best_candidates(by_id[row.round_id], row.seat)[
            "reaction_ms"
        ]
    RoundSummary.objects.bulk_update(rows, ["reaction_ms"])
    # A round that was never summarised may now be a player's best.
    tables = [round_.match.series for round_ in rounds]
    players = {player for each in tables for player in (each.player_0_id, each.player_1_id)}
    CatchUp.objects.filter(player__in=players).delete()
