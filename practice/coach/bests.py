"""Personal bests. Each is compared only under the same rules for which card goes on which."""

from enum import StrEnum
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from games import wording
from games.models import Match
from games.rules.ruleset import Ruleset
from games.table.results import Ending
from practice.coach import round_records
from practice.models import RoundSummary

MIN_GAIN_MS = 10
"""Times are shown in hundredths of a second, and a new best must look like one."""


class Kind(StrEnum):
    """The values are fields of `RoundSummary`."""

    ROUND = "round_ms"
    REACTION = "reaction_ms"


class Best(NamedTuple):
    kind: Kind
    ms: int
    url: str
    """The round's replay."""


class Bests(NamedTuple):
    house_rules: list[str]
    bests: list[Best]


def of(user_id: int) -> list[Bests]:
    """The standard rules first."""
    round_records.catch_up(user_id)
    played = RoundSummary.objects.filter(player=user_id).values_list("same_rank", "jokers")
    found = []
    for same_rank, jokers in sorted(played.distinct()):
        rules = Ruleset(same_rank=same_rank, jokers=jokers)
        rows = _under(user_id, rules)
        if bests := [best for kind in Kind if (best := _best(rows, kind))]:
            found.append(Bests(wording.house_rules(rules), bests))
    return found


def set_in(match: Match, seat: int, user_id: int) -> list[Best]:
    """The bests that this match set and still holds. Its summaries may not exist yet."""
    if match.voided_at or match.ending == Ending.ABANDONED:
        return []
    round_records.catch_up(user_id)
    rounds = list(match.rounds.defer("log"))
    others = _under(user_id, match.options.rules).exclude(round__match=match)
    if not others.filter(ended_at__lte=match.started_at).exists():
        return []
    found = []
    for kind in Kind:
        own = [
            Best(kind, ms, round_.get_absolute_url())
            for round_ in rounds
            if (ms := round_records.best_candidates(round_, seat)[kind]) is not None
        ]
        if own and (old := _best(others, kind)) and min(own).ms <= old.ms - MIN_GAIN_MS:
            found.append(min(own))
    return found


def _under(user_id: int, rules: Ruleset) -> QuerySet[RoundSummary]:
    # As lists, because SQLite uses no index for a bare `NOT jokers`.
    return round_records.of(user_id).filter(
        same_rank__in=[rules.same_rank], jokers__in=[rules.jokers]
    )


def _best(rows: QuerySet[RoundSummary], kind: Kind) -> Best | None:
    in_order = rows.filter(**{f"{kind}__isnull": False}).order_by(kind.value)
    if (row := in_order.values_list(kind.value, "round__match", "round__number").first()) is None:
        return None
    return Best(kind, row[0], reverse("replay", args=row[1:]))
