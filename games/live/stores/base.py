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
"""A table's id, the revision expected, the new state, and when the table next needs attention.

None stands for no stored state.
"""


class Store(LeaseStore, Protocol):
    async def load(self, table_id: str) -> Stored | None: ...

    async def commit(self, writes: Sequence[Write]) -> Sequence[bool]:
        """Each is its own compare-and-set. False means that another write came first."""

    async def revisions(self, table_ids: Sequence[str]) -> list[bytes | None]: ...

    async def overdue(self, before: int, limit: int = -1) -> list[str]:
        """About `limit` of them at most, if it is given."""
