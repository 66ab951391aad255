"""A player's record against everyone they have played: friends, strangers, guests and bots."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.urls import reverse
from django.utils.translation import gettext

from games.history import stored_totals
from games.history.totals import Outcome, Totals, Who
from games.models import Match, Series
from games.names import FORMER, FORMER_PLAYER
from games.rules.pairs import other
from games.rules.ruleset import STANDARD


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
    user: AbstractBaseUser | None
    is_bot: bool


def records(user_id: int, only: Collection[Who] | None = None) -> dict[Who, Records]:
    if only is not None and not only:
        return {}
    return records_in(stored_totals.totals_of(user_id, with_results=False), only)


def records_in(totals: Totals, only: Collection[Who] | None) -> dict[Who, Records]:
    """The most played first.

    Matches played under aliases are left out: they would show whose the alias was.
    """
    standard: dict[Who, Counter[Outcome]] = defaultdict(Counter)
    house_rules: dict[Who, Counter[Outcome]] = defaultdict(Counter)
    for kind, matches in totals.counted():
        if kind.opponent and (only is None or kind.opponent in only):
            outcomes = standard if kind.rules == STANDARD else house_rules
            outcomes[kind.opponent][kind.outcome] += matches
    found = {
        who: Records(HeadToHead.of(standard[who]), HeadToHead.of(house_rules[who]))
        for who in {*standard, *house_rules}
    }
    return dict(sorted(found.items(), key=lambda item: (-item[1].matches, str(item[0]))))


def named(found: Iterable[tuple[Who, Records]]) -> list[Opponent]:
    found = list(found)
    users = get_user_model().objects.in_bulk([who for who, _ in found if isinstance(who, int)])
    opponents = []
    for who, against in found:
        if isinstance(who, str):
            name, query = Series(bot_level=who).names[1], {"against": who}
        elif who == FORMER:
            name, query = gettext(FORMER_PLAYER), {"opponent": FORMER_PLAYER}
        elif user := users.get(who):
            name, query = str(user), {"opponent": user.get_username()}
        else:
            continue
        url = reverse("history", query=query)
        opponents.append(Opponent(name, against, url, users.get(who), isinstance(who, str)))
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
