"""The types that a JSON-LD script names, read from memory without parsing it, as much of it is malformed."""

from typing import Any

from genrebench.core.kernels import byte_at
from genrebench.document.outline import MAX_VALUE_BYTES

_SPACE, _QUOTE, _COMMA, _COLON = b' ",:'
_MEDIA_TYPE, _TYPE_KEY = tuple(b"application/ld+json"), tuple(b'"@type"')


def is_json_ld(address: int, length: int) -> bool:
    """Whether this is the `type` attribute of such a script."""
    return _starts_with(address, length, _MEDIA_TYPE)


def next_type(address: int, length: int, at: int, exact: bool) -> tuple[int, int]:
    """The span of the next type's name, or an empty span at the end."""
    if exact and _next_sign(address, length, at) == _COMMA:
        start, end = _next_string(address, length, at)
        if _next_sign(address, length, end + 1) != _COLON:  # no key, so the list of types goes on
            return start, end
    while True:
        while at < length and not _is_type_key(address + at, length - at):
            at += 1
        at += len(_TYPE_KEY)
        start, end = _next_string(address, length, at)
        if not exact or _next_sign(address, length, end + 1) != _COLON:
            return start, end


def _is_type_key(address: int, length: int) -> bool:
    # Quotes are everywhere in JSON, so the rare second byte is looked at first.
    return length > 1 and byte_at(address + 1) == _TYPE_KEY[1] and _starts_with(address, length, _TYPE_KEY)


def _starts_with(address: int, length: int, prefix: Any) -> bool:
    matched = 0
    while matched < min(length, len(prefix)) and byte_at(address + matched) == prefix[matched]:
        matched += 1
    return matched == len(prefix)


def _next_sign(address: int, length: int, at: int) -> int:
    while at < length and byte_at(address + at) <= _SPACE:
        at += 1
    return byte_at(address + at) if at < length else 0


def _next_string(address: int, length: int, at: int) -> tuple[int, int]:
    while at < length and byte_at(address + at) != _QUOTE:
        at += 1
    start = end = min(at + 1, length)
    while end < min(length, start + MAX_VALUE_BYTES) and byte_at(address + end) != _QUOTE:
        end += 1
    return start, end
