"""What `serve` prints: where to play, where to manage, and where the data is."""

import ipaddress
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

import segno
from django.conf import settings
from django.db import DatabaseError, connection

from lobby.accounts import first_admin
from lobby.accounts.access import welcome_links
from lobby.codes.addresses import lan_addresses
from realtime.access.privacy import is_home_site
from speedsite.config.hosts import bracketed
from speedsite.ops.database.site import location
from speedsite.serving import wsl

Answer = TypeVar("Answer")

_BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m"  # Not the basic eight colours, which themes change.
_RESET = "\x1b[0m"
_OPEN_NOTICE = "SPEED_PRIVATE is off, so anyone who finds the address can play."
_WSL_NOTICE = (
    "Under WSL 2, phones on the Wi-Fi cannot reach this computer without mirrored networking.\n"
    "Put networkingMode=mirrored under [wsl2] in %UserProfile%\\.wslconfig, then run "
    "wsl --shutdown."
)


def banner(host: str, port: int, *, terminal: bool, tunnel: str = "", private: bool = False) -> str:
    """Anything but a terminal may be a log, and gets no link that lets anyone in."""
    bound = ipaddress.ip_address(host)
    reachable = lan_addresses() if bound.is_unspecified else [] if bound.is_loopback else [host]

    def url(name: str) -> str:
        return f"http://{bracketed(name)}:{port}/"

    at_home = is_home_site() and not tunnel
    is_public = bool(reachable) and ipaddress.ip_address(reachable[0]).is_global
    # At a public address, the owner is outside too.
    needs_link = private or (at_home and is_public and not settings.SPEED_PUBLIC_URL)
    welcome = _or_nothing(welcome_links.fresh_link) if needs_link and terminal else None
    link = welcome.get_absolute_url() if welcome else ""

    def ready_at(origin: str) -> list[str]:
        origin = origin.rstrip("/")
        code = [qr_code(origin + (link or "/"), colour=terminal)] if link or not needs_link else []
        return [f"Speed is ready at {origin}/", *code]

    hidden = bool(reachable) and wsl.hides_from_phones()
    if tunnel:
        lines = ready_at(address := tunnel)
        target = url("127.0.0.1" if bound.is_unspecified else host).rstrip("/")
        lines.append(f"Point the tunnel at {target}, then try it at {tunnel}/check/")
        if reachable:
            also = "Also" if is_public else "On this Wi-Fi, also"
            lines.append(_WSL_NOTICE if hidden else f"{also} at {url(reachable[0])}")
        if not private:
            lines.append(_OPEN_NOTICE)
    elif settings.SPEED_PUBLIC_URL:
        lines = ready_at(address := settings.SPEED_PUBLIC_URL)
        lines.append(f"Listening on {bracketed(host)}:{port}.")
    elif hidden:
        address = url("localhost" if bound.is_unspecified else host)
        lines = [f"Speed is ready at {address}"]
        lines.append(f"{_WSL_NOTICE} Or use --tunnel.")
    elif reachable:
        lines = ready_at(address := url(reachable[0]))
        if not is_public:
            verb = "Scan the code" if link or not needs_link else "Open it"
            lines.append(f"{verb} with a phone on the same Wi-Fi.")
        if not (private or at_home):
            lines.append(_OPEN_NOTICE)
    elif bound.is_loopback:
        lines = [f"Speed is ready at {(address := url(host))}"]
        lines.append("Only this computer can open it. For phones, leave out --host.")
    else:
        lines = [f"Speed is ready at {(address := url('localhost'))}"]
        lines.append("Phones cannot open it until this computer joins a network.")

    if private:
        lines.append("The site is private: new players need an invite.")
    elif needs_link:
        lines.append("That address is public. People from outside need an invite, and so do you.")
    if link:
        lines += ["Yours, good for about a week:", address.rstrip("/") + link]
        if tunnel and reachable and not hidden:
            lines.append(url(reachable[0]).rstrip("/") + link)
    elif needs_link:
        lines.append("For yours, run: speedsite welcome_link")
    manage = _where_to_manage(address.rstrip("/"), terminal=terminal)
    stop = ["Press Ctrl-C to stop."] if terminal else []
    return "\n".join([*lines, "", manage, "", _where_data_is(), *stop])


def _where_to_manage(origin: str, *, terminal: bool) -> str:
    if _or_nothing(first_admin.is_needed):
        if terminal and (path := _or_nothing(first_admin.new_link)):
            return f"To manage it, become its admin. This link works once:\n{origin}{path}"
        return f"Manage it at {origin}/admin/ after running: speedsite createsuperuser"
    return f"Manage it at {origin}/admin/"


def _where_data_is() -> str:
    if connection.vendor == "sqlite" and Path(location()) == settings.DATA_DIR:
        return f"Its data is kept in {settings.DATA_DIR}"
    return f"Its data is kept in {location()}, and its other files in {settings.DATA_DIR}"


def _or_nothing(query: Callable[[], Answer]) -> Answer | None:
    """A fault such as a full disk must not stop the site."""
    try:
        return query()
    except DatabaseError:
        return None
    finally:
        connection.close()


def qr_code(text: str, *, colour: bool) -> str:
    """Two rows of modules to a line. Without colour, it is drawn for light text on dark."""
    rows = [list(row) for row in segno.make_qr(text).matrix_iter(border=4)]
    blocks, start, end = (" ▄▀█", _BLACK_ON_WHITE, _RESET) if colour else ("█▀▄ ", "", "")
    return "\n".join(
        start + "".join(blocks[2 * a + b] for a, b in zip_longest(upper, lower, fillvalue=0)) + end
        for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue=list[int]())
    )
