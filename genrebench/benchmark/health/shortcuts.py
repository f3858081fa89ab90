"""How well labels are guessed from one cue that is not the genre."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from genrebench.benchmark.health.result import Finding, Shortcut
from genrebench.core.page import Page
from genrebench.models.folds import make_folds

MAJORITY = "nothing (the largest genre)"

_FOLDS = 5
_FEWEST_PAGES = 30
_GIVEN_AWAY = 0.7  # of the way from the largest genre's share to a perfect score
_REMEDIES = {
    "length": "match the genres in length, or report this figure beside any score",
    "language": "build with --language, or add every language to every genre",
}


Guesses = Sequence[str | None]  # a genre for each page, guessed without it


def scored(guesses: Mapping[str, Guesses], pages: Sequence[Page]) -> list[Shortcut]:
    """A guess is right if it is one of the page's genres."""
    return [
        Shortcut(
            cue, sum(genre in page.labels for genre, page in zip(genres, pages, strict=True)) / len(pages)
        )
        for cue, genres in guesses.items()
    ]


def from_category(values: Sequence[Hashable], labels: Sequence[str]) -> Guesses:
    """Guess the commonest label among training pages with the same value, else among all of them."""
    guessed: dict[int, str | None] = {}
    for train, test in make_folds(labels, None, _FOLDS):
        pairs = Counter((values[row], labels[row]) for row in train).most_common()
        guesses = {value: label for (value, label), _ in reversed(pairs)}
        usual = next((label for label, _ in Counter(labels[row] for row in train).most_common()), None)
        guessed |= {row: guesses.get(values[row], usual) for row in test}
    return [guessed[row] for row in range(len(labels))]


def from_length(lengths: Sequence[int], labels: Sequence[str], sites: Sequence[str]) -> Guesses:
    tree = DecisionTreeClassifier(
        max_leaf_nodes=max(2, 2 * len(set(labels))), min_samples_leaf=3, random_state=0
    )
    return _in_folds(tree, np.array(lengths)[:, None], labels, sites)


def from_words(words: Sequence[set[str]], labels: Sequence[str], sites: Sequence[str]) -> Guesses:
    table = DictVectorizer().fit_transform(dict.fromkeys(["", *sorted(own)], 1) for own in words)
    return _in_folds(MultinomialNB(alpha=0.1), table, labels, sites)


def _in_folds(model: Any, table: NDArray[Any], labels: Sequence[str], sites: Sequence[str]) -> Guesses:
    folds = list(make_folds(labels, sites, _FOLDS))
    return cross_val_predict(model, table, np.array(labels), cv=folds).tolist()


def giveaways(shortcuts: Sequence[Shortcut], pages: int) -> Iterator[Finding]:
    """Site and source are no faults here: splits keep sites apart, and a model never sees the source."""
    floor = next(shortcut.accuracy for shortcut in shortcuts if shortcut.cue == MAJORITY)
    for cue, accuracy in ((shortcut.cue, shortcut.accuracy) for shortcut in shortcuts):
        if cue in _REMEDIES and pages >= _FEWEST_PAGES and accuracy - floor > _GIVEN_AWAY * (1 - floor) > 0:
            text = (
                f"A page's {cue} alone gives {accuracy:.0%} of the labels, against {floor:.0%} from guessing"
            )
            yield Finding(cue, f"{text}; {_REMEDIES[cue]}.")
