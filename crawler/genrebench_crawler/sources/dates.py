"""Dates as feeds and sitemaps write them, which is seldom as their standards say."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from dateutil.parser import parse

_LONGEST_DATE = 100
_FROM_THE_YEAR_DOWN = re.compile(r"(\d{4})[^\w:]*[년年]?\s*(\d\d?)(?!\d)(?:\D{1,2}(\d\d?))?")
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
_WITH_DOTS = re.compile(r"(?<![\d.])(\d\d?)\. ?(\d\d?)\. ?(\d{4})")  # always day first
# In any language: "mar." is a Tuesday in French.
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,?\s+(?=\d\d?\W+[^\W\d]{3})")
_FROM_THE_TIME_ON = re.compile(r"\d\d?:\d\d.*", re.DOTALL)
_YEAR = re.compile(r"(?<![\d+])(?:19|20)\d\d(?!\d)")


def date_digits(written: str) -> str:
    """As much of yyyyMMdd as is certain: only the year of 05/06/2020, and nothing of "yesterday"."""
    written = written.strip()[:_LONGEST_DATE]
    if found := _UNIX_TIME.fullmatch(written):
        return f"{datetime.fromtimestamp(int(found[1]), UTC):%Y%m%d}"
    if found := _COMPACT.match(written):
        return found[0]
    if found := _FROM_THE_YEAR_DOWN.match(written):
        return _digits(*filter(None, found.groups()))
    if found := _WITH_DOTS.search(written):
        return _digits(*reversed(found.groups()))
    written = _WEEKDAY.sub("", written)
    for text in (written, _FROM_THE_TIME_ON.sub("", written)):
        with suppress(ValueError, ArithmeticError):
            return _certain_part(text)
    return found[0] if (found := _YEAR.search(written)) else ""


def _digits(*parts: str) -> str:
    return "".join(part.zfill(2) for part in parts)


def _certain_part(text: str) -> str:
    """dateutil guesses what is missing or ambiguous, so it reads twice, with opposite guesses."""
    one = parse(text, ignoretz=True, dayfirst=False, default=datetime(1904, 1, 1))
    other = parse(text, ignoretz=True, dayfirst=True, default=datetime(1908, 3, 2))
    for form in ("%Y%m%d", "%Y%m", "%Y"):
        if one.strftime(form) == other.strftime(form):
            return one.strftime(form)
    return ""
