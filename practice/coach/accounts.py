"""Keeps the coach's records in step with an account. Deleting one deletes its summaries."""

from typing import Any

from django.db.models import Q

from games.models import Series
from games.names import TWIN
from games.rules.reactions import Timing
from lobby.accounts.extensions import Extension
from lobby.models import User
from practice.models import CatchUp, RoundSummary


def export(user: User) -> dict[str, Any]:
    rows = RoundSummary.objects.filter(player=user).order_by("ended_at", "pk")
    columns = "round__match__series", "round__match__number", "round__number"
    twins = Series.objects.filter(player_0=user, bot_level=TWIN).order_by("created_at")
    return {
        "round_summaries": [
            {
                "series": series,
                "match": match,
                "round": number,
                "round_ms": round_ms,
                "reaction_ms": reaction_ms,
                "cards": timings and [dict(zip(Timing._fields, e, strict=True)) for e in timings],
            }
            for series, match, number, round_ms, reaction_ms, timings in rows.values_list(
                *columns, "round_ms", "reaction_ms", "timings"
            )
        ],
        "twins": [{"series": twin.pk, "reflexes": twin.reflexes} for twin in twins],
    }


def move(guest: User, account: User) -> None:
    """Moves the summaries of seats that are now the account's, so not from matches against it."""
    moved = Q(seat=0, round__match__series__player_0=account) | Q(
        seat=1, round__match__series__player_1=account
    )
    RoundSummary.objects.filter(moved, player=guest).update(player=account)
    CatchUp.objects.filter(player=account).delete()  # The guest may bring older rounds.


EXTENSION = Extension(export, move)
