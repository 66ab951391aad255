"""What `serve` prints once the site answers: where to point a phone."""

import ipaddress
from itertools import zip_longest

import segno
from django.conf import settings
from django.db import DatabaseError, connection

from lobby.accounts.access import welcome_links
from lobby.codes.addresses import lan_addresses, local_name
from realtime.access.privacy import is_home_site
from speedsite.config.hosts import bracketed
from speedsite.serving import wsl

_BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m"  # Not the basic eight colours, which themes change.
_RESET = "\x1b[0m"
_OPEN_NOTICE = "SPEED_PRIVATE is off, so anyone who finds the address can play."
_WSL_NOTICE = (
    "Under WSL 2, phones on the Wi-Fi cannot reach this computer without mirrored networking.\n"
    "Put networkingMode=mirrored under [wsl2] in %UserProfile%\\.wslconfig, then run "
    "wsl --shutdown."
)


def banner(host: str, port: int, *, terminal: bool, tunnel: str = "", private: bool = False) -> str:
    """Anything but a terminal may be a log, and gets no welcome link."""
    bound = ipaddress.ip_address(host)
    if bound.is_unspecified:
        reachable = lan_addresses()
        others = [*reachable[1:], local_name(), "localhost"]
    else:
        reachable, others = [] if bound.is_loopback else [host], []

    def url(name: str) -> str:
        return f"http://{bracketed(name)}:{port}/"

    at_home = is_home_site() and not tunnel
    is_public = bool(reachable) and ipaddress.ip_address(reachable[0]).is_global
    # At a public address, the owner is outside too.
    needs_link = private or (at_home and is_public and not settings.SPEED_PUBLIC_URL)
    link = _welcome_path() if needs_link and terminal else ""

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
            lines.extend(f"Also at {url(name)}" for name in others)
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
    elif at_home and (reachable or settings.SPEED_PUBLIC_URL):
        lines.append("People from outside this network need an invite.")
    if link:
        lines += ["Yours, good for about a week:", address.rstrip("/") + link]
        if tunnel and reachable and not hidden:
            lines.append(url(reachable[0]).rstrip("/") + link)
    elif needs_link:
        lines.append("For yours, run: speedsite welcome_link")
    return "\n".join([*lines, "Press Ctrl-C to stop."])


def _welcome_path() -> str:
    """Empty if it cannot be stored, as on a full disk, which must not stop the site."""
    try:
        return welcome_links.fresh_link().get_absolute_url()
    except DatabaseError:
        return ""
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
