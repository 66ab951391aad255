"""What the arbiter needs of a store. Times are milliseconds since 1970, on the store's clock."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

from realtime.redis.lease_stores import LeaseStore

REVISION_BYTES = 16


class Stored(NamedTuple):
    revision: bytes
    """Names one write and no other, so that a store that went back in time cannot fool a commit."""
    data: bytes


Write: TypeAlias = tuple[str, bytes | None, Stored | None, int]
"""The arguments of `Store.commit`."""


class Store(LeaseStore, Protocol):
    async def load(self, table_id: str) -> Stored | None: ...

    async def commit(
        self, table_id: str, expected: bytes | None, new: Stored | None, due: int
    ) -> bool:
        """Replace revision `expected` (None: nothing) with `new` (None: nothing), atomically.

        `due` is when the table next needs attention. False means that another write came first.
        """

    async def commit_all(self, writes: Sequence[Write]) -> Sequence[bool]:
        """In one call, in which each is still its own compare-and-set."""

    async def revisions(self, table_ids: Sequence[str]) -> list[bytes | None]: ...

    async def overdue(self, before: int, limit: int = -1) -> list[str]:
        """About `limit` of them at most, if it is given."""
