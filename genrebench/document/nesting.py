"""Refuse markup whose parse would take minutes or gigabytes."""

import re
from collections import Counter

import numpy as np

from genrebench.core.errors import UnreadablePage
from genrebench.core.limits import MAX_REOPENED_TAGS, MAX_UNCLOSED_TAGS

_TAG = re.compile(rb"<(/?)([a-z][^\s/<>]{0,30})([^<>]{0,200})")
_NOT_MARKUP = re.compile(rb"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)", re.DOTALL)
# The parser closes these itself, so leaving them open adds no depth.
_SELF_CLOSING = frozenset(
    b"""a area base br circle col dd dt embed hr img input li line link meta option p param path polygon
    rect source stop tbody td th tr track use wbr""".split()
)
# Left open, each distinct one of these is opened again in every later block of its table cell.
_FORMATTING = frozenset(b"b big code em font i nobr s small strike strong tt u".split())
_BLOCKS, _CELLS = frozenset(b"p div li dd dt h1 h2 h3 h4 h5 h6".split()), (b"td", b"th")

_TAGS_ALWAYS_LOOKED_AT = 5 * MAX_UNCLOSED_TAGS  # stray end tags can fool the rough count
_LOWER_CASE = 0x2020
_STARTS = [(name + end)[:2] for name in _FORMATTING for end in (b" ", b">")]
_MAY_BE_FORMATTING = np.zeros(2**16, bool)
_MAY_BE_FORMATTING[[int.from_bytes(start, "little") | _LOWER_CASE for start in _STARTS]] = True


def check_nesting(markup: bytes) -> None:
    if not _needs_a_look(markup):
        return
    unclosed: Counter[bytes] = Counter()
    formatting: dict[bytes, dict[bytes, None]] = {name: {} for name in _FORMATTING}
    depth = reopened = 0
    for closing, name, attributes in _TAG.findall(_NOT_MARKUP.sub(b"", markup.lower())):
        if name in _CELLS:
            formatting = {name: {} for name in _FORMATTING}
        elif name in _BLOCKS:
            reopened += sum(map(len, formatting.values()))
        elif name in _FORMATTING and not closing:
            formatting[name][attributes] = None
        elif formatting.get(name):
            formatting[name].popitem()
        if name not in _SELF_CLOSING and (unclosed[name] or not closing):
            unclosed[name] += -1 if closing else 1
            depth += -1 if closing else 1
        if depth > MAX_UNCLOSED_TAGS or reopened > MAX_REOPENED_TAGS:
            raise UnreadablePage("too_deep")


def _needs_a_look(markup: bytes) -> bool:
    """A rough count from each tag's first two letters, which clears nearly all pages in microseconds."""
    if len(markup) < 4:
        return False
    data = np.frombuffer(markup, np.uint8)
    names = (data[:-3] == ord("<")).nonzero()[0] + 1
    if len(names) > _TAGS_ALWAYS_LOOKED_AT:
        return True
    closing = data.take(names) == ord("/")
    names += closing
    starts = data.take(names + 1).astype(np.intp) << 8 | data.take(names) | _LOWER_CASE
    steps = 1 - 2 * closing
    if len(names) > MAX_UNCLOSED_TAGS and np.bincount(starts, steps).clip(0).sum() > MAX_UNCLOSED_TAGS:
        return True
    left_open = _MAY_BE_FORMATTING.take(starts) @ steps
    return bool(left_open * len(names) > MAX_REOPENED_TAGS)
