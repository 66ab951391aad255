"""Everyday pages at 20,000 matches against 2,000, on a real server: python -m bench.long_history"""

import argparse
from contextlib import ExitStack
from statistics import median
from uuid import UUID

from bench.pages import DATABASES, PASSWORD, site_on, timed
from bench.report import print_table, progress
from tests.support.players import Visitor
from tests.support.servers import Site

LOADS = 11
SHORT, LONG = 2_000, 20_000
OPPONENTS = 30

FILL = """
from datetime import UTC, datetime
from random import Random
from django.db import connection
from tests.support.histories import add_history

player = User.objects.create_user("player{matches}", password={password!r})
others = [User.objects.create_user(f"pal{matches}x{{n}}") for n in range({opponents})]
Friendship.objects.bulk_create([Friendship(first=player, second=other) for other in others[:10]])
add_history(player, others, {matches}, datetime(2020, 1, 1, tzinfo=UTC), Random(1))
if connection.vendor == "postgresql":
    connection.cursor().execute("ANALYZE")
"""
LATEST_MATCH = """
    SELECT games_match.id, series_id, number, player_1_id FROM games_match
    JOIN games_series ON games_series.id = series_id JOIN lobby_user ON lobby_user.id = player_0_id
    WHERE username = 'player{}' AND bot_level = '' AND ending = 'played' AND NOT uses_aliases
    ORDER BY started_at DESC LIMIT 1
"""
PAGES = {
    "Profile": "/profile/",
    "History": "/history/",
    "History, drawn": "/history/?result=drawn",
    "History, one bot": "/history/?against=gentle",
    "History, one opponent": "/history/?opponent=pal{matches}x0",
    "History, page 5": "/history/?page=5",
    "History, last page": "/history/?page=1000000",
    "Head-to-head": "/history/opponents/",
    "One rivalry": "/history/opponents/{opponent}/",
    "A match": "/history/{match}/",
    "The result sheet": "/t/{table}/after/?match={number}",
    "The front page": "/",
    "Friends": "/friends/",
}


class Player:
    def __init__(self, site: Site, matches: int) -> None:
        [(match, table, number, opponent)] = site.sql(LATEST_MATCH.format(matches))
        self._blanks = {"matches": matches, "match": match, "number": number}
        self._blanks |= {"table": UUID(str(table)), "opponent": opponent}
        self._visitor = Visitor(site.url)
        self._visitor.go(
            "/accounts/login/?next=/alerts/", login=f"player{matches}", password=PASSWORD
        )

    def load(self, path: str) -> float:
        return timed(self._visitor, path.format(**self._blanks))


def compared(short: float, long: float) -> str:
    return f"{short:.0f} and {long:.0f} ms, {long / short:.2f}\N{MULTIPLICATION SIGN}"


def run(database: str) -> dict[str, str]:
    with ExitStack() as servers:
        site = site_on(database, servers).start()
        progress(f"{database}: making {SHORT + LONG:,} matches")
        for matches in (SHORT, LONG):
            script = FILL.format(matches=matches, password=PASSWORD, opponents=OPPONENTS)
            site.manage("shell", "--command", script)
        players = [Player(site, matches) for matches in (SHORT, LONG)]
        first = (player.load("/profile/") for player in players)
        found = {"The first load, which makes the summary": compared(*first)}
        for name, path in PAGES.items():
            # In turns, so that a busy moment slows both.
            loads = [[player.load(path) for player in players] for _ in range(LOADS)]
            found[name] = compared(*map(median, zip(*loads, strict=True)))
        return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    databases = parser.parse_args().databases
    columns = [run(database) for database in databases]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table([f"{SHORT:,} and {LONG:,} matches, median of {LOADS} loads", *databases], rows)


if __name__ == "__main__":
    main()
