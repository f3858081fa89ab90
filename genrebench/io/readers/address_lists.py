"""Lists of web addresses, which must not pass for pages.

They are not fetched here. An address on the command line may be a private one, as the user typed it in
person. A file may come from anyone and be of any length, so it is for `crawl`, which guards and resumes.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from genrebench.core.errors import InputError
from genrebench.io.readers.cells import as_text
from genrebench.io.readers.columns import MissingColumn, predictions_are_no_pages
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.streams import decode_text, first_bytes

T = TypeVar("T")

_SNIFFED_CHARACTERS, _SNIFFED_LINES = 2**14, 50
_LEAST_SHARE = 0.8  # of the lines
# An address, perhaps after a bullet or number, and before further cells or a short remark.
_ENTRY = re.compile(r"""(?:[-*•]\s+|\d+[.)]?\s+)?["']?([^\s"',;]++)\S*+(?:\t.*|\s++#.*|(?: ++\S++){,2})""")
_HEADER = re.compile(r"\W*(urls?|links?|domains?|address(es)?)\b.{,30}", re.IGNORECASE)
_REMEDY = (
    'name it in a recipe as a source of kind = "list" (`genrebench init DIR` writes one), run '
    "`genrebench crawl`, and give the crawl's folder. A few addresses can be typed as INPUT."
)


def is_address_list(text: str) -> bool:
    stripped = (line.strip() for line in text[:_SNIFFED_CHARACTERS].splitlines())
    filled = (line for line in stripped if line and not line.startswith("#"))
    lines = list(islice(filled, _SNIFFED_LINES))
    if lines and _HEADER.fullmatch(lines[0]):
        del lines[0]
    if len(lines) < 2:  # a short post may well start with an address
        return bool(lines and re.fullmatch(r"https?://\S+", lines[0]))
    return sum(map(_is_entry, lines)) >= _LEAST_SHARE * len(lines)


def refuse_address_list(location: str) -> None:
    if is_address_list(_start_of(location)):
        raise InputError(f"{location} is a list of web addresses, not a page. To fetch them, {_REMEDY}")


def read_table(
    read: Callable[[Source, Counter[str]], Iterator[T]], source: Source, skipped: Counter[str]
) -> Iterator[T]:
    """For a table of addresses, renaming a column to `text` would be the wrong remedy."""
    try:
        yield from read(source, skipped)
    except MissingColumn as error:
        if predictions_are_no_pages(source.location) != str(error) and _has_addresses(source.location):
            raise MissingColumn(f"{error} To fetch the web addresses in it instead, {_REMEDY}") from None
        raise


def _has_addresses(table: str) -> bool:
    try:
        return any(web_address(as_text(cell)) for cell in next(read_rows(table), {}).values())
    except InputError:
        return "://" in _start_of(table)


def _start_of(location: str) -> str:
    return decode_text(first_bytes(location, _SNIFFED_CHARACTERS))


def _is_entry(line: str) -> bool:
    entry = _ENTRY.fullmatch(line)
    return entry is not None and web_address(entry[1]) is not None
