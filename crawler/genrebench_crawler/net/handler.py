"""The download handler: libcurl, behind the address guard.

Scrapy's own handlers cannot judge an address before connecting, and refuse answers that browsers accept.
"""

import math
import os
import socket
import ssl
from contextlib import closing, nullcontext, suppress
from typing import Any
from urllib.parse import urlsplit

import certifi
import pycurl
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench_crawler.net.answer import Answer
from genrebench_crawler.net.guard import AddressGuard
from genrebench_crawler.net.manners import Manners, Refused
from genrebench_crawler.net.proxies import Proxies, Proxy
from genrebench_crawler.net.urls import origin_of

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 4
_MOST_CONNECTIONS = 2000
_E_PROXY = 97  # a SOCKS proxy refused; pycurl has no name for it
_REASONS = {
    pycurl.E_COULDNT_RESOLVE_HOST: "unreachable",
    pycurl.E_COULDNT_RESOLVE_PROXY: "unreachable",
    pycurl.E_COULDNT_CONNECT: "unreachable",
    pycurl.E_OPERATION_TIMEDOUT: "timeout",
    pycurl.E_SSL_CONNECT_ERROR: "tls_error",
    pycurl.E_PEER_FAILED_VERIFICATION: "tls_error",
    pycurl.E_SSL_CACERT_BADFILE: "tls_error",
    pycurl.E_URL_MALFORMAT: "bad_url",
}


class GuardedHandler(BaseDownloadHandler):
    """Writes the body to the path `save_to`, or else to the open file `body`.

    Its other meta keys are `download_maxsize`, `download_timeout` and `html_only`.
    """

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._manners: Manners = crawler.spider.manners  # type: ignore[union-attr]
        self._proxies = Proxies()
        self._dropping: set[str] = set()  # origins whose connections are not kept alive, as one broke
        self._transfers = pycurl.AsyncCurlMulti()
        self._transfers.setopt(pycurl.M_MAXCONNECTS, _MOST_CONNECTIONS)
        self._common_options = _trust_options() | {
            pycurl.USERAGENT: self._manners.user_agent,
            pycurl.HTTP_VERSION: pycurl.CURL_HTTP_VERSION_1_1,
            pycurl.PATH_AS_IS: True,
            pycurl.NOSIGNAL: True,
            pycurl.NOPROXY: "",  # `Proxies` has decided that
            pycurl.MAXAGE_CONN: _IDLE_SECONDS,
            pycurl.CONNECTTIMEOUT: _CONNECT_SECONDS,
            pycurl.LOW_SPEED_LIMIT: 1,
            pycurl.LOW_SPEED_TIME: math.ceil(4 * self._manners.timeout),
        }

    async def download_request(self, request: Request) -> Response:
        meta, guard = request.meta, self._manners.guard
        if not guard.may_look_up(urlsplit(request.url).hostname or ""):
            raise Refused("blocked_address")
        proxy = self._proxies.for_url(request.url)
        if proxy and not await guard.allows_through_proxy(request.url):
            raise Refused("blocked_address")
        with meta["save_to"].open("wb") if "save_to" in meta else nullcontext(meta["body"]) as body:
            body.seek(0)  # an earlier attempt may have left a part
            body.truncate()
            answer = Answer(body, meta.get("download_maxsize", MAX_PAGE_BYTES), meta.get("html_only", False))
            await self._transfer(request, proxy, answer)
        if answer.is_success:
            answer.check_headers()
        if "save_to" in meta:
            answer.headers.pop("Content-Encoding", None)  # the file is unpacked when it is read
        return Response(request.url, answer.status, answer.headers)

    async def close(self) -> None:
        await self._transfers.aclose()

    async def _transfer(self, request: Request, proxy: Proxy | None, answer: Answer) -> None:
        connection = _Connection(None if proxy else self._manners.guard)
        options = self._options(request, proxy) | {
            pycurl.OPENSOCKETFUNCTION: connection.open_socket,
            pycurl.PREREQFUNCTION: connection.before_request,
            pycurl.HEADERFUNCTION: answer.take_line,
            pycurl.WRITEFUNCTION: answer.take_chunk,
        }
        with closing(pycurl.Curl()) as curl:
            for option, value in options.items():
                curl.setopt(option, value)
            code, message = pycurl.E_OK, ""
            try:
                await self._transfers.perform(curl)
            except pycurl.error as error:
                code, message = error.args
            status, tunnel_status = curl.getinfo(pycurl.RESPONSE_CODE), curl.getinfo(pycurl.HTTP_CONNECTCODE)
        if proxy:
            proxy.check(status, tunnel_status, code)
        if answer.error:
            raise answer.error
        # Many servers end such a body without TLS's closing message.
        has_ended = answer.has_head and answer.ends_with_connection and "close_notify" in message
        if code == pycurl.E_OK or (status and (has_ended or answer.needs_no_more)):
            answer.status = status
            return
        if connection.was_blocked and not connection.was_dropped:
            raise Refused("blocked_address")
        is_tunnel_refused = tunnel_status >= 300 or code == _E_PROXY
        reason = "unreachable" if is_tunnel_refused else _REASONS.get(code, "connection_lost")
        if connection.was_dropped or reason == "connection_lost":
            self._dropping.add(origin_of(request.url))
            raise Refused("connection_lost")
        raise Refused(reason)

    def _options(self, request: Request, proxy: Proxy | None) -> dict[int, Any]:
        drops_connections = origin_of(request.url) in self._dropping
        return self._common_options | {
            pycurl.URL: request.url.encode(),
            pycurl.HTTPHEADER: [f"{name}: {value}" for name, value in request.headers.to_tuple_list()],
            pycurl.PROXY: proxy.url.encode() if proxy else "",
            pycurl.TIMEOUT_MS: math.ceil(1000 * request.meta.get("download_timeout", self._manners.timeout)),
            pycurl.FRESH_CONNECT: drops_connections,
            pycurl.FORBID_REUSE: drops_connections,
        }


class _Connection:
    """How one request reaches its server. There is no `guard` for a proxy, which the user has named."""

    def __init__(self, guard: AddressGuard | None) -> None:
        self._guard = guard
        self._verdicts: set[bool] = set()
        self._is_sent = False
        self.was_dropped = False

    @property
    def was_blocked(self) -> bool:
        return self._verdicts == {False}

    def open_socket(self, _purpose: int, target: Any) -> socket.socket | int:
        """Called with the very address to connect to, so no later DNS answer can change it."""
        self.was_dropped = self._is_sent
        is_allowed = self._guard is None or self._guard.allows(*target.addr[:2])
        self._verdicts.add(is_allowed)
        if is_allowed and not self.was_dropped:
            with suppress(OSError):  # such as IPv6 on a system without it
                return socket.socket(target.family, target.socktype, target.protocol)
        return pycurl.SOCKET_BAD

    def before_request(self, *_addresses: object) -> int:
        """After a dropped keep-alive, libcurl would ask again at once, whatever the delay."""
        self.was_dropped, self._is_sent = self._is_sent, True
        return pycurl.PREREQFUNC_ABORT if self.was_dropped else pycurl.PREREQFUNC_OK


def _trust_options() -> dict[int, Any]:
    """The system's certificate authorities, which OpenSSL's two variables can move, or else certifi's."""
    paths = ssl.get_default_verify_paths()
    file, folder = paths.cafile or certifi.where(), paths.capath
    return {
        pycurl.CAINFO: os.fsencode(file),
        pycurl.PROXY_CAINFO: os.fsencode(file),
        pycurl.CAPATH: folder and os.fsencode(folder),
        pycurl.SSL_OPTIONS: pycurl.SSLOPT_NATIVE_CA,  # the stores of Windows and macOS
    }
