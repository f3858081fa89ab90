"""What a method has to beat: the commonest genre, and an SVM on character 4-grams.

The second is the best method of Sharoff, Wu & Markert (2010). It is weighted by tf-idf here, which
scores higher than binary features do.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from genrebench.core.kernels import kernel
from genrebench.core.progress import track
from genrebench.document.batch import Documents
from genrebench.document.document import Document
from genrebench.document.words import KEY, byte_alphabet
from genrebench.encoders.encoder import Encoder, Matrix, View, one_object_each
from genrebench.encoders.hashed.cues import four_grams, new_cues, slot_of
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold, in_row_order

MAJORITY, FOUR_GRAMS = "majority", "character 4-grams"

_BITS = 18
_MOST_TIMES = 2 ** (31 - _BITS) - 1
_PAGES_AT_ONCE = 1000
_MAX_BYTES = 100_000
_MAX_TRAINING_PAGES = 10_000
_find_four_grams = kernel(four_grams)


class _FourGrams(Encoder):
    """How often each hashed run of four bytes occurs in the text, with case and digits folded."""

    @property
    def views(self) -> tuple[View, ...]:
        return (View(FOUR_GRAMS, self, 2**_BITS),)

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        return [one_object_each(map(_slots_and_counts, documents))]


(FOUR_GRAM_VIEW,) = _FourGrams("four-grams", 1).views


def _slots_and_counts(document: Document) -> NDArray[np.int32]:
    """Each slot with its count in the bits above it, as a large corpus has hundreds of millions."""
    text = document.outline.text[:_MAX_BYTES]
    cues = new_cues(len(text))
    keys = cues[: _find_four_grams(text, 0, len(text), byte_alphabet(), cues), KEY]
    slots, counts = np.unique(slot_of(keys.astype(np.int64), _BITS), return_counts=True)
    return (counts.clip(max=_MOST_TIMES) * 2**_BITS + slots).astype(np.int32)


def majority_predictions(labels: NDArray[np.intp], fold: Fold) -> NDArray[np.intp]:
    train, test = fold
    return np.full(len(test), np.bincount(labels[train]).argmax())


def baseline_predictions(examples: Examples, folds: Iterable[Fold]) -> dict[str, NDArray[np.intp]]:
    """Each baseline's genre for the test rows. The examples have the `FOUR_GRAM_VIEW`."""
    folds = list(folds)
    majority, by_letters = [], []
    for train, test in track(folds, "Running the baselines"):
        known = examples.take(np.random.default_rng(0).permutation(train)[:_MAX_TRAINING_PAGES])
        majority.append(majority_predictions(examples.labels, (train, test)))
        if len(set(known.labels)) < 2:
            by_letters.append(majority[-1])
            continue
        svm = LinearSVC(C=3, class_weight="balanced", dual=True, tol=0.5, random_state=0)
        pipeline = make_pipeline(TfidfTransformer(sublinear_tf=True), svm).fit(_matrix(known), known.labels)
        parts = np.array_split(test, len(test) // _PAGES_AT_ONCE + 1)
        by_letters.append(np.concatenate([pipeline.predict(_matrix(examples.take(part))) for part in parts]))
    order = in_row_order(folds)
    return {MAJORITY: np.concatenate(majority)[order], FOUR_GRAMS: np.concatenate(by_letters)[order]}


def _matrix(examples: Examples) -> csr_array:
    pages = examples.features.objects(FOUR_GRAM_VIEW)
    counts, slots = np.divmod(np.concatenate(pages), 2**_BITS)
    row_starts = np.cumsum([0, *(len(page) for page in pages)], dtype=np.int32)
    return csr_array((counts.astype(float), slots, row_starts), shape=(len(pages), 2**_BITS))
