"""What `serve --tunnel` stands for."""

import re
from ipaddress import ip_address

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from speedsite.config import env

# What comes along from a terminal or a chat: quotes, brackets, a full stop, invisible marks.
_WRAPPING = " \t\r\n\u00a0\u200b\u200e\u200f\ufeff\"'`<>()|.,;!\u2018\u2019\u201c\u201d"
_SCHEME = re.compile(r"[^/?]*?([a-z]+)\s*:/+\s*")


def tunnel_origin(pasted: str) -> str:
    """The tunnel's address as a browser sends it in Origin. It may come with its line of output."""
    text = pasted.lower()
    scheme = _SCHEME.match(text)
    rest = text[scheme.end() :] if scheme else text
    # cloudflared draws a box around the address, and ngrok adds "-> http://localhost:8000".
    authority = re.split(r"[/?#|]|->", rest.strip(_WRAPPING + "/"))[0].strip(_WRAPPING)
    if not authority:
        raise _refusal("the address is empty")
    if "@" in authority:
        raise _refusal("the address has a user name or a password in it")
    if len(authority.split()) > 1:
        raise _refusal(f"{authority!r} has a space in it")
    host, port = _host_and_port(authority)
    if not (scheme and scheme[1] == "https") and _is_local(host):
        raise _refusal(f"{authority!r} is not a public name, and may be where the tunnel leads")
    if scheme and scheme[1] != "https":
        raise _refusal(f"the address starts with {scheme[1]}://, not https://")
    return f"https://{host}" if port == 443 else f"https://{host}:{port}"


def tunnel_environment(origin: str, listening_on: str) -> dict[str, str]:
    """The workers' settings. A proxy that connects to `--host` comes from that address too."""
    proxies = [env.text("SPEED_TRUSTED_PROXIES"), "127.0.0.1", "::1"]
    if not ip_address(listening_on).is_unspecified:
        proxies.append(listening_on.partition("%")[0])
    return {
        "SPEED_TUNNEL": "on",
        "SPEED_PUBLIC_URL": origin,
        "SPEED_TRUSTED_PROXIES": ",".join(filter(None, proxies)),
        "SPEED_PRIVATE": "on" if env.switch("SPEED_PRIVATE", True) else "off",
    }


def _host_and_port(authority: str) -> tuple[str, int]:
    port = re.search(r":([0-9]+)$", authority)
    name, digits = (authority[: port.start()], port[1]) if port else (authority, "443")
    if not 0 < float(digits) < 65536:  # int() refuses long ones.
        raise _refusal(f"the port must be from 1 to 65535, not {digits}")
    try:
        host, extra_port = split_domain_port(name.encode("idna").decode())
    except UnicodeError:
        host = extra_port = ""
    if not host or extra_port:
        raise _refusal(f"{authority!r} is not a host name")
    return host, int(digits)


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host.strip("[]")).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".localhost"))


def _refusal(cause: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        "--tunnel takes the public address that your tunnel prints, such as "
        f"https://example.trycloudflare.com, but {cause}."
    )
