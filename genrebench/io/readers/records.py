"""The records of a WARC or ARC file.

No library passes the tests of this module. Of the 822 harmful cuts of a three-record file, FastWARC 2.1
takes 26 for a whole file and warcio 1.8 takes 6. FastWARC reads no ARC, and drops a record in silence after
one whose length is too great; warcio stops there. On small pages they take 1.9 and 3.5 times as long.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.readers.streams import first_bytes, open_bytes
from genrebench.io.readers.unpacking import REMEDY, DamagedFile, Unpacked

_WARC_LINE = re.compile(rb"WARC/\d\.\d+\s*")
# URL, address, date, type, in version 2 five more fields, and length.
_ARC_LINE = re.compile(rb"(\S.*?) \S+ (\d{8,17}) (\S+)(?: \S+){0,5} (\d{1,18})\s*")
_LINE_BYTES, _HEADER_LINES, _SKIP_BYTES = 2**16, 1000, 2**20
# Records are passed over in constant memory, so one that is a bomb need not cost those after it.
_BOMB_ALLOWANCE = 2**32


@dataclass(slots=True)
class Record:
    """A record whose block can be read until the next record is asked for."""

    headers: dict[bytes, bytes]  # by WARC's names, in lower case
    offset: int
    unread: int
    _stream: BufferedReader

    def header(self, name: bytes) -> str:
        return self.headers.get(name, b"").decode("utf-8", "replace")

    def read(self, size: int) -> bytes:
        size = min(size, self.unread)
        block = self._stream.read(size)
        if len(block) < size:
            raise EOFError
        self.unread -= size
        return block


def read_records(location: StrPath, skipped: Counter[str], start_at: int = 0) -> Iterator[Record]:
    """The records from the first, or from one whose offset is known. A cut raises `EOFError`."""
    start = first_bytes(location, 16).lstrip(b"\r\n")
    is_arc = start.startswith(b"filedesc:")
    if not (is_arc or start.startswith(b"WARC/") or b"WARC/".startswith(start)):
        raise InputError(f"{location} is no WARC or ARC file; check that it was downloaded properly.")
    opening = _ARC_LINE if is_arc else _WARC_LINE
    with open_bytes(location, _BOMB_ALLOWANCE, start_at) as stream:
        while match := _next_opening(stream, opening, skipped):
            offset = stream.tell() - len(match[0])
            if isinstance(stream.raw, Unpacked):
                offset = stream.raw.stored_offset(offset)
            headers = _arc_headers(match) if is_arc else _warc_headers(stream)
            length = headers.get(b"content-length", b"")
            if not length.isdigit() or len(length) > 18:
                raise DamagedFile(f"{location} has a record with no length at byte {offset:,}; {REMEDY}")
            yield (record := Record(headers, offset, int(length), stream))
            while record.unread:
                record.read(_SKIP_BYTES)


def _next_opening(
    stream: BufferedReader, opening: re.Pattern[bytes], skipped: Counter[str]
) -> re.Match[bytes] | None:
    """The first line of the next record. A wrong length leaves stray bytes before it."""
    stray = False
    while line := stream.readline(_LINE_BYTES):
        if line.isspace():
            continue
        if line.endswith(b"\n") and (match := opening.fullmatch(line)):
            break
        if not stream.peek(1) and not line.endswith(b"\n") and line.strip(b"\0"):
            raise EOFError
        stray = True
    else:
        match = None
    if stray:
        skipped["stray bytes after a record of wrong length"] += 1
    return match


def _warc_headers(stream: BufferedReader) -> dict[bytes, bytes]:
    headers = {}
    for _ in range(_HEADER_LINES):
        line = stream.readline(_LINE_BYTES)
        if not line:
            raise EOFError
        if line.isspace():
            break
        name, _colon, value = line.partition(b":")
        headers[name.lower()] = value.strip()
    return headers


def _arc_headers(line: re.Match[bytes]) -> dict[bytes, bytes]:
    url, date, content_type, length = line.groups()
    stamp = date.ljust(14, b"0")
    return {
        b"warc-type": b"warcinfo" if url.startswith(b"filedesc:") else b"response",
        b"warc-target-uri": url,
        b"warc-date": b"%b-%b-%bT%b:%b:%bZ" % (stamp[:4], *(stamp[at : at + 2] for at in range(4, 14, 2))),
        b"warc-identified-payload-type": content_type,
        b"content-length": length,
    }
