"""One answer, as libcurl hands it over line by line and chunk by chunk."""

import re
from typing import IO

from scrapy.http import Headers

from genrebench_crawler.net.manners import Refused

_HTML_TYPES = (b"text/html", b"application/xhtml")
_STATUS_LINE = re.compile(rb"HTTP/\S+\s+(\d{3})", re.IGNORECASE)
_HEADER_LINE = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.DOTALL)
_MOST_DISCARDED = 2**16  # reading a short error page to its end keeps the connection open
_STOP = -1


class Answer:
    """Only a 2xx body is kept. A callback cannot raise, so it leaves its `error` and stops the transfer."""

    def __init__(self, body: IO[bytes], most_bytes: int, html_only: bool) -> None:
        self._body, self._most_bytes, self._html_only = body, most_bytes, html_only
        self._size = 0
        self.status = 0
        self.headers = Headers()
        self.has_head = False
        self.error: Exception | None = None

    @property
    def is_success(self) -> bool:
        return self.status // 100 == 2

    @property
    def ends_with_connection(self) -> bool:
        return "Content-Length" not in self.headers and "Transfer-Encoding" not in self.headers

    @property
    def needs_no_more(self) -> bool:
        """The body of an error or a redirect, and what follows a Location, may fail to arrive."""
        is_redirect = self.status // 100 == 3 and "Location" in self.headers  # libcurl stops at a second one
        return is_redirect or (self.has_head and not self.is_success)

    def take_line(self, line: bytes) -> int | None:
        if status := _STATUS_LINE.match(line):  # a proxy's answer or an interim one may have come first
            self.status, self.headers, self.has_head = int(status[1]), Headers(), False
        elif header := _HEADER_LINE.match(line):
            self.headers.appendlist(header[1], header[2].strip())
        elif not line.strip():
            self.has_head = self.status >= 200
            if self.needs_no_more and self.ends_with_connection:  # the server may never close it
                return _STOP
        return None

    def take_chunk(self, chunk: bytes) -> int | None:
        is_first, self._size = not self._size, self._size + len(chunk)
        if not self.is_success:
            return _STOP if self._size > _MOST_DISCARDED else None
        try:
            if is_first:
                self.check_headers()
            if self._size > self._most_bytes:
                raise Refused("too_large")
            self._body.write(chunk)
        except (Refused, OSError) as error:
            self.error = error
            return _STOP
        return None

    def check_headers(self) -> None:
        content_type = next(iter(self.headers.getlist("Content-Type")), b"").lower()
        if self._html_only and content_type and not content_type.startswith(_HTML_TYPES):
            raise Refused("not_html")
        length = self.headers.get("Content-Length") or b""
        if length.isdigit() and float(length) > self._most_bytes:
            raise Refused("too_large")
