"""When each host may next be asked."""

import asyncio
import time
from dataclasses import dataclass, field

from genrebench.io.crawlstore.store import Store
from genrebench_crawler.net.manners import Manners, Refused
from genrebench_crawler.net.notices import SECONDS_BETWEEN_NOTICES, WaitNotices

# A visit may need several requests. Were all begun at once, none would end until the host's last turn.
VISITS_PER_HOST = 3

# The Wayback Machine blocks a client for an hour if it goes on through a minute of 429s.
WAYBACK_HOST = "web.archive.org"
WAYBACK_PAUSE = 65.0

_STRIKES_TO_GIVE_UP = 5
_SECONDS_GIVEN_UP = 600


@dataclass(slots=True)
class Host:
    name: str
    gap: float  # seconds from the end of one answer to the next request
    answered_at: float = float("-inf")
    not_before: float = float("-inf")
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    strikes: dict[str, int] = field(default_factory=dict)  # the URLs that failed since one last did not
    failure: str = ""
    is_wayback: bool = False  # or an archive of that kind


class Hosts:
    """One request at a time goes to a host. With a store, its wishes outlast the process."""

    def __init__(self, manners: Manners) -> None:
        self.manners = manners
        self._hosts: dict[str, Host] = {}
        self._store: Store | None = None
        self._begun = float("-inf")
        self.notices = WaitNotices()
        self.shards = 1  # they may share one address, and with it the Wayback Machine's allowance

    def remember_in(self, store: Store, resumed: bool) -> None:
        self._store = store
        if resumed:  # the run before may have sent its last request just now
            self._begun = time.monotonic()

    def of(self, url: str) -> Host:
        name = url.split("/", 3)[2].removeprefix("www.")
        if name not in self._hosts:
            host = self._hosts[name] = Host(name, self.manners.delay, self._begun)
            host.is_wayback = name == WAYBACK_HOST
            if wishes := self._store and self._store.host(name):
                gap, not_before = wishes
                after_gap = self._begun + min(
                    gap, self.manners.max_wait
                )  # after a longer one, nothing was sent
                host.not_before = max(not_before - time.time() + time.monotonic(), after_gap)
        return self._hosts[name]

    async def take_turn(self, host: Host, pace: float) -> None:
        pace = pace * self.shards if host.is_wayback else pace
        await host.turn.acquire()
        try:
            while (wait := self._seconds_to_wait(host, pace)) > 0:
                if cause := self._cause_of_wait(host, pace):
                    self.notices.tell_of_wait(host.name, wait, cause)
                await asyncio.sleep(min(wait, SECONDS_BETWEEN_NOTICES))
        except BaseException:
            host.turn.release()
            raise

    def end_turn(self, host: Host, url: str, failure: str = "") -> None:
        host.answered_at, host.failure = time.monotonic(), failure
        if failure:
            host.strikes[url] = 2 if failure == "timeout" else 1
        else:
            host.strikes.clear()
        host.turn.release()

    def slow_down(self, host: Host, gap: float) -> None:
        if gap > host.gap:
            host.gap, host.not_before = gap, max(host.not_before, host.answered_at + gap)
            self._remember(host)

    def pause(self, host: Host, seconds: float) -> None:
        host.not_before = time.monotonic() + seconds
        self._remember(host)

    def _seconds_to_wait(self, host: Host, pace: float) -> float:
        now = time.monotonic()
        if sum(host.strikes.values()) >= _STRIKES_TO_GIVE_UP and now < host.answered_at + _SECONDS_GIVEN_UP:
            raise Refused("host_down")
        wait = max(host.answered_at + max(host.gap, pace), host.not_before) - now
        if wait > max(self.manners.max_wait, self.manners.delay, pace):
            raise Refused("wait_too_long")
        return wait

    def _cause_of_wait(self, host: Host, pace: float) -> str | None:
        """None if it is the user's own delay."""
        if host.not_before > host.answered_at + max(host.gap, pace):
            return "it is busy, or has asked for a pause"
        if host.gap > max(self.manners.delay, pace):
            return f"its robots.txt sets Crawl-delay: {host.gap:g}"
        return None

    def _remember(self, host: Host) -> None:
        if self._store:
            self._store.set_host(
                host.name, host.gap, max(host.not_before - time.monotonic() + time.time(), 0)
            )
