"""One socket in its seat: turns its messages into commands, and the table's states into its view.

It holds no rules. Only it knows that the player is here, that they are ready, whether they see
hints and how slow their link is, so it corrects the table whenever that has one of them wrong. The
number of spectators goes the same way, so that they need never write to the table themselves.
"""

import secrets
from functools import partial
from typing import assert_never

from msgspec.structs import replace

from games.history.pair_record import SavedRecord
from games.live import protocol
from games.live.arbiter import Arbiter
from games.live.live_table import Answer
from games.live.pinger import Pinger
from games.live.protocol import ClientMessage
from games.live.running_record import RunningRecord
from games.rules.round import Refusal
from games.table import commands, phases
from games.table.claims import absent_seat
from games.table.machine import CLOCK_TOLERANCE_MS
from games.table.moves import Refused
from games.table.ordering import is_contested
from games.table.results import ClosedBy
from games.table.stamps import Stamp, Stamper
from games.table.state import IN_MATCH, Phase, Table
from games.table.view import View, view, view_after
from realtime.clock import local_ms
from realtime.sockets.connections import Socket
from realtime.sockets.messages import CloseCode, Error


class Player:
    def __init__(
        self,
        socket: Socket,
        arbiter: Arbiter,
        table_id: str,
        seat: int,
        *,
        blocked: bool = False,
        record: SavedRecord | None = None,
    ) -> None:
        self._socket = socket
        self._process = arbiter.process
        self._subscriptions = arbiter.subscriptions
        self._live = arbiter.table(table_id)
        self._seat = seat
        self.stamper = Stamper(
            self._live.credits[seat], self._send_ping, self._process.stalls.extend
        )
        self._pinger = Pinger(self._process, self._ping, self._sync_seat)
        self._name = secrets.token_hex(4)
        self._table: Table | None = None
        self._shown: tuple[Table, View] | None = None
        self._ready = False
        self._hints = False
        self._blocked = blocked
        self._record = RunningRecord(record)
        self._has_new_record = False
        self._syncing = False
        self._gone = False
        self._handing_over = False
        self._last_now = 0.0

    @property
    def waits_for_a_return(self) -> bool:
        return self._table is not None and absent_seat(self._table) is not None

    @property
    def waits_alone(self) -> bool:
        """For the first deal, with an opponent who has not come."""
        table = self._table
        return bool(
            table and not self._gone and table.phase is Phase.WAITING and not table.both_here
        )

    async def sit_down(self) -> None:
        self._live.watchers.append(self)
        self._live.earlier_taps.local[self._name] = self
        table = await self._live.apply(self._join())
        self._table = self._table or table
        self.show(table)
        if not self._gone:
            self._pinger.start()

    def stand_up(self) -> None:
        if self._gone:
            return
        self._gone = True
        self._pinger.stop()
        self._live.earlier_taps.local.pop(self._name, None)
        self._after_taps(commands.Leave(self._seat, self._name))
        self._live.unwatch(self)

    def hand_over(self) -> None:
        """Give up the seat once every tap made by now has landed, and then hang up."""
        if self._gone:
            return
        self._handing_over = True
        stamp = self.stamper.stamp(self._now(), self._now(), contested=False).at
        command = commands.HandOver(self._seat, self._name, stamp)
        self._live.submit_tap(stamp, self._seat, command, self._handed_over)

    def _handed_over(self, answer: Answer) -> None:
        # If the seat is still held, hanging up would count as the player leaving.
        if not (isinstance(answer, Exception) and self._process.lease.held):
            self._socket.hang_up(CloseCode.HANDED_OVER)

    def show(self, table: Table) -> None:
        holder = table.seats[self._seat].connection
        if self._gone or (self._table is None and holder != self._name):
            return
        before, self._table = self._table, table
        if holder not in (self._name, None) and table.phase is not Phase.CLOSED:
            self._socket.hang_up(CloseCode.REPLACED)
            return
        self._send_view(table)
        if table.closed_by is ClosedBy.ACCOUNT_GONE:
            self._process.jobs.start(self._socket.hang_up_with_reason(CloseCode.TABLE_CLOSED))
        elif table.phase is Phase.CLOSED:
            self._socket.hang_up(CloseCode.TABLE_CLOSED)
        elif not (before and before is not table and before.seats is table.seats):
            self._sync_seat()

    def show_outage(self) -> None:
        table = self._table
        if table and table.phase in IN_MATCH and table.seats[self._seat].connection:
            # This pause is not stored. The `Lost` command that follows skips its version.
            paused = replace(phases.pause(table, table.clock), phase=Phase.PAUSED, until=None)
            self._send_view(replace(paused, version=table.version + 1))

    def excuse_absence(self, *, stalling_too: bool = False) -> None:
        self._live.submit(commands.Excuse(stalling_too))

    def set_blocked(self, blocked: bool) -> None:
        if blocked != self._blocked and not self._gone:
            self._blocked = blocked
            # Not left to `_sync_seat`, which may be busy: this must come before the next reaction.
            self._live.submit(commands.Blocked(self._seat, blocked))

    def set_record(self, saved: SavedRecord | None) -> None:
        self._record.saved = saved
        if self._shown and not self._gone:
            table, sent = self._shown
            if self._record.at(table) != sent.record:
                self._has_new_record = True
                self._live.submit(commands.Resend())

    def time_to_clear(self, stamp: int) -> float:
        wait = self.stamper.time_to_clear(stamp, self._now())
        if waited := self.stamper.take_wait():
            self._report_hold(waited)
        return wait

    def drop(self) -> None:
        self._socket.hang_up(CloseCode.UNAVAILABLE)

    def receive(self, message: ClientMessage) -> None:
        if self._table is None or self._gone:
            return
        self._pinger.note_message()
        seat = self._seat
        match message:
            case protocol.Play():
                self._play(self._table, message)
            case protocol.Flip(flips, at):
                flip = commands.Flip(seat, flips)
                stamp = self._stamp(self._table, flip, at)
                flip = replace(flip, stamp=stamp.at)
                self._live.submit_tap(stamp.at, seat, flip, self._answer_request)
            case protocol.Pong(n, at, screen):
                if self.stamper.pong(n, at, self._now(), screen):
                    self._sync_seat()
                if self.stamper.link.in_burst:
                    self._pinger.ping_soon()
                self._live.look_at_taps()
            case protocol.Ready():
                self._ready = True
                self._sync_seat()
                if self._table.phase in IN_MATCH:
                    self._after_taps(commands.CarryOn(seat))
            case protocol.Hints(shown):
                self._hints = shown
                self._sync_seat()
            case protocol.Hold():
                self._after_taps(commands.Hold(seat))
            case protocol.React(emote):
                self._live.submit(commands.React(seat, emote), self._answer_request)
            case protocol.Rematch() if self._table.one_match:
                self._socket.say(Error("no_rematch", "this table is for one match"))
            case protocol.Rematch(terms) if terms and terms.level and not self._table.terms.level:
                self._socket.say(Error("bad_message", "level is for a table with a bot"))
            case protocol.Rematch(terms):
                self._live.submit(commands.Rematch(seat, terms), self._answer_request)
            case protocol.SignUp():
                self._live.submit(commands.SignUp(seat))
            case protocol.Claim():
                self._after_taps(commands.Claim(seat))
            case protocol.Resign():
                self._after_taps(commands.Resign(seat))
            case _:
                assert_never(message)

    def _now(self) -> float:
        """The table's time."""
        now = self._process.clock.now() - self._table.opened_at if self._table else 0
        if now < self._last_now - CLOCK_TOLERANCE_MS:
            self.stamper.forget_times()
            self._live.earlier_taps.forget_times()
        self._last_now = now
        return now

    def _play(self, table: Table, message: protocol.Play) -> None:
        card, lock, now = message.card, self._live.lockouts[self._seat], local_ms()
        locked = lock.is_locked(now)
        held = table.deal and card in table.deal.cards.hands[self._seat]
        if held and not table.options.rules.fits(card, message.on):
            lock.note_wrong_card(now)
        if locked:
            self._socket.say(Refused(card, Refusal.LOCKED))
            return
        play = commands.Play(self._seat, card, message.pile, message.on, 0)
        stamp = self._stamp(table, play, message.at)
        play = replace(play, stamp=stamp.at, lost=stamp.lost)
        self._live.submit_tap(stamp.at, self._seat, play, partial(self._answer_play, card))

    def _stamp(self, table: Table, tap: commands.Command, at: float | None) -> Stamp:
        contested = is_contested(table, self._seat, tap)
        stamp = self.stamper.stamp(at, self._now(), contested=contested)
        self._report_hold(stamp.held)
        return stamp

    def _report_hold(self, ms: int) -> None:
        if ms and not self._gone:
            granted = self._live.credits[self._seat].take_granted()
            self._live.submit(commands.Held(self._seat, ms, granted))

    def _after_taps(self, command: commands.Command) -> None:
        """Apply `command` once every tap made by now, in either seat, has landed."""
        stamp = self.stamper.stamp(self._now(), self._now(), contested=False)
        self._live.submit_tap(stamp.at, self._seat, command, self._answer_request)

    def _send_view(self, table: Table) -> None:
        if self._shown is None:
            sent, cards_changed = view(table, self._seat), True
        elif table.version > (before := self._shown[0]).version:
            sent = view_after(before, self._shown[1], table)
            cards_changed = table.phase is not before.phase or table.cards != before.cards
        else:
            return
        # A state that only moves cards keeps the last one's record.
        if sent.record is None or self._has_new_record:
            self._has_new_record = False
            if record := self._record.at(table):
                sent = replace(sent, record=record)
        self._shown = table, sent
        self.stamper.state_sent(table.clock, self._now(), cards_changed=cards_changed)
        self._socket.say(sent)

    def _answer_play(self, card: str, answer: Answer) -> None:
        if isinstance(answer, Exception):
            answer = Refused(card, Refusal.UNAVAILABLE)
        if answer:
            self._socket.say(answer)

    def _answer_request(self, answer: Answer) -> None:
        if isinstance(answer, Exception):
            self._socket.say(Error("unavailable", "the table cannot be reached just now"))

    def _join(self) -> commands.Join:
        return commands.Join(self._seat, self._name, self._process.lease.name, self._blocked)

    def _correction(self, table: Table) -> commands.Command | None:
        """The command for the first way in which the stored seat differs from this socket."""
        seat, measure = table.seats[self._seat], self.stamper.link.measure
        if self._pinger.is_silent:
            return commands.Leave(self._seat, self._name) if seat.connection else None
        if seat.connection is None:
            return self._join()
        if seat.blocked != self._blocked:
            return commands.Blocked(self._seat, self._blocked)
        if measure and measure != (seat.round_trip, seat.allowance):
            return commands.Measured(self._seat, *measure)
        if self._hints != seat.hints:
            return commands.Hints(self._seat, self._hints)
        if self._ready and not seat.ready:
            return commands.Ready(self._seat)
        watchers = self._subscriptions.count(self._live.id)
        return commands.Watched(self._seat, watchers) if watchers != seat.watchers else None

    def _sync_seat(self) -> None:
        if (
            self._table
            and not (self._syncing or self._gone or self._handing_over)
            and (correction := self._correction(self._table))
        ):
            self._syncing = True
            self._live.submit(correction, answer=self._synced)

    def _synced(self, answer: Answer) -> None:
        self._syncing = False
        if not isinstance(answer, Exception):
            self._sync_seat()

    def _ping(self) -> None:
        self.stamper.ping(self._now())

    def _send_ping(self, number: int) -> None:
        self._pinger.note_ping()
        self._socket.say(protocol.Ping(number))
