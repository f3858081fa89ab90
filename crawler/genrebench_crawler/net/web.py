"""Ask for a URL through Scrapy's downloader, and follow its redirects."""

from datetime import UTC, datetime
from string import punctuation
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from genrebench.core.errors import UnreadablePage
from genrebench.core.limits import MAX_REDIRECTS
from genrebench.io.crawlstore.records import Capture
from genrebench.io.readers.http_body import decode_body
from genrebench_crawler.net.cut_bodies import is_cut_off
from genrebench_crawler.net.hosts import Hosts
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.memory import BodyBudget
from genrebench_crawler.net.urls import absolute_url

if TYPE_CHECKING:  # reading a recipe should not cost Scrapy's import
    from scrapy.crawler import Crawler
    from scrapy.http import Response

_REDIRECTS = {301, 302, 303, 307, 308}
_BYTES_BEFORE_SPOOLING = 2**17


class Web:
    def __init__(self, crawler: "Crawler", hosts: Hosts) -> None:
        self._crawler, self._hosts = crawler, hosts
        self.budget = BodyBudget()

    async def get(
        self, url: str, headers: dict[str, str] | None = None, is_wayback: bool = False, **meta: Any
    ) -> Capture:
        """Raises `Refused`. The middlewares and the handler name the keys of `meta`."""
        chain = [url]
        if is_wayback:
            self._hosts.of(url).is_wayback = True
        try:
            with SpooledTemporaryFile(_BYTES_BEFORE_SPOOLING) as file:
                meta["body"] = file
                while (response := await self._send(chain[-1], headers, meta)).status in _REDIRECTS:
                    chain.append(_next_hop(response, chain))
                if response.status not in ((200, 206) if headers and "Range" in headers else (200, 203)):
                    raise Refused(f"http_{response.status}")
                await self.budget.wait_for_room()
                file.seek(0)
                body = _unpacked(file.read(), response)
            self.budget.count(body)
        except Refused as refusal:
            refusal.chain = tuple(chain)
            raise
        pairs = tuple(
            (name.decode("latin-1").lower(), value.decode("ascii", "ignore"))
            for name, values in response.headers.items()
            for value in values
        )
        return Capture(tuple(chain), pairs, body, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")

    async def _send(self, url: str, headers: dict[str, str] | None, meta: dict[str, Any]) -> "Response":
        from scrapy import Request

        request = Request(url, headers=headers, meta={"download_slot": "all", "verbatim_url": True, **meta})
        return await self._crawler.engine.download_async(request)


def _unpacked(body: bytes, response: "Response") -> bytes:
    coding = b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1")
    try:
        unpacked = decode_body(body, "", coding) if coding else body
    except UnreadablePage as error:
        raise Refused(error.reason) from None
    if coding and unpacked != body and is_cut_off(body, coding):
        raise Refused("cut_off")
    return unpacked


def _next_hop(response: "Response", chain: list[str]) -> str:
    location = response.headers.get("Location")
    if not location:
        raise Refused(f"http_{response.status}")
    try:
        link = location.decode()
    except UnicodeDecodeError:  # the server wants these very bytes back
        link = quote(location, safe=punctuation)
    target = absolute_url(link, chain[-1])
    if target is None:
        raise Refused("bad_url")
    if len(chain) > MAX_REDIRECTS or target in chain:
        raise Refused("too_many_redirects")
    return target
