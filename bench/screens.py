"""Races between two real browsers, one slowed tenfold: python -m bench.screens [--races N]

A flip turns up a card that both can play on, and each is touched a set time after it showed that
card. Chromium itself says when that was, so nothing here relies on the page's own timing.
"""

import argparse
import asyncio
import json
import time
from collections.abc import Sequence
from contextlib import aclosing, closing
from random import Random
from statistics import median, quantiles
from typing import Any, NamedTuple

from playwright.async_api import CDPSession, Page, Playwright, WebSocket, async_playwright

from bench.report import print_table, progress
from games.live import codec
from games.live.stores.redis import RedisStore
from games.rules.round import Round
from tests.phones.chromium import launch
from tests.phones.phone import PHONE
from tests.support.game import store_cards
from tests.support.players import Visitor, open_table
from tests.support.positions import position
from tests.support.servers import RedisServer, Site

# Each sets up four races. They take turns, so that no card to be timed is on the pile already.
STAGES = [
    position(
        f"{low}C {low}D {low}H {low}S TC | TD TH TS JC",
        "KC | KD",
        f"{high}C {high}D {high}H {high}S JD | JH JS KH KS",
        sides=f"{rank}C {rank}D {rank}H {rank}S AC | QC QD QH QS AD",
    )
    for low, rank, high in ("789", "345")
]
TURNS = 4
REACTION_MS = (450, 650)
WORK = ("Script", "RecalcStyle", "Layout", "Task")
PATIENCE_S = 20
rng = Random(1)

# Element Timing gives the moment at which a frame was presented. Times are from the Unix epoch.
PROBE = """
localStorage["speed.taught"] = true;
const absolute = (ms) => performance.timeOrigin + ms;
const waiting = new Map();
window.whenShown = (card) => new Promise((resolve) => waiting.set(card, resolve));
new PerformanceObserver((list) => {
  for (const { identifier, renderTime } of list.getEntries())
    waiting.get(identifier)?.(absolute(renderTime));
}).observe({ type: "element" });
addEventListener("DOMContentLoaded", () =>
  new MutationObserver((changes) => {
    for (const card of changes.flatMap((change) => [...change.addedNodes]))
      card.firstChild.setAttribute("elementtiming", card.dataset.face);
  }).observe(document.querySelector(".layer"), { childList: true }));
addEventListener("pointerdown", (event) => (window.touchedAt = absolute(event.timeStamp)), true);
"""
CENTRES = """buttons => buttons.map((button) => {
  const box = button.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
})"""


class Reaction(NamedTuple):
    ms: float
    """From the card's frame to the touch."""
    charge: float
    """How much longer the tap's stamp makes it."""
    won: bool


class Phone:
    def __init__(self, page: Page, devtools: CDPSession) -> None:
        self.page, self.devtools = page, devtools
        self.states: list[dict[str, Any]] = []
        self._stamp = 0
        self._answer: asyncio.Future[bool] = asyncio.Future()
        self._card = ""
        self._points: list[dict[str, float]] = []
        page.on("websocket", self._listen)

    @classmethod
    async def start(cls, playwright: Playwright, visitor: Visitor, slower: int) -> "Phone":
        browser = await launch(playwright)
        size = {"width": PHONE[0], "height": PHONE[1]}
        context = await browser.new_context(has_touch=True, is_mobile=True, viewport=size)
        cookies = visitor.http.cookies.items()
        await context.add_cookies([{"name": n, "value": v, "url": visitor.url} for n, v in cookies])
        await context.add_init_script(PROBE)
        page = await context.new_page()
        devtools = await context.new_cdp_session(page)
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": slower})
        await devtools.send("Performance.enable")
        return cls(page, devtools)

    async def sit(self, url: str) -> None:
        await self.page.goto(url)
        await self.page.wait_for_selector(".table[data-phase=playing]")
        self._points = await self.page.locator(".place, .flip").evaluate_all(CENTRES)

    async def until_dealt(self, cards: Round) -> None:
        await self.page.wait_for_selector(f".pile[data-card='{cards.tops[1]}']")

    async def ask_to_flip(self, after_s: float) -> None:
        await self._touch(self._points[-1], time.time() + after_s)

    async def react(self, turn: int, top: str, ms: float) -> Reaction:
        """Play the card in place `turn`, `ms` after `top` is on the screen."""
        self._card, self._answer = self.states[-1]["hand"][turn], asyncio.Future()
        self.states = self.states[-1:]
        shown_at = await self.page.evaluate("card => whenShown(card)", top)
        await self._touch(self._points[turn], (shown_at + ms) / 1000)
        won = await self._answer
        took = await self.page.evaluate("touchedAt") - shown_at
        clock = next(state["clock"] for state in self.states if top in state["piles"])
        return Reaction(took, self._stamp - clock - took, won)

    async def work_ms(self) -> list[float]:
        """The main thread's time so far, for each of `WORK`."""
        metrics = (await self.devtools.send("Performance.getMetrics"))["metrics"]
        values = {metric["name"]: metric["value"] for metric in metrics}
        return [values[f"{name}Duration"] * 1000 for name in WORK]

    async def _touch(self, point: dict[str, float], moment: float) -> None:
        """The event bears `moment`, as a real one bears the time at which the finger landed."""
        await asyncio.sleep(moment - time.time())
        start = {"type": "touchStart", "touchPoints": [point], "timestamp": moment}
        await self.devtools.send("Input.dispatchTouchEvent", start)
        await self.devtools.send(
            "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []}
        )

    def _listen(self, socket: WebSocket) -> None:
        socket.on("framereceived", lambda text: self._received(json.loads(text)))
        socket.on("framesent", lambda text: self._sent(json.loads(text)))

    def _sent(self, message: dict[str, Any]) -> None:
        if message["type"] == "play":
            self._stamp = message["at"]

    def _received(self, message: dict[str, Any]) -> None:
        won = message["type"] == "state" and self._card in message["piles"]
        if message["type"] == "state":
            self.states.append(message)
        if (won or message["type"] == "refused") and not self._answer.done():
            self._answer.set_result(won)


async def race(phones: Sequence[Phone], turn: int, top: str, lead_ms: float) -> list[Reaction]:
    """The second phone is touched `lead_ms` sooner after the card than the first."""
    ms = rng.uniform(*REACTION_MS)
    first, second, *_ = await asyncio.gather(
        phones[0].react(turn, top, ms + lead_ms),
        phones[1].react(turn, top, ms),
        *(phone.ask_to_flip(rng.uniform(0.5, 0.6)) for phone in phones),
    )
    return [first, second]


async def credit_drawn(site: Site, table_id: str) -> list[int]:
    async with aclosing(RedisStore(site.env["REDIS_URL"])) as store:
        stored = await store.load(table_id)
    assert stored
    return [seat.held_ms for seat in codec.decode(stored.data).seats]


async def measure(site: Site, count: int, slower: int, margin_ms: int) -> None:
    *visitors, table = await asyncio.to_thread(open_table, site.url)
    table_id = table.split("/")[2]
    races: list[list[Reaction]] = []
    async with async_playwright() as playwright:
        phones = [
            await Phone.start(playwright, visitor, rate)
            for visitor, rate in zip(visitors, (1, slower), strict=True)
        ]
        await asyncio.gather(*(phone.sit(site.url + table) for phone in phones))

        async def show(cards: Round) -> None:
            await store_cards(site, table_id, cards)
            await asyncio.gather(*(phone.until_dealt(cards) for phone in phones))

        # Through the hands, the dealt top cards leave the piles: one of them may be timed later.
        dealt = " ".join(phones[0].states[-1]["piles"])
        await show(position(dealt, "XR | XB", dealt))
        before = [await phone.work_ms() for phone in phones]
        for number in range(count):
            async with asyncio.timeout(PATIENCE_S):
                staged, turn = divmod(number, TURNS)
                stage = STAGES[staged % 2]
                if turn == 0:
                    await show(stage)
                lead = margin_ms * (-1) ** (staged + turn)
                races.append(await race(phones, turn, stage.sides[0][turn], lead))
            progress(f"{number + 1}: charged " + " and ".join(f"{r.charge:.0f}" for r in races[-1]))
        after = [await phone.work_ms() for phone in phones]
        credit = await credit_drawn(site, table_id)

    rows = []
    for seat, name in enumerate(("Full speed", f"Slowed {slower} times")):
        earlier = [each for each in races if each[seat].ms < each[1 - seat].ms]
        charges = [each[seat].charge for each in races]
        low, *_, high = quantiles(charges, n=10)
        *parts, whole = ((b - a) / count for a, b in zip(before[seat], after[seat], strict=True))
        rows.append(
            [
                name,
                f"{sum(each[seat].won for each in earlier)} of {len(earlier)}",
                f"{median(each[1 - seat].ms - each[seat].ms for each in earlier):.0f}",
                f"{median(charges):.0f} ({low:.0f} to {high:.0f})",
                phones[0].states[-1]["links"][seat],
                f"{credit[seat] / count:.1f}",
                " + ".join(f"{ms:.0f}" for ms in (*parts, whole - sum(parts))),
            ]
        )
    headings = [
        *("Phone", "Won when earlier", "By, ms", "Charge, ms (10th to 90th percentile)"),
        *("Link shown, ms", "Credit a race, ms", "Script + style + layout + the rest, ms a race"),
    ]
    print_table(headings, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=120)
    parser.add_argument("--slower", type=int, default=10, help="how many times")
    parser.add_argument("--margin", type=int, default=30, help="in ms")
    options = parser.parse_args()
    with closing(RedisServer()) as store:
        env = {"SPEED_COUNTDOWN_MS": 2000, "REDIS_URL": store.start().url}
        with closing(Site(**env)) as site:
            asyncio.run(measure(site.start(), options.races, options.slower, options.margin))


if __name__ == "__main__":
    main()
