"""Text as arrays of code points, and the tables by which compiled code classifies them."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

SPACE, SYMBOL, DIGIT, LOWER, UPPER = range(5)  # letters without case count as LOWER
LAST_CODE = 0xFFFF  # rarer characters, mostly emoji, are all read as this symbol
_PLAIN_FORMS = dict(zip("‘’´“”„«»‐‑。！？，", '\'\'\'"""""--.!?,', strict=True))


def code_points(text: str) -> NDArray[np.uint16]:
    """One number for each character, so that an index is an offset into `text`."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    return np.minimum(codes, LAST_CODE).astype(np.uint16)


def _tables() -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    folded = np.arange(LAST_CODE + 1, dtype=np.uint16)
    characters = folded.astype(np.uint32).view("U1")
    kinds = np.full(len(folded), SYMBOL, np.uint8)
    kinds[np.strings.isalpha(characters)] = LOWER
    kinds[[code for code in range(0x300, 0x2000) if unicodedata.category(chr(code))[0] == "M"]] = LOWER
    kinds[np.strings.isdigit(characters)] = DIGIT
    kinds[np.strings.isspace(characters)] = SPACE
    kinds[[*range(0x20), 0x200B, 0x200E, 0x200F, 0xFEFF]] = SPACE
    kinds[0xAD] = LOWER  # a soft hyphen lies inside its word
    for code in np.flatnonzero(np.strings.isupper(characters)):
        kinds[code], folded[code] = UPPER, ord(chr(code).lower()[0])
    folded[list(map(ord, _PLAIN_FORMS))] = list(map(ord, _PLAIN_FORMS.values()))
    return kinds, folded


# By code point: its kind, and its form in lower case with typographic marks made plain.
KINDS, FOLDED = _tables()
