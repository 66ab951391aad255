"""One socket in its seat: turns its messages into commands, and the table's states into its view.

It holds no rules. Only it knows that the player is here, that they are ready and how slow their
link is, so it corrects the table whenever that has one of them wrong.
"""

import asyncio
import math
import secrets
from collections.abc import Callable
from functools import partial
from typing import assert_never

from msgspec.structs import replace

from games.live import protocol
from games.live.arbiter import Arbiter
from games.live.protocol import ClientMessage
from games.live.runner import Answer
from games.rules.round import Refusal
from games.table import commands, phases
from games.table.moves import Refused
from games.table.results import ClosedBy
from games.table.state import IN_MATCH, Phase, Table
from games.table.timing import BURST_GAP_MS, PING_GAP_MS, SILENCE_MS, Link, Timed
from games.table.view import view
from realtime.clock import local_ms
from realtime.connections import Socket
from realtime.messages import CloseCode


class Player:
    def __init__(self, socket: Socket, arbiter: Arbiter, table_id: str, seat: int) -> None:
        self.link = Link()
        self._socket = socket
        self._process = arbiter.process
        self._pings = arbiter.pings
        self._runner = arbiter.table(table_id)
        self._seat = seat
        self._name = secrets.token_hex(4)
        self._table: Table | None = None
        self._shown_version = -1
        self._ready = False
        self._silent = False
        self._syncing = False
        self._gone = False
        self._heard_at = local_ms()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._stop_pinging: Callable[[], None] = lambda: None

    async def sit_down(self) -> None:
        self._runner.watchers.append(self)
        table = await self._runner.apply(self._join())
        self._table = self._table or table
        self.show(table)
        if not self._gone:
            self._ping()
            self._stop_pinging = self._pings.add(self._on_ping_timer)

    def stand_up(self) -> None:
        if self._gone:
            return
        self._gone = True
        self._stop_pinging()
        for timer in self._timers.values():
            timer.cancel()
        self._runner.submit(commands.Leave(self._seat, self._name), self._after_taps())
        self._runner.unwatch(self)

    def show(self, table: Table) -> None:
        holder = table.seats[self._seat].connection
        if self._gone or (self._table is None and holder != self._name):
            return
        self._table = table
        if holder not in (self._name, None) and table.phase is not Phase.CLOSED:
            self._socket.hang_up(CloseCode.REPLACED)
            return
        self._send_view(table)
        if table.closed_by is ClosedBy.ACCOUNT_GONE:
            self._process.jobs.start(self._socket.hang_up_with_reason(CloseCode.TABLE_CLOSED))
        elif table.phase is Phase.CLOSED:
            self._socket.hang_up(CloseCode.TABLE_CLOSED)
        else:
            self._sync_seat()

    def show_outage(self) -> None:
        table = self._table
        if table and table.phase in IN_MATCH and table.seats[self._seat].connection:
            # Never stored. When the store is back the seat is `Lost`, which skips this version.
            paused = replace(phases.pause(table, table.clock), phase=Phase.PAUSED, until=None)
            self._send_view(replace(paused, version=table.version + 1))

    def drop(self) -> None:
        self._socket.hang_up(CloseCode.UNAVAILABLE)

    def receive(self, message: ClientMessage) -> None:
        if self._table is None or self._gone:
            return
        self._heard_at, seat = local_ms(), self._seat
        if self._silent:
            self._silent = False
            self._sync_seat()
        match message:
            case protocol.Play(card, pile, on, at):
                stamp, due = self._time(self._table, at)
                play = commands.Play(seat, card, pile, on, stamp)
                self._runner.submit(play, due, partial(self._answer_play, card))
            case protocol.Flip(flips, at):
                self._ask(commands.Flip(seat, flips), self._time(self._table, at).due)
            case protocol.Pong(n):
                if self.link.pong(n, self._heard_at):
                    self._sync_seat()
                if self.link.in_burst:
                    self._later(BURST_GAP_MS, self._ping)
            case protocol.Ready():
                self._ready = True
                self._sync_seat()
                if self._table.phase in IN_MATCH:
                    self._ask(commands.CarryOn(seat), self._after_taps())
            case protocol.Hold():
                self._ask(commands.Hold(seat), self._after_taps())
            case protocol.React(emote):
                self._ask(commands.React(seat, emote))
            case protocol.Rematch():
                self._ask(commands.Rematch(seat))
            case protocol.Claim():
                self._ask(commands.Claim(seat), self._after_taps())
            case protocol.Resign():
                self._ask(commands.Resign(seat), self._after_taps())
            case _:
                assert_never(message)

    def _send_view(self, table: Table) -> None:
        if table.version > self._shown_version:
            self._shown_version = table.version
            self._socket.say(view(table, self._seat))

    def _time(self, table: Table, at: float | None) -> Timed:
        """A tap's stamp in the table's time, and when it is due in the store's."""
        arrival = int(self._process.clock.now()) - table.opened_at
        allowance = table.seats[self._seat].allowance
        stamp, due = self.link.time(at, arrival, allowance, table.window)
        return Timed(stamp, table.opened_at + due)

    def _after_taps(self) -> float:
        """When every tap made by now, in either seat, will have landed."""
        return self._time(self._table, math.inf).due + 1 if self._table else 0

    def _answer_play(self, card: str, answer: Answer) -> None:
        if isinstance(answer, Exception):
            answer = Refused(card, Refusal.UNAVAILABLE)
        if answer:
            self._socket.say(answer)

    def _ask(self, command: commands.Command, due: float = 0) -> None:
        self._runner.submit(command, due, self._answer_request)

    def _answer_request(self, answer: Answer) -> None:
        if isinstance(answer, Exception):
            self._socket.say(protocol.Error("unavailable", "the table cannot be reached just now"))

    def _join(self) -> commands.Join:
        return commands.Join(self._seat, self._name, self._process.lease.name)

    def _correction(self, table: Table) -> commands.Command | None:
        """The first thing about this socket that the table has wrong."""
        seat, measure = table.seats[self._seat], self.link.measure
        if self._silent:
            return commands.Leave(self._seat, self._name) if seat.connection else None
        if seat.connection is None:
            return self._join()
        if measure and measure != (seat.round_trip, seat.allowance):
            return commands.Measured(self._seat, *measure)
        return commands.Ready(self._seat) if self._ready and not seat.ready else None

    def _sync_seat(self) -> None:
        if (
            self._table
            and not (self._syncing or self._gone)
            and (correction := self._correction(self._table))
        ):
            self._syncing = True
            self._runner.submit(correction, answer=self._synced)

    def _synced(self, answer: Answer) -> None:
        self._syncing = False
        if not isinstance(answer, Exception):
            self._sync_seat()

    def _on_ping_timer(self) -> None:
        self._ping()
        self._check_silence()

    def _ping(self) -> None:
        self._socket.say(protocol.Ping(self.link.ping(local_ms())))

    def _check_silence(self) -> None:
        patience = self._heard_at + SILENCE_MS - local_ms()
        if patience <= 0:
            self._silent = True
            self._sync_seat()
        elif patience < PING_GAP_MS:  # Else the next ping is soon enough.
            self._later(patience, self._check_silence)

    def _later(self, ms: float, callback: Callable[[], None]) -> None:
        if earlier := self._timers.get(callback.__name__):
            earlier.cancel()
        self._timers[callback.__name__] = asyncio.get_running_loop().call_later(ms / 1000, callback)
