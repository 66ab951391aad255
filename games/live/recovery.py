"""The rare work that a table has to wait for, outside the loop: loading, leases and failures."""

import logging

from games.live.codec import NewerStateError
from games.live.live_table import Copy, LiveTable, Request
from games.live.repository import NoSuchTableError, Repository
from games.live.saver import Saver
from games.results import records
from games.table.commands import Claim
from realtime import metrics
from realtime.errors import UnavailableError, WriteRefusedError
from realtime.process import Process

logger = logging.getLogger(__name__)

MAX_FAILURES = 3
"""When this many commands in a row have raised, it is the state that is at fault."""


class Recovery:
    def __init__(self, process: Process, repository: Repository, saver: Saver) -> None:
        self._process = process
        self._repository = repository
        self._saver = saver

    def is_needed(self, live: LiveTable, request: Request) -> bool:
        """Whether the store has to be asked something before `request` can be stepped."""
        lease = self._process.lease
        if not (live.snapshot and live.copy is Copy.CURRENT and lease.held):
            return True
        return self._claims_too_soon(request) or bool(lease.unknown(live.snapshot.table.leases))

    def start(self, live: LiveTable, request: Request) -> None:
        live.busy = True
        self._process.jobs.start(self._recover(live, request))

    def fail(self, live: LiveTable, request: Request | None, error: Exception) -> None:
        live.mark_stale()  # A write may have gone through all the same.
        if isinstance(error, NewerStateError):
            metrics.count("tables_left_to_a_newer_version")
            live.tell_watchers(lambda watcher: watcher.drop())
        elif isinstance(error, WriteRefusedError):
            self._process.give_up_lease(error)
        elif not isinstance(error, UnavailableError | NoSuchTableError):
            logger.error("A command failed at table %s.", live.id, exc_info=error)
            live.failures += 1
            if live.failures >= MAX_FAILURES:
                _rebuild(live, "its commands keep failing")
        if request:
            live.answer(request, error)
        live.wake()

    def save_records(self, live: LiveTable) -> None:
        """The table plays on meanwhile."""
        if live.snapshot and live.snapshot.table.unsaved and not live.saving:
            live.saving = True
            self._process.jobs.start(self._save(live))

    def _claims_too_soon(self, request: Request) -> bool:
        """A renewal reveals any outage, which is then excused ahead of the claim."""
        return isinstance(request.command, Claim) and not self._process.lease.was_just_renewed

    async def _recover(self, live: LiveTable, request: Request) -> None:
        lease = self._process.lease
        try:
            if self._claims_too_soon(request):
                await self._process.renew_lease()
            if not lease.held:
                raise UnavailableError("The store did not answer.")
            if live.copy is not Copy.CURRENT:
                await self._load(live)
            assert live.snapshot
            await lease.ask_about(live.snapshot.table.leases)
        except Exception as error:
            self.fail(live, request, error)
        finally:
            live.resume()

    async def _load(self, live: LiveTable) -> None:
        known, is_damaged = live.snapshot, live.copy is Copy.DAMAGED
        loaded = await self._repository.load(live.id, known and known.table, rebuild=is_damaged)
        if is_damaged:
            live.failures = 0
        live.copy = Copy.CURRENT
        if live.snapshot is known:
            live.show(loaded)
        else:  # Another process's commit came meanwhile.
            live.show_if_newer(loaded)
        self.save_records(live)

    async def _save(self, live: LiveTable) -> None:
        try:
            while live.snapshot and (unsaved := live.snapshot.table.unsaved):
                if live.copy is Copy.DAMAGED or not await self._saver.save(
                    live.id, unsaved, live.apply
                ):
                    break
        except records.ContradictionError as error:
            _rebuild(live, str(error))
        finally:
            live.saving = False
            live.wake()


def _rebuild(live: LiveTable, reason: str) -> None:
    """If that fails too, the sweep tries again."""
    if live.copy is not Copy.DAMAGED:
        logger.warning("Table %s is rebuilt: %s.", live.id, reason)
        live.copy = Copy.DAMAGED
        live.submit(None)
