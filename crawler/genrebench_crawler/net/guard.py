"""Keep requests away from private, loopback and link-local addresses."""

import asyncio
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from genrebench.core.errors import InputError
from genrebench.core.networks import is_public, looks_public, unwrapped_ip


class AddressGuard:
    def __init__(self, networks: Iterable[str] = (), only_networks: bool = False) -> None:
        try:
            self._networks = [ip_network(str(network), strict=False) for network in networks]
        except ValueError as error:
            raise InputError(f"{error}; write a range such as 127.0.0.0/8.") from None
        self._only_networks = only_networks
        self._typed: set[tuple[IPv4Address | IPv6Address, int]] = set()
        self._typed_hosts: set[str] = set()

    def allow_typed(self, url: str) -> None:
        """Allow the addresses of this URL's host at its port, and https in place of plain http."""
        parts = urlsplit(url)
        self._typed_hosts.add(parts.netloc)
        with suppress(OSError, UnicodeError):
            for *_, address in socket.getaddrinfo(parts.hostname, None):
                ports = [parts.port] if parts.port else [80, 443]
                self._typed.update((unwrapped_ip(str(address[0])), port) for port in ports)

    def may_look_up(self, host: str) -> bool:
        if not self._only_networks or host == "localhost":
            return True
        with suppress(ValueError):
            return bool(ip_address(host))
        return False

    def allows(self, host: str, port: int) -> bool:
        address = unwrapped_ip(host)
        if (address, port) in self._typed or any(address in network for network in self._networks):
            return True
        return is_public(address) and not self._only_networks

    async def allows_through_proxy(self, url: str) -> bool:
        """The proxy picks the address, so all that the name has here must be allowed.

        Some networks leave outside names to the proxy. Those pass, unless they look like inside ones.
        """
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
        try:
            found = await asyncio.to_thread(socket.getaddrinfo, host, None)
        except (OSError, UnicodeError):
            return parts.netloc in self._typed_hosts or looks_public(host)
        return all(self.allows(str(address[0]), port) for *_, address in found)
