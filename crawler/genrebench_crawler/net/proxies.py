"""The proxies that HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, or the system's settings, ask for."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import pycurl

from genrebench.core.errors import GenrebenchError

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")  # to a proxy, these would mean its own
_LOGIN = re.compile(r"^(\w+://)?(.*)@")
_FAULTS = {
    pycurl.E_COULDNT_RESOLVE_PROXY: "is no known host",
    pycurl.E_COULDNT_CONNECT: "cannot be reached",
}


@dataclass
class Proxy:
    variable: str
    url: str = field(repr=False)  # it may hold a password, so messages name only the variable
    has_answered: bool = False

    def check(self, status: int, tunnel_status: int, curl_code: int) -> None:
        """A proxy that has never worked stops the run, where it would otherwise fail every page."""
        may_be_the_sites = self.has_answered or tunnel_status > 0
        if tunnel_status == 407 or (status == 407 and not may_be_the_sites):
            raise GenrebenchError(
                f"The proxy refused the log-in; set {self.variable} to http://USER:PASSWORD@HOST:PORT."
            )
        self.has_answered = self.has_answered or status > 0 or tunnel_status > 0
        if not self.has_answered and curl_code in _FAULTS:
            raise GenrebenchError(f"The proxy {_FAULTS[curl_code]}; correct or unset {self.variable}.")


class Proxies:
    def __init__(self) -> None:
        settings = getproxies()
        self._exempt = [entry.strip() for entry in settings.pop("no", "").split(",")]
        self._by_scheme = {
            scheme: Proxy(f"{scheme.upper()}_PROXY", _escape_login(url.strip()))
            for scheme, url in settings.items()
        }

    def for_url(self, url: str) -> Proxy | None:
        parts = urlsplit(url)
        proxy, host = self._by_scheme.get(parts.scheme) or self._by_scheme.get("all"), parts.hostname or ""
        if not proxy or host in _THIS_MACHINE or proxy_bypass(parts.netloc):
            return None
        return None if any(_covers(entry, host) for entry in self._exempt) else proxy


def _escape_login(url: str) -> str:
    """libcurl takes a bare @, as in a user name that is an e-mail address, for the start of the host."""
    return _LOGIN.sub(lambda found: f"{found[1] or ''}{quote(found[2], safe='%:')}@", url)


def _covers(entry: str, host: str) -> bool:
    """The forms of NO_PROXY that urllib does not know: *.example.org, and ranges such as 10.0.0.0/8."""
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry, strict=False)
    return entry.startswith("*") and host.endswith(entry[1:].lower())
