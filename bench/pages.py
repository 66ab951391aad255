"""Pages and exports on a full site, through a real server: python -m bench.pages"""

import argparse
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from statistics import median

from bench.report import print_table, progress
from tests.support.players import Visitor
from tests.support.servers import PostgresServer, Site

DATABASES = ["SQLite", "PostgreSQL"]
LOADS = 15
MAX_FILL_SECONDS = 3_600
SAMPLE_S = 0.02
PASSWORD = "a benchmark's password"

BUSIEST = """
    SELECT player, COUNT(*) FROM (
        SELECT id, player_0_id AS player FROM games_series
        UNION ALL SELECT id, player_1_id FROM games_series WHERE player_1_id IS NOT NULL
    ) seats JOIN games_match ON series_id = seats.id
    JOIN lobby_user ON lobby_user.id = player AND NOT is_guest
    GROUP BY player ORDER BY 2 DESC LIMIT 1
"""
# The script makes that one player an admin too, so one sign-in opens every page.
PROMOTE = """
user = User.objects.get(pk={})
user.username, user.is_staff, user.is_superuser = "busiest", True, True
user.set_password({!r})
user.save()
"""
PAGES = {
    "History": "/history/",
    "History, last page": "/history/?page=1000000",
    "Profile": "/profile/",
    "Dashboard, 30 days": "/admin/stats/?simulated=on",
    "Dashboard, all time": "/admin/stats/?simulated=on&start=&end=",
    "Admin's list of matches": "/admin/games/match/",
}
EVERY_MATCH = {"action": "export_csv", "select_across": "1", "index": "0", "_selected_action": "1"}
EXPORTS = {
    "Player's CSV": ("/history/export.csv", None),
    "Player's JSON": ("/history/export.json", None),
    "Admin's CSV of every match": ("/admin/games/match/", EVERY_MATCH),
}


def timed(visitor: Visitor, path: str) -> float:
    started = time.perf_counter()
    visitor.get(path).raise_for_status()
    return (time.perf_counter() - started) * 1000


def resident_mb(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def download(visitor: Visitor, path: str, form: dict[str, str] | None) -> int:
    data = form and form | {"csrfmiddlewaretoken": visitor.http.cookies["csrftoken"]}
    with visitor.http.stream("POST" if form else "GET", path, data=data) as response:
        assert "attachment" in response.raise_for_status().headers["content-disposition"]
        return sum(map(len, response.iter_bytes()))


def export(site: Site, visitor: Visitor, path: str, form: dict[str, str] | None) -> str:
    [worker] = site.worker_pids
    before = peak = resident_mb(worker)
    with ThreadPoolExecutor(1) as thread:
        size = thread.submit(download, visitor, path, form)
        while not size.done():
            time.sleep(SAMPLE_S)
            peak = max(peak, resident_mb(worker))
    return f"{size.result() / 2**20:.1f} MB, memory +{peak - before:.1f} MB"


def measure(site: Site) -> Iterator[tuple[str, str]]:
    [(player, played)] = site.sql(BUSIEST)
    yield "The busiest player's matches", f"{played:,}"
    site.manage("shell", "--command", PROMOTE.format(player, PASSWORD))
    visitor = Visitor(site.start().url)
    visitor.go("/accounts/login/", login="busiest", password=PASSWORD)
    for name, path in PAGES.items():
        first, *later = (timed(visitor, path) for _ in range(LOADS + 1))
        yield name, f"{median(later):.0f} ms (first {first:.0f}, worst {max(later):.0f})"
    for name, (path, form) in EXPORTS.items():
        yield name, export(site, visitor, path, form)


def run(database: str, matches: int) -> dict[str, str]:
    with ExitStack() as servers:
        env = {}
        if database == "PostgreSQL":
            postgres = servers.enter_context(closing(PostgresServer()))
            env["DATABASE_URL"] = postgres.start().create_database()
        site = servers.enter_context(closing(Site(**env)))
        progress(f"{database}: making {matches:,} simulated matches")
        started = time.perf_counter()
        filling = site.launch("demo_data", "--matches", str(matches), "--seed", "1").process
        assert filling.wait(MAX_FILL_SECONDS) == 0, site.output
        filled = f"{time.perf_counter() - started:.0f} s"
        progress(f"{database}: loading pages")
        return {"demo_data": filled, **dict(measure(site))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    options = parser.parse_args()
    for matches in options.matches:
        columns = [run(database, matches) for database in options.databases]
        rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
        print_table([f"{matches:,} matches, median of {LOADS} loads", *options.databases], rows)


if __name__ == "__main__":
    main()
