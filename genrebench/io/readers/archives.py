"""The pages of a WARC, WET or ARC file."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from io import BufferedReader, BytesIO
from math import inf
from pathlib import PurePath
from typing import Any, NamedTuple

from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.page import Page
from genrebench.io.files import StrPath
from genrebench.io.readers.archive_rows import row_about, with_row
from genrebench.io.readers.cells import as_label_origin, as_labels, as_text
from genrebench.io.readers.documents import looks_like_html
from genrebench.io.readers.http_body import decode_body
from genrebench.io.readers.records import HEAD_BYTES, Record, read_records
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.streams import open_bytes, open_raw
from genrebench.io.readers.unpacking import DamagedFile, Unpacked, compression_of, decompressor_for

# In an archive that `select` wrote: these fields of the page, and its labels, as JSON.
PAGE_HEADER = "Genrebench-Page"
PAGE_HEADER_FIELDS = ("id", "site", "split", "label_origin", "fetched_at")
_PAGE_HEADER_KEY = PAGE_HEADER.lower().encode()

# NCSA's servers gave no version, and an interim response may come first.
_STATUS = re.compile(
    rb"(?:HTTP/\S+ 1\d\d.*\n(?:\S.*\n)*\r?\n)*\s*(HTTP(?:/\S*)?[ \t]+(\d{3}))", re.IGNORECASE
)
_HEADER_FIRST = re.compile(rb"(?:content-\w+|date|server|last-modified|mime-version):", re.IGNORECASE)
_HEAD_END = re.compile(rb"\n(?:\r*\n|(?=<))")
_HEADER = re.compile(r"\n(content-type|content-encoding|transfer-encoding)[ \t]*:([^\n]*)", re.IGNORECASE)
# Early pages need no <html> or <title>, and browsers know them by such a tag.
_EARLY_HTML = re.compile(
    rb"\s*<(?:!--|(?:h[1-6r]|p|a|b|br|pre|ul|img|div|font|table|center|style|base|iframe)[\s>])",
    re.IGNORECASE,
)
_MEMBER_START = re.compile(rb"\x1f\x8b\x08|\x28\xb5\x2f\xfd")
_RECORD_START = re.compile(rb"(?<=\n\r\n)WARC/1\.\d\r\nWARC-|(?<=\n\n)WARC/0\.18\n")
_RECORD_OPENING = re.compile(rb"WARC/\d|https?://\S+ [\d.]+ \d{12}")
_SEARCH_STEP, _LOOKED_BEHIND = 2**17, 3
_NO_TYPES = ("", "no-type", "unk", "unknown", "-")
# Records are passed over in constant memory, so one that is a bomb need not cost those after it.
_BOMB_ALLOWANCE = 2**32


class Response(NamedTuple):
    page: Page
    head: str  # the HTTP status line and headers, if the record has them


def read_responses(path: StrPath) -> Iterator[Response]:
    """The pages of one archive, each with what its server said of it."""
    contents = _contents(Source(str(path), PurePath(path).name), Counter())
    return (found for found in contents if isinstance(found, Response))


def response_in(record: bytes) -> Response | None:
    """The page in a record that was taken out of its archive. Damage gives None."""
    stream: Any = BytesIO(record)
    if new := compression_of(record):
        stream = Unpacked(stream, new, "", 2 * MAX_PAGE_BYTES)
    with suppress(DamagedFile, InputError):
        for each in read_records(BufferedReader(stream), "", Counter()):
            if isinstance(found := _page_of(each, Source("", "")), Response):
                return found
    return None


def archive_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    return _pages_among(_contents(source, skipped), skipped)


def page_at(file: str, offset: int) -> Page:
    """The page that a prediction's `file` and `offset` name, without reading what precedes it."""
    found = None
    with open_bytes(file, _BOMB_ALLOWANCE, offset) as stream, suppress(InputError):
        if record := next(read_records(stream, file, Counter()), None):
            found = _page_of(record, Source(file, PurePath(file).name))
    if not isinstance(found, Response):
        raise InputError(f"{file} has no page at byte {offset:,}; give the file that was predicted.")
    return found.page


def pages_between(source: Source, skipped: Counter[str], start: int, end: int) -> Iterator[Page]:
    """Those whose records start in these bytes of the file. Records compressed together count as one."""
    if (first := record_between(source.location, start, end) if start else 0) is not None:
        yield from _pages_among(_contents(source, skipped, first, end), skipped)


def record_between(file: str, start: int, end: int) -> int | None:
    """The offset of the first record in these bytes at which reading can begin, if there is one."""
    with open_raw(file) as raw:
        new = decompressor_for(raw, file)
        offset = raw.seek(max(start - _LOOKED_BEHIND, 0))  # of the content
        content = raw.read(_SEARCH_STEP)
        while content and offset < end:
            following = raw.read(_SEARCH_STEP)  # a record's opening may lie across two steps
            both, searched_to = content + following, min(offset + len(content) + _LOOKED_BEHIND, end)
            for found in (_MEMBER_START if new else _RECORD_START).finditer(both, max(start - offset, 0)):
                if offset + found.start() >= searched_to:
                    break
                with suppress(Exception):  # those bytes were there by chance; each decompressor has its kinds
                    opening = both[found.start() :]
                    if _RECORD_OPENING.match(new().decompress(opening, HEAD_BYTES) if new else opening):
                        return offset + found.start()
            offset, content = offset + len(content), following
    return None


def _pages_among(contents: Iterator[Response | str], skipped: Counter[str]) -> Iterator[Page]:
    for found in contents:
        if isinstance(found, Response):
            yield found.page
        else:
            skipped[found] += 1


def _contents(
    source: Source, skipped: Counter[str], start_at: int = 0, end: float = inf
) -> Iterator[Response | str]:
    """A page that `select` wrote waits for the next record, which holds its other columns."""
    waiting: Response | None = None
    with open_bytes(source.location, _BOMB_ALLOWANCE, start_at) as stream:
        try:
            for record in read_records(stream, source.location, skipped):
                if earlier := waiting:
                    waiting, row = None, row_about(earlier.page, record)
                    yield earlier._replace(page=with_row(earlier.page, row, source)) if row else earlier
                    if row:
                        continue
                is_own_member = (
                    not isinstance(stream.raw, Unpacked) or record.offset == stream.raw.member_start
                )
                if is_own_member and record.offset >= end:
                    return
                found = _page_of(record, source)
                if isinstance(found, Response) and _PAGE_HEADER_KEY in record.headers:
                    waiting = found
                else:
                    yield found
        except DamagedFile:
            yield from filter(None, [waiting])
            raise
    yield from filter(None, [waiting])


def _page_of(record: Record, source: Source) -> Response | str:
    """The record's page, or else what kind of record it is."""
    kind = record.header(b"warc-type").lower()
    if kind not in ("response", "resource", "conversion"):
        return f"{kind[:20] or 'untyped'} records"
    head, body = "", record.block
    headers = {"content-type": record.header(b"content-type")}
    if kind == "response":
        if (status := _STATUS.match(body, 0, HEAD_BYTES)) and status[2] != b"200":
            return "responses without status 200"
        if status or _HEADER_FIRST.match(body):  # HTTP/0.9 has neither
            head, body = _head_and_body(body, status.start(1) if status else 0)
        headers = {name.lower(): value.strip() for name, value in _HEADER.findall(f"\n{head}")}
    content_type = headers.get("content-type") or None
    is_text = kind == "conversion" and (content_type or "").startswith("text/plain")
    if not is_text and not _is_html(content_type or record.header(b"warc-identified-payload-type"), body):
        return f"{kind} records that are not HTML"

    record_id = record.header(b"warc-record-id") or None
    page = partial(
        Page,
        id=record_id or f"{source.name}:{record.offset}",
        url=web_address(record.header(b"warc-target-uri")),
        labels=filter(None, [source.label]),
        split=source.split,
        fetched_at=_in_utc(record.header(b"warc-date")),
        file=str(source.location),
        offset=record.offset,
        record_id=record_id,
    )
    if stated := record.header(_PAGE_HEADER_KEY):
        page = partial(page, **_stated_fields(stated, f"{source.location}, byte {record.offset:,}"))
    if record.is_too_large or len(body) > MAX_PAGE_BYTES:
        return Response(page(problem="too_large"), head)
    if b"warc-truncated" in record.headers or b"warc-segment-number" in record.headers:
        return Response(page(problem="cut_off"), head)
    if is_text:
        return Response(page(text=body.decode("utf-8", "replace")), head)
    try:
        html = decode_body(body, headers.get("transfer-encoding", ""), headers.get("content-encoding", ""))
    except UnreadablePage as error:
        return Response(page(problem=error.reason), head)
    return Response(page(html=html, content_type=content_type), head)


def _stated_fields(header: str, place: str) -> dict[str, Any]:
    try:
        stated = json.loads(header)
        fields: dict[str, Any] = {name: as_text(stated[name]) for name in PAGE_HEADER_FIELDS}
        origin = as_label_origin(stated["label_origin"], place)
        return fields | {"labels": as_labels(stated["labels"]), "label_origin": origin}
    except (KeyError, RecursionError, TypeError, json.JSONDecodeError):
        raise InputError(f"{place}: its {PAGE_HEADER} header is damaged; write the archive again.") from None


def _head_and_body(block: bytes, start: int) -> tuple[str, bytes]:
    end = _HEAD_END.search(block, start, HEAD_BYTES)
    head = block[start : end.start() if end else HEAD_BYTES]
    if b"\r\r" in head and b"\r\r\n" not in head:  # early Macintosh servers ended lines so
        head = head.partition(b"\r\r")[0]
        return head.decode("latin-1").replace("\r", "\n"), block[start + len(head) + 2 :]
    return head.decode("latin-1"), block[end.end() :] if end else b""


def _is_html(content_type: str, body: bytes) -> bool:
    if content_type in _NO_TYPES:
        return looks_like_html(body) or _EARLY_HTML.match(body) is not None
    return content_type.lower().startswith(("text/html", "application/xhtml"))


def _in_utc(date: str) -> str | None:
    """ClueWeb09 gives local time, and the day of the year where that of the month belongs."""
    if not date.endswith("Z"):
        for layout, text in (("%Y-%m-%d", date), ("%Y-%j", date[:4] + date[7:])):
            with suppress(ValueError, OverflowError):
                return f"{datetime.strptime(text, layout + 'T%H:%M:%S%z').astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return date or None
