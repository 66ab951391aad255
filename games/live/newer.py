"""Tables whose state this process has just found to be from a later release.

A proxy that hashes on the path would bring their sockets here again and again. A refused
handshake makes it try its next server.
"""

import time

REMEMBERED_S = 10

_found_at: dict[str, float] = {}


def note(table_id: str) -> None:
    _found_at.pop(table_id, None)
    _found_at[table_id] = time.monotonic()
    while not is_known(oldest := next(iter(_found_at))):
        del _found_at[oldest]


def is_known(table_id: str) -> bool:
    return table_id in _found_at and time.monotonic() - _found_at[table_id] < REMEMBERED_S
