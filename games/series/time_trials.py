"""Tables for one. They make no match: the app that opens them keeps what they record.

It sets `keeper` in its `AppConfig.ready`.
"""

from typing import Any, Protocol

from games.models import Series
from games.table.results import Record
from games.table.state import Table


class Keeper(Protocol):
    template: str
    """It extends games/table.html."""

    def context(self, series: Series) -> dict[str, Any]: ...

    def restore(self, series: Series, table: Table) -> Table:
        """`table` with its `solo`, and with its result if SQL has one."""

    def save(self, table_id: str, record: Record) -> None:
        """In the transaction that holds the series. Saving a record again must change nothing."""


keeper: Keeper


def open_table(player_id: int) -> Series:
    return Series.objects.create(player_0_id=player_id, solo=True, one_match=True, best_of=1)
