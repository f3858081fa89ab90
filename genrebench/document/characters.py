"""Text as arrays of code points, and the tables by which compiled code classifies them."""

import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import inlined

SPACE, SYMBOL, DIGIT, LOWER, UPPER = range(5)  # letters without case count as LOWER
LAST_CODE = 0xFFFF  # rarer characters, mostly emoji, are all read as this symbol
UTF8_LEAD = 0xC0  # a byte from here up opens a character of several bytes
MARKS = [code for code in range(0x300, 0x2000) if unicodedata.category(chr(code))[0] == "M"]
_PLAIN_FORMS = dict(zip("‘’´“”„«»‐‑。！？，", '\'\'\'"""""--.!?,', strict=True))


def code_points(text: str) -> NDArray[np.uint16]:
    """One number for each character, so that an index is an offset into `text`."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    return np.minimum(codes, LAST_CODE).astype(np.uint16)


@inlined
def character_at(buffer: Any, at: int, end: int, multibyte_from: int) -> tuple[int, int]:
    """The code point at a place, and where the next one begins. Broken UTF-8 gives some code point too."""
    code = buffer[at]
    at += 1
    if code >= multibyte_from:
        code &= 0x1F if code < 0xE0 else 0x0F if code < 0xF0 else 0x07
        end = min(end, at + 3)
        while at < end and is_continuation(buffer[at]):
            code = code << 6 | buffer[at] & 0x3F
            at += 1
    return code, at


@inlined
def is_continuation(byte: int) -> bool:
    return byte & 0xC0 == 0x80


def _tables() -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    folded = np.arange(LAST_CODE + 1, dtype=np.uint16)
    characters = folded.astype(np.uint32).view("U1")
    kinds = np.full(len(folded), SYMBOL, np.uint8)
    kinds[np.strings.isalpha(characters)] = LOWER
    kinds[MARKS] = LOWER
    kinds[np.strings.isdigit(characters)] = DIGIT
    kinds[np.strings.isspace(characters)] = SPACE
    kinds[[*range(0x20), 0x200B, 0x200E, 0x200F, 0xFEFF]] = SPACE
    kinds[0xAD] = LOWER  # a soft hyphen lies inside its word
    for code in np.flatnonzero(np.strings.isupper(characters)).tolist():
        kinds[code], folded[code] = UPPER, ord(chr(code).lower()[0])
    folded[list(map(ord, _PLAIN_FORMS))] = list(map(ord, _PLAIN_FORMS.values()))
    return kinds, folded


# By code point: its kind, and its form in lower case with typographic marks made plain.
KINDS, FOLDED = _tables()
