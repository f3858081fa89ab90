"""The paper's experiments: every pair, the best pair's tree, short samples and transfer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrebench.analyses.core.measures import MEASURES, SAMPLE_LENGTHS
from genrebench.analyses.core.outliers import find_outliers
from genrebench.analyses.core.result import CoreResult, PairScore, SampleScore, Transfer, WordedRule
from genrebench.analyses.core.texts import MeasuredTexts, Pair
from genrebench.analyses.core.tree import Condition, PairTree, Points
from genrebench.analyses.corpus import FEWEST_GROUPS
from genrebench.benchmark.evaluation.comparison import paired_test
from genrebench.benchmark.evaluation.scores import score
from genrebench.core.progress import track
from genrebench.models.folds import Fold, make_folds

PAPER_PAIRS = (("NR", "PR"), ("AWL", "TTR"))

_FOLDS, _MOST_REPEATS = 10, 5
_TEXTS_FOR_ONE_REPEAT = 3000  # larger corpora need no repeats for a steady figure

Labels = NDArray[np.intp]


@dataclass(frozen=True)
class Study:
    texts: MeasuredTexts
    test: MeasuredTexts | None
    min_leaf: int | None
    seed: int

    def run(self) -> CoreResult:
        corpus, labels = self.texts.corpus, self.texts.corpus.labels
        repeats = self._repeated_folds(self.texts)
        guesses = {
            pair: self._held_out(self.texts.points(pair), labels, repeats)
            for pair in track(self.texts.pairs, "Trying each pair")
        }
        ranked = sorted(guesses, key=lambda pair: -(guesses[pair] == labels).mean())
        chosen, predicted = self._choose_inside_folds(repeats, guesses)
        scores = score(labels, predicted, corpus.genres, corpus.groups, ids=corpus.ids)
        commonest = labels == np.bincount(labels).argmax()
        tree = self.tree(ranked[0])
        return CoreResult(
            accuracy=scores.accuracy,
            corpus=corpus.name,
            texts=len(corpus),
            left_out=corpus.left_out,
            window=self.texts.window,
            min_leaf=tree.min_leaf_,
            folds=len(repeats[0]),
            repeats=len(repeats),
            seed=self.seed,
            scores=scores,
            majority_accuracy=float(commonest.mean()),
            lead_over_guessing=paired_test(predicted == labels, commonest, corpus.groups),
            best_pair=ranked[0],
            pairs=[self._pair_score(pair, guesses[pair], chosen) for pair in ranked],
            rules=_worded_rules(tree, ranked[0], corpus.genres),
            outliers=find_outliers(self.texts, ranked[0], guesses),
            by_length=self._by_length(ranked[0], repeats),
            transfer=self._transfer(self.test, ranked[0]) if self.test else None,
        )

    def tree(self, pair: Pair) -> PairTree:
        """Trained on the whole corpus."""
        return PairTree(self.min_leaf).fit(self.texts.points(pair), self.texts.corpus.labels)

    def pairs_to_show(self, best: Pair) -> list[Pair]:
        return [pair for pair in dict.fromkeys([best, *PAPER_PAIRS]) if pair in self.texts.pairs]

    def _repeated_folds(self, texts: MeasuredTexts) -> list[list[Fold]]:
        corpus = texts.corpus
        repeats = min(_MOST_REPEATS, -(-_TEXTS_FOR_ONE_REPEAT // len(corpus)))
        return [list(make_folds(corpus.labels, corpus.groups, _FOLDS, self.seed + i)) for i in range(repeats)]

    def _held_out(self, points: Points, labels: Labels, repeats: list[list[Fold]]) -> Labels:
        """Predictions by repeat and text."""
        predicted = np.empty((len(repeats), len(labels)), np.intp)
        for repeat, folds in enumerate(repeats):
            for training, rows in folds:
                tree = PairTree(self.min_leaf).fit(points[training], labels[training])
                predicted[repeat, rows] = tree.predict(points[rows])
        return predicted

    def _accuracy(self, points: Points, labels: Labels, repeats: list[list[Fold]]) -> float:
        return float((self._held_out(points, labels, repeats) == labels).mean())

    def _choose_inside_folds(
        self, repeats: list[list[Fold]], guesses: dict[Pair, Labels]
    ) -> tuple[list[Pair], Labels]:
        """Picking the top of the table of pairs flatters it, so each fold picks a pair for itself."""
        labels, groups = self.texts.corpus.labels, self.texts.corpus.groups
        chosen, predicted = [], np.empty((len(repeats), len(labels)), np.intp)
        folds = [(repeat, *fold) for repeat, folds in enumerate(repeats) for fold in folds]
        for repeat, training, rows in track(folds, "Choosing a pair inside each fold"):
            inner = [list(make_folds(labels[training], groups[training], _FOLDS, self.seed))]
            accuracies = {
                pair: self._accuracy(self.texts.points(pair)[training], labels[training], inner)
                for pair in guesses
            }
            chosen.append(max(accuracies, key=accuracies.__getitem__))
            predicted[repeat, rows] = guesses[chosen[-1]][repeat, rows]
        return chosen, predicted

    def _pair_score(self, pair: Pair, guesses: Labels, chosen: list[Pair]) -> PairScore:
        accuracy = float((guesses == self.texts.corpus.labels).mean())
        transfer = (
            self.tree(pair).score(self.test.points(pair), self.test.corpus.labels) if self.test else None
        )
        return PairScore(pair, accuracy, chosen.count(pair) / len(chosen), transfer)

    def _by_length(self, best: Pair, repeats: list[list[Fold]]) -> list[SampleScore]:
        """Trees trained and tested on each text's first words, at the lengths that most texts reach."""
        corpus = self.texts.corpus
        typical = np.median([text["words"] for text in corpus.features])
        lengths = [*(length for length in SAMPLE_LENGTHS if length <= typical), None]
        return [
            SampleScore(length, pair, self._accuracy(self.texts.points(pair, length), corpus.labels, repeats))
            for pair in self.pairs_to_show(best)
            for length in lengths
        ]

    def _transfer(self, test: MeasuredTexts, pair: Pair) -> Transfer:
        corpus, points = test.corpus, test.points(pair)
        predicted = self.tree(pair).predict(points)
        scores = score(corpus.labels, predicted, corpus.genres, corpus.groups, ids=corpus.ids)
        can_learn = len(set(corpus.groups)) >= FEWEST_GROUPS and len(set(corpus.labels)) > 1
        own = self._accuracy(points, corpus.labels, self._repeated_folds(test)) if can_learn else None
        return Transfer(scores.accuracy, corpus.name, len(corpus), corpus.left_out, scores, own)


def _worded_rules(tree: PairTree, pair: Pair, genres: list[str]) -> list[WordedRule]:
    return [
        WordedRule(
            genre=genres[rule.genre],
            when=", and ".join(_in_words(condition, pair) for condition in rule.conditions) or "always",
            texts=sum(rule.counts),
            right=rule.counts[rule.genre],
        )
        for rule in sorted(tree.rules(), key=lambda rule: (rule.genre, -sum(rule.counts)))
    ]


def _in_words(condition: Condition, pair: Pair) -> str:
    first, second = (MEASURES[name] for name in pair)
    term = first if condition.weights[0] else second
    if all(condition.weights):
        scale = condition.weights[1]
        term = f"{first} {'plus' if scale > 0 else 'minus'} {abs(scale):.4g} × {second}"
    if np.isinf(condition.low):
        return f"{term} is at most {condition.high:.4g}"
    if np.isinf(condition.high):
        return f"{term} is above {condition.low:.4g}"
    return f"{term} is between {condition.low:.4g} and {condition.high:.4g}"
