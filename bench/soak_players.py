"""The soak's players: they play, claim what they can, drop out, and keep what they were shown."""

import asyncio
import contextlib
from collections import Counter, defaultdict, deque
from datetime import UTC, datetime
from functools import partial
from random import Random
from typing import Any

from websockets.exceptions import ConnectionClosed, InvalidHandshake

from bench.report import progress
from tests.support.claimer import Claimer
from tests.support.players import Visitor

LIMIT_MS = 3_000
"""For time away and for stalling. Half of the faults are longer."""
THINK_S = 0.35
RETRY_S = 0.2
STAY_S = (2, 40)
MAX_AWAY_S = 0.4
MAX_SPENT_MS = 300
"""A player who has used more of their time away does not drop out again."""

TRACED_MESSAGES = 80
TRACED_FIELDS = ("version", "clock", "phase", "piles", "hand", "flips", "asked", "claim", "here")

Results = dict[tuple[str, int, int], tuple[int, int]]
"""Winner and duration, by table, match and round."""


class TracedClaimer(Claimer):
    """Prints its table's last messages when it wins a round by a claim, which is hard to repeat."""

    def __init__(self, socket: Any, *, trace: deque[str], **options: Any) -> None:
        super().__init__(socket, **options)
        self._trace = trace

    async def send(self, kind: str, **fields: Any) -> None:
        if kind != "pong":
            self._add(f"sent {kind} {fields}")
        await super().send(kind, **fields)

    def note(self, message: dict[str, Any]) -> None:
        before = self.state
        super().note(message)
        if message["type"] == "ping":
            return
        if message is not self.state:
            self._add(f"got {message}")
            return
        self._add(f"got {[message[field] for field in TRACED_FIELDS]}")
        has_won = before and message["score"][message["seat"]] > before["score"][message["seat"]]
        if has_won and message["rounds"][-1]["how"] == "claim":
            progress("\n".join(self._trace))

    def _add(self, text: str) -> None:
        seat = self.state and self.state["seat"]
        self._trace.append(f"{datetime.now(UTC):%T.%f} seat {seat} {text}")


class Players:
    def __init__(self, rng: Random) -> None:
        self.seen: Results = {}
        self.claimed: set[tuple[str, int, int]] = set()
        self.counts: Counter[str] = Counter()
        self.stopping = False
        self._rng = rng
        self._seated: set[Claimer] = set()
        self._traces: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=TRACED_MESSAGES))

    def stop(self) -> None:
        """They leave one by one, and a claim on someone who has gone home would be a true one."""
        self.stopping = True
        for player in self._seated:
            player.stop_claiming()

    async def play(self, visitor: Visitor, table: str) -> None:
        version = -1
        while not self.stopping:
            player = await self._sit(visitor, table)
            self._seated.add(player)
            dropping_out = asyncio.create_task(self._drop_out(player))
            with contextlib.suppress(ConnectionError, ConnectionClosed):
                await player.send("ready")
                while not self.stopping:
                    await self._play_match(player)
            dropping_out.cancel()
            await player.close()
            self._seated.remove(player)
            self.counts["connections"] += 1
            self.counts["claims"] += player.claims_sent
            for state in player.received("state"):
                self.counts["versions that fell"] += state["version"] < version
                version = state["version"]
                self._note(table.split("/")[2], state)
            await asyncio.sleep(self._rng.uniform(0, MAX_AWAY_S))

    async def _sit(self, visitor: Visitor, table: str) -> Claimer:
        kind = partial(TracedClaimer, trace=self._traces[table])
        while True:
            with contextlib.suppress(OSError, InvalidHandshake, ConnectionClosed):
                player: Claimer = await visitor.sit(table, ready=False, kind=kind)
                return player
            await asyncio.sleep(RETRY_S)

    async def _play_match(self, player: Claimer) -> None:
        try:
            await player.keep_playing(self._match_is_over, think=THINK_S)
            if not self.stopping:
                await player.send("rematch")
                await player.until(lambda new, old=player.state: new is not old)
        except TimeoutError:
            raise ConnectionError("Nothing has happened for a long time.") from None

    async def _drop_out(self, player: Claimer) -> None:
        while True:
            await asyncio.sleep(self._rng.uniform(*STAY_S))
            if player.state["away_left"][player.state["seat"]] >= LIMIT_MS - MAX_SPENT_MS:
                break
        self.counts["drop-outs"] += 1
        # A closing handshake would wait for a server that may be stopped.
        player.socket.transport.abort()

    def _match_is_over(self, state: dict[str, Any]) -> bool:
        return self.stopping or (state["phase"] == "over" and not state["rematch"][state["seat"]])

    def _note(self, table: str, state: dict[str, Any]) -> None:
        for number, round_ in enumerate(state["rounds"], 1):
            key, result = (table, state["match"], number), (round_["winner"], round_["ms"])
            self.counts["results that changed"] += self.seen.setdefault(key, result) != result
            if round_["how"] == "claim":
                self.claimed.add(key)
