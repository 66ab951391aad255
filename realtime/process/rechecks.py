"""Acting on a change in SQL at once when a message tells of it, and soon even if that is lost."""

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Generic, TypeVar

from realtime.bus import Message
from realtime.errors import UnavailableError
from realtime.process import Process

Item = TypeVar("Item")

REST_S_AN_ITEM = 0.0002
"""Checking thousands without a break would take enough CPU from the tables to show."""


class Recheck(ABC, Generic[Item]):
    """Batches run one at a time, so that an older answer never undoes a newer one."""

    message_types: ClassVar[tuple[str, ...]] = ()
    batch_size = 500

    def __init__(self, process: Process) -> None:
        self.process = process
        self._waiting: dict[Item, None] = {}
        self._checking = asyncio.Lock()
        for message_type in self.message_types:
            process.bus.on(message_type, self._receive)

    @abstractmethod
    async def items(self, message: Message | None) -> Iterable[Item]:
        """Those that the message is about or, with none, all."""

    @abstractmethod
    async def check(self, batch: list[Item]) -> None: ...

    async def run(self, message: Message | None = None) -> None:
        with contextlib.suppress(UnavailableError):  # The next poll tries again.
            for item in await self.items(message):
                # The newest go first, so that a message does not wait for a long poll.
                self._waiting.pop(item, None)
                self._waiting[item] = None
            async with self._checking:
                while size := min(self.batch_size, len(self._waiting)):
                    await self.check([self._waiting.popitem()[0] for _ in range(size)])
                    if self._waiting:
                        await asyncio.sleep(size * REST_S_AN_ITEM)

    def _receive(self, message: Message) -> None:
        self.process.jobs.start(self.run(message))
