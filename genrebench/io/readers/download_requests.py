"""The requests of a download: spaced out, and kept away from private hosts that the user did not type."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2

from genrebench import __version__
from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_REDIRECTS
from genrebench.core.networks import is_public, looks_public, unwrapped_ip
from genrebench.io.readers.addresses import Address

SECONDS_BETWEEN_REQUESTS = 0.2  # to one host, from one process

_SECONDS_OF_SILENCE = 60
_last_request: dict[str, float] = {}


class Requests:
    """For one file. The client takes proxies and certificates from the environment."""

    def __init__(self, address: Address) -> None:
        self._address = address
        try:
            self._url = httpx2.URL(address.full)
            self._typed = httpx2.URL(address.typed or "")
        except (httpx2.InvalidURL, ValueError):  # their messages may quote a password
            raise InputError(f"{address} is no valid address; check it.") from None
        headers = {"User-Agent": f"genrebench/{__version__}", "Accept-Encoding": "identity"}
        try:
            self._client = httpx2.Client(headers=headers, timeout=_SECONDS_OF_SILENCE)
        except (httpx2.InvalidURL, ValueError, ImportError, OSError):
            raise InputError(
                f"{address} cannot be asked for; check that HTTPS_PROXY and its kin name an http:// proxy, "
                "and that SSL_CERT_FILE, if it is set, names certificates."
            ) from None

    def get_from(self, position: int, end: int | None = None) -> httpx2.Response:
        """The response after any redirects, with its body unread."""
        url, last = self._url, end - 1 if end and end > position else ""
        for _ in range(MAX_REDIRECTS + 1):
            response = self._send(url, {"Range": f"bytes={position}-{last}"})
            if response.next_request is None:
                return response
            response.close()
            url = response.next_request.url
        raise httpx2.TooManyRedirects("too many redirects")

    def close(self) -> None:
        self._client.close()

    def _send(self, url: httpx2.URL, headers: dict[str, str]) -> httpx2.Response:
        extensions = {}
        if not _is_same_server(url, self._typed):
            self._refuse_private_name(url)
            extensions["trace"] = self._peer_check(url)
        has_login = self._url.userinfo and _is_same_server(url, self._url)
        request = self._client.build_request(
            "GET", url.copy_with(userinfo=b""), headers=headers, extensions=extensions
        )
        with _turn_at(url.host):
            auth = (self._url.username, self._url.password) if has_login else None
            return self._client.send(request, stream=True, auth=auth)

    def _refuse_private_name(self, url: httpx2.URL) -> None:
        """Before connecting, and all that can be done behind a proxy."""
        try:
            ips = [str(found[4][0]) for found in socket.getaddrinfo(url.raw_host, None)]
            is_private = not all(is_public(unwrapped_ip(ip)) for ip in ips)
        except (OSError, UnicodeError):  # perhaps only the proxy can look names up
            is_private = not looks_public(url.host)
        if is_private:
            raise self._refusal(url)

    def _peer_check(self, url: httpx2.URL) -> Any:
        """A second look-up may answer otherwise, so the peer itself is judged before a byte is sent."""
        is_direct = False

        def trace(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event.endswith("connect_tcp.started"):
                is_direct = details["host"] == url.raw_host.decode()
            elif event.endswith("connect_tcp.complete") and is_direct:
                connection = details["return_value"]
                if not is_public(unwrapped_ip(connection.get_extra_info("server_addr")[0])):
                    connection.close()
                    raise self._refusal(url)

        return trace

    def _refusal(self, url: httpx2.URL) -> InputError:
        return InputError(
            f"{self._address} leads to the private host {url.netloc.decode()}, which you did not type; "
            "if you trust it, give the file's address there as the input."
        )


def _is_same_server(url: httpx2.URL, other: httpx2.URL) -> bool:
    """Also after a move from http to https, but not the other way."""
    return (url.host, url.port) == (other.host, other.port) and url.scheme in (other.scheme, "https")


@contextmanager
def _turn_at(host: str) -> Iterator[None]:
    if host in _last_request:
        time.sleep(max(_last_request[host] + SECONDS_BETWEEN_REQUESTS - time.monotonic(), 0))
    try:
        yield
    finally:
        _last_request[host] = time.monotonic()
