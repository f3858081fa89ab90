"""A decision tree on two measures and their cross-terms, whose boundaries run at 0, 45 or 90 degrees."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier

Points = NDArray[np.float64]

_PAPER_LEAF, _PAPER_TEXTS = 30, 1424


@dataclass(frozen=True)
class Condition:
    """`low < weights · point <= high`."""

    weights: tuple[float, float]
    low: float = -np.inf
    high: float = np.inf


@dataclass(frozen=True)
class TreeRule:
    conditions: tuple[Condition, ...]
    genre: int
    counts: list[int]  # of the training texts that it covers, by genre


def leaf_size(labels: NDArray[np.intp]) -> int:
    """The paper's 30 texts, and fewer for a corpus smaller than the paper's.

    The size falls with the root of the corpus's, and lets the rarest genre fill two leaves.
    """
    scaled = _PAPER_LEAF * min(1, len(labels) / _PAPER_TEXTS) ** 0.5
    rarest = np.unique(labels, return_counts=True)[1].min()
    return max(1, round(min(scaled, max(rarest / 2, scaled / 3))))


class PairTree(ClassifierMixin, BaseEstimator):
    """`min_leaf` is the fewest texts in a leaf; by default `leaf_size` sets it."""

    def __init__(self, min_leaf: int | None = None) -> None:
        self.min_leaf = min_leaf

    def fit(self, points: Points, labels: NDArray[np.intp]) -> Self:
        first, second = np.ptp(points, axis=0).tolist()
        self.scale_ = first / second if first and second else 1.0
        self.directions_ = np.array([(1, 0), (0, 1), (1, self.scale_), (1, -self.scale_)])
        self.min_leaf_ = self.min_leaf or leaf_size(labels)
        # Splits are chosen by information gain, as in C4.5.
        self.tree_ = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=self.min_leaf_, random_state=0
        )
        # A study fits thousands of small trees, and checking their input would be half of its time.
        with config_context(skip_parameter_validation=True):
            self.classes_ = self.tree_.fit(self._terms(points), labels, check_input=False).classes_
        return self

    def predict(self, points: Points) -> NDArray[np.intp]:
        return self.tree_.predict(self._terms(points), check_input=False)

    def _terms(self, points: Points) -> NDArray[np.float32]:
        return (points @ self.directions_.T).astype(np.float32)

    def rules(self) -> list[TreeRule]:
        """One for each region. Sister leaves of one genre are joined."""
        return self._rules_under(0, {})

    def _rules_under(self, node: int, bounds: dict[int, tuple[float, float]]) -> list[TreeRule]:
        nodes = self.tree_.tree_
        if nodes.children_left[node] >= 0:
            term, threshold = nodes.feature[node], float(nodes.threshold[node])
            low, high = bounds.get(term, (-np.inf, np.inf))
            rules = [
                *self._rules_under(nodes.children_left[node], bounds | {term: (low, threshold)}),
                *self._rules_under(nodes.children_right[node], bounds | {term: (threshold, high)}),
            ]
            if len({rule.genre for rule in rules}) > 1:
                return rules
        counts = np.rint(nodes.value[node, 0] * nodes.n_node_samples[node]).astype(int)
        conditions = (Condition(tuple(self.directions_[term].tolist()), *bounds[term]) for term in bounds)
        return [TreeRule(tuple(conditions), int(self.classes_[counts.argmax()]), counts.tolist())]
