"""The tokeniser: it splits text into words, numbers and signs, each hashed to a key."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import inlined, kernel
from genrebench.document import characters
from genrebench.document.characters import LAST_CODE, UTF8_LEAD, character_at
from genrebench.document.outline import END, START, encode

# Columns of a table of words, besides START and END. Whoever needs OWNER, SHAPE or ZONE fills it.
KEY, OWNER, SHAPE, ZONE = 0, 1, 4, 5
Words = NDArray[np.int32]

# A word's shape is one of these, or else the sign that it is.
LOWER_CASE_SHAPE, CAPITALISED_SHAPE, NUMBER_SHAPE, RARE_SIGN_SHAPE = b"aA0\xa4"

# Kinds of character. An UNSPACED one is of a script that marks no word boundaries, and is a word by itself.
SPACE, SIGN, DIGIT, LETTER, CAPITAL, MARK, UNSPACED, LEADING_VOWEL = range(8)
_MAY_FOLLOW = {
    DIGIT: (DIGIT,),
    LETTER: (LETTER, MARK),
    CAPITAL: (CAPITAL, LETTER, MARK),
    MARK: (LETTER, MARK),
    UNSPACED: (MARK,),
    LEADING_VOWEL: (UNSPACED,),
}
_FOLLOWER_BITS = np.array([sum(1 << follower for follower in _MAY_FOLLOW.get(kind, ())) for kind in range(8)])
KEY_FACTOR, KEY_MASK = 131, 2**31 - 1

_UNSPACED_SCRIPTS = {
    "Thai and Lao": (0x0E00, 0x0F00),
    "Myanmar": (0x1000, 0x10A0),
    "Khmer": (0x1780, 0x1800),
    "Kana and Han": (0x3005, 0xA000),
    "Compatibility Han": (0xF900, 0xFB00),
    "Half-width Kana": (0xFF66, 0xFFA0),
}
_LEADING_VOWELS, _TRAILING_VOWELS = "เแโใไເແໂໃໄ", "ะาำະາຳ"  # Thai and Lao write them apart from the consonant
_SAME_AS = dict(zip("ς、،؛؟।", "σ,,;?.", strict=True))
_FULL_WIDTH, _PRINTABLE_ASCII = slice(0xFF01, 0xFF5F), slice(0x21, 0x7F)


class Alphabet(NamedTuple):
    """How the tokeniser reads characters. Stored models depend on each alphabet, so add a new one."""

    kinds: NDArray[np.uint8]
    folded: NDArray[np.uint16]  # in lower case, with every digit as 0
    shapes: NDArray[np.uint8]  # of a word that begins so
    multibyte_from: int  # a value from here up opens a UTF-8 sequence
    followers: NDArray[np.int64] = _FOLLOWER_BITS  # by kind: a bit for each kind that continues its word


@cache
def unicode_alphabet() -> Alphabet:
    broad_kinds = {
        characters.SPACE: SPACE,
        characters.SYMBOL: SIGN,
        characters.DIGIT: DIGIT,
        characters.LOWER: LETTER,
        characters.UPPER: CAPITAL,
    }
    kinds = np.array([broad_kinds[kind] for kind in range(len(broad_kinds))], np.uint8)[characters.KINDS]
    for first, end in _UNSPACED_SCRIPTS.values():
        script = kinds[first:end]
        script[script == LETTER] = UNSPACED
    kinds[[*characters.MARKS, *map(ord, _TRAILING_VOWELS)]] = MARK
    kinds[list(map(ord, _LEADING_VOWELS))] = LEADING_VOWEL
    folded = np.where(kinds == DIGIT, ord("0"), characters.FOLDED).astype(np.uint16)
    folded[_FULL_WIDTH] = folded[_PRINTABLE_ASCII]
    folded[list(map(ord, _SAME_AS))] = list(map(ord, _SAME_AS.values()))
    return _alphabet(kinds, folded, UTF8_LEAD)


@cache
def byte_alphabet() -> Alphabet:
    """Each byte as a character, which folds only ASCII. Models of format 1 read text so."""
    kinds, folded = np.full(LAST_CODE + 1, LETTER, np.uint8), np.arange(LAST_CODE + 1, dtype=np.uint16)
    kinds[:0x80], folded[:0x80] = unicode_alphabet().kinds[:0x80], unicode_alphabet().folded[:0x80]
    kinds[0x80:UTF8_LEAD] = MARK
    kinds[[0xC2, *range(0xE2, 0xEA), *range(0xF0, 0x100)]] = UNSPACED  # they open symbols, Kana and Han
    return _alphabet(kinds, folded, LAST_CODE + 1)


def code_point_alphabet() -> Alphabet:
    """For a text that is given as code points, not as UTF-8."""
    return unicode_alphabet()._replace(multibyte_from=LAST_CODE + 1)


def new_words(room: int) -> Words:
    return np.empty((room, ZONE + 1), np.int32)


def words_of(text: str, alphabet: Alphabet) -> Words:
    return words_in(encode(text), alphabet)


def words_in(buffer: NDArray[Any], alphabet: Alphabet) -> Words:
    words = new_words(len(buffer))
    return words[: _split_all(buffer, alphabet, words)]


def key_table(words: str, alphabet: Alphabet) -> NDArray[np.int32]:
    """A few words as a set that `is_among` searches in one probe."""
    keys = np.array(list(set(words_of(words, alphabet)[:, KEY].tolist())), np.int32)
    size = 1024
    while len(set((keys % size).tolist())) < len(keys):
        size *= 2
    table = np.full(size, -1, np.int32)
    table[keys % size] = keys
    return table


@inlined
def is_among(table: Any, key: int) -> bool:
    return table[key & (len(table) - 1)] == key


def split_words(buffer: Any, start: int, end: int, alphabet: Alphabet, with_signs: bool, words: Any) -> int:
    """Fill `words` from `buffer[start:end]`, as far as there is room, and return their number.

    A branch at each word's end would be mispredicted, and cost more than the word. So the word so far is
    written at every character, and only counted when the next one begins.
    """
    kinds, folded, _, multibyte_from, followers = alphabet
    last_dropped = SPACE if with_signs else SIGN
    count, kind, key, word_start, at = 0, SPACE, 0, start, start
    while count < len(words):
        words[count, KEY], words[count, START], words[count, END] = key, word_start, at
        if at >= end:
            return count + (kind > last_dropped)
        code, after = buffer[at], at + 1
        if code >= multibyte_from:
            code, after = character_at(buffer, at, end, multibyte_from)
        next_kind, letter = (kinds[code], folded[code]) if code <= LAST_CODE else (SIGN, code)
        goes_on = followers[kind] >> next_kind & 1
        begins = 1 - goes_on
        count += begins * (kind > last_dropped)
        key = (key * (goes_on * KEY_FACTOR) + (begins + letter)) & KEY_MASK
        word_start += begins * (at - word_start)
        if next_kind != MARK or begins:
            kind = next_kind
        at = after
    return count


@inlined
def shape_at(buffer: Any, start: int, end: int, alphabet: Alphabet) -> int:
    """Of the word in that span."""
    return alphabet.shapes[min(character_at(buffer, start, end, alphabet.multibyte_from)[0], LAST_CODE)]


def _alphabet(kinds: NDArray[np.uint8], folded: NDArray[np.uint16], multibyte_from: int) -> Alphabet:
    shapes = np.full(len(kinds), LOWER_CASE_SHAPE, np.uint8)
    shapes[kinds == CAPITAL], shapes[kinds == DIGIT] = CAPITALISED_SHAPE, NUMBER_SHAPE
    shapes[kinds == SIGN] = np.where(folded < 0x80, folded, RARE_SIGN_SHAPE)[kinds == SIGN]
    return Alphabet(kinds, folded, shapes, multibyte_from)


@kernel
def _split_all(buffer: Any, alphabet: Alphabet, words: Any) -> int:
    return split_words(buffer, 0, len(buffer), alphabet, True, words)
