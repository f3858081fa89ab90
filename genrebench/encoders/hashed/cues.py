"""Cues: the hashed things that a page shows, each able to say in words what it is."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.document.outline import decode
from genrebench.encoders.hashed.scanning import FOLDED, Keys, Words, combine

_LEVELS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024, 2048])


class Cues(NamedTuple):
    keys: Keys
    describe: Callable[[int], str]  # the cue at a place in `keys`


def single_words(words: Words, chosen: NDArray[np.intp] | None = None) -> Cues:
    if chosen is None:
        return Cues(words.keys, lambda at: f"“{words.spell(at)}”")
    return Cues(words.keys.take(chosen), lambda at: f"“{words.spell(chosen[at])}”")


def word_pairs(words: Words, firsts: NDArray[np.intp]) -> Cues:
    """Each chosen word with the one after it, which must exist."""
    keys = combine(words.keys.take(firsts), words.keys.take(firsts + 1))
    return Cues(keys, lambda at: f"“{words.spell(firsts[at])} {words.spell(firsts[at] + 1)}”")


def words_and_pairs(words: Words) -> list[Cues]:
    return [single_words(words), word_pairs(words, np.arange(len(words.keys) - 1))]


def four_grams(text: NDArray[np.uint8]) -> Cues:
    folded = FOLDED.take(text)
    overlapping: NDArray[Any] = np.ndarray(max(len(text) - 3, 0), "<u4", folded, strides=(1,))
    return Cues(overlapping.astype(np.int64), lambda at: f"“{decode(text[at : at + 4], 'ignore')}”")


def levels_reached(counts: NDArray[np.float64], names: Sequence[str]) -> Cues:
    """A cue for each level that a count reaches, so that a linear model can bend."""
    keys = (counts[:, None] >= _LEVELS).ravel().nonzero()[0]

    def describe(at: int) -> str:
        count, level = divmod(keys[at], len(_LEVELS))
        return f"{names[count].replace('_', ' ')} at least {_LEVELS[level]}"

    return Cues(keys, describe)
