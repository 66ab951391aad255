"""A group's pages after ten times the matches, on a real server: python -m bench.groups"""

import argparse
from contextlib import ExitStack
from statistics import median

from bench.long_history import compared
from bench.pages import DATABASES, PASSWORD, site_on, timed
from bench.report import print_table, progress
from tests.support.players import Visitor

LOADS = 21
FEW, MANY = 2_000, 20_000
# Each is a group: its matches, and the days that they are spread over.
GROUPS = {"few": (FEW, 20), "busier": (MANY, 20), "older": (MANY, 200)}
PAGES = {
    "The group's page": "",
    "The same, with all time": "?period=all",
    "`standings.json`, all time": "standings.json?period=all",
    "Members": "members/",
    "Champions": "champions/",
}


def fill(name: str) -> None:
    """Runs in the site's shell. A simulated class of 24 plays at random."""
    from datetime import timedelta
    from random import Random

    from django.db import connection
    from django.utils import timezone

    from games.days import day_of
    from games.models import Match, Series
    from groups.people import children, lifetime
    from groups.standings import results
    from lobby.models import User

    (matches, days), now, rng = GROUPS[name], timezone.now(), Random(1)
    group = lifetime.start(User.objects.create_user(name, password=PASSWORD), name)
    children.add(group, [f"Child {n}" for n in range(24)], "")
    members = list(group.members.filter(in_care=True))
    played = []
    for n in range(matches):
        first, second = (each.user_id for each in rng.sample(members, 2))
        at = now - timedelta(days=n % days)
        series = Series(player_0_id=first, player_1_id=second, created_at=at, closed_at=at)
        ending = {"ended_at": at, "ending": "played", "winner": rng.randrange(2)}
        played.append(Match(series=series, number=1, started_at=at, **ending))
    Series.objects.bulk_create(each.series for each in played)
    Match.objects.bulk_create(played)
    for member in members:
        results.add_earlier(group, member)
    began = now - timedelta(days=days)
    group.change(created_at=began, crowned_until=day_of(began))
    results.catch_up(group.pk)
    assert group.results.count() == matches
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")


def run(database: str) -> list[list[str]]:
    with ExitStack() as servers:
        site = site_on(database, servers).start()
        leaders = {name: Visitor(site.url) for name in GROUPS}
        for name, leader in leaders.items():
            progress(f"{database}: making the group “{name}”")
            site.manage("shell", "--command", f"from bench.groups import fill; fill({name!r})")
            leader.go("/accounts/login/", login=name, password=PASSWORD)
        codes = dict(site.sql("SELECT name, code FROM groups_group"))
        rows = []
        for title, path in PAGES.items():
            # In turns, so that a busy moment slows them all.
            loads = [
                [timed(leader, f"/g/{codes[name]}/{path}") for name, leader in leaders.items()]
                for _ in range(LOADS)
            ]
            few, *others = map(median, zip(*loads, strict=True))
            rows.append([title, *(compared(few, each) for each in others)])
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    for database in parser.parse_args().databases:
        heading = f"{database}, {FEW:,} and {MANY:,} matches, median of {LOADS} loads"
        print_table([heading, "In the same 20 days", "Over 200 days"], run(database))


if __name__ == "__main__":
    main()
