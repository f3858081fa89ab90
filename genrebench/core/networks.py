"""Tell the public internet from private, loopback and link-local networks."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_LOCAL_DOMAINS = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")


def unwrapped_ip(text: str) -> IPv4Address | IPv6Address:
    """An IPv6 address that carries an IPv4 one is judged as that."""
    address = ip_address(text)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def is_public(address: IPv4Address | IPv6Address) -> bool:
    return address.is_global and not address.is_multicast


def looks_public(host: str) -> bool:
    """For a name that only a proxy can look up. One that ends in a digit, such as 0x7f.1, is a number."""
    name = host.rstrip(".")
    return "." in name and name.rpartition(".")[2][:1].isalpha() and not name.endswith(_LOCAL_DOMAINS)
