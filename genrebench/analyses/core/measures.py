"""The six measures of a text, whole and on samples from its beginning."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.analyses import chinese
from genrebench.analyses.corpus import Extractor
from genrebench.core.errors import UnreadablePage
from genrebench.document.document import Document
from genrebench.document.language import UNKNOWN
from genrebench.document.tagger import POS

# By the paper's abbreviations.
MEASURES = {
    "NR": "noun ratio",
    "PR": "pronoun ratio",
    "AWL": "average word length",
    "ASL": "average sentence length",
    "TTR": "type/token ratio",
    "HLR": "hapax legomenon ratio",
}
TAGGED_MEASURES = ("NR", "PR")
WINDOWS = (250, 100, 50)  # the paper's, and those for corpora of short texts
SAMPLE_LENGTHS = (50, 100, 250, 500, 1000, 2000)

_NOUNS = [POS[tag] for tag in ("NN", "NNS", "NNP", "NNPS")]
_PRONOUN = POS["PRP"]  # personal and reflexive, like the BNC's PNP and PNX
_OPENING_CHARACTERS = 110


class _Words(NamedTuple):
    """One entry for each word of a text. Punctuation is no word."""

    types: NDArray[Any]
    lengths: NDArray[Any]
    sentences: NDArray[Any]
    nouns: NDArray[np.bool_]
    pronouns: NDArray[np.bool_]


def extractor(windows: tuple[int, ...]) -> Extractor:
    return Extractor(f"core 2 {windows}", partial(measure_text, windows=windows))


def measure_text(document: Document, windows: tuple[int, ...]) -> dict[str, Any]:
    """`measures` holds, by window, those of the whole text and then those of each of `SAMPLE_LENGTHS`."""
    is_chinese = chinese.needs_segmenting(document)
    words = _chinese_words(document.text) if is_chinese else _words(document)
    if len(words.types) < min(windows):
        raise UnreadablePage(too_short(min(windows)))
    samples = [_Words(*(column[:length] for column in words)) for length in (None, *SAMPLE_LENGTHS)]
    return {
        "words": len(words.types),
        "tagged": is_chinese or document.language in ("en", UNKNOWN),
        "opening": " ".join(document.text[:_OPENING_CHARACTERS].split()) + "…",
        "measures": {str(window): [_measures(sample, window) for sample in samples] for window in windows},
    }


def too_short(window: int) -> str:
    return f"shorter than {window} words"


def _measures(words: _Words, window: int) -> list[float]:
    sentence_length = len(words.types) / len(np.unique(words.sentences))
    means = [float(column.mean()) for column in (words.nouns, words.pronouns, words.lengths)]
    return [*means, sentence_length, *window_ratios(words.types, window)]


def _words(document: Document) -> _Words:
    tokens = document.tokens
    places = np.flatnonzero(tokens.is_word)
    tags, lengths = document.tags[places], (tokens.ends - tokens.starts)[places]
    sentences = np.searchsorted(tokens.sentence_starts, places, "right")
    return _Words(tokens.keys[places], lengths, sentences, np.isin(tags, _NOUNS), tags == _PRONOUN)


def _chinese_words(text: str) -> _Words:
    rows = [
        (word.strip().lower(), len(word.strip()), number, name in ("noun", "proper noun"), name == "pronoun")
        for number, sentence in enumerate(chinese.tagged_sentences(text))
        for word, name in sentence
        if any(map(str.isalnum, word))
    ]
    return _Words(*(np.array([row[column] for row in rows], object) for column in range(5)))


def window_ratios(words: NDArray[Any], window: int) -> tuple[float, float]:
    """The type/token and hapax ratios, averaged over all windows. A shorter sample is one window.

    Instead of sliding, this counts for each word the windows where it is the first of its type, and the only.
    """
    size = len(words)
    window = min(window, size)
    places, before, after = np.arange(size), np.full(size, -1), np.full(size, 2 * size)
    latest: dict[Any, int] = {}
    for place, word in enumerate(words.tolist()):
        before[place] = latest.get(word, -1)
        latest[word] = place
    after[before[before >= 0]] = places[before >= 0]
    first_start, last_start = np.maximum(before + 1, places - window + 1), np.minimum(places, size - window)
    types = (last_start - first_start + 1).clip(0).sum()
    hapaxes = (np.minimum(last_start, after - window) - first_start + 1).clip(0).sum()
    covered = (size - window + 1) * window
    return float(types / covered), float(hapaxes / covered)
