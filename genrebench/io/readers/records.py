"""The records of a WARC or ARC file.

No library passes the tests of this module. Of the 822 harmful cuts of a three-record file, FastWARC 2.1
takes 26 for a whole file and warcio 1.8 takes 6. FastWARC reads no ARC, and drops a record in silence after
one whose length is too great; warcio stops there. On small pages they take 1.9 and 3.5 times as long.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedReader, BytesIO

from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.io.readers.unpacking import REMEDY, DamagedFile, Unpacked

HEAD_BYTES = 2**16  # room for a response's HTTP headers

_WARC_LINE = re.compile(rb"WARC/\d\.\d+\s*\n")
# URL, address, date, type, in version 2 five more fields, and length. URLs and types may hold spaces.
_ARC_LINE = re.compile(rb"(\S.*?) \S* (\d{8,17}) (?:(\S*+).{0,4096}? )?(\d{1,18})\s*\n")
_ARC_LINE_IN_BLOCK = re.compile(rb"\n(?=[a-z]+:\S.{0,4096}? [\d.]{7,15} \d{12,17} .{0,4096}?\d\r?\n)")
_LINE_BYTES, _HEADER_LINES, _SKIP_BYTES = 2**16, 1000, 2**20
_MOST_BLOCK_BYTES = MAX_PAGE_BYTES + HEAD_BYTES
_CLUEWEB09_LINE = b"WARC/0.18\n"  # its lengths are so often wrong that some fit a later record's end
_WARC_TRAILER = b"\r\n\r\n"


@dataclass(slots=True)
class Record:
    headers: dict[bytes, bytes]  # by WARC's names, in lower case
    offset: int
    block: bytes
    is_too_large: bool = False  # the block is then only its start

    def header(self, name: bytes) -> str:
        return self.headers.get(name, b"").decode("utf-8", "replace")


def read_records(stream: BufferedReader, name: str, skipped: Counter[str]) -> Iterator[Record]:
    """The records from where the stream stands. A cut raises `DamagedFile`."""
    try:
        yield from _Framer(_Rewindable(stream), name, skipped)
    except EOFError:
        raise _cut_off(name) from None


def _cut_off(name: str) -> DamagedFile:
    return DamagedFile(f"{name} is cut off in the middle of a record; {REMEDY}")


class _Rewindable:
    """A stream that takes back what was read past the end of a record."""

    read: Callable[[int], bytes]
    readline: Callable[[int], bytes]

    def __init__(self, stream: BufferedReader) -> None:
        self._stream, self._returned = stream, BytesIO()
        self._use_stream()

    def give_back(self, content: bytes) -> None:
        self._returned = BytesIO(content + self._returned.read())
        self.read, self.readline = self._read_returned, self._readline_returned

    def offset_of(self, just_read: bytes) -> int:
        waiting = len(self._returned.getvalue()) - self._returned.tell()
        position, raw = self._stream.tell() - waiting - len(just_read), self._stream.raw
        return raw.stored_offset(position) if isinstance(raw, Unpacked) else position

    def _use_stream(self) -> None:
        # The stream's own methods, so that a sound file pays for no call in between.
        self.read, self.readline = self._stream.read, self._stream.readline

    def _read_returned(self, size: int) -> bytes:
        if len(content := self._returned.read(size)) == size:
            return content
        self._use_stream()
        return content + self._stream.read(size - len(content))

    def _readline_returned(self, size: int) -> bytes:
        if (line := self._returned.readline(size)).endswith(b"\n") or len(line) == size:
            return line
        self._use_stream()
        return line + self._stream.readline(size - len(line))


class _Framer:
    """A record's length is believed if the next record follows it. Otherwise it ends where that one opens."""

    def __init__(self, stream: _Rewindable, name: str, skipped: Counter[str]) -> None:
        self._stream, self._name, self._skipped = stream, name, skipped
        self._has_wrong_lengths = False
        self._line = self._next_line()[1]  # opens the next record, or is empty at the end
        self._is_arc = self._line.startswith(b"filedesc:") or bool(_ARC_LINE.fullmatch(self._line))
        self._opens = (_ARC_LINE if self._is_arc else _WARC_LINE).fullmatch
        if not (self._is_arc or b"WARC/".startswith(self._line[:5])):
            raise InputError(f"{name} is no WARC or ARC file; check that it was downloaded properly.")

    def __iter__(self) -> Iterator[Record]:
        while opening := self._next_opening():
            offset = self._stream.offset_of(self._line)
            headers = _arc_headers(opening) if self._is_arc else self._warc_headers()
            length = headers.get(b"content-length", b"")
            if not length.isdigit() or len(length) > 18:
                raise DamagedFile(f"{self._name} has a record with no length at byte {offset:,}; {REMEDY}")
            record, unread = Record(headers, offset, b""), int(length)
            if unread > _MOST_BLOCK_BYTES:
                record.block, record.is_too_large = self._stream.read(HEAD_BYTES), True
                unread = self._pass_over(unread - len(record.block))
            block = self._stream.read(unread)
            damage = None
            try:
                block = self._to_true_end(block, missing=unread - len(block))
            except DamagedFile as error:  # that of the next record does not cost this one
                damage = error
            record.block = record.block or block
            yield record
            if damage:
                raise damage

    def _pass_over(self, size: int) -> int:
        """Read on in constant memory. Returns how much is left, in which the true end may lie."""
        while size > 2 * _SKIP_BYTES:
            if not (passed := len(self._stream.read(_SKIP_BYTES))):
                raise EOFError
            size -= passed
        return size

    def _to_true_end(self, block: bytes, missing: int) -> bytes:
        """The block as it really is. `_line` becomes the line after it."""
        gap, line = self._next_line()
        is_followed = not line or (self._opens(line) and (gap or not self._is_arc))
        if is_followed and not missing and self._line != _CLUEWEB09_LINE:
            self._line = line
            return block
        read = block + gap + line
        if inside := self._opening_in(read):  # the length is too great
            self._stream.give_back(read[inside:])
            self._has_wrong_lengths, self._line = True, self._stream.readline(_LINE_BYTES)
            return self._without_trailer(read[:inside])
        if missing:
            if not self._is_whole_last(block, missing):
                raise EOFError
            self._line = b""
            return self._without_trailer(block)
        if self._opens(line) or gap.startswith(_WARC_TRAILER) or not line.strip(b"\0"):
            self._line = line
            return block
        return self._without_trailer(self._up_to_opening(read))  # the length is too small

    def _opening_in(self, content: bytes) -> int | None:
        # Of this record's own version, and before a field, as a page may quote such a line.
        in_warc = rb"\n(?=%b(?:WARC-|Content-|.*\n?\Z))" % re.escape(self._line)
        found = (_ARC_LINE_IN_BLOCK if self._is_arc else re.compile(in_warc, re.IGNORECASE)).search(content)
        return found.end() if found else None

    def _is_whole_last(self, block: bytes, missing: int) -> bool:
        """Whether a file that ends before its last record should has a wrong length there, not a cut."""
        if self._is_arc:
            return self._has_wrong_lengths and block.endswith(b"\n") and missing <= block.count(b"\n")
        if self._line.endswith(b"\r\n"):
            return self._has_wrong_lengths and block.endswith(_WARC_TRAILER)
        # ClueWeb09 lost its carriage returns after they had been counted.
        return block.endswith(b"\n\n") and missing <= block.count(b"\n")

    def _up_to_opening(self, start: bytes) -> bytes:
        block = bytearray(start)
        while (line := self._stream.readline(_LINE_BYTES)) and not self._opens(line):
            if len(block) <= _MOST_BLOCK_BYTES:
                block += line
        if not line and not block.endswith(b"\n"):
            raise _cut_off(self._name)
        self._has_wrong_lengths, self._line = True, line
        return bytes(block)

    def _without_trailer(self, block: bytes) -> bytes:
        if self._is_arc:
            return block.removesuffix(b"\n")
        return block.removesuffix(_WARC_TRAILER if block.endswith(b"\r\n") else b"\n\n")

    def _next_line(self) -> tuple[bytes, bytes]:
        """The blank lines, and the one after them."""
        gap = b""
        while (line := self._stream.readline(_LINE_BYTES)).isspace():
            gap = gap[:_LINE_BYTES] + line
        return gap, line

    def _next_opening(self) -> re.Match[bytes] | None:
        if (opening := self._opens(self._line)) or not self._line:
            return opening
        while self._line and not (opening := self._opens(self._line)):
            last, self._line = self._line, self._stream.readline(_LINE_BYTES)
            if not self._line and not last.endswith(b"\n") and last.strip(b"\0"):
                raise EOFError
        self._skipped["stray bytes between records"] += 1
        return opening

    def _warc_headers(self) -> dict[bytes, bytes]:
        headers: dict[bytes, bytes] = {}
        readline = self._stream.readline
        for _ in range(_HEADER_LINES):
            line = readline(_LINE_BYTES)
            if not line:
                raise EOFError
            # Some URLs of ClueWeb09 hold line breaks, so there a blank line before the length ends nothing.
            if line.isspace() and (b"content-length" in headers or self._line != _CLUEWEB09_LINE):
                break
            name, _colon, value = line.partition(b":")
            headers[name.lower()] = value.strip()
        return headers


def _arc_headers(line: re.Match[bytes]) -> dict[bytes, bytes]:
    url, date, content_type, length = line.groups(b"")
    stamp = date.ljust(14, b"0")
    return {
        b"warc-type": b"warcinfo" if url.startswith(b"filedesc:") else b"response",
        b"warc-target-uri": url,
        b"warc-date": b"%b-%b-%bT%b:%b:%bZ" % (stamp[:4], *(stamp[at : at + 2] for at in range(4, 14, 2))),
        b"warc-identified-payload-type": content_type,
        b"content-length": length,
    }
