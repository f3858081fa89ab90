"""A page's title and main heading as one line. For a plain text, that is its first line."""

from typing import Any

from genrebench.document.characters import is_continuation
from genrebench.document.outline import END, START, TAG, Outline, encode, first_element, main_heading
from genrebench.document.plain_text import collapse_blanks

OPENING, _BETWEEN, CLOSING = encode("« "), encode(" ¶ "), encode(" »")

_MAX_CHARS = 200
_MAX_BYTES = 4 * _MAX_CHARS
TITLE_BYTES = len(OPENING) + _MAX_BYTES + len(_BETWEEN) + _MAX_BYTES + len(CLOSING)
_SPACE, _NEWLINE = b" \n"
_TITLE = TAG["title"]


def write_title(outline: Outline, line: Any) -> int:
    """Write "« Title ¶ Heading »" and return its size."""
    size = append(line, 0, OPENING)
    if len(outline.elements):
        size += _write_element(outline, first_element(outline, _TITLE), line[size:])
        size = append(line, size, _BETWEEN)
        size += _write_element(outline, main_heading(outline), line[size:])
    else:
        end = 0
        while end < min(len(outline.text), _MAX_BYTES) and outline.text[end] != _NEWLINE:
            end += 1
        size += _write_words(outline.text[:end], line[size:])
    return append(line, size, CLOSING)


def append(line: Any, size: int, text: Any) -> int:
    for at in range(len(text)):
        line[size + at] = text[at]
    return size + len(text)


def _write_element(outline: Outline, element: int, line: Any) -> int:
    start, end = outline.elements[element, START], outline.elements[element, END]
    return _write_words(outline.text[start:end], line) if element else 0


def _write_words(text: Any, line: Any) -> int:
    size = collapse_blanks(text, line[:_MAX_BYTES], _SPACE)[0]
    characters = 0
    for at in range(size):
        characters += not is_continuation(line[at])
        if characters > _MAX_CHARS:
            return at - 1 if line[at - 1] == _SPACE else at
    return size
