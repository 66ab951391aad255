"""Which client an address belongs to, for every limit that goes by address."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network


def parse_address(host: str) -> IPv4Address | IPv6Address | None:
    """With or without a port. An IPv4 address is one even if it came by an IPv6 socket."""
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def client_at(host: str) -> str:
    """One home has a whole IPv6 /64, so that counts as one. So do all who have no address."""
    address = parse_address(host)
    if isinstance(address, IPv6Address):
        return str(ip_network((address.packed, 64), strict=False))
    return str(address or "")
