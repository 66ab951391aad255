"""Sends a stopping process's sockets to the other servers. See docs/developing/faults.md."""

import asyncio
import contextlib
from collections.abc import Collection
from typing import Any, Protocol

TABLE_GAP_S, TABLES_WITHIN_S = 0.04, 20
"""Tables go in turn and play on meanwhile. All at once, they would queue at the next server."""
OTHER_GAP_S, OTHERS_WITHIN_S = 0.01, 5
LAST_TAP_S = 1
"""Longer than any tap is held."""


class Socket(Protocol):
    at_table: bool
    scope: Any

    def hand_over(self) -> None:
        """Hang up with `HANDED_OVER`, as soon as that costs its player nothing."""


class Handover:
    def __init__(self) -> None:
        self.begun = False
        self._open: dict[Socket, asyncio.Event] = {}

    def add(self, socket: Socket) -> None:
        self._open[socket] = asyncio.Event()
        if self.begun:
            socket.hand_over()

    def remove(self, socket: Socket) -> None:
        self._open.pop(socket).set()

    async def run(self, *, paced: bool) -> None:
        """Players first, so that nobody else is ahead of them at the next server."""
        self.begun = True
        tables: dict[str, list[Socket]] = {}
        for socket in self._open:
            if socket.at_table:
                tables.setdefault(socket.scope["path"], []).append(socket)
        await self._in_turn(tables.values(), TABLE_GAP_S if paced else 0, TABLES_WITHIN_S)
        others = [[socket] for socket in self._open if not socket.at_table]
        await self._in_turn(others, OTHER_GAP_S if paced else 0, OTHERS_WITHIN_S)

    async def _in_turn(
        self, groups: Collection[list[Socket]], gap_s: float, within_s: float
    ) -> None:
        if not groups:
            return
        loop = asyncio.get_running_loop()
        gap_s = min(gap_s, within_s / len(groups))
        closed = [self._open[socket] for group in groups for socket in group]
        for turn, group in enumerate(groups):
            loop.call_later(turn * gap_s, self._send_away, group)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(len(groups) * gap_s + LAST_TAP_S):
                for event in closed:
                    await event.wait()

    def _send_away(self, group: list[Socket]) -> None:
        for socket in group:
            if socket in self._open:
                socket.hand_over()
