"""The download handler. Scrapy's own cannot judge an address before connecting to it."""

from io import BytesIO
from typing import BinaryIO

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from yarl import URL

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench_crawler.net.guard import BlockedAddress
from genrebench_crawler.net.manners import Manners, Refused

_HTML_TYPES = ("text/html", "application/xhtml")
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_CONNECT_SECONDS = 10
_LONGEST_HEADER = 2**16


class GuardedHandler(BaseDownloadHandler):
    """Reads the meta keys `download_maxsize`, `download_timeout`, `save_to` and `html_only`.

    It verifies TLS, keeps no cookies, and ignores proxy variables: behind a proxy the guard would be blind.
    """

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._manners: Manners = crawler.spider.manners  # type: ignore[union-attr]
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,
                socket_factory=self._manners.guard.open_socket,
                resolver=aiohttp.ThreadedResolver(),
                keepalive_timeout=4,
            ),
            headers={"User-Agent": self._manners.user_agent, "Accept": _ACCEPT},
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_field_size=_LONGEST_HEADER,
        )
        self._session._retry_connection = False  # it would ask again at once, whatever the delay

    async def download_request(self, request: Request) -> Response:
        try:
            return await self._download(request)
        except aiohttp.ClientSSLError:
            raise Refused("tls_error") from None
        except aiohttp.ClientConnectorError as error:
            blocked = isinstance(error.os_error, BlockedAddress)
            raise Refused("blocked_address" if blocked else "unreachable") from None
        except TimeoutError:
            raise Refused("timeout") from None
        except (aiohttp.InvalidURL, UnicodeError):
            raise Refused("bad_url") from None
        except aiohttp.ClientError:
            raise Refused("connection_lost") from None

    async def close(self) -> None:
        await self._session.close()

    async def _download(self, request: Request) -> Response:
        url, meta, patience = URL(request.url, encoded=True), request.meta, self._manners.timeout
        if not self._manners.guard.may_look_up(url.raw_host or ""):
            raise Refused("blocked_address")
        timeout = aiohttp.ClientTimeout(
            total=meta.get("download_timeout", patience),
            sock_connect=min(_CONNECT_SECONDS, patience),
            sock_read=4 * patience,
        )
        headers = request.headers.to_tuple_list()
        async with self._session.get(url, headers=headers, timeout=timeout, allow_redirects=False) as answer:
            body, received = BytesIO(), Headers(answer.raw_headers)
            if answer.status // 100 == 2:
                _check_headers(answer, request)
                if "save_to" in meta:
                    received.pop("Content-Encoding", None)  # the file is unpacked when it is read
                    with meta["save_to"].open("wb") as file:
                        await _copy(answer, file, request)
                else:
                    await _copy(answer, body, request)
            return Response(request.url, answer.status, received, body.getvalue())


def _check_headers(answer: aiohttp.ClientResponse, request: Request) -> None:
    content_type = answer.headers.get("Content-Type", "").strip().lower()
    if request.meta.get("html_only") and content_type and not content_type.startswith(_HTML_TYPES):
        raise Refused("not_html")
    _check_size(answer.content_length or 0, request)


async def _copy(answer: aiohttp.ClientResponse, target: BinaryIO, request: Request) -> None:
    async for chunk in answer.content.iter_any():
        _check_size(target.tell() + len(chunk), request)
        target.write(chunk)


def _check_size(size: int, request: Request) -> None:
    if size > request.meta.get("download_maxsize", MAX_PAGE_BYTES):
        raise Refused("too_large")
