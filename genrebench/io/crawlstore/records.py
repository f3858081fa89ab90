"""One fetched page, and the WARC records that hold it."""

import gzip
from dataclasses import dataclass
from io import BytesIO

from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

from genrebench.core.page import UTF8_HTML

# Bodies are stored unpacked, and cookies are nobody else's business.
_LEFT_OUT = {"content-encoding", "transfer-encoding", "content-length", "set-cookie"}


@dataclass(frozen=True)
class Capture:
    chain: tuple[str, ...]  # the URL asked for, then each redirect
    headers: tuple[tuple[str, str], ...]  # names in lower case
    body: bytes
    fetched_at: str
    archived: bool = False
    frames: tuple["Capture", ...] = ()
    with_frames: bytes | None = None  # a frameset and its frames as one page, in UTF-8

    @property
    def url(self) -> str:
        return self.chain[-1]

    @property
    def html(self) -> bytes:
        return self.with_frames or self.body

    @property
    def content_type(self) -> str | None:
        return UTF8_HTML if self.with_frames else next(iter(self.header("content-type")), None)

    def header(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key == name]


def to_warc(capture: Capture) -> bytes:
    """A response record for the page and each frame, then a conversion record if they were joined."""
    records = []
    for part in (capture, *capture.frames):
        headers = [(name.title(), value) for name, value in part.headers if name not in _LEFT_OUT]
        http = StatusAndHeaders("200 OK", [*headers, ("Content-Length", str(len(part.body)))], "HTTP/1.1")
        records.append(_record(part, "response", part.body, http_headers=http))
    if capture.with_frames:
        records.append(_record(capture, "conversion", capture.with_frames, warc_content_type=UTF8_HTML))
    return b"".join(records)


def from_warc(records: bytes) -> tuple[bytes, str | None]:
    """The HTML and content type of what `to_warc` wrote."""
    pages = [
        (record.raw_stream.read(), (record.http_headers or record.rec_headers).get_header("Content-Type"))
        for record in ArchiveIterator(BytesIO(gzip.decompress(records)))
    ]
    return pages[-1]


def _record(capture: Capture, kind: str, payload: bytes, **options: object) -> bytes:
    plain = BytesIO()
    writer = WARCWriter(plain, gzip=False)  # its own compression level is three times as slow
    dated = {"WARC-Date": capture.fetched_at}
    writer.write_record(
        writer.create_warc_record(
            capture.url, kind, BytesIO(payload), len(payload), warc_headers_dict=dated, **options
        )
    )
    return gzip.compress(plain.getvalue(), compresslevel=4, mtime=0)
