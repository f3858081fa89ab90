"""The pages of a WARC, WET or ARC file."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.page import Page
from genrebench.io.files import StrPath
from genrebench.io.readers.documents import looks_like_html
from genrebench.io.readers.http_body import decode_body
from genrebench.io.readers.records import Record, read_records
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.unpacking import REMEDY, DamagedFile

_STATUS = re.compile(rb"\s*HTTP/\S+ +(\d{3})")
_HEAD_END = re.compile(rb"\n\r*\n")
_HEADER = re.compile(r"\n(content-type|content-encoding|transfer-encoding)[ \t]*:([^\n]*)", re.IGNORECASE)
_HEAD_BYTES = 2**16


class Response(NamedTuple):
    page: Page
    head: str  # the HTTP status line and headers, if the record has them


def read_responses(path: StrPath) -> Iterator[Response]:
    """The pages of one archive, each with what its server said of it."""
    contents = _contents(Source(str(path), PurePath(path).name), Counter())
    return (found for found in contents if isinstance(found, Response))


def archive_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    for found in _contents(source, skipped):
        if isinstance(found, Response):
            yield found.page
        else:
            skipped[found] += 1


def page_at(file: str, offset: int) -> Page:
    """The page that a prediction's `file` and `offset` name, without reading what precedes it."""
    name = PurePath(file).name
    found = next(_contents(Source(file, name), stray := Counter[str](), offset), None)
    if stray or not isinstance(found, Response):
        raise InputError(f"{file} has no page at byte {offset:,}; give the file that was predicted.")
    return replace(found.page, offset=offset, id=found.page.record_id or f"{name}:{offset}")


def _contents(source: Source, skipped: Counter[str], start_at: int = 0) -> Iterator[Response | str]:
    try:
        for record in read_records(source.location, skipped, start_at):
            yield _page_of(record, source)
    except EOFError:
        raise DamagedFile(f"{source.location} is cut off in the middle of a record; {REMEDY}") from None


def _page_of(record: Record, source: Source) -> Response | str:
    """The record's page, or else what kind of record it is."""
    kind = record.header(b"warc-type").lower()
    if kind not in ("response", "resource", "conversion"):
        return f"{kind[:20] or 'untyped'} records"
    head, body = "", record.read(_HEAD_BYTES)
    headers = {"content-type": record.header(b"content-type")}
    if kind == "response":
        if not (status := _STATUS.match(body)) or status[1] != b"200":
            return "responses without status 200"
        raw_head, body = [*_HEAD_END.split(body, 1), b""][:2]
        head = raw_head.decode("latin-1")
        headers = {name.lower(): value.strip() for name, value in _HEADER.findall(head)}
    content_type = headers.get("content-type") or None
    is_text = kind == "conversion" and (content_type or "").startswith("text/plain")
    if not is_text and not _is_html(content_type or record.header(b"warc-identified-payload-type"), body):
        return f"{kind} records that are not HTML"

    record_id = record.header(b"warc-record-id") or None
    page = partial(
        Page,
        id=record_id or f"{source.name}:{record.offset}",
        url=web_address(record.header(b"warc-target-uri")),
        label=source.label,
        split=source.split,
        fetched_at=record.header(b"warc-date") or None,
        file=source.location,
        offset=record.offset,
        record_id=record_id,
    )
    if len(body) + record.unread > MAX_PAGE_BYTES:
        return Response(page(problem="too_large"), head)
    body += record.read(record.unread)
    if is_text:
        return Response(page(text=body.decode("utf-8", "replace")), head)
    try:
        html = decode_body(body, headers.get("transfer-encoding", ""), headers.get("content-encoding", ""))
    except UnreadablePage as error:
        return Response(page(problem=error.reason), head)
    return Response(page(html=html, content_type=content_type), head)


def _is_html(content_type: str, body: bytes) -> bool:
    if content_type in ("", "no-type"):
        return looks_like_html(body)
    return content_type.lower().startswith(("text/html", "application/xhtml"))
