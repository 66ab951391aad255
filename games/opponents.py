"""A player's record against everyone they have played: friends, strangers, guests and bots."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from django.contrib.auth import get_user_model
from django.db.models import Count, Q
from django.urls import reverse

from games.history import HeadToHead
from games.models import Match, Series
from games.rules.pairs import BOTH, other

Who: TypeAlias = int | str
"""A user's id, or a bot's level."""


class Opponent(NamedTuple):
    name: str
    record: HeadToHead
    matches_url: str


def records(user_id: int, only: Who | None = None) -> dict[Who, HeadToHead]:
    """The most played first. Deleted accounts cannot be told apart, and are left out."""
    results: dict[Who, Counter[bool | None]] = defaultdict(Counter)
    for seat in BOTH:
        theirs = f"series__player_{other(seat)}"
        matches = Match.objects.counted().filter(**{f"series__player_{seat}": user_id})
        if only is not None:
            matches = matches.filter(
                Q(series__bot_level=only) if isinstance(only, str) else Q(**{theirs: only})
            )
        rows = matches.values_list(theirs, "series__bot_level", "winner").annotate(Count("pk"))
        for person, level, winner, count in rows:
            if who := person or level:
                results[who][None if winner is None else winner == seat] += count
    in_order = sorted(results.items(), key=lambda item: (-item[1].total(), str(item[0])))
    return {who: HeadToHead(won[True], won[False], won[None]) for who, won in in_order}


def named(found: Iterable[tuple[Who, HeadToHead]]) -> list[Opponent]:
    found = list(found)
    users = get_user_model().objects.in_bulk([who for who, _ in found if isinstance(who, int)])
    opponents = []
    for who, record in found:
        if isinstance(who, str):
            name, query = Series(bot_level=who).names[1], {"against": who}
        elif user := users.get(who):
            name, query = str(user), {"opponent": user.get_username()}
        else:
            continue
        opponents.append(Opponent(name, record, reverse("history", query=query)))
    return opponents


def one(user_id: int, who: Who) -> Opponent | None:
    """None until the two have finished a match."""
    return next(iter(named(records(user_id, only=who).items())), None)


def at_table(series: Series, user_id: int | None) -> Opponent | None:
    """Whoever sat across from this user, if the user had a seat."""
    if user_id is None or (seat := series.seat_of(user_id)) is None:
        return None
    who = series.bot_level or (series.player_0_id, series.player_1_id)[other(seat)]
    return one(user_id, who) if who else None
