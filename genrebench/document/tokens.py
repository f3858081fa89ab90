"""Tokens and sentences in the manner of the English Web Treebank, found in linear time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from genrebench.document.characters import DIGIT, FOLDED, KINDS, code_points
from genrebench.document.keys import Keys, span_keys
from genrebench.document.treebank import find_sentences, find_tokens, wrapped_line_breaks
from genrebench.document.words import code_point_alphabet, words_in

Offsets = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Tokens:
    """Token `i` is `text[starts[i]:ends[i]]`. Punctuation marks are tokens too."""

    text: str
    starts: Offsets
    ends: Offsets
    sentence_starts: Offsets  # the index of each sentence's first token
    kinds: NDArray[np.uint8]  # of each character of the text; see `characters`
    folded: NDArray[np.uint16]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def words(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    @cached_property
    def keys(self) -> Keys:
        """Equal for tokens that differ only in case or in the style of their quotes; see `word_keys`."""
        return span_keys(self.folded, self.starts, self.ends)

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """Whether each token begins or ends with a letter or digit, as no punctuation mark does."""
        return (self.kinds[self.starts] >= DIGIT) | (self.kinds[self.ends - 1] >= DIGIT)

    def sentences(self) -> list[slice]:
        """Each sentence, as a slice of the tokens."""
        return [slice(*bounds) for bounds in pairwise([*self.sentence_starts.tolist(), len(self)])]

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        """Tokens that are already split, such as a treebank's. No word may be empty."""
        sentences = [sentence for sentence in sentences if len(sentence)]
        words = [word for sentence in sentences for word in sentence]
        text = " ".join(words)
        codes = code_points(text)
        bounds = np.cumsum([0, *(len(word) + 1 for word in words)])
        sentence_starts = np.cumsum([0, *map(len, sentences)])[:-1]
        return cls(text, bounds[:-1], bounds[1:] - 1, sentence_starts, KINDS[codes], FOLDED[codes])


def tokenize(text: str, may_be_wrapped: bool = True) -> Tokens:
    """A line break ends a sentence, unless it only wraps a line of plain text at a fixed width."""
    codes = code_points(text)
    kinds, folded = KINDS.take(codes), FOLDED.take(codes)
    starts, ends = find_tokens(words_in(codes, code_point_alphabet()), kinds, folded)
    breaks = np.flatnonzero(codes == ord("\n"))
    if may_be_wrapped:
        breaks = breaks[~wrapped_line_breaks(breaks, kinds)]
    return Tokens(text, starts, ends, find_sentences(kinds, folded, starts, ends, breaks), kinds, folded)
