"""What a method has to beat: the commonest genre, and an SVM on character 4-grams.

The second is the best method of Sharoff, Wu & Markert (2010). It is weighted by tf-idf here, which
scores higher than binary features do.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from genrebench.benchmark.evaluation.scores import LabelSets, as_sets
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


def majority_predictions(label_sets: LabelSets, fold: Fold) -> LabelSets:
    """The commonest genre, or set of genres. A tie goes to the first in the palette."""
    train, test = fold
    sets, pages = np.unique(~label_sets[train], axis=0, return_counts=True)
    return np.tile(~sets[pages.argmax()], (len(test), 1))


def baseline_predictions(examples: Examples, folds: Iterable[Fold]) -> dict[str, LabelSets]:
    """Each baseline's genres for the test rows. The examples have the `FOUR_GRAM_VIEW`."""
    folds = list(folds)
    majority, by_letters = [], []
    for train, test in track(folds, "Running the baselines"):
        known = examples.take(np.random.default_rng(0).permutation(train)[:_MAX_TRAINING_PAGES])
        majority.append(majority_predictions(examples.memberships, (train, test)))
        if len(np.unique(known.memberships, axis=0)) < 2:
            by_letters.append(majority[-1])
            continue
        weighting = TfidfTransformer(sublinear_tf=True)
        learn = _svm_for_each_genre if known.palette.multi_label else _one_svm
        predict = learn(weighting.fit_transform(_matrix(known)), known)
        parts = np.array_split(test, len(test) // _PAGES_AT_ONCE + 1)
        tables = (weighting.transform(_matrix(examples.take(part))) for part in parts)
        by_letters.append(np.concatenate(list(map(predict, tables))))
    order = in_row_order(folds)
    return {MAJORITY: np.concatenate(majority)[order], FOUR_GRAMS: np.concatenate(by_letters)[order]}


def _new_svm() -> LinearSVC:
    return LinearSVC(C=3, class_weight="balanced", dual=True, tol=0.5, random_state=0)


def _one_svm(table: csr_array, known: Examples) -> Callable[[csr_array], LabelSets]:
    svm = _new_svm().fit(table, known.labels)
    return lambda pages: as_sets(svm.predict(pages), len(known.palette.genres))


def _svm_for_each_genre(table: csr_array, known: Examples) -> Callable[[csr_array], LabelSets]:
    """A page gets at least its likeliest main genre, and the parents of its subgenres."""
    palette, truth = known.palette, known.memberships
    varying = np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0))
    svms = {genre: _new_svm().fit(table, truth[:, genre]) for genre in varying}
    is_main = np.isin(palette.names, palette.main_names)
    lineages = np.array([np.isin(palette.names, [name, *palette.ancestors(name)]) for name in palette.names])

    def predict(pages: csr_array) -> LabelSets:
        margins = np.tile(np.where(truth[0], np.inf, -np.inf), (pages.shape[0], 1))
        for genre, svm in svms.items():
            margins[:, genre] = svm.decision_function(pages)
        likeliest = as_sets(np.where(is_main, margins, -np.inf).argmax(axis=1), len(is_main))
        return ((margins > 0) | likeliest) @ lineages

    return predict


def _matrix(examples: Examples) -> csr_array:
    pages = examples.features.objects(FOUR_GRAM_VIEW)
    counts, slots = np.divmod(np.concatenate(pages), 2**_BITS)
    row_starts = np.cumsum([0, *(len(page) for page in pages)], dtype=np.int32)
    return csr_array((counts.astype(float), slots, row_starts), shape=(len(pages), 2**_BITS))
