"""Put plain texts into the form of an outline's text: composed, with single spaces and no blank lines."""

from typing import Any
from unicodedata import normalize

import numpy as np

from genrebench.core.kernels import kernel
from genrebench.core.strings import Strings
from genrebench.document.characters import UTF8_LEAD, character_at

_SPACE, _NEWLINE = b" \n"
_LAST_BLANK = 0x3000
_BLANKS = np.zeros(_LAST_BLANK + 2, np.uint8)  # by code point: what it becomes, if it is white space
_BLANKS[[*range(0x2000, 0x200B), *map(ord, " \t\x1f\xa0\u1680\u202f\u205f\u3000")]] = _SPACE
_BLANKS[list(map(ord, "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"))] = _NEWLINE
# By byte: the least one that may follow it without a closer look. A comparison with a space would become a
# branch, which the processor mispredicts at every word.
_LEAST_NEXT = np.where(np.arange(256) == _SPACE, _SPACE + 1, _SPACE)
_FIRST_ACCENT, _PUNCTUATION_START, _PUNCTUATION_END = 0x300, 0x2002, 0x20D0


def tidied(texts: Strings) -> Strings:
    tidy, may_compose = _collapse(texts)
    doubtful = {place: tidy.at(place) for place in np.flatnonzero(may_compose).tolist()}
    composed = {place: normalize("NFC", text) for place, text in doubtful.items()}
    changed = {place: text for place, text in composed.items() if text != doubtful[place]}
    return tidy.replaced(changed) if changed else tidy


def _collapse(texts: Strings) -> tuple[Strings, Any]:
    tidy = Strings(np.empty(len(texts.data), np.uint8), np.zeros_like(texts.bounds))
    may_compose = np.zeros(len(texts.bounds) - 1, np.bool_)
    _collapse_all(texts.read_only(), tidy, may_compose)
    return Strings(tidy.data[: tidy.bounds[-1]], tidy.bounds), may_compose


@kernel
def _collapse_all(texts: Strings, tidy: Strings, may_compose: Any) -> None:
    for place in range(len(may_compose)):
        text, start = texts.data[texts.bounds[place] : texts.bounds[place + 1]], tidy.bounds[place]
        size, may_compose[place] = collapse_blanks(text, tidy.data[start:], _NEWLINE)
        tidy.bounds[place + 1] = start + size


def collapse_blanks(text: Any, tidy: Any, line_end: int) -> tuple[int, bool]:
    """Copy UTF-8 with each run of white space as one byte, and none at the ends, as far as there is room.

    Returns the size, and whether any character is one that Unicode normalisation might change.
    """
    at = size = 0
    last, may_compose = _SPACE, False
    while at < len(text) and size < len(tidy):
        byte = text[at]
        if _LEAST_NEXT[last] <= byte < UTF8_LEAD:
            tidy[size] = last = byte
            at, size = at + 1, size + 1
            continue
        code, end = character_at(text, at, len(text), UTF8_LEAD)
        blank = _BLANKS[min(code, _LAST_BLANK + 1)]
        if not blank:
            may_compose |= code >= _FIRST_ACCENT and not _PUNCTUATION_START <= code < _PUNCTUATION_END
            for place in range(at, min(end, at + len(tidy) - size)):
                tidy[size], size = text[place], size + 1
        elif last != _SPACE:
            tidy[size], size = line_end if blank == _NEWLINE else _SPACE, size + 1
        elif blank == _NEWLINE and size:
            tidy[size - 1] = line_end
        at, last = end, _SPACE if blank else byte
    return size - 1 if last == _SPACE and size else size, may_compose
