"""The site of bench.family_month and class_weeks, whose date and address a file gives."""

import json
from datetime import UTC, datetime, timedelta

from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.utils import timezone

from games.table import state
from lobby.codes import addresses
from speedsite.config import hosts
from speedsite.settings import *  # noqa: F403
from speedsite.settings import DATA_DIR

SPEED_LOOPBACK_ONLY = False  # Or no page would move to the .local name.
state.MAX_ALLOWANCE_MS = 50  # Each tap of a daily deal waits this long: usually 300 ms.
hosts._REFRESH_SECONDS = 0  # This address changes sooner than any router's could.


def _pretend(what: str):
    return json.loads((DATA_DIR.parent / "pretend.json").read_text())[what]


timezone.now = lambda: datetime.now(UTC) + timedelta(seconds=_pretend("ahead_s"))
addresses.lan_addresses = hosts.lan_addresses = lambda: [_pretend("address")]
addresses.local_name = hosts.local_name = lambda: _pretend("name")


@receiver(connection_created)
def _move_matches(**_):
    """A table's clock is real, so its times are moved as they are saved."""
    from games.results import records  # Models cannot be imported until the settings are read.

    records.time_of = lambda each: datetime.fromtimestamp(each.at / 1000 + _pretend("ahead_s"), UTC)
