"""The bytes of remote files that a sample has fetched, kept on disk so that no reader asks for them again.

Readers open a file several times and go back and forth in it. Here that costs no request.
"""

import io
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from genrebench.io.readers.streams import Reopenable, open_remote

HEAD_BYTES = 2**20 + 2**16  # what tells a file's encoding and its pages, and a reader's buffer

_MOST_BYTES_IN_MEMORY, _CHUNK_BYTES = 2**24, 2**20


class _Span(NamedTuple):
    start: int
    end: int
    stored_at: int


class _Store:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        self._spans: dict[int, list[_Span]] = {}  # by identity: addresses are shown without their queries

    def add(self, file: "KeptFile", stream: io.RawIOBase, end: int) -> None:
        """From where the stream stands. What came before a failure stays."""
        start, stored_at = stream.tell(), self._file.seek(0, io.SEEK_END)
        reached = start
        try:
            while reached < end and (chunk := stream.read(min(end - reached, _CHUNK_BYTES))):
                reached += self._file.write(chunk)
        finally:
            self._spans.setdefault(id(file), []).append(_Span(start, reached, stored_at))

    def span_at(self, file: "KeptFile", position: int) -> _Span | None:
        spans = self._spans.get(id(file), ())
        return next((span for span in spans if span.start <= position < span.end), None)

    def read(self, file: "KeptFile", position: int, most: int) -> bytes:
        if not (span := self.span_at(file, position)):
            return b""
        self._file.seek(span.stored_at + position - span.start)
        return self._file.read(min(most, span.end - position))

    def clear(self) -> None:
        self._spans.clear()
        self._file.truncate(0)

    def close(self) -> None:
        self._file.close()


class KeptBytes:
    """The heads and footers of all files, and the one part that is being read."""

    def __init__(self) -> None:
        self.lasting, self.part = _Store(), _Store()

    def close(self) -> None:
        self.lasting.close()
        self.part.close()


class KeptFile(Reopenable):
    """Stands for the address of a remote file."""

    _url: str
    _kept: KeptBytes
    _most_kept_whole: int
    _version: tuple[object, ...] = ()
    _has_head = False
    size = 0  # also if it is unknown
    can_seek = False

    @classmethod
    def at(cls, url: str, kept: KeptBytes, most_kept_whole: int) -> "KeptFile":
        file = cls(url)
        file._url, file._kept, file._most_kept_whole = url, kept, most_kept_whole
        return file

    def open(self) -> io.RawIOBase:
        if not self._has_head:
            with closing(open_remote(self._url)) as stream:
                self.size, self.can_seek = _size_of(stream), stream.seekable()
                self._version, self._has_head = getattr(stream, "version", ()), True
                is_small = HEAD_BYTES < self.size <= self._most_kept_whole
                self._kept.lasting.add(self, stream, self.size if is_small else HEAD_BYTES)
                if not self.size and stream.tell() < HEAD_BYTES:  # its end has shown
                    self.size = stream.tell()
        return _Reader(self)

    def keep(self, start: int, end: int) -> None:
        """Fetch these bytes in one request, for as long as the sample takes."""
        self._fetch(*self._missing(start, end), self._kept.lasting)

    def hold(self, start: int, end: int) -> None:
        """Fetch these bytes in one request, in place of those that were held before."""
        first_missing, end = self._missing(start, end)
        if first_missing < end:
            self._kept.part.clear()
            self._fetch(*self._missing(start, end), self._kept.part)

    def kept_at(self, position: int, most: int) -> bytes:
        return self._kept.lasting.read(self, position, most) or self._kept.part.read(self, position, most)

    def stream_from(self, start: int, end: int | None = None) -> io.RawIOBase:
        return open_remote(self._url, start, end, self._version)

    def _missing(self, start: int, end: int) -> tuple[int, int]:
        start = max(start, 0)
        while span := self._kept.lasting.span_at(self, start) or self._kept.part.span_at(self, start):
            start = span.end
        return start, min(end, self.size)

    def _fetch(self, start: int, end: int, store: _Store) -> None:
        if start < end:
            with closing(self.stream_from(start, end)) as stream:
                store.add(self, stream, end)


def _size_of(stream: io.RawIOBase) -> int:
    """Of one that stands at its start."""
    if hasattr(stream, "size"):  # a download would hang up to seek
        return stream.size or 0
    if not stream.seekable():
        return 0
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return size


class _Reader(io.RawIOBase):
    """What is not kept is streamed."""

    def __init__(self, file: KeptFile) -> None:
        self._file, self._position = file, 0
        self._stream: io.RawIOBase | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.can_seek

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._file.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        content = self._file.kept_at(self._position, len(buffer)) or self._streamed(len(buffer))
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        super().close()

    def _streamed(self, most: int) -> bytes:
        if 0 < self._file.size <= self._position:
            return b""
        if not self._stream:
            self._stream = self._file.stream_from(self._position)
        elif self._stream.tell() != self._position:
            self._stream.seek(self._position)
        return self._stream.read(most) or b""
