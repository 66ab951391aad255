"""The site of bench.family_month, whose date and address are whatever a file says."""

import json
from datetime import UTC, datetime, timedelta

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
