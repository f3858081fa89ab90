"""Cues: the hashed things that a page shows.

A channel's function adds rows to a table of cues, and returns their number. Besides its KEY, a cue has a
SORT and a PLACE, from which `describing` can say in words what it is.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import inlined
from genrebench.document.characters import LAST_CODE, character_at
from genrebench.document.words import KEY, KEY_MASK, Alphabet

SORT, PLACE = 1, 2
# Sorts of cue, by what their place is: a word...
WORD, WORD_PAIR = 0, 1
# ...a place among the main words, or a line...
SHAPES, LINE, LINE_PAIR, LINE_START = 2, 3, 4, 5
# ...an element...
TAG_PAIR, TAG_TRIPLE, BLOCK = 6, 7, 8
# ...a byte of the channel's own text, or a count's level.
LETTERS, FACT, LEVEL = 9, 10, 11

LEVELS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024, 2048])
_MAGNITUDES = np.frexp(np.arange(2**15))[1].astype(np.int64)


def new_cues(room: int) -> NDArray[np.int32]:
    return np.empty((room, PLACE + 1), np.int32)


@inlined
def add_cue(cues: Any, count: int, key: int, sort: int, place: int) -> int:
    cues[count, KEY], cues[count, SORT], cues[count, PLACE] = key & KEY_MASK, sort, place
    return count + 1


@inlined
def add_word(cues: Any, count: int, words: Any, word: int) -> int:
    return add_cue(cues, count, words[word, KEY], WORD, word)


@inlined
def add_word_pair(cues: Any, count: int, words: Any, first: int) -> int:
    return add_cue(cues, count, combine(words[first, KEY], words[first + 1, KEY]), WORD_PAIR, first)


def single_words(words: Any, cues: Any) -> int:
    for word in range(len(words)):
        add_word(cues, word, words, word)
    return len(words)


def words_and_pairs(words: Any, cues: Any) -> int:
    count = single_words(words, cues)
    for word in range(len(words) - 1):
        count = add_word_pair(cues, count, words, word)
    return count


def four_grams(text: Any, start: int, end: int, alphabet: Alphabet, cues: Any) -> int:
    """Each run of four characters in `text[start:end]`."""
    count = seen = 0
    first = second = third = 0
    at = first_start = start
    while at < end:
        code, at = character_at(text, at, end, alphabet.multibyte_from)
        fourth = alphabet.folded[min(code, LAST_CODE)]
        if seen >= 3:
            count = add_cue(
                cues, count, first + (second << 8) + (third << 16) + (fourth << 24), LETTERS, first_start
            )
            first_start = character_at(text, first_start, end, alphabet.multibyte_from)[1]
        first, second, third, seen = second, third, fourth, seen + 1
    return count


def levels_reached(counts: Any, cues: Any) -> int:
    """A cue for each level that a count reaches, so that a linear model can bend."""
    count = 0
    for place in range(len(counts)):
        for level in range(len(LEVELS)):
            if counts[place] < LEVELS[level]:
                break
            count = add_cue(cues, count, place * len(LEVELS) + level, LEVEL, place * len(LEVELS) + level)
    return count


@inlined
def combine(first: int, second: int) -> int:
    """One key for a pair."""
    return first * 30_011 + second


@inlined
def magnitude(size: int) -> int:
    """0, 1, 2-3, 4-7 and so on, as 0, 1, 2, 3."""
    return _MAGNITUDES[min(size, len(_MAGNITUDES) - 1)]


@inlined
def slot_of(key: Any, bits: int) -> Any:
    """Multiplicative hashing of one key, or of an array of keys."""
    return ((key & KEY_MASK) * 2_654_435_761 & 0xFFFFFFFF) >> (32 - bits)
