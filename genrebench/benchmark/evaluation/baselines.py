"""What a method has to beat: the commonest genre, and an SVM on character 4-grams.

The second is the best method of Sharoff, Wu & Markert (2010). It is weighted by tf-idf here, which
scores higher than binary features do.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from genrebench.core.progress import track
from genrebench.document.document import Document
from genrebench.encoders.hashed.cues import four_grams
from genrebench.encoders.hashed.encoder import slot_of
from genrebench.models.estimator import Examples
from genrebench.models.folds import Fold, in_row_order

MAJORITY, FOUR_GRAMS = "majority", "character 4-grams"

_BITS = 18
_MAX_BYTES = 100_000
_MAX_TRAINING_PAGES = 10_000


def four_gram_slots(document: Document) -> NDArray[np.int32]:
    """The slots that the text's 4-grams hash to, and below them their counts."""
    slots = slot_of(four_grams(document.outline.text[:_MAX_BYTES]).keys, _BITS)
    return np.array(np.unique(slots, return_counts=True), np.int32)


def majority_predictions(labels: NDArray[np.intp], fold: Fold) -> NDArray[np.intp]:
    train, test = fold
    return np.full(len(test), np.bincount(labels[train]).argmax())


def baseline_predictions(examples: Examples, folds: Iterable[Fold]) -> dict[str, NDArray[np.intp]]:
    """Each baseline's genre for the test rows. The examples are encoded by `four_gram_slots`."""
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
        by_letters.append(pipeline.predict(_matrix(examples.take(test))))
    order = in_row_order(folds)
    return {MAJORITY: np.concatenate(majority)[order], FOUR_GRAMS: np.concatenate(by_letters)[order]}


def _matrix(examples: Examples) -> csr_array:
    slots, counts = np.concatenate(examples.encoded, axis=1)
    row_starts = np.cumsum([0, *(page.shape[1] for page in examples.encoded)], dtype=np.int32)
    return csr_array((counts.astype(float), slots, row_starts), shape=(len(examples.encoded), 2**_BITS))
