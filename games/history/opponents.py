"""A player's record against everyone they have played: friends, strangers, guests and bots."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.urls import reverse
from django.utils.translation import gettext

from games.history import stored_totals
from games.history.totals import Outcome, Totals, Who
from games.models import Match, Series
from games.names import FORMER, FORMER_PLAYER
from games.rules.pairs import other


class HeadToHead(NamedTuple):
    won: int
    lost: int
    drawn: int

    @property
    def matches(self) -> int:
        return self.won + self.lost + self.drawn

    @classmethod
    def of(cls, outcomes: Counter[Outcome]) -> "HeadToHead":
        return cls(outcomes[Outcome.WON], outcomes[Outcome.LOST], outcomes[Outcome.DRAWN])


NO_RECORD = HeadToHead(0, 0, 0)


class Opponent(NamedTuple):
    who: Who
    name: str
    record: HeadToHead
    user: AbstractBaseUser | None

    @property
    def is_bot(self) -> bool:
        return isinstance(self.who, str)

    @property
    def url(self) -> str:
        """Former players cannot be told apart, so they have no story."""
        return self.matches_url if self.who == FORMER else reverse("rivalry", args=[self.who])

    @property
    def matches_url(self) -> str:
        if self.is_bot:
            return reverse("history", query={"against": self.who})
        name = self.user.get_username() if self.user else FORMER_PLAYER
        return reverse("history", query={"opponent": name})


def records(user_id: int, only: Collection[Who] | None = None) -> dict[Who, HeadToHead]:
    if only is not None and not only:
        return {}
    return records_in(stored_totals.totals_of(user_id, with_results=False), only)


def records_in(totals: Totals, only: Collection[Who] | None) -> dict[Who, HeadToHead]:
    """The most played first.

    Matches played under aliases are left out: they would show whose the alias was.
    """
    outcomes: dict[Who, Counter[Outcome]] = defaultdict(Counter)
    for kind, matches in totals.counted():
        if kind.opponent and (only is None or kind.opponent in only):
            outcomes[kind.opponent][kind.outcome] += matches
    found = [(who, HeadToHead.of(counts)) for who, counts in outcomes.items()]
    return dict(sorted(found, key=lambda item: (-item[1].matches, str(item[0]))))


def latest_matches(totals: Totals) -> dict[int, int]:
    """By person, the id of the last match dealt with them under real names. The latest first."""
    places: dict[int, int] = {}
    for kind, found in totals.kinds.items():
        if isinstance(who := kind.opponent, int) and who != FORMER:
            places[who] = max(found[-1], places.get(who, 0))
    return {
        who: totals.match_ids[places[who]] for who in sorted(places, key=places.__getitem__)[::-1]
    }


def tables_of(matches: dict[int, int]) -> dict[int, UUID]:
    """The same, with each match's table."""
    rows = Match.objects.filter(pk__in=matches.values()).values_list("pk", "series")
    tables = dict(rows) if matches else {}
    return {who: tables[pk] for who, pk in matches.items()}


def named(found: Iterable[tuple[Who, HeadToHead]]) -> list[Opponent]:
    found = list(found)
    users = get_user_model().objects.in_bulk([who for who, _ in found if isinstance(who, int)])
    opponents = []
    for who, record in found:
        if isinstance(who, str):
            opponents.append(Opponent(who, Series(bot_level=who).names[1], record, None))
        elif who == FORMER:
            opponents.append(Opponent(who, gettext(FORMER_PLAYER), record, None))
        elif user := users.get(who):
            opponents.append(Opponent(who, str(user), record, user))
    return opponents


def one_in(totals: Totals, who: Who) -> Opponent | None:
    """None until the two have finished a match."""
    return next(iter(named(records_in(totals, only=[who]).items())), None)


def in_match(match: Match, user_id: int | None) -> Opponent | None:
    """This user's opponent in a match. None for an onlooker, and under aliases."""
    series = match.series
    if user_id is None or not series.is_named or (seat := series.seat_of(user_id)) is None:
        return None
    who = match.bot_level or (series.player_0_id, series.player_1_id)[other(seat)]
    return one_in(stored_totals.totals_of(user_id, with_results=False), who) if who else None
