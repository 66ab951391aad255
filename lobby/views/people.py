"""The front page's first panel: who is waiting, who is online, and whom to play again."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple
from uuid import UUID

from games.history import opponents, stored_totals
from games.history.opponents import NO_RECORD, HeadToHead
from lobby.friends import friends, presence
from lobby.friends.presence import Status
from lobby.models import Block, User
from lobby.views import overview

HEIGHTS = {
    "button": 1.25,
    "challenge": 2,
    "game": 1.5,
    "joined": 1.5,
    "note": 1.25,
    "request": 1.75,
}
"""Roughly, in rows of one person."""
ROOM = 6
"""So many such rows leave the Play buttons on a phone's screen. The rest are a tap away."""
MAX_OPPONENTS = 8


class Person(NamedTuple):
    user: User
    status: Status
    """Offline for anyone but a friend, since only friends may know."""
    record: HeadToHead
    last_table: UUID | None


class Row(NamedTuple):
    kind: str
    about: object
    user_id: int | None

    @property
    def is_live(self) -> bool:
        """Whether it is about someone who could play now."""
        if isinstance(self.about, Person):
            return self.about.status is Status.ONLINE
        return self.kind in ("game", "challenge", "joined", "place")

    @property
    def template(self) -> str:
        return f"lobby/people/{self.kind}.html"


def rows_for(user: User, waiting: overview.Waiting) -> list[Row]:
    """The most pressing first. Someone who is waiting is not listed again further down."""
    rows = list(_waiting(user, waiting))
    listed = {row.user_id for row in rows if row.kind != "request"}
    people = [each for each in _people(user) if each.user.pk not in listed]
    rows += [Row("person", each, each.user.pk) for each in people]
    return sorted(rows, key=lambda row: not row.is_live)


def how_many_fit(rows: list[Row], buttons: int) -> int:
    """With so many `buttons` between them and the Play buttons."""
    heights = accumulate(HEIGHTS.get(row.kind, 1) for row in rows)
    return bisect_right(list(heights), ROOM - buttons * HEIGHTS["button"])


def _waiting(user: User, waiting: overview.Waiting) -> Iterator[Row]:
    expected = {each.invite.series_id: each for each in waiting.expected()}
    games = waiting.games()
    for game in (each for each in games if not each.series.bot_level):
        table = game.series
        other = table.player_1_id if table.player_0_id == user.pk else table.player_0_id
        # A room's game must not take a name off the list: that would show whose alias it has.
        yield Row("game", (game, expected.get(table.pk)), other if table.is_named else None)
    yield from (Row("challenge", each, each.host_id) for each in waiting.challenges())
    yield from (Row("joined", each, each.other.pk) for each in waiting.missed())
    yield from (Row("place", each, None) for each in waiting.invites if each.kind == "open")
    yield from (Row("note", each, each.host_id) for each in waiting.notes())
    if not user.is_guest:
        yield from (Row("request", each, each.pk) for each in overview.asking(user))
    yield from (Row("game", (each, None), None) for each in games if each.series.bot_level)


def _people(user: User) -> list[Person]:
    """Opponents, the latest first, and then the other friends."""
    totals = stored_totals.totals_of(user.pk, with_results=False)
    users = {} if user.is_guest else {each.pk: each for each in friends.friends_of(user.pk)}
    statuses = presence.statuses(users)
    by_latest = opponents.latest_matches(totals)
    if others := [pk for pk in by_latest if pk not in users][:MAX_OPPONENTS]:
        # Only the player's own blocks by name, or the list would give away any other.
        blocked = Block.objects.filter(blocker=user).by_name().values("blocked")
        users |= User.objects.filter(is_active=True).exclude(pk__in=blocked).in_bulk(others)
    tables = opponents.tables_of({pk: by_latest[pk] for pk in users if pk in by_latest})
    records = opponents.records_in(totals, only=users)
    return [
        Person(
            users[pk], statuses.get(pk, Status.OFFLINE), records.get(pk, NO_RECORD), tables.get(pk)
        )
        for pk in dict.fromkeys([*by_latest, *users])
        if pk in users
    ]
