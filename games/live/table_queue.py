"""What one table does next, and when: commands at once, and taps in the order of their stamps."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from math import inf
from typing import NamedTuple, TypeAlias

from games.table.commands import Command
from games.table.moves import Refused
from games.table.ordering import Tap, TapQueue
from realtime.clock import local_ms
from realtime.process.scheduler import Scheduler

MAX_TIMER_MS = 30_000
"""A deadline further off than this gets no timer. The sweep will find it."""

Answer: TypeAlias = Refused | Exception | None
OnAnswer: TypeAlias = Callable[[Answer], None]


class Job(NamedTuple):
    command: Command | None
    """None only catches up with the store."""
    on_answer: OnAnswer
    stamp: int | None = None
    is_question: bool = False


def _ignore(answer: Answer) -> None:
    pass


class TableQueue(ABC):
    def __init__(self, scheduler: Scheduler) -> None:
        self.working = False
        self._scheduler = scheduler
        self._stopped = False
        self._commands: deque[Job] = deque()
        self._taps: TapQueue[OnAnswer] = TapQueue()
        self._checked_claim: Job | None = None
        self._reloaded_for: Tap[OnAnswer] | None = None
        self._wake_at = inf

    @abstractmethod
    def _next_tap(self) -> Tap[OnAnswer] | float:
        """The tap or `Tick` that is due, or else how long until one may be."""

    @abstractmethod
    def _should_reload(self) -> bool: ...

    @abstractmethod
    def _begin(self, job: Job) -> bool:
        """True if it is finished already. Otherwise it calls `_work` when it is."""

    @abstractmethod
    def _retire(self) -> bool:
        """Nothing is queued. True if nothing else needs the table here, and it is forgotten."""

    def submit(self, command: Command | None, answer: OnAnswer = _ignore) -> None:
        """Apply `command` now, ahead of any taps. None only catches up with the store."""
        self._commands.append(Job(command, answer))
        self.schedule()

    def submit_tap(self, stamp: int, seat: int, command: Command, answer: OnAnswer) -> None:
        """Apply `command` in the order of its stamp."""
        self._taps.add(stamp, seat, command, answer)
        self.schedule()

    def schedule(self) -> None:
        """Do what is due, and wake for what will be. Call it whenever that may have changed."""
        if self.working or self._stopped:
            return
        wait = 0 if self._commands else self._next_tap()
        if isinstance(wait, Tap):
            self._sleep(0)
        elif wait > 0:
            self._sleep(wait)
        else:
            self.working = True
            asyncio.get_running_loop().call_soon(self._work)

    def stop(self) -> None:
        self._stopped = True

    def _sleep(self, ms: float) -> None:
        if ms > 0 and not self._taps and self._retire():
            self._wake_at = inf
        elif ms < MAX_TIMER_MS and (at := local_ms() + ms) < self._wake_at - 1:
            self._wake_at = at
            self._scheduler.call_at(at, self._wake)

    def _wake(self) -> None:
        if self._wake_at <= local_ms():
            self._wake_at = inf
            if not self.working:
                self._work()

    def _work(self) -> None:
        """One job after another, until one has to wait for the store, and carries on from there.

        A tap needs no task this way, which would cost more than its move.
        """
        self.working = True
        try:
            while isinstance(job := self._next_job(), Job):
                if not self._begin(job):
                    return
        except Exception:
            self.working = False
            raise
        self.working = False
        self._sleep(job)

    def _next_job(self) -> Job | float:
        """The job that is due, or else how long until one may be."""
        if self._stopped:
            return inf
        if self._commands:
            return self._commands.popleft()
        if claim := self._checked_claim:
            self._checked_claim = None
            return claim
        if not isinstance(tap := self._next_tap(), Tap):
            return tap
        if self._should_reload() and self._reloaded_for is not tap:
            self._reloaded_for = tap
            return Job(None, _ignore)  # Once the table is known, the tap may have to wait.
        self._taps.remove(tap)
        # Another process's question about earlier taps: at the queue's front, all of them are done.
        if tap.command is None:
            return Job(None, tap.sender or _ignore, is_question=True)
        return Job(tap.command, tap.sender or _ignore, tap.stamp)
