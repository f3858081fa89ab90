"""How long a server asks us to wait."""

import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz


def seconds_to_wait(retry_after: str, sent: str = "") -> float:
    """`Retry-After` gives seconds or a date. `sent`, the server's `Date`, stands in for our own clock."""
    with suppress(ValueError, OverflowError):
        if until := parsedate_tz(retry_after):
            now = parsedate_tz(sent)
            return mktime_tz(until) - (mktime_tz(now) if now else time.time())
        return max(0, min(float(retry_after), 10**7))
    return 0
