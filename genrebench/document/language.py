"""The language of a text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

import numpy as np
import pycld2
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.document.outline import Outlines, body_start, decode, outline_at
from genrebench.document.words import (
    KEY,
    Alphabet,
    is_among,
    key_table,
    new_words,
    split_words,
    unicode_alphabet,
)

UNKNOWN = "und"  # too little text to tell
UNLISTED = "mis"  # much text, in no language that is known

_LEAST_SHARE, _PLENTY_OF_PAGES = 0.05, 200
_SAMPLE_CHARS, _SAMPLES, _SAMPLES_IN_DOUBT = 200, 4, 20
_LEAST_LETTERS_TO_GUESS = 150
# CLD2 often takes one of these for another.
_CLOSE_LANGUAGES = ({"id", "ms"}, {"no", "nn"}, {"bs", "hr", "sr"})
_REFUSED_BY_CLD2 = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
_CURRENT_CODES = {"un": UNKNOWN, "xx": UNKNOWN, "iw": "he", "jw": "jv"}

# These make about a quarter of English prose, and all but a few are rare in other languages.
_ENGLISH_WORDS = """the and of to that with for you this are was have from it not be your they which will has
    were their there can we by been would his she he or our what"""
_LEAST_ENGLISH_SHARE, _LEAST_ENGLISH_WORDS, _MOST_NON_ASCII_SHARE = 0.15, 5, 0.06


def languages_of(outlines: Outlines) -> list[str]:
    """Each page's language. CLD2 costs as much as all the rest of a text, so plain English is spared it."""
    starts = np.empty(len(outlines.bounds) - 1, np.int64)
    is_english = np.empty(len(starts), np.bool_)
    _find_english(
        outlines, unicode_alphabet(), _english_table(), new_words(_SAMPLE_CHARS), starts, is_english
    )
    languages = ["en"] * len(starts)
    for page in np.flatnonzero(~is_english).tolist():
        languages[page] = language_of(decode(outline_at(outlines, page).text[starts[page] :]).strip())
    return languages


def language_of(text: str) -> str:
    """An ISO 639 code, judged on samples from across the text, as menus are often in English."""
    code = _detect(_sample_of(text, _SAMPLES), must_guess=False)
    if code != UNKNOWN:
        return code
    sample = _sample_of(text, _SAMPLES_IN_DOUBT)
    if sum(map(str.isalpha, sample)) < _LEAST_LETTERS_TO_GUESS:
        return UNKNOWN
    code = _detect(sample, must_guess=True)
    return UNLISTED if code == UNKNOWN else code


def are_foreign(languages: NDArray[np.object_], known: Collection[str]) -> NDArray[np.bool_]:
    """Whether each is none of the known languages, if there are any, nor a close kin of one."""
    familiar = {UNKNOWN, *known}.union(*(kin for kin in _CLOSE_LANGUAGES if not kin.isdisjoint(known)))
    is_foreign = np.zeros(len(languages), np.bool_)
    for language in set(languages.tolist()) - familiar if known else ():
        is_foreign |= languages == language
    return is_foreign


def _sample_of(text: str, samples: int) -> str:
    stride, offset = _sample_places(len(text), samples)
    return " ".join(text[at : at + _SAMPLE_CHARS] for at in range(offset, len(text), stride))


def _detect(sample: str, must_guess: bool) -> str:
    plain = _REFUSED_BY_CLD2.sub(" ", sample)
    reliable, _, languages = pycld2.detect(plain, isPlainText=True, bestEffort=must_guess)
    code = languages[0][1].partition("-")[0] if reliable or must_guess else UNKNOWN
    return _CURRENT_CODES.get(code, code)


@cache
def _english_table() -> NDArray[np.int32]:
    return key_table(_ENGLISH_WORDS, unicode_alphabet())


@kernel
def _find_english(
    outlines: Outlines, alphabet: Alphabet, english: Any, words: Any, starts: Any, is_english: Any
) -> None:
    for page in range(len(starts)):
        outline = outline_at(outlines, page)
        starts[page] = body_start(outline)
        is_english[page] = _is_plain_english(outline.text[starts[page] :], alphabet, english, words)


def _is_plain_english(text: Any, alphabet: Alphabet, english: Any, words: Any) -> bool:
    stride, offset = _sample_places(len(text), _SAMPLES)
    size = non_ascii = total = found = different = seen = 0
    for start in range(offset, len(text), stride):
        sample = text[start : start + _SAMPLE_CHARS]
        size += len(sample)
        for at in range(len(sample)):
            non_ascii += sample[at] >= 0x80
        count = split_words(sample, 0, len(sample), alphabet, False, words)
        total += count
        for word in range(count):
            is_found = is_among(english, words[word, KEY])
            bit = is_found * (1 << words[word, KEY] % 61)  # `seen` is a small set, with a bit for each word
            found += is_found
            different += bit & ~seen != 0
            seen |= bit
    return (
        different >= _LEAST_ENGLISH_WORDS
        and found >= _LEAST_ENGLISH_SHARE * total
        and non_ascii < _MOST_NON_ASCII_SHARE * size
    )


def _sample_places(length: int, samples: int) -> tuple[int, int]:
    stride = max(length // samples, _SAMPLE_CHARS)
    return stride, (stride - _SAMPLE_CHARS) // 2


def main_languages(languages: Iterable[str]) -> tuple[str, ...]:
    """Of the training pages' languages, those with enough pages to be learnt."""
    pages = Counter(language for language in languages if language != UNKNOWN)
    least = min(_LEAST_SHARE * pages.total(), _PLENTY_OF_PAGES)
    return tuple(sorted(language for language, count in pages.items() if count >= least))
