"""Keep requests away from private, loopback and link-local addresses."""

import errno
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from genrebench.core.errors import InputError

_NAT64 = ip_network("64:ff9b::/96")


class BlockedAddress(OSError):
    def __init__(self) -> None:
        super().__init__(errno.EACCES, "outside allow_networks")


class AddressGuard:
    def __init__(self, networks: Iterable[str] = (), only_networks: bool = False) -> None:
        try:
            self._networks = [ip_network(str(network), strict=False) for network in networks]
        except ValueError as error:
            raise InputError(f"{error}; write a range such as 127.0.0.0/8.") from None
        self._only_networks = only_networks
        self._typed: set[tuple[IPv4Address | IPv6Address, int]] = set()

    def allow_typed(self, url: str) -> None:
        """Allow the addresses of this URL's host at its port, and https in place of plain http."""
        parts = urlsplit(url)
        with suppress(OSError, UnicodeError):
            for *_, address in socket.getaddrinfo(parts.hostname, None):
                ports = [parts.port] if parts.port else [80, 443]
                self._typed.update((_unwrapped(str(address[0])), port) for port in ports)

    def may_look_up(self, host: str) -> bool:
        if not self._only_networks or host == "localhost":
            return True
        with suppress(ValueError):
            return bool(ip_address(host))
        return False

    def allows(self, host: str, port: int) -> bool:
        address = _unwrapped(host)
        if (address, port) in self._typed or any(address in network for network in self._networks):
            return True
        return address.is_global and not address.is_multicast and not self._only_networks

    def open_socket(self, address_info: Any) -> socket.socket:
        """Called with the very address to connect to, so no later DNS answer can change it."""
        family, kind, protocol, _, address = address_info
        if not self.allows(*address[:2]):
            raise BlockedAddress
        return socket.socket(family, kind, protocol)


def _unwrapped(host: str) -> IPv4Address | IPv6Address:
    """An IPv6 address that carries an IPv4 one is judged as that."""
    address = ip_address(host)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
