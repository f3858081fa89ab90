"""Decompression that notices a cut, stops at a bomb, and knows where each gzip member starts."""

import io
import re
from collections import deque
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from genrebench.core.errors import GenrebenchError
from genrebench.core.limits import MAX_DECOMPRESSION_RATIO

NewDecompressor = Callable[[], Any]

REMEDY = "get the file again to have the rest."

_CHUNK_BYTES = 2**16
_MEMBERS_REMEMBERED = 2**12
_ZSTD_FRAME, _DICTIONARY_FRAME = b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"
_MOST_DICTIONARY_BYTES = 2**25  # four times what the WARC specification asks for


class DamagedFile(GenrebenchError):
    """A file is cut off or corrupt from some point on. What came before was read."""


def _gzip() -> Any:
    from isal import igzip_lib  # much quicker than zlib

    return igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)


def _zstd(dictionary: Any = None) -> Any:
    return import_module("backports.zstd").ZstdDecompressor(dictionary)


# Known by their first bytes: browsers and download tools unpack files and leave the name as it was.
_COMPRESSIONS: dict[re.Pattern[bytes], NewDecompressor] = {
    re.compile(rb"\x1f\x8b"): _gzip,
    re.compile(rb"BZh\d1AY&SY"): lambda: import_module("bz2").BZ2Decompressor(),
    re.compile(rb"\xfd7zXZ\0"): lambda: import_module("lzma").LZMADecompressor(),
    re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"): _zstd,  # or a skippable frame
}


def compression_of(start: bytes) -> NewDecompressor | None:
    return next((new for magic, new in _COMPRESSIONS.items() if magic.match(start)), None)


def decompressor_for(packed: io.BufferedReader, name: str) -> NewDecompressor | None:
    """For a file that stands at its start. The dictionary that may open a .warc.zst is read from it."""
    start = packed.peek(16)
    if not start.startswith(_DICTIONARY_FRAME):
        return compression_of(start)
    from backports import zstd

    size = int.from_bytes(packed.read(8)[4:], "little")
    content = packed.read(min(size, _MOST_DICTIONARY_BYTES))
    try:
        if len(content) == size and content.startswith(_ZSTD_FRAME):
            content = _zstd().decompress(content, _MOST_DICTIONARY_BYTES)
        elif len(content) < size:
            raise ValueError
        new = partial(_zstd, zstd.ZstdDict(content, is_raw=True))
        new()
    except (ValueError, zstd.ZstdError):
        raise DamagedFile(f"{name} is cut off or damaged in its dictionary; {REMEDY}") from None
    return new


class Unpacked(io.RawIOBase):
    """A compressed file's content. It may grow by the stated ratio, plus `allowance` bytes."""

    def __init__(self, packed: io.BufferedIOBase, new: NewDecompressor, name: str, allowance: int) -> None:
        self._packed, self._new, self._name, self._allowance = packed, new, name, allowance
        self._decompressor = new()
        self._taken, self._given = packed.tell(), 0
        # Where each starts, unpacked and in the file.
        self._members = deque([(0, self._taken)], _MEMBERS_REMEMBERED)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._given

    def stored_offset(self, position: int) -> int:
        """The place in the file of the member that begins at this position, if one does. Ask in order."""
        while len(self._members) > 1 and self._members[1][0] <= position:
            self._members.popleft()
        unpacked, stored = self._members[0]
        return stored if position == unpacked else position

    @property
    def member_start(self) -> int:
        """The place in the file of the member that holds the position last asked for."""
        return self._members[0][1]

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data:
            packed = self._next_input()
            if packed is None:
                return 0
            starved = not packed and self._decompressor.needs_input
            try:
                data = self._decompressor.decompress(packed, len(buffer))
            except Exception as error:  # each decompressor has its own kinds
                raise DamagedFile(f"{self._name} is damaged before byte {self._taken:,}; {REMEDY}") from error
            if starved and not data and not self._decompressor.eof:
                raise DamagedFile(f"{self._name} is cut off at byte {self._taken:,}; {REMEDY}")
        self._given += len(data)
        if self._given > self._allowance + MAX_DECOMPRESSION_RATIO * self._taken:
            raise DamagedFile(
                f"{self._name} unpacks to over {MAX_DECOMPRESSION_RATIO:,} times its size; "
                "if you trust it, unpack it first."
            )
        buffer[: len(data)] = data
        return len(data)

    def _next_input(self) -> bytes | None:
        """What to feed the decompressor, or None after the last member."""
        if not self._decompressor.eof:
            return self._read() if self._decompressor.needs_input else b""
        packed = self._decompressor.unused_data
        while not (packed := packed.lstrip(b"\0")):  # tapes and some writers pad with zeros
            if not (packed := self._read()):
                return None
        self._decompressor = self._new()
        self._members.append((self._given, self._taken - len(packed)))
        return packed

    def _read(self) -> bytes:
        packed = self._packed.read1(_CHUNK_BYTES)
        self._taken += len(packed)
        return packed
