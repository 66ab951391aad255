"""The simulator with things going wrong."""

from collections import Counter

from games.live import codec
from games.table import commands as c
from games.table.results import MatchEnded, RoundEnded
from tests.sim.simulation import Simulation

MEAN_GAP_MS = 8_000


class FaultySimulation(Simulation):
    """Lost connections, crashes, and messages that come twice or late."""

    def __init__(self, *seats, seed):
        super().__init__(*seats, seed=seed)
        self.faults = Counter()
        self.endings = {}
        self.shown = {}
        """The winner of each round, as the first screen to show it had it."""
        self._down = False
        self._sent = []
        self.world.after(MEAN_GAP_MS, self._strike)

    def connect(self, seat):
        if self._down or seat in self.sockets:
            return
        super().connect(seat)
        player, socket = self.players[seat], self.sockets[seat]
        player.send = lambda message: (self._sent.append((seat, message)), socket.up.send(message))

    def apply(self, command):
        if self._down:
            return None
        for view in filter(None, (player.view for player in self.players.values())):
            for number, result in enumerate(view.rounds, 1):
                assert self.shown.setdefault((view.match, number), result.winner) == result.winner
        return super().apply(command)

    def watch_deadline(self):
        if not self._down:
            super().watch_deadline()

    def save(self):
        for record in self.table.unsaved:
            if isinstance(record, RoundEnded) and (
                old := self.rounds.get((record.match, record.number))
            ):
                assert (old.result.winner, old.log.deck) == (record.result.winner, record.log.deck)
            if isinstance(record, MatchEnded):
                self.endings[record.match] = record.result.how
        super().save()

    def _strike(self):
        rng = self.world.rng
        fault = rng.choice([self._drop, self._crash, self._repeat, self._hold_up])
        if len(self.sockets) == len(self.players):
            self.faults[fault.__name__] += 1
            fault(rng.choice(list(self.players)))
        self.world.after(rng.expovariate(1 / MEAN_GAP_MS), self._strike)

    def _cut(self, seat):
        socket = self.sockets.pop(seat)
        socket.up.open = socket.down.open = False
        return socket

    def _drop(self, seat):
        """The server may notice before or after the player is back."""
        socket, rng = self._cut(seat), self.world.rng
        self.world.after(rng.uniform(0, 5_000), self.apply, c.Leave(seat, socket.name))
        self.world.after(rng.uniform(0, 8_000), self.connect, seat)

    def _crash(self, _):
        """Only the stored state survives. SQL may be written and the table never told."""
        for seat in self.players:
            self._cut(seat)
        self._down = True
        self.world.after(
            self.world.rng.choice([500, 90_000]), self._restart, codec.encode(self.table)
        )

    def _restart(self, stored):
        self._down, self.table = False, codec.decode(stored)
        lost, self.lease = self.lease, f"{self.lease}+"
        away = [seat.away_ms for seat in self.table.seats]
        self.apply(c.Lost(frozenset({lost})))
        assert all(seat.away_ms <= ms for seat, ms in zip(self.table.seats, away, strict=True))
        self.save()
        self.watch_deadline()
        for seat in self.players:
            self.world.after(self.world.rng.uniform(0, 2_000), self.connect, seat)

    def _repeat(self, _):
        for seat, message in self._sent[-12:]:
            self.sockets[seat].up.send(message)

    def _hold_up(self, seat):
        socket = self.sockets[seat]
        self.world.rng.choice([socket.up, socket.down]).stall(self.world.rng.uniform(300, 4_000))
