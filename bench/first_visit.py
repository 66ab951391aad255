"""A newcomer's way from an invite to the countdown, on a slow link: python -m bench.first_visit"""

import argparse
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from bench.report import print_table, progress
from tests.phones.chromium import launch
from tests.support.delay_line import DelayLine
from tests.support.machine import ROOT
from tests.support.players import Visitor
from tests.support.servers import Site

ROUND_TRIP_MS = 150
MBIT_S = 1.6
# Seconds that the newcomer reads the invite, and whether the host's link is slow too.
CASES = ((3, False), (0, False), (3, True))
# How to play would wait for a tap, so it counts as read.
ON_EVERY_PAGE = """
    localStorage["speed.taught"] = true;
    addEventListener("submit", () => sessionStorage.joinedAt = Date.now());
    window.countdownMs = new Promise(resolve => new MutationObserver(([{target}]) => {
        if (target.dataset.phase === "countdown") resolve(Date.now() - sessionStorage.joinedAt);
    }).observe(document, {subtree: true, attributeFilter: ["data-phase"]}));
    window.shownMs = new Promise(resolve => new PerformanceObserver(painted => {
        resolve(painted.getEntries()[0].startTime);
    }).observe({type: "paint"}));
"""
OR_GIVE_UP = (
    "name => Promise.race([window[name], new Promise((_, fail) => setTimeout(fail, 30_000))])"
)


@dataclass
class Visit:
    invite_ms: float
    countdown_ms: float
    requests: list[tuple[float, str, str]]  # Each one's ms after the tap, method and path.

    @property
    def addresses(self) -> int:
        return len({path for _, _, path in self.requests})


def slow_link(site: Site) -> DelayLine:
    return DelayLine(site.port, ROUND_TRIP_MS, mbit_s=MBIT_S, handshake=True)


def new_phone(browser: Browser, stack: ExitStack) -> Page:
    context = stack.enter_context(closing(browser.new_context(has_touch=True, is_mobile=True)))
    context.add_init_script(ON_EVERY_PAGE)
    return context.new_page()


def visit(browser: Browser, site: Site, reading_s: float, is_host_slow: bool) -> Visit:
    with ExitStack() as stack:
        link = stack.enter_context(slow_link(site))
        host_url = stack.enter_context(slow_link(site)).url if is_host_slow else site.url
        host, friend = new_phone(browser, stack), new_phone(browser, stack)
        visitor = Visitor(site.url)
        invite = visitor.go("/play/friend/")
        cookies = visitor.http.cookies.items()
        host.context.add_cookies([{"name": n, "value": v, "url": site.url} for n, v in cookies])
        host.goto(host_url + invite, wait_until="networkidle")

        friend.goto(link.url + invite, wait_until="commit")
        invite_ms = friend.evaluate(OR_GIVE_UP, "shownMs")
        time.sleep(reading_s)
        tapped = time.monotonic()
        friend.evaluate("document.querySelector('form .primary').click()")
        friend.wait_for_url("**/t/*/", wait_until="commit")
        countdown_ms = friend.evaluate(OR_GIVE_UP, "countdownMs")
        friend.wait_for_timeout(500)  # What is fetched behind the countdown counts too.
        requests = [((at - tapped) * 1000, *what) for at, *what in link.requests]
        return Visit(invite_ms, countdown_ms, requests)


def row(visits: list[Visit]) -> list[object]:
    times = [each.countdown_ms for each in visits]
    return [
        f"{median(times):.0f} ({min(times):.0f}-{max(times):.0f})",
        f"{median(each.invite_ms for each in visits):.0f}",
        max(each.addresses for each in visits),
        max(len(each.requests) for each in visits),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--against", type=Path, help="another checkout, to take turns with")
    parser.add_argument("--requests", action="store_true", help="list each case's last requests")
    options = parser.parse_args()

    visits: dict[tuple[tuple[int, bool], Path], list[Visit]] = defaultdict(list)
    with ExitStack() as stack:
        browser = launch(stack.enter_context(sync_playwright()))
        sites = {}
        for checkout in filter(None, (ROOT, options.against)):
            site = Site(
                program=(sys.executable, checkout / "manage.py"),
                SPEED_RATE_LIMITS="off",
                PYTHONPATH=checkout.resolve(),
            )
            sites[checkout] = stack.enter_context(closing(site)).launch()
        for site in sites.values():
            visit(browser, site.wait_until_healthy(), 0, False)  # Compiles the templates.
        for repeat, case, checkout in product(range(options.repeats), CASES, sites):
            progress(f"Visit {repeat + 1} of {options.repeats}: {case} at {checkout}")
            visits[case, checkout].append(visit(browser, sites[checkout], *case))

    rows = []
    for ((reading_s, is_host_slow), checkout), each in visits.items():
        case = [checkout.name, reading_s, "slow" if is_host_slow else "quick"]
        rows.append([*case, *row(each)])
        if options.requests:
            print(*case)
            listed = [(round(ms), method, path) for ms, method, path in each[-1].requests]
            print_table(["ms after Join", "Method", "Path"], listed)
    headings = ["Join to countdown, ms", "Invite shown, ms", "Addresses", "Requests"]
    print_table(["Checkout", "Reads for, s", "Host's link", *headings], rows)


if __name__ == "__main__":
    main()
