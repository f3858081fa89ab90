"""Notice a compressed body that arrived as announced, yet stops in the middle."""

import zlib
from contextlib import suppress

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.io.readers.unpacking import compression_of

_GZIP_HEAD = b"\x1f\x8b\x08\x00"  # with no optional fields
_GZIP_HEAD_BYTES, _ZLIB_HEAD_BYTES = 10, 2


def is_cut_off(body: bytes, coding: str) -> bool:
    """For a body that unpacks within the limit. One that lacks only its checksum has lost no text."""
    if body.startswith(_GZIP_HEAD):
        return not _inflates_to_end(body[_GZIP_HEAD_BYTES:])
    if new := compression_of(body):
        decompressor = new()
        decompressor.decompress(body, MAX_PAGE_BYTES + 1)
        return not decompressor.eof
    if "br" in coding.lower():
        import brotli

        decompressor = brotli.Decompressor()
        decompressor.process(body, output_buffer_limit=MAX_PAGE_BYTES + 1)
        return not decompressor.is_finished()
    has_zlib_head = body[0] & 15 == zlib.DEFLATED and int.from_bytes(body[:_ZLIB_HEAD_BYTES]) % 31 == 0
    return not _inflates_to_end(body[_ZLIB_HEAD_BYTES:] if has_zlib_head else body)


def _inflates_to_end(stream: bytes) -> bool:
    decompressor = zlib.decompressobj(-zlib.MAX_WBITS)
    with suppress(zlib.error):
        decompressor.decompress(stream, MAX_PAGE_BYTES + 1)
    return decompressor.eof
