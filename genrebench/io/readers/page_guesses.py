"""About how many pages a file holds, judged by its size and its start."""

import io
import re
from contextlib import suppress
from typing import NamedTuple

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.io.readers.formats import SUFFIXES
from genrebench.io.readers.kept_bytes import KeptFile
from genrebench.io.readers.rows import open_parquet
from genrebench.io.readers.source import Source
from genrebench.io.readers.streams import open_raw, suffix_of
from genrebench.io.readers.unpacking import DamagedFile, Unpacked, decompressor_for

_BYTES_EXAMINED = 2**20
_USUAL_PAGE_BYTES, _USUAL_FOOTER_BYTES = 2**12, 2**18
_PAGE_IN_ARCHIVE = re.compile(rb"\ncontent-type: *text/html|\nwarc-type: *conversion", re.IGNORECASE)
_JSON_ROW_END = re.compile(rb"\}\s*[\n,]\s*\{")


class Guess(NamedTuple):
    pages: float | None  # None if nothing tells
    seekable_bytes: int = 0  # its size, if it can be read from any place


def guess_at(file: Source) -> Guess:
    if file.format in ("html", "text"):
        return Guess(1)
    with suppress(DamagedFile):  # reading the file will say so
        if file.format in SUFFIXES:
            return _guess_from_start(file.location, file.format)
        if file.format == "hub" and file.version and file.version.startswith("hf://"):
            return Guess(_guess_from_start(file.version, "table").pages)
    return Guess(None)


def _guess_from_start(location: str, format: str) -> Guess:
    is_parquet = format == "parquet" or suffix_of(location) in SUFFIXES["parquet"]
    with open_raw(location) as raw:
        new = decompressor_for(raw, location)
        stream = io.BufferedReader(Unpacked(raw, new, location, MAX_PAGE_BYTES)) if new else raw
        start = b"" if is_parquet else stream.read(_BYTES_EXAMINED)
        examined, size, can_seek = raw.tell(), _size_of(raw), raw.seekable()
    if is_parquet and can_seek and not new:
        if isinstance(location, KeptFile):
            _keep_footer(location)
        with open_parquet(location) as parquet:
            return Guess(parquet.metadata.num_rows, size)
    if not size:
        return Guess(None)
    if is_parquet:  # its end, which has the count, is out of reach
        return Guess(size / _USUAL_PAGE_BYTES)
    return Guess(max(_pages_in(start, format), 1) * size / max(examined, 1), size * can_seek)


def _keep_footer(parquet: KeptFile) -> None:
    usual_start = parquet.size - _USUAL_FOOTER_BYTES
    parquet.keep(usual_start, parquet.size)
    ending = parquet.kept_at(parquet.size - 8, 8)  # the footer's length, and the format's mark
    if ending.endswith(b"PAR1"):
        parquet.keep(parquet.size - 8 - int.from_bytes(ending[:4], "little"), usual_start)


def _size_of(raw: io.BufferedReader) -> int:
    """0 if it is unknown. A download knows its end even if it cannot go there."""
    try:
        return raw.raw.seek(0, io.SEEK_END)
    except (OSError, ValueError):
        return 0


def _pages_in(start: bytes, format: str) -> int:
    if format == "archive":
        return len(_PAGE_IN_ARCHIVE.findall(start))
    if start.lstrip().startswith((b"{", b"[")):
        return len(_JSON_ROW_END.findall(start)) + 1
    outside_quotes = b"".join(start.split(b'"')[::2])
    return outside_quotes.count(b"\n")
