"""Where another phone can find this server."""

import ipaddress
import socket
import subprocess
import sys
import time
from functools import lru_cache
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

# Containers and tunnels have private addresses too, but no phone on the Wi-Fi can reach them.
VIRTUAL_ADAPTERS = (
    "br-",
    "docker",
    "tailscale",
    "tap",
    "tun",
    "utun",
    "veth",
    "virbr",
    "vmnet",
    "wg",
)


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the one most likely to be on the home network first."""
    routed = _routed_address()
    ranked = [
        (adapter.name.startswith(VIRTUAL_ADAPTERS), ip.ip != routed, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(ranked)]


def reachable_origin(request: HttpRequest) -> str:
    """For a link that someone else opens: "this machine" is swapped for its network address."""
    if settings.SPEED_PUBLIC_URL:
        return settings.SPEED_PUBLIC_URL
    parts = urlsplit(origin := request.build_absolute_uri("/")[:-1])
    if settings.SPEED_LOOPBACK_ONLY:
        return origin
    host = parts.hostname or ""
    if host == local_name() and parts.scheme == "http":  # Not every phone can open that.
        reached_at = [request.META.get("SERVER_NAME", "")]
        addresses = [*filter(is_bare_address, reached_at), *lan_addresses()]
    else:
        addresses = lan_addresses() if _is_local_only(host) else []
    port = f":{parts.port}" if parts.port else ""
    return f"{parts.scheme}://{addresses[0]}{port}" if addresses else origin


def is_bare_address(host: str) -> bool:
    """One that a router may give out, and take back."""
    try:
        address = ipaddress.IPv4Address(host)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified or address.is_global)


def local_name() -> str:
    """The name that Bonjour and Avahi announce for this machine."""
    name = _bonjour_name(int(time.monotonic() / 60)) if sys.platform == "darwin" else ""
    return (name or socket.gethostname()).lower().partition(".")[0] + ".local"


def local_origin(request: HttpRequest) -> str | None:
    """The site by its .local name, for a phone that came by a bare IP address."""
    at_home = settings.SPEED_TUNNEL or not settings.SPEED_PUBLIC_URL
    if not at_home or settings.SPEED_LOOPBACK_ONLY:
        return None
    host, port = split_domain_port(request.get_host())
    if request.is_secure() or not is_bare_address(host):
        return None
    return f"http://{local_name()}:{port}" if port else f"http://{local_name()}"


@lru_cache(maxsize=1)
def _bonjour_name(minute: int) -> str:
    """A Mac's host name may come from the router, so ask Bonjour. Cached for a minute."""
    try:
        return subprocess.check_output(
            ["scutil", "--get", "LocalHostName"], text=True, stderr=subprocess.DEVNULL, timeout=2
        ).strip()
    except (OSError, subprocess.SubprocessError):
        return ""


def _is_local_only(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost") or _is_own_bare_name(host)
    return address.is_loopback or address.is_unspecified


def _is_own_bare_name(host: str) -> bool:
    return "." not in host and host == socket.gethostname().lower()


def _routed_address() -> str | None:
    # Connecting a UDP socket sends nothing: it only asks the kernel which address it would use.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("203.0.113.1", 9))
        except OSError:
            return None
        return str(probe.getsockname()[0])
