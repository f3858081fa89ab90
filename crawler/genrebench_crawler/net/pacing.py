"""Space the requests to each host, and back off when it asks."""

import time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from genrebench.core.retry_after import seconds_to_wait
from genrebench_crawler.net.hosts import WAYBACK_PAUSE, Host, Hosts
from genrebench_crawler.net.manners import Refused

_BUSY = {429, 503}
_WORTH_RETRYING = {408, 500, 502, 504, *_BUSY}
_ATTEMPTS = 3
_LEAST_BACKOFF = 0.5


class PacingMiddleware:
    """Reads the meta keys `pace` (least seconds since the last answer), `attempts`, and for a 429
    `attempts_if_limited`.
    """

    def __init__(self, hosts: Hosts) -> None:
        self._hosts = hosts
        self._holding: dict[Request, Host] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.hosts)  # type: ignore[union-attr]

    async def process_request(self, request: Request) -> None:
        host = self._hosts.of(request.url)
        await self._hosts.take_turn(host, request.meta.get("pace", 0))
        self._holding[request] = host

    def process_response(self, request: Request, response: Response) -> Request | Response:
        host, busy = self._holding.pop(request), response.status in _BUSY
        self._hosts.end_turn(host, request.url, "busy" if busy else "")
        is_limited = response.status == 429
        retry = _retry(request, is_limited) if response.status in _WORTH_RETRYING else None
        asked = _retry_after(response) if response.status >= 300 else 0
        if is_limited and host.is_wayback:
            asked = max(asked, WAYBACK_PAUSE)
        if busy or retry or asked:
            backoff = max(_LEAST_BACKOFF, host.gap, request.meta.get("pace", 0))
            doubling = 2 ** retry.meta["failures"] if retry and busy else 1
            self._hosts.pause(host, max(asked, min(backoff * doubling, 60)))
        return retry or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if (host := self._holding.pop(request, None)) is None:
            return None
        reason = exception.reason if isinstance(exception, Refused) else ""
        failed = reason in ("timeout", "connection_lost", "unreachable")
        self._hosts.end_turn(host, request.url, reason if failed else "")
        # A timeout has cost enough already. The next run of the crawl tries it again.
        if failed and reason != "timeout" and (retry := _retry(request)):
            host.not_before = time.monotonic() + _LEAST_BACKOFF
            return retry
        return None


def _retry(request: Request, is_limited: bool = False) -> Request | None:
    failures, attempts = request.meta.get("failures", 0) + 1, request.meta.get("attempts", _ATTEMPTS)
    if failures >= (request.meta.get("attempts_if_limited", attempts) if is_limited else attempts):
        return None
    return request.replace(meta={**request.meta, "failures": failures})


def _retry_after(response: Response) -> float:
    value, sent = ((response.headers.get(name) or b"").decode("latin-1") for name in ("Retry-After", "Date"))
    return seconds_to_wait(value, sent)
