"""Split bytes into words, each hashed to a key."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.document.outline import decode, encode

Keys = NDArray[np.int64]

KEY_MASK = 2**31 - 1
_SPACE, _LETTER, _CAPITAL, _DIGIT, _SIGN, _WIDE_SIGN = range(6)


def _byte_table(classify: Any) -> NDArray[np.uint8]:
    return np.array([classify(byte) for byte in range(256)], np.uint8)


def _class_of(byte: int) -> int:
    if byte >= 0x80:
        # These lead bytes begin symbols, or characters of scripts that mark no word boundaries.
        return _WIDE_SIGN if byte == 0xC2 or 0xE2 <= byte <= 0xE9 or byte >= 0xF0 else _LETTER
    char = chr(byte)
    if char.isalpha():
        return _CAPITAL if char.isupper() else _LETTER
    return _DIGIT if char.isdigit() else _SPACE if byte <= 0x20 else _SIGN


_CLASSES = _byte_table(_class_of)
_MAGNITUDES = np.frexp(np.arange(2**15))[1].astype(np.int64)
FOLDED = _byte_table(lambda byte: ord("0") if _class_of(byte) == _DIGIT else bytes([byte]).lower()[0])


@dataclass(frozen=True, slots=True)
class Words:
    """Words in lower case, numbers as their count of digits, and signs."""

    buffer: NDArray[np.uint8]
    keys: Keys
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    spans: NDArray[np.int64]  # which of the scanned spans holds each word

    def spell(self, word: int) -> str:
        return decode(self.buffer[self.starts[word] : self.ends[word]])


def split_words(buffer: NDArray[np.uint8], spans: Any, limit: int, signs: bool = True) -> Words:
    """The first `limit` words in the (start, end) spans of a buffer."""
    rows = np.empty((4, min(limit, len(buffer))), np.int64)
    spans = np.ascontiguousarray(spans, np.int32).reshape(-1, 2)
    count = _split_words(buffer, spans, signs, _CLASSES, FOLDED, rows[0], rows[1], rows[2], rows[3])
    return Words(buffer, rows[0, :count], rows[1, :count], rows[2, :count], rows[3, :count])


def words_of(line: str, signs: bool = True) -> Words:
    buffer = encode(line)
    return split_words(buffer, (0, len(buffer)), len(buffer), signs)


def combine(first: Any, second: Any) -> Keys:
    """One key for each pair. Keys may be combined twice over; only their low bits count."""
    return first * 30_011 + second


def magnitude(sizes: Any) -> Keys:
    """0, 1, 2-3, 4-7 and so on, as 0, 1, 2, 3."""
    return _MAGNITUDES.take(sizes, mode="clip")


@kernel
def _split_words(
    buffer: Any,
    spans: Any,
    signs: bool,
    classes: Any,
    folded: Any,
    keys: Any,
    starts: Any,
    ends: Any,
    owners: Any,
) -> int:
    count = 0
    for span in range(len(spans)):
        at, end = spans[span, 0], spans[span, 1]
        while at < end and count < len(keys):
            start, kind, key = at, classes[buffer[at]], 1 + folded[buffer[at]]
            at += 1
            if kind == _SPACE or (kind == _SIGN and not signs):
                continue
            if kind == _CAPITAL:
                while at < end and classes[buffer[at]] == _CAPITAL:
                    key = (key * 131 + folded[buffer[at]]) & KEY_MASK
                    at += 1
                kind = _LETTER
            if kind == _WIDE_SIGN:
                while at < end and buffer[at] & 0xC0 == 0x80:
                    key = (key * 131 + buffer[at]) & KEY_MASK
                    at += 1
            elif kind != _SIGN:
                while at < end and classes[buffer[at]] == kind:
                    key = (key * 131 + folded[buffer[at]]) & KEY_MASK
                    at += 1
            keys[count], starts[count], ends[count], owners[count] = key, start, at, span
            count += 1
    return count
