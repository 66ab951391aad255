"""What a server does for groups by itself."""

import time
from collections import defaultdict
from datetime import timedelta

from django.utils import timezone

from games.days import today
from groups.models import Group, Member
from groups.standings import results
from lobby import notifications
from lobby.friends import presence
from realtime import db

GROUPS_AT_ONCE = 200
NEWS_S = 2
LOOKING_FOR = timedelta(seconds=45)
"""An open page asks at least every 30 s."""
PAGES_A_SECOND = 10
"""How many of one group's pages are told to refresh, so a larger group hears less often."""


async def crown() -> None:
    for group_id in await db.read(groups_behind):
        await db.write(results.catch_up, group_id)


def groups_behind() -> list[int]:
    due = Group.objects.filter(crowned_until__lt=today()).values_list("pk", flat=True)
    return [*{*results.groups_with_voids(), *due[:GROUPS_AT_ONCE]}]


class News:
    """Tells those who have a group's page open when it changes, or someone comes or goes.

    If every arrival told every member, a class signing in would fetch a thousand pages.
    """

    def __init__(self) -> None:
        self._told: dict[int, tuple[object, float]] = {}

    async def spread(self) -> None:
        await db.read(self.tell)

    def tell(self) -> None:
        looking = Member.objects.current().filter(looked_at__gt=timezone.now() - LOOKING_FOR)
        readers = defaultdict(list)
        for group_id, revision, user_id in looking.values_list("group", "group__revision", "user"):
            readers[group_id, revision].append(user_id)
        members = Member.objects.current().filter(group__in=[pk for pk, _ in readers])
        rows = list(members.order_by("pk").values_list("group", "user"))
        statuses, by_group = presence.statuses([user_id for _, user_id in rows]), defaultdict(list)
        for group_id, user_id in rows:
            by_group[group_id].append(statuses[user_id])
        now, told = time.monotonic(), {}
        for (group_id, revision), user_ids in readers.items():
            state = revision, by_group[group_id]
            told[group_id] = last, not_before = self._told.get(group_id, (None, now))
            if state != last and now >= not_before:
                notifications.tell(*user_ids)
                told[group_id] = state, now + len(user_ids) / PAGES_A_SECOND
        self._told = told
