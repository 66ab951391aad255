"""This process's standing among the others: its lease, its clock and its line to them."""

import logging
from collections.abc import Callable

from channels.layers import BaseChannelLayer

from games.live.clock import Clock
from games.live.lease import Lease, process_of
from games.live.ledger import Ledger, Snapshot
from games.live.metronome import Metronome
from games.live.relay import Relay
from games.live.stores.base import Store, UnavailableError
from games.live.tasks import Tasks
from games.table.state import Table
from games.table.timing import PING_GAP_MS

logger = logging.getLogger(__name__)


class Node:
    def __init__(
        self, store: Store, layer: BaseChannelLayer, on_outage: Callable[[], None]
    ) -> None:
        self.store = store
        self.clock = Clock()
        self.tasks = Tasks()
        self.pings = Metronome(PING_GAP_MS)
        self.lease = Lease(store, self.clock)
        self.ledger = Ledger(store, self.clock)
        self.relay = Relay(layer, self.lease.process)
        self._on_outage = on_outage

    def interrupt(self, reason: UnavailableError) -> None:
        """Give up the lease, and with it every seat, until the store answers again."""
        if self.lease.held:
            self.lease.held = False
            logger.warning("Play is paused. %s", reason)
            self._on_outage()

    def announce(self, table_id: str, before: Table, after: Snapshot) -> None:
        """Pass a commit on to the other processes that hold a seat at the table, or just did."""
        leases = {seat.lease for seat in (*before.seats, *after.table.seats)}
        leases -= {None, self.lease.name}
        if leases and after.stored:
            message = {"type": "table.state", "table": table_id, "stored": list(after.stored)}
            for process in {process_of(name) for name in leases if name} - {self.lease.process}:
                self.relay.send(process, message)
