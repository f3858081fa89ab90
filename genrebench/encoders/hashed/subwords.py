"""A page's words as the subwords of XLM-R, for each of which a vector ships that holds across languages.

XLM-R's own tokeniser costs forty times all the rest of a text. This one folds case and digits, and takes
the longest subword that fits, which classifies as well.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.data import DATA_FOLDER
from genrebench.core.kernels import inlined
from genrebench.core.knowledge import Knowledge
from genrebench.document.characters import LAST_CODE, character_at
from genrebench.document.outline import END, START
from genrebench.document.words import KEY, KEY_FACTOR, KEY_MASK, UNSPACED, Alphabet
from genrebench.encoders.hashed.cues import WORD, add_cue, slot_of
from genrebench.encoders.hashed.parts import Settings, TextParts

SUBWORDS = 223_068
LOOKUP_FILE = Knowledge("subword-lookup.npy", DATA_FOLDER / "subword-lookup.npy")
# The lookup is a hash table with a key and its subword in each row, or FREE.
LOOKUP_BITS, SUBWORD, FREE = 19, 1, -1
MAX_CHARACTERS = 16

# A key begins so. That of a whole word is thus the tokeniser's own, which finds most words in one probe.
OPENS_WORD, CONTINUES_WORD = 1, 1 << 20
_UNSPACED_FACTOR = 30_011  # the tokeniser's is too small for thousands of characters
_MOST_WORDS, _MOST_SUBWORDS = 1000, 3000


@cache
def subword_lookup() -> NDArray[np.int32]:
    return np.asarray(np.load(LOOKUP_FILE.path_to_read(), mmap_mode="r"))


def subwords(text: TextParts, buffer: Any, settings: Settings, keys: Any, cues: Any) -> int:
    """A cue for each subword of the main text, with its number as the key."""
    main = text.main[:_MOST_WORDS]
    count = place = 0
    while place < len(main) and count < _MOST_SUBWORDS:
        word = main[place]
        start, end = text.words[word, START], text.words[word, END]
        place += 1
        if is_unspaced(buffer, start, end, settings.alphabet):
            while place < len(main) and _joins_run(text.words, main[place], buffer, end, settings.alphabet):
                end = text.words[main[place], END]
                place += 1
        else:
            whole = _find(settings.subwords, text.words[word, KEY])
            if whole != FREE:
                count = add_cue(cues, count, whole, WORD, word)
                continue
        opening = OPENS_WORD
        while start < end and count < _MOST_SUBWORDS:
            subword, start = _longest_subword(buffer[:end], start, opening, settings, keys)
            opening = CONTINUES_WORD
            if subword != FREE:
                count = add_cue(cues, count, subword, WORD, word)
    return count


def new_prefix_keys() -> NDArray[np.int32]:
    return np.empty((MAX_CHARACTERS, END + 1), np.int32)


def prefix_keys(word: Any, start: int, opening: int, alphabet: Alphabet, keys: Any) -> int:
    """Fill in the KEY and END of each prefix of `word[start:]`, and return their number."""
    factor = KEY_FACTOR
    if is_unspaced(word, start, len(word), alphabet):
        factor, opening = _UNSPACED_FACTOR, OPENS_WORD
    count, key, at = 0, 0, start
    while at < len(word) and count < MAX_CHARACTERS:
        code, at = character_at(word, at, len(word), alphabet.multibyte_from)
        letter = alphabet.folded[code] if code <= LAST_CODE else code
        key = (key * factor + letter + (0 if count else opening)) & KEY_MASK
        keys[count, KEY], keys[count, END] = key, at
        count += 1
    return count


@inlined
def is_unspaced(buffer: Any, start: int, end: int, alphabet: Alphabet) -> bool:
    code = character_at(buffer, start, end, alphabet.multibyte_from)[0]
    return alphabet.kinds[min(code, LAST_CODE)] >= UNSPACED


@inlined
def _joins_run(words: Any, word: int, buffer: Any, run_end: int, alphabet: Alphabet) -> bool:
    return words[word, START] == run_end and is_unspaced(buffer, run_end, words[word, END], alphabet)


@inlined
def _longest_subword(word: Any, start: int, opening: int, settings: Settings, keys: Any) -> tuple[int, int]:
    """It, or FREE for a character that has none, and where the next begins."""
    prefix = prefix_keys(word, start, opening, settings.alphabet, keys) - 1
    subword = _find(settings.subwords, keys[prefix, KEY])
    while subword == FREE and prefix > 0:
        prefix -= 1
        subword = _find(settings.subwords, keys[prefix, KEY])
    return subword, keys[prefix, END]


@inlined
def _find(lookup: Any, key: int) -> int:
    row = slot_of(key, LOOKUP_BITS)
    while lookup[row, KEY] != key and lookup[row, KEY] != FREE:
        row = (row + 1) & (len(lookup) - 1)
    return lookup[row, SUBWORD]
