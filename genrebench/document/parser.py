"""The one HTML parser: lexbor, behind a quick survey of the tags for what would mislead or stall it."""

import re
from typing import Any

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from genrebench.core.kernels import inlined, kernel
from genrebench.core.limits import MAX_REOPENED_TAGS, MAX_UNCLOSED_TAGS
from genrebench.document.nesting import FORMATTING_TAGS, check_nesting

# HTML ignores the slash in `<script/>`, so these would swallow the rest of a page that means them as closed.
_SWALLOWING_TAGS = b"iframe noembed noframes script select style template textarea title xmp".split()
_COMMENT_OR_SWALLOWING_TAG = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(%b)(?=[\s/>])(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+(?:>|\Z)"""
    % b"|".join(_SWALLOWING_TAGS),
    re.DOTALL | re.IGNORECASE,
)
_SLASH, _TAG_END, _QUOTE, _APOSTROPHE = b"/>\"'"
_TAGS_ALWAYS_CHECKED = 5 * MAX_UNCLOSED_TAGS  # stray end tags can fool the survey's rough count
_LETTERS = 32  # the five low bits of a byte tell letters apart, whatever their case


@inlined
def _prefix_at(markup: Any, at: int) -> int:
    """A number for the first two letters of a tag's name."""
    return markup[at] % _LETTERS * _LETTERS + markup[at + 1] % _LETTERS


def _prefix_table(names: Any) -> Any:
    table = np.zeros(_LETTERS**2, np.int64)
    table[[_prefix_at(name + end, 0) for name in names for end in (b" ", b">")]] = 1
    return table


_MAY_BE_FORMATTING, _MAY_SWALLOW = _prefix_table(FORMATTING_TAGS), _prefix_table(_SWALLOWING_TAGS)


def tree_of(markup: str | bytes) -> LexborHTMLParser:
    """Parse text or UTF-8. Raises `UnreadablePage` for markup that would take minutes or gigabytes."""
    if isinstance(markup, str):
        markup = markup.encode("utf-8", "replace")
    data = np.frombuffer(markup, np.uint8)
    tags = (data[:-3] == ord("<")).nonzero()[0]
    unclosed = np.zeros(_LETTERS**2, np.int64)
    has_self_closed = _survey(data, tags, unclosed)
    if (
        len(tags) > _TAGS_ALWAYS_CHECKED
        or (len(tags) > MAX_UNCLOSED_TAGS and unclosed.clip(0).sum() > MAX_UNCLOSED_TAGS)
        or unclosed @ _MAY_BE_FORMATTING * len(tags) > MAX_REOPENED_TAGS
    ):
        check_nesting(markup)
    if has_self_closed:
        markup = _with_end_tags(markup)
    # With DOM events, a <select> takes time in the square of its options.
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


@kernel
def _survey(markup: Any, tags: Any, unclosed: Any) -> bool:
    """Count the unclosed tags by prefix, and tell whether a swallowing tag may be self-closed."""
    has_self_closed, searched = False, 0
    for at in tags:
        is_end_tag = markup[at + 1] == _SLASH
        prefix = _prefix_at(markup, at + 1 + is_end_tag)
        unclosed[prefix] += -1 if is_end_tag else 1
        if _MAY_SWALLOW[prefix] and not is_end_tag and at >= searched:
            searched, is_in_quotes = _next_tag_end(markup, at)
            has_self_closed |= is_in_quotes or markup[searched - 1] == _SLASH
    return has_self_closed


def _next_tag_end(markup: Any, at: int) -> tuple[int, bool]:
    """The next ">", and whether it may be part of a value, which only a closer look can tell."""
    quotes = apostrophes = 0
    while at < len(markup) and markup[at] != _TAG_END:
        quotes, apostrophes = quotes + (markup[at] == _QUOTE), apostrophes + (markup[at] == _APOSTROPHE)
        at += 1
    return at, quotes % 2 + apostrophes % 2 > 0


def _with_end_tags(markup: bytes) -> bytes:
    """End each self-closed swallowing tag, unless the page does so itself further on."""
    pieces, copied, at = list[bytes](), 0, 0
    while found := _COMMENT_OR_SWALLOWING_TAG.search(markup, at):
        name, at = found[1], found.end()
        if not name:
            continue
        if found[0].endswith(b"/>"):
            following = re.compile(rb"<(/?)%b[\s/>]" % name, re.IGNORECASE).search(markup, at)
            if not (following and following[1]):
                pieces += markup[copied:at], b"</%b>" % name
                copied = at
                continue
        end_tag = re.compile(rb"</%b" % name, re.IGNORECASE).search(markup, at)
        at = end_tag.end() if end_tag else len(markup)
    return b"".join((*pieces, markup[copied:]))
