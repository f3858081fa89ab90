"""Fetch each origin's robots.txt, and obey it."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from genrebench.io.crawlstore.records import Capture
from genrebench_crawler.net.hosts import Hosts
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.per_origin import PerOrigin
from genrebench_crawler.net.robots_txt import RobotsTxt, refuses_training
from genrebench_crawler.net.web import Web

_NO_RULES = RobotsTxt()
_SLOW_SECONDS = 30
_ATTEMPTS, _ATTEMPTS_IF_LIMITED = 2, 4


class RobotsFiles:
    def __init__(self, web: Web, hosts: Hosts) -> None:
        self._web, self._hosts = web, hosts
        self._files = PerOrigin(self._fetch)
        self.waits_for_slow_hosts = True

    async def check(self, url: str) -> None:
        robots = await self._files.of(url)
        if isinstance(robots, str):
            raise Refused(robots)
        if not robots.allows(url):
            raise Refused("robots_disallowed")
        if not self.waits_for_slow_hosts and self._is_slow(robots):
            self._hosts.notices.tell_of_slow_host(self._hosts.of(url).name, robots.crawl_delay)
            raise Refused("slow_host")

    async def opt_outs(self, capture: Capture) -> list[str]:
        """`noai` if a signal refuses training on the page or a frame. An archived page has only headers."""
        for part in (capture, *capture.frames):
            if refuses_training(",".join(part.header("content-signal") + part.header("content-usage"))):
                return ["noai"]
            robots = _NO_RULES if part.archived else await self._files.of(part.url)
            if isinstance(robots, RobotsTxt) and not robots.allows_training(part.url):
                return ["noai"]
        return []

    def _is_slow(self, robots: RobotsTxt) -> bool:
        manners = self._hosts.manners
        return max(_SLOW_SECONDS, manners.delay) < robots.crawl_delay <= manners.max_wait

    async def _fetch(self, origin: str) -> RobotsTxt | str:
        """The file, or the reason why nothing may be fetched."""
        try:
            capture = await self._web.get(
                f"{origin}/robots.txt",
                dont_obey_robotstxt=True,
                attempts=_ATTEMPTS,
                attempts_if_limited=_ATTEMPTS_IF_LIMITED,
            )
        except Refused as refusal:
            reason = refusal.reason
            if reason != "http_429" and reason.startswith(
                ("http_2", "http_3", "http_4", "too_many_redirects")
            ):
                return _NO_RULES
            is_answer = reason.startswith(("http_", "too_large", "undecodable", "cut_off"))
            return "robots_unavailable" if is_answer else reason
        robots = RobotsTxt(capture.body)
        self._hosts.slow_down(self._hosts.of(f"{origin}/"), robots.crawl_delay)
        return robots


class RobotsMiddleware:
    """Each hop of a redirect is a request of its own, so each is checked."""

    def __init__(self, files: RobotsFiles) -> None:
        self._files = files

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.robots)  # type: ignore[union-attr]

    async def process_request(self, request: Request) -> None:
        if not request.meta.get("dont_obey_robotstxt"):
            await self._files.check(request.url)
