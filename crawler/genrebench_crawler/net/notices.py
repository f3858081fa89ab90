"""Tell the user what a long wait is for."""

import logging
import time

logger = logging.getLogger(__name__)

_LEAST_SECONDS = 5
SECONDS_BETWEEN_NOTICES = 10
_SECONDS_BETWEEN_REPEATS = 300


class WaitNotices:
    """Hundreds of hosts may ask for a pause, so within ten seconds only a longer wait is told as well."""

    def __init__(self) -> None:
        self._told_at: dict[tuple[str, str], float] = {}
        self._last_at, self._last_seconds = float("-inf"), 0.0

    def tell_of_wait(self, host: str, seconds: float, cause: str) -> None:
        if self._is_due(host, seconds, cause):
            logger.warning("Waiting %.0f s for %s: %s. Other hosts go on.", seconds, host, cause)

    def tell_of_slow_host(self, host: str, seconds: float) -> None:
        if self._is_due(host, seconds, "slow"):
            logger.warning(
                "%s sets Crawl-delay: %g. Other hosts go first; it is waited for if they do not suffice.",
                host,
                seconds,
            )

    def _is_due(self, host: str, seconds: float, cause: str) -> bool:
        now = time.monotonic()
        is_repeat = now < self._told_at.get((host, cause), float("-inf")) + _SECONDS_BETWEEN_REPEATS
        is_crowded = now < self._last_at + SECONDS_BETWEEN_NOTICES and seconds < 2 * self._last_seconds
        if seconds < _LEAST_SECONDS or is_repeat or is_crowded:
            return False
        self._told_at[host, cause] = self._last_at = now
        self._last_seconds = seconds
        return True
