"""Sends a table's commits to the other processes that have its players or spectators."""

from games.live.repository import Snapshot
from games.live.spectators.subscriptions import Subscriptions
from games.table.state import Table
from realtime.process import Process
from realtime.process.lease import process_of

TABLE_STATE = "table.state"


class Relay:
    def __init__(self, process: Process, subscriptions: Subscriptions) -> None:
        self.subscriptions = subscriptions
        self._process = process

    def announce(self, table_id: str, before: Table, after: Snapshot) -> None:
        """A process that has just lost its seat is told too."""
        own, watching = self._process.lease, self.subscriptions.processes(table_id)
        others = {*before.leases, *after.table.leases} - {own.name}
        if others or watching:
            for process in {*map(process_of, others), *watching} - {own.process}:
                self.send(process, table_id, after)

    def send(self, process: str, table_id: str, snapshot: Snapshot) -> None:
        if snapshot.stored:
            message = {"type": TABLE_STATE, "table": table_id, "stored": list(snapshot.stored)}
            self._process.bus.send(process, message)
