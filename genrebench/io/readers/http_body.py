"""Undo the transfer and content codings of an archived response, whose headers are often wrong."""

import re
import zlib
from contextlib import suppress

from genrebench.core.errors import UnreadablePage
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.io.readers.unpacking import compression_of

_CHUNK_HEAD = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n")
_TEXT_START = re.compile(rb"\xff\xfe|\xfe\xff|[^\0-\x08\x0e-\x1a]{0,200}?<[!?a-zA-Z][ -~\s]{4}")
_ONE_TOO_MANY = MAX_PAGE_BYTES + 1


def decode_body(body: bytes, transfer_coding: str, content_coding: str) -> bytes:
    """The page itself. A crawler may have decoded it already and kept the headers."""
    if "chunked" in transfer_coding.lower():
        body = _join_chunks(body)
    for coding in reversed(re.findall(r"br|deflate|gzip|zstd", content_coding.lower())[:3] or [""]):
        body = _decompress(body, coding)
        if len(body) > MAX_PAGE_BYTES:
            raise UnreadablePage("too_large")
    return body


def _join_chunks(body: bytes) -> bytes:
    joined, at = bytearray(), 0
    while head := _CHUNK_HEAD.match(body, at):
        if not (size := int(head[1], 16)):
            return bytes(joined)
        at = head.end() + size
        joined += body[head.end() : at]
    return bytes(joined) + body[at:]


def _decompress(body: bytes, coding: str) -> bytes:
    """A body that was cut short gives what it has, as in a browser."""
    with suppress(Exception):  # each decompressor has its own kinds
        if new := compression_of(body):
            coding = "known by its first bytes"
            return new().decompress(body, _ONE_TOO_MANY)
        if coding == "br":
            import brotli

            return brotli.Decompressor().process(body, output_buffer_limit=_ONE_TOO_MANY) or _as_is(body)
        if coding == "deflate":  # with its zlib header, or from some servers without
            wrapped = body[0] & 15 == 8 and int.from_bytes(body[:2]) % 31 == 0
            return zlib.decompressobj(15 if wrapped else -15).decompress(body, _ONE_TOO_MANY) or _as_is(body)
    return _as_is(body) if coding else body


def _as_is(body: bytes) -> bytes:
    if body and not _TEXT_START.match(body):
        raise UnreadablePage("undecodable")
    return body
