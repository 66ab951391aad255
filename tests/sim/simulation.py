"""The real table machine and timing code, between two simulated players or bots."""

import itertools
import math
from collections import deque

from msgspec.structs import replace

from games.live import protocol
from games.rules.score import Options
from games.table import commands as c
from games.table.credit import Credit
from games.table.machine import step
from games.table.ordering import CommandQueue, Queued, is_contested
from games.table.reflexes import Reflexes
from games.table.results import RoundEnded
from games.table.stamps import Stamper
from games.table.state import Pace, Table, seat_for, twin_seat
from games.table.terms import Level
from games.table.timing import BURST_GAP_MS, PING_GAP_MS
from games.table.view import view
from realtime.stalls import HEARTBEAT_MS, Stalls
from tests.sim.player import Player
from tests.sim.world import Wire, World
from tests.support.invariants import check_step

MAX_ROUND_MS = 3_600_000
SAVE_MS = 500


class Simulation:
    """Each of `seats` is a `Person`, a bot's `Level` or a twin's `Reflexes`.

    `by_arrival` turns fair ordering off. `stalls` are the `Spikes` during which the server
    stands still.
    """

    def __init__(self, *seats, seed, by_arrival=False, checked=True, stalls=None, **options):
        self.seed, self.by_arrival, self.checked = seed, by_arrival, checked
        self.world = World(seed)
        self.rounds = {}
        self.gains = ([], [])
        """By seat: how much earlier than its arrival each tap was stamped, and the allowance."""
        self.lease = "0"
        self.sockets = {}
        self.taps, self.credits = CommandQueue(), (Credit(), Credit())
        self.loop, self._stalls = Stalls(lambda: self.world.now), stalls
        self._wake_at, self._working = math.inf, False
        pace = Pace(intermission=1_000)
        self.table = Table(0, tuple(map(_seat, seats)), Options(**options), pace)
        self.players = {
            seat: Player(self.world, person)
            for seat, person in enumerate(seats)
            if self.table.seats[seat].is_person
        }

    def run(self, rounds):
        """The records of the first `rounds` rounds."""
        try:
            self._start()
            while len(self.rounds) < rounds:
                assert self.world.now < (len(self.rounds) + 1) * MAX_ROUND_MS, "No round ends."
                self.world.advance()
        except Exception as error:
            error.add_note(f"Seed: {self.seed}")
            raise
        return list(self.rounds.values())[:rounds]

    def connect(self, seat):
        self.sockets[seat] = Socket(self, seat)

    def apply(self, command):
        before = self.table
        self.table, refused = step(before, command, int(self.world.now), self.world.rng)
        if self.checked:
            check_step(before, self.table)
        if self.table is not before:
            self._stored(before)
        return refused

    def save(self):
        for record in self.table.unsaved:
            if isinstance(record, RoundEnded):
                self.rounds[record.match, record.number] = record
        self.apply(c.Saved(self.table.version))

    def _start(self):
        if self._stalls:
            self._heartbeat()
        for seat in self.players:
            self.connect(seat)
        if not self.players:
            self.apply(c.Measured(0, 0, 0))  # Any change lets two bots start.

    def _stored(self, before):
        for socket in self.sockets.values():
            socket.show(self.table)
        if self.table.unsaved != before.unsaved and self.table.unsaved:
            self.world.after(SAVE_MS, self.save)
        if self.table.result and not before.result and not self.players:
            self.world.after(SAVE_MS, self.apply, c.Rematch(0))
        self.watch_deadline()

    def watch_deadline(self):
        """Apply the taps that are due, and wake for the next."""
        if self._working or self.stopped_for():
            return
        self._working = True
        while isinstance(tap := self.taps.peek(self.table, self.world.now, self._to_clear), Queued):
            self.taps.remove(tap)
            if tap.sender is None:
                self.apply(tap.command)
            else:
                tap.sender(tap.command)
        self._working = False
        if self.world.now + tap < self._wake_at:
            self._wake_at = self.world.now + math.ceil(tap)
            self.world.at(self._wake_at, self.on_server, self._wake, self._wake_at)

    def stopped_for(self):
        """How much longer the server stands still."""
        return self._stalls.remaining(self.world.now) if self._stalls else 0

    def on_server(self, action, *arguments):
        """Do it now, or when the stall ends. A server reads its sockets in no particular order."""
        if wait := self.stopped_for():
            self.world.after(wait + self.world.rng.random(), action, *arguments)
        else:
            action(*arguments)

    def _heartbeat(self):
        self.loop.heartbeat(HEARTBEAT_MS)
        self.world.after(HEARTBEAT_MS, self.on_server, self._heartbeat)

    def _to_clear(self, seat, stamp):
        socket = self.sockets.get(seat)
        return 0 if self.by_arrival or not socket else socket.time_to_clear(stamp)

    def _wake(self, time):
        if time == self._wake_at:
            self._wake_at = math.inf
            self.watch_deadline()


class Socket:
    """The server's end of one connection."""

    _names = itertools.count()

    def __init__(self, simulation, seat):
        self.sim, self.seat, self.world = simulation, seat, simulation.world
        self.name = str(next(self._names))
        self.stamper = Stamper(simulation.credits[seat], self._send_ping, simulation.loop.extend)
        player = simulation.players[seat]
        person = player.person
        delay = person.round_trip_ms / 2, person.jitter_ms
        self.down = Wire(self.world, *delay, player.arrive, person.spikes)
        self.up = Wire(self.world, *delay, self._arrive, person.spikes)
        self._unread = deque()
        player.send = self.up.send
        player.reset()
        for command in (c.Join(seat, self.name, simulation.lease), c.Ready(seat)):
            self.world.after(0, simulation.apply, command)
        self._keep_pinging()

    def show(self, table):
        self.stamper.state_sent(table.clock, self.world.now, cards_changed=True)
        self.down.send(view(table, self.seat))

    def time_to_clear(self, stamp):
        wait = self.stamper.time_to_clear(stamp, self.world.now)
        self._report_hold(self.stamper.take_wait())
        return wait

    def _arrive(self, message):
        self._unread.append(message)
        self.sim.on_server(lambda: self.receive(self._unread.popleft()))

    def receive(self, message):
        match message:
            case protocol.Pong(n, at, screen):
                measure = self.stamper.pong(n, at, self.world.now, screen)
                if measure and not self.sim.by_arrival:
                    self.sim.apply(c.Measured(self.seat, *measure))
                if self.stamper.link.in_burst:
                    self.world.after(BURST_GAP_MS, self.sim.on_server, self._ping)
            case protocol.Play(card, pile, on, at):
                self._queue(c.Play(self.seat, card, pile, on, 0), at)
            case protocol.Flip(flips, at):
                self._queue(c.Flip(self.seat, flips), at)
            case protocol.Rematch(terms):
                self.sim.apply(c.Rematch(self.seat, terms))
        self.sim.watch_deadline()

    def _queue(self, command, at):
        table, now = self.sim.table, self.world.now
        contested = is_contested(table, self.seat, command)
        stamp = self.stamper.stamp(now if self.sim.by_arrival else at, now, contested=contested)
        self._report_hold(stamp.held)
        self.sim.gains[self.seat].append((int(now) - stamp.at, table.seats[self.seat].allowance))
        if isinstance(command, c.Play):
            command = replace(command, stamp=stamp.at, lost=stamp.lost)
        else:
            command = replace(command, stamp=stamp.at)
        self.sim.taps.add_tap(stamp.at, self.seat, command, self._tap)

    def _report_hold(self, ms):
        if ms:
            granted = self.sim.credits[self.seat].take_granted()
            self.world.after(0, self.sim.apply, c.Held(self.seat, ms, granted))

    def _tap(self, command):
        if self.up.open and (refused := self.sim.apply(command)):
            self.down.send(refused)

    def _send_ping(self, number):
        self.down.send(protocol.Ping(number))

    def _ping(self):
        self.stamper.ping(self.world.now)

    def _keep_pinging(self):
        if self.up.open:
            self._ping()
            self.world.after(PING_GAP_MS, self.sim.on_server, self._keep_pinging)


def _seat(player):
    if isinstance(player, Reflexes):
        return twin_seat(player)
    return seat_for(player if isinstance(player, Level) else None)


def share_won(rounds, seat):
    return sum(record.result.winner == seat for record in rounds) / len(rounds)
