"""Pages and exports on a full site, through a real server: python -m bench.pages [--cpu]"""

import argparse
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from statistics import median, quantiles

from bench.load.machine import cpu_seconds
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
    "Admin's list of matches": "/admin/games/match/",
}
BASELINE = "/admin/password_change/"
CPU_MATCHES, CPU_SAMPLES, CPU_LOADS = 300, 15, 8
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


def sign_in_busiest(site: Site) -> tuple[Visitor, int]:
    """Starts the server. Also gives how many matches they have played."""
    [(player, played)] = site.sql(BUSIEST)
    site.manage("shell", "--command", PROMOTE.format(player, PASSWORD))
    visitor = Visitor(site.start().url)
    visitor.go("/accounts/login/", login="busiest", password=PASSWORD)
    return visitor, played


def cpu_ms(site: Site, visitor: Visitor, path: str) -> float:
    pids = site.worker_pids
    before = cpu_seconds(pids)
    for _ in range(CPU_LOADS):
        visitor.get(path).raise_for_status()
    return (cpu_seconds(pids) - before) * 1000 / CPU_LOADS


def compare_cpu(site: Site) -> Iterator[tuple[str, str]]:
    """The pages take turns, and each sample is divided by the baseline's of the same turn."""
    regular, played = sign_in_busiest(site)
    regular.get("/profile/")
    regular.go("/play/bot/")  # Most players have a series that is newer than their stored totals.
    newcomer = Visitor(site.url)
    newcomer.sign_up()
    pages = {
        "The admin's password page": (regular, BASELINE),
        "Front page, a visitor": (Visitor(site.url), "/"),
        "Front page, a new account": (newcomer, "/"),
        f"Front page, {played} matches": (regular, "/"),
        "Profile, a new account": (newcomer, "/profile/"),
        f"Profile, {played} matches": (regular, "/profile/"),
    }
    _warm_up, *turns = (
        [cpu_ms(site, *page) for page in pages.values()] for _ in range(CPU_SAMPLES + 1)
    )
    for place, name in enumerate(pages):
        low, ratio, high = quantiles(turn[place] / turn[0] for turn in turns)
        ms = median(turn[place] for turn in turns)
        yield name, f"{ms:.1f} ms, {ratio:.2f}x (quartiles {low:.2f}, {high:.2f})"


def time_pages(site: Site) -> Iterator[tuple[str, str]]:
    visitor, played = sign_in_busiest(site)
    yield "The busiest player's matches", f"{played:,}"
    for name, path in PAGES.items():
        first, *later = (timed(visitor, path) for _ in range(LOADS + 1))
        yield name, f"{median(later):.0f} ms (first {first:.0f}, worst {max(later):.0f})"
    for name, (path, form) in EXPORTS.items():
        yield name, export(site, visitor, path, form)


def site_on(database: str, servers: ExitStack) -> Site:
    env = {}
    if database == "PostgreSQL":
        postgres = servers.enter_context(closing(PostgresServer()))
        env["DATABASE_URL"] = postgres.start().create_database()
    return servers.enter_context(closing(Site(**env)))


def run(
    database: str, matches: int, measure: Callable[[Site], Iterator[tuple[str, str]]]
) -> dict[str, str]:
    with ExitStack() as servers:
        site = site_on(database, servers)
        progress(f"{database}: making {matches:,} simulated matches")
        started = time.perf_counter()
        filling = site.launch("demo_data", "--matches", str(matches), "--seed", "1").process
        assert filling.wait(MAX_FILL_SECONDS) == 0, site.output
        filled = f"{time.perf_counter() - started:.0f} s"
        progress(f"{database}: loading pages")
        return {"demo_data": filled, **dict(measure(site))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, nargs="+")
    parser.add_argument("--cpu", action="store_true", help="compare everyday pages' CPU, on Linux")
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    options = parser.parse_args()
    measure, sizes, method = (
        (compare_cpu, [CPU_MATCHES], f"CPU a load in {CPU_SAMPLES} turns")
        if options.cpu
        else (time_pages, [10_000, 100_000], f"median of {LOADS} loads")
    )
    for matches in options.matches or sizes:
        columns = [run(database, matches, measure) for database in options.databases]
        rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
        print_table([f"{matches:,} matches, {method}", *options.databases], rows)


if __name__ == "__main__":
    main()
