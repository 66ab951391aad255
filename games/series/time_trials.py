"""Time trials: tables for one. They make no `Match`, so another app saves their results.

That app sets `handler` in its `AppConfig.ready`.
"""

from typing import Any, Protocol

from games.models import Series
from games.table.results import Record
from games.table.state import Table


class Handler(Protocol):
    template: str
    """It extends games/table.html."""

    def context(self, series: Series) -> dict[str, Any]: ...

    def restore(self, series: Series, table: Table) -> Table:
        """`table` with its `solo`, and with its result if SQL has one."""

    def save(self, table_id: str, record: Record) -> None:
        """Called with the series locked. Saving a record again must change nothing."""


handler: Handler


def open_table(player_id: int) -> Series:
    return Series.objects.create(player_0_id=player_id, solo=True, one_match=True, best_of=1)
