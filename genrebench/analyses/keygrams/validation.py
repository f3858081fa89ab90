"""Cross-validate the network, its baselines and the deletion test. Every choice is made inside a fold."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from genrebench.analyses.keygrams import deletion
from genrebench.analyses.keygrams.baselines import NAIVE_BAYES, fit_baselines
from genrebench.analyses.keygrams.network import BATCH_SIZE, STEPS_PER_ROUND, Network, train
from genrebench.analyses.keygrams.ranking import Ranking, rank
from genrebench.analyses.keygrams.result import NETWORK, Deletion
from genrebench.analyses.keygrams.sentences import Numbers, Sentences
from genrebench.benchmark.evaluation.comparison import Difference, paired_test
from genrebench.core.progress import track
from genrebench.models.folds import make_folds

FOLDS = 5  # the paper trains on 80% of the sentences
COMPARED_SIZES = ((1,), (2,), (3,), (4,), (5,), (6,), (1, 2), (1, 2, 3), (1, 2, 3, 4, 5, 6))

_PATIENCE, _FEWEST_ROUNDS, _MOST_EPOCHS = 6, 6, 15
_TIE = 0.003


@dataclass(frozen=True, eq=False)
class Validation:
    """Arrays have an entry for each sentence, from the fold that held it out."""

    predictions: dict[str, Numbers]
    log_probabilities: NDArray[np.float32]
    deletions: list[Deletion]
    key_ngram_cost: Difference
    rounds: list[int]  # of training, as each fold chose
    first_fold_accuracy: float


def cross_validate(sentences: Sentences, sizes: tuple[int, ...], seed: int) -> Validation:
    predictions: dict[str, Numbers] = defaultdict(lambda: np.empty(len(sentences), np.intp))
    log_probabilities = np.empty((len(sentences), len(sentences.genres)), np.float32)
    outcomes: dict[tuple[int, str], NDArray[np.float64]] = defaultdict(lambda: np.zeros((3, len(sentences))))
    rounds = []
    folds = list(make_folds(sentences.labels, sentences.groups, FOLDS, seed))
    for training_rows, rows in track(folds, "Cross-validating"):
        training, held_out = sentences.take(training_rows), sentences.take(rows)
        inner, validation = _split(training, seed)
        rounds.append(_best_rounds(inner, validation, sizes, seed))
        network = fit(training, sizes, rounds[-1], seed)
        log_probabilities[rows] = network.read(held_out)[0]
        predictions[NETWORK][rows] = log_probabilities[rows].argmax(axis=1)
        baselines = fit_baselines(training, inner, validation, sizes)
        for name, baseline in baselines.items():
            predictions[name][rows] = baseline.predict(held_out)
        rankings = rankings_of(network, training)
        for amount in deletion.AMOUNTS:
            draws = defaultdict(list)
            for kind, rest in deletion.thinned(held_out, rankings, amount, seed):
                right = [model.predict(rest) == rest.labels for model in (network, baselines[NAIVE_BAYES])]
                draws[kind].append([held_out.lengths - rest.lengths, *right])
            for kind, drawn in draws.items():
                outcomes[amount, kind][:, rows] = np.mean(drawn, axis=0)
    deletions = [
        Deletion(kind, amount, float(tokens.sum() / len(sentences.words)), *np.mean(right, axis=1).tolist())
        for (amount, kind), (tokens, *right) in outcomes.items()
    ]
    after_random, after_key = (
        outcomes[deletion.MAIN_AMOUNT, kind][1] for kind in (deletion.RANDOM, deletion.KEY)
    )
    cost = paired_test(after_random, after_key, sentences.groups)
    first_fold = float((predictions[NETWORK] == sentences.labels)[folds[0][1]].mean())
    return Validation(dict(predictions), log_probabilities, deletions, cost, rounds, first_fold)


def accuracy_on_first_fold(sentences: Sentences, sizes: tuple[int, ...], seed: int) -> float:
    training, held_out = _split(sentences, seed)
    network = fit(training, sizes, _best_rounds(*_split(training, seed), sizes, seed), seed)
    return float((network.predict(held_out) == held_out.labels).mean())


def fit(sentences: Sentences, sizes: tuple[int, ...], rounds: int, seed: int) -> Network:
    return next(islice(train(sentences, sizes, seed), rounds - 1, None))


def rankings_of(network: Network, sentences: Sentences) -> list[Ranking]:
    return [rank(sentences, n, attention) for n, attention in network.read(sentences)[1].items()]


def _split(sentences: Sentences, seed: int) -> tuple[Sentences, Sentences]:
    kept, held_out = next(make_folds(sentences.labels, sentences.groups, FOLDS, seed))
    return sentences.take(kept), sentences.take(held_out)


def _best_rounds(inner: Sentences, validation: Sentences, sizes: tuple[int, ...], seed: int) -> int:
    """Early stopping. Of about equally good rounds the last counts, as too few cost more than too many."""
    most = max(_FEWEST_ROUNDS, _MOST_EPOCHS * len(inner) // (BATCH_SIZE * STEPS_PER_ROUND))
    accuracies: list[float] = []
    for network in islice(train(inner, sizes, seed), most):
        accuracies.append((network.predict(validation) == validation.labels).mean())
        if len(accuracies) - np.argmax(accuracies) > _PATIENCE:
            break
    return max(done for done, accuracy in enumerate(accuracies, 1) if accuracy >= max(accuracies) - _TIE)
