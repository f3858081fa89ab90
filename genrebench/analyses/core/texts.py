"""A corpus's measures as arrays, under the window that suits it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from genrebench.analyses.core.measures import (
    MEASURES,
    SAMPLE_LENGTHS,
    TAGGED_MEASURES,
    WINDOWS,
    extractor,
    too_short,
)
from genrebench.analyses.core.tree import Points
from genrebench.analyses.corpus import AnalysisInput, Corpus, extract, for_training, load_test_corpus

Pair = tuple[str, str]


@dataclass(frozen=True)
class MeasuredTexts:
    corpus: Corpus
    window: int

    def points(self, measures: tuple[str, ...], sample_length: int | None = None) -> Points:
        """A row for each text, whole or cut to its first words."""
        sample = (None, *SAMPLE_LENGTHS).index(sample_length)
        return self._values[:, sample, [list(MEASURES).index(name) for name in measures]]

    @cached_property
    def measures(self) -> tuple[str, ...]:
        """Word classes mean nothing when most texts are in a language that has no tagger."""
        tagged = np.mean([text["tagged"] for text in self.corpus.features]) >= 0.5
        return tuple(name for name in MEASURES if tagged or name not in TAGGED_MEASURES)

    @property
    def pairs(self) -> list[Pair]:
        return list(combinations(self.measures, 2))

    @cached_property
    def _values(self) -> NDArray[np.float64]:
        return np.array([text["measures"][str(self.window)] for text in self.corpus.features])


def load_texts(given: AnalysisInput, folder: Path, window: int | None, jobs: int | None) -> MeasuredTexts:
    """Leaves out texts shorter than the window, by default the widest that half of each genre fills."""
    windows = (window,) if window else WINDOWS
    corpus = extract(given, extractor(windows), folder, jobs)
    words, labels = np.array([text["words"] for text in corpus.features]), corpus.labels
    typical = min(np.median(words[labels == genre]) for genre in range(len(corpus.genres)))
    window = next((size for size in windows if size <= typical), windows[-1])
    return MeasuredTexts(for_training(corpus.keeping((words >= window).tolist(), too_short(window))), window)


def load_test_texts(
    given: AnalysisInput, folder: Path, training: MeasuredTexts, jobs: int | None
) -> MeasuredTexts:
    corpus = load_test_corpus(given, extractor((training.window,)), folder, training.corpus, jobs)
    return MeasuredTexts(corpus, training.window)
