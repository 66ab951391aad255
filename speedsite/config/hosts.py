"""The host names that the site answers to."""

import socket
import time
from collections.abc import Iterable, Iterator

from lobby.codes.addresses import lan_addresses, local_name

_REFRESH_SECONDS = 2


class AllowedHosts(list[str]):
    """ALLOWED_HOSTS that follows the machine when the Wi-Fi gives it a new address or name.

    Django wants a list, and walks it for each request until a host matches. So the machine is
    asked again only for a host that is not known yet.
    """

    def __init__(self, configured: Iterable[str]) -> None:
        super().__init__(["localhost", "127.0.0.1", "[::1]", *configured])
        self._machine: list[str] = []
        self._stale_at = 0.0

    def __iter__(self) -> Iterator[str]:
        yield from super().__iter__()
        yield from self._machine
        if time.monotonic() >= self._stale_at:
            name = socket.gethostname().lower()
            short_name = name.partition(".")[0]
            self._machine = [*lan_addresses(), name, f"{short_name}.local", local_name()]
            self._stale_at = time.monotonic() + _REFRESH_SECONDS
            yield from self._machine


def bracketed(host: str) -> str:
    """A host as a URL spells it."""
    return f"[{host}]" if ":" in host else host
