"""The real table machine and timing code, between two simulated players or bots."""

import itertools
import math

from games.live import protocol
from games.table import commands as c
from games.table.machine import next_deadline, step
from games.table.results import RoundEnded
from games.table.state import Level, Pace, Table, seat_for
from games.table.timing import BURST_GAP_MS, PING_GAP_MS, Link
from games.table.view import view
from tests.sim.player import Player
from tests.sim.world import Wire, World
from tests.support.invariants import check_step

MAX_ROUND_MS = 3_600_000
SAVE_MS = 500


class Simulation:
    """Each of `sitters` is a `Person` or a bot's `Level`. `by_arrival` turns fair ordering off."""

    def __init__(self, *sitters, seed, by_arrival=False, checked=True):
        self.seed, self.by_arrival, self.checked = seed, by_arrival, checked
        self.world = World(seed)
        self.rounds = {}
        self.gains = ([], [])
        """By seat: how much earlier than its arrival each tap was stamped, and the allowance."""
        self.lease = "0"
        self.sockets = {}
        self._wake_at = math.inf
        bots = [sitter if isinstance(sitter, Level) else None for sitter in sitters]
        self.table = Table(0, tuple(map(seat_for, bots)), pace=Pace(intermission=1_000))
        self.players = {
            seat: Player(self.world, person)
            for seat, person in enumerate(sitters)
            if not bots[seat]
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
        for seat in self.players:
            self.connect(seat)
        if not self.players:
            self.apply(c.Measured(0, 0, 0))  # Any change lets two bots start.

    def _stored(self, before):
        for socket in self.sockets.values():
            socket.down.send(view(self.table, socket.seat))
        if self.table.unsaved != before.unsaved and self.table.unsaved:
            self.world.after(SAVE_MS, self.save)
        if self.table.result and not before.result and not self.players:
            self.world.after(SAVE_MS, self.apply, c.Rematch(0))
        self.watch_deadline()

    def watch_deadline(self):
        if (deadline := next_deadline(self.table)) and deadline < self._wake_at:
            self._wake_at = deadline
            self.world.at(deadline, self._wake, deadline)

    def _wake(self, deadline):
        if deadline == self._wake_at:
            self._wake_at = math.inf
            self.apply(c.Tick())
            self.watch_deadline()


class Socket:
    """The server's end of one connection."""

    _names = itertools.count()

    def __init__(self, simulation, seat):
        self.sim, self.seat, self.world = simulation, seat, simulation.world
        self.name, self.link = str(next(self._names)), Link()
        player = simulation.players[seat]
        delay = player.person.round_trip_ms / 2, player.person.jitter_ms
        self.down = Wire(self.world, *delay, player.receive)
        self.up = Wire(self.world, *delay, self.receive)
        player.send = self.up.send
        player.reset()
        for command in (c.Join(seat, self.name, simulation.lease), c.Ready(seat)):
            self.world.after(0, simulation.apply, command)
        self._keep_pinging()

    def receive(self, message):
        match message:
            case protocol.Pong(n):
                measure = self.link.pong(n, self.world.now)
                if measure and not self.sim.by_arrival:
                    self.sim.apply(c.Measured(self.seat, *measure))
                if self.link.in_burst:
                    self.world.after(BURST_GAP_MS, self._ping)
            case protocol.Play(card, pile, on, at):
                stamp, due = self._time(at)
                self.world.at(due, self._tap, c.Play(self.seat, card, pile, on, stamp))
            case protocol.Flip(flips, at):
                self.world.at(self._time(at).due, self._tap, c.Flip(self.seat, flips))
            case protocol.Rematch():
                self.sim.apply(c.Rematch(self.seat))

    def _time(self, at):
        table, arrival = self.sim.table, int(self.world.now)
        allowance = table.seats[self.seat].allowance
        timed = self.link.time(at, arrival, allowance, table.window)
        self.sim.gains[self.seat].append((arrival - timed.stamp, allowance))
        return timed

    def _tap(self, command):
        if self.up.open and (refused := self.sim.apply(command)):
            self.down.send(refused)

    def _ping(self):
        self.down.send(protocol.Ping(self.link.ping(self.world.now)))

    def _keep_pinging(self):
        if self.up.open:
            self._ping()
            self.world.after(PING_GAP_MS, self._keep_pinging)


def share_won(rounds, seat):
    return sum(record.result.winner == seat for record in rounds) / len(rounds)
