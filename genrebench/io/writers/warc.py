"""WARC: a record for each page, and after it a `metadata` record with its row as JSON."""

import json
import re
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

from isal import igzip
from warcio import StatusAndHeaders, WARCWriter

from genrebench import __version__
from genrebench.core.page import Page
from genrebench.io.readers.archives import PAGE_HEADER, PAGE_HEADER_FIELDS
from genrebench.io.readers.streams import first_bytes
from genrebench.io.tables import Row, to_json
from genrebench.io.writers.output_batch import OutputBatch

_SOFTWARE = "software: genrebench select"
_INFO_BYTES = 1024
_UNIX_TIME = re.compile(r"[0-9]{10}([0-9]{3}|\.[0-9]+)?")  # in seconds or milliseconds


def pack(output: OutputBatch) -> list[bytes]:
    """Each record by itself, and compressed, so that an offset can name it."""
    pairs = zip(output.pages(), output.plain_rows(with_content=False), strict=True)
    return [igzip.compress(record, mtime=0) for page, row in pairs for record in _records_of(page, row)]


def write(path: Path, batches: Iterable[list[bytes]]) -> None:
    info = f"{_SOFTWARE} {__version__}\r\nformat: WARC File Format 1.0\r\n".encode()
    first = igzip.compress(_record("", "warcinfo", info, warc_content_type="application/warc-fields"))
    as_stored: Any = bytes if path.suffix.lower() == ".gz" else igzip.decompress
    with path.open("wb") as file:
        file.write(as_stored(first))
        for records in batches:
            file.writelines(map(as_stored, records))


def is_own_archive(path: Path) -> bool:
    return f"\r\n\r\n{_SOFTWARE}".encode() in first_bytes(str(path), _INFO_BYTES)


def _records_of(page: Page, row: Row) -> list[bytes]:
    url = _in_one_line(page.url or f"urn:genrebench:{page.id}").replace(" ", "%20")
    record_id = _in_one_line(page.record_id or f"<{uuid.uuid4().urn}>")
    dated = _date_header(page.fetched_at)
    fields = {name: getattr(page, name) for name in PAGE_HEADER_FIELDS} | {"labels": sorted(page.labels)}
    headers = {"WARC-Record-ID": record_id, PAGE_HEADER: json.dumps(fields), **dated}
    options: dict[str, Any] = {"warc_headers_dict": headers}
    if page.problem:
        headers["WARC-Truncated"] = "unspecified"
    if page.text is not None and not page.html:
        kind, content = "conversion", page.text.encode("utf-8", "replace")
        options["warc_content_type"] = "text/plain; charset=utf-8"
    else:
        kind, content = "response", page.html or b""
        charset = (page.content_type or "").partition(";")[2].strip()
        content_type = _in_one_line(f"text/html; {charset}") if charset else "text/html"
        http = [("Content-Type", content_type), ("Content-Length", str(len(content)))]
        options["http_headers"] = StatusAndHeaders("200 OK", http, "HTTP/1.1")
    about = {"warc_headers_dict": {"WARC-Concurrent-To": record_id, **dated}}
    # Under the page's own address, pywb would replay the row in its place.
    row_url = f"urn:genrebench:row:{url}"
    return [
        _record(url, kind, content, **options),
        _record(row_url, "metadata", to_json(row).encode(), warc_content_type="application/json", **about),
    ]


def _date_header(fetched_at: str | None) -> dict[str, str]:
    """WARC 1.0 allows only whole seconds of UTC. Without a date, a record gets the time of writing."""
    try:
        moment = _moment((fetched_at or "").strip().removesuffix(" UTC"))
        in_utc = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (OverflowError, ValueError):
        return {}
    return {"WARC-Date": f"{in_utc.isoformat(timespec='seconds')}Z"}


def _moment(text: str) -> datetime:
    """In ISO 8601, in Unix time, or as the Wayback Machine or HTTP writes it."""
    if text.isdigit() and len(text) == len("YYYYMMDDhhmmss"):
        return datetime.strptime(text, "%Y%m%d%H%M%S")
    if _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    return datetime.fromisoformat(text.upper()) if text[:4].isdigit() else parsedate_to_datetime(text)


def _in_one_line(value: str) -> str:
    return quote(value, safe=bytes(range(32, 127)), errors="replace")


def _record(url: str, kind: str, payload: bytes, **options: Any) -> bytes:
    writer = WARCWriter(plain := BytesIO(), gzip=False)
    writer.write_record(
        writer.create_warc_record(url or None, kind, BytesIO(payload), len(payload), **options)
    )
    return plain.getvalue()
