"""Refuse markup whose parse would take minutes or gigabytes."""

import re
from collections import Counter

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
FORMATTING_TAGS = frozenset(b"b big code em font i nobr s small strike strong tt u".split())
_BLOCKS, _CELLS = frozenset(b"p div li dd dt h1 h2 h3 h4 h5 h6".split()), (b"td", b"th")


def check_nesting(markup: bytes) -> None:
    unclosed: Counter[bytes] = Counter()
    formatting: dict[bytes, dict[bytes, None]] = {name: {} for name in FORMATTING_TAGS}
    depth = reopened = 0
    for closing, name, attributes in _TAG.findall(_NOT_MARKUP.sub(b"", markup.lower())):
        if name in _CELLS:
            formatting = {name: {} for name in FORMATTING_TAGS}
        elif name in _BLOCKS:
            reopened += sum(map(len, formatting.values()))
        elif name in FORMATTING_TAGS and not closing:
            formatting[name][attributes] = None
        elif formatting.get(name):
            formatting[name].popitem()
        if name not in _SELF_CLOSING and (unclosed[name] or not closing):
            unclosed[name] += -1 if closing else 1
            depth += -1 if closing else 1
        if depth > MAX_UNCLOSED_TAGS or reopened > MAX_REOPENED_TAGS:
            raise UnreadablePage("too_deep")
