"""A file at an http(s) address, streamed, and taken up again where a connection broke.

The user named the file, so robots.txt, which speaks to crawlers, is not asked.
"""

import io
import random
import re
import time
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

import httpx2

from genrebench.core.errors import GenrebenchError
from genrebench.core.progress import say
from genrebench.core.retry_after import seconds_to_wait
from genrebench.io.readers.addresses import Address
from genrebench.io.readers.download_requests import Requests
from genrebench.io.readers.unpacking import DamagedFile

FIRST_PAUSE_SECONDS = 1.0  # it doubles with each failure in a row

_LONGEST_PAUSE_SECONDS, _LONGEST_RETRY_AFTER = 60, 3600
_MOST_FAILURES, _MOST_FAILURES_TO_CONNECT = 12, 3  # the second, for a host that has never answered
_BUSY = (408, 429, 500, 502, 503, 504)
_BYTES_CHEAPER_THAN_A_REQUEST = 2**20
_LEAST_READ = 16  # so that one peek tells a file's compression
_CONTENT_RANGE = re.compile(r"bytes[ =](\d+)-\d+/(\d+|\*)")


class NotServed(DamagedFile):
    """The server will not give this file. Like other damage, that does not stop the other files."""


class _Busy(Exception):
    def __init__(self, response: httpx2.Response) -> None:
        super().__init__(f"status {response.status_code}")
        self.retry_after = seconds_to_wait(response.headers.get("Retry-After", ""))


class Download(io.RawIOBase):
    """It can seek if the server serves ranges."""

    def __init__(
        self, address: Address, start: int = 0, end: int | None = None, version: tuple[object, ...] = ()
    ) -> None:
        """Bytes from `end` on are not asked for until they are read. `version` is an earlier download's."""
        self._address, self._end = address, end
        self._response: httpx2.Response | None = None
        self._requests = Requests(address)
        self._chunks: Iterator[bytes] = iter(())
        self._position = self._received = start  # of the reader, and of the start of `_rest`
        self._rest = memoryview(b"")
        self._size: int | None = None
        self._has_ranges: bool | None = None
        self.version = version  # changes when the file does
        try:
            self._receive()
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int | None:
        """Known even if it cannot seek."""
        return self._size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._has_ranges) and self._size is not None

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size or 0)[whence]
        if not 0 <= self._position - self._received <= _BYTES_CHEAPER_THAN_A_REQUEST:
            self._hang_up()
        return self._position

    def readinto(self, buffer: Any) -> int:
        filled = 0
        while filled < min(len(buffer), _LEAST_READ) and self._receive():
            size = min(len(buffer) - filled, len(self._rest))
            buffer[filled : filled + size] = self._rest[:size]
            filled, self._position = filled + size, self._position + size
        return filled

    def close(self) -> None:
        self._hang_up()
        self._requests.close()
        super().close()

    def _receive(self) -> bool:
        """Make `_rest` start at the reader's position. False at the end of the file."""
        failures = 0
        while self._size is None or self._position < self._size:
            passed = min(self._position - self._received, len(self._rest))
            self._rest, self._received = self._rest[passed:], self._received + passed
            if self._rest:
                return True
            try:
                is_new = self._response is None
                if is_new:
                    self._ask()
                self._rest = memoryview(next(self._chunks, b""))
                if not self._rest:  # the body is over, but a server may give less than was asked for
                    self._hang_up()
                    if self._size is None:
                        self._size = self._received
                    elif self._position < self._size and (is_new or self._position > self._received):
                        raise httpx2.ReadError("the answer ended early")
            except (_Busy, httpx2.RequestError) as error:
                self._hang_up()
                self._pause_after(error, failures := failures + 1)
        return False

    def _ask(self) -> None:
        self._response = response = self._requests.get_from(self._position, self._end)
        status, headers = response.status_code, response.headers
        if status in _BUSY:
            raise _Busy(response)
        if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and self._size is None:
            self._size = self._position
            return
        if status == HTTPStatus.OK:  # then what was read already is passed over
            start, size = 0, headers.get("Content-Length", "")
        elif status == HTTPStatus.PARTIAL_CONTENT and (
            span := _CONTENT_RANGE.match(headers.get("Content-Range", ""))
        ):
            start, size = int(span[1]), span[2]
        else:
            raise NotServed(
                f"{self._address} gives status {status}; check the address and your access to it."
            )
        version = (size, headers.get("ETag") or headers.get("Last-Modified"))
        if start > self._position or self.version not in ((), version):
            raise NotServed(f"{self._address} changed while it was being read; run the command again.")
        if self._has_ranges is None:
            self._has_ranges = status == HTTPStatus.PARTIAL_CONTENT or headers.get("Accept-Ranges") == "bytes"
        self.version, self._size = version, int(size) if size.isdigit() else None
        self._chunks, self._received = filter(None, response.iter_raw()), start

    def _hang_up(self) -> None:
        if self._response is not None:
            self._response.close()
        self._response, self._chunks, self._rest = None, iter(()), memoryview(b"")

    def _pause_after(self, error: Exception, failures: int) -> None:
        reason = str(error).rstrip(".") or type(error).__name__
        is_there = self.version or isinstance(error, _Busy)
        asked = error.retry_after if isinstance(error, _Busy) else 0
        if asked > _LONGEST_RETRY_AFTER:
            reason += f", and asks for a pause of {asked:,.0f} s"
        elif failures < (_MOST_FAILURES if is_there else _MOST_FAILURES_TO_CONNECT):
            pause = min(FIRST_PAUSE_SECONDS * 2 ** (failures - 1), _LONGEST_PAUSE_SECONDS)
            pause = max(pause * random.uniform(1, 1.5), asked)  # workers must not all come back at once
            say(f"{self._address} failed ({reason}); trying again in {pause:.0f} s.")
            time.sleep(pause)
            return
        if self.version:
            raise DamagedFile(
                f"{self._address} is cut off at byte {self._position:,} ({reason}); run the command again."
            ) from None
        # The other files of a list would only fail in the same way, each after as long a wait.
        remedy = "try again later" if is_there else "check the address, the connection and any proxy"
        raise GenrebenchError(f"{self._address} cannot be downloaded ({reason}); {remedy}.") from None
