"""A player's record against everyone they have played: friends, strangers, guests and bots."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple, TypeAlias

from django.contrib.auth import get_user_model
from django.db.models import Count, Q
from django.urls import reverse

from games.models import Match, Series
from games.models.matches import has_standard_rules, term
from games.rules.pairs import BOTH, other

Who: TypeAlias = int | str
"""A user's id, or a bot's level."""


class HeadToHead(NamedTuple):
    won: int
    lost: int
    drawn: int

    @property
    def matches(self) -> int:
        return self.won + self.lost + self.drawn


class Records(NamedTuple):
    standard: HeadToHead
    house_rules: HeadToHead

    @property
    def matches(self) -> int:
        return self.standard.matches + self.house_rules.matches


NO_RECORDS = Records(HeadToHead(0, 0, 0), HeadToHead(0, 0, 0))


class Opponent(NamedTuple):
    name: str
    records: Records
    matches_url: str


def records(user_id: int, only: Collection[Who] | None = None) -> dict[Who, Records]:
    """The most played first.

    Deleted accounts cannot be told apart, and are left out. So are matches played under aliases,
    which would show whose the alias was.
    """
    results: dict[Who, Counter[tuple[bool, bool | None]]] = defaultdict(Counter)
    for seat in BOTH:
        theirs = f"series__player_{other(seat)}"
        matches = Match.objects.counted().filter(**{f"series__player_{seat}": user_id})
        matches = matches.filter(series__uses_aliases=False)
        matches = matches.annotate(level=term("bot_level"), standard=has_standard_rules())
        if only is not None:
            people = Q(**{f"{theirs}__in": [who for who in only if isinstance(who, int)]})
            matches = matches.filter(people | Q(level__in=[w for w in only if isinstance(w, str)]))
        rows = matches.values_list(theirs, "level", "standard", "winner").annotate(Count("pk"))
        for person, level, standard, winner, count in rows:
            if who := person or level:
                results[who][standard, None if winner is None else winner == seat] += count
    in_order = sorted(results.items(), key=lambda item: (-item[1].total(), str(item[0])))
    return {who: Records(_record(won, True), _record(won, False)) for who, won in in_order}


def named(found: Iterable[tuple[Who, Records]]) -> list[Opponent]:
    found = list(found)
    users = get_user_model().objects.in_bulk([who for who, _ in found if isinstance(who, int)])
    opponents = []
    for who, against in found:
        if isinstance(who, str):
            name, query = Series(bot_level=who).names[1], {"against": who}
        elif user := users.get(who):
            name, query = str(user), {"opponent": user.get_username()}
        else:
            continue
        opponents.append(Opponent(name, against, reverse("history", query=query)))
    return opponents


def one(user_id: int, who: Who) -> Opponent | None:
    """None until the two have finished a match."""
    return next(iter(named(records(user_id, only=[who]).items())), None)


def in_match(match: Match, user_id: int | None) -> Opponent | None:
    """Whoever sat across from this user, if the user had a seat and was told who it was."""
    series = match.series
    if user_id is None or series.uses_aliases or (seat := series.seat_of(user_id)) is None:
        return None
    who = match.bot_level or (series.player_0_id, series.player_1_id)[other(seat)]
    return one(user_id, who) if who else None


def _record(results: Counter[tuple[bool, bool | None]], standard: bool) -> HeadToHead:
    return HeadToHead(*(results[standard, won] for won in (True, False, None)))
