"""Measure a scorer on its held-out pages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.encoders.encoder import Features
from genrebench.models.enough_pages import LEAST_OF_A_GENRE, are_enough_in_all
from genrebench.models.folds import make_folds
from genrebench.models.held_out import HeldOutPages
from genrebench.models.multiview.fusion import Posterior
from genrebench.models.multiview.training import Fitted, Training
from genrebench.models.precision import PrecisionCurve
from genrebench.models.scorer import sure_labels

_FOLDS = 5
THRESHOLD = 0.6  # most pages above it are far above it
_LEAST_F1, _LEAST_LABELLED = 0.35, 0.05  # of a genre that counts as learnt
_LEAST_PAGES_TO_FAIL = 5  # so bad a failure shows on fewer pages than a figure needs


def held_out_posterior(fitted: Fitted, training: Training, features: Features) -> Posterior:
    """From fusions that have not seen the pages that they judge."""
    scorer, held_out = fitted.scorer, fitted.held_out
    fit_weights = scorer.fusions[fitted.form].fit_weights
    fit_by_genre = scorer.fit_by_genre(features[held_out.rows])
    parts, tested = [], []
    for train, test in make_folds(held_out.classes, training.hold_out.sites[held_out.rows], _FOLDS):
        unaware = training.fusion(held_out.only(train), fitted.form)._replace(fit_weights=fit_weights)
        parts.append(unaware.posterior(held_out.scores[test], scorer.parents, fit_by_genre[test]))
        tested.append(test)
    order = np.concatenate(tested).argsort()
    return Posterior._make(np.concatenate(field)[order] for field in zip(*parts, strict=True))


def measure(fitted: Fitted, posterior: Posterior) -> None:
    """Give the scorer its threshold, precision curve and scores. A figure of too few pages is None."""
    scorer, truth = fitted.scorer, fitted.held_out.indicators[:, :-1] > 0
    right, inside = truth[np.arange(len(truth)), posterior.probabilities.argmax(axis=1)], truth.any(axis=1)
    are_enough = are_enough_in_all(int(inside.sum()), int(truth.any(axis=0).sum()))
    if are_enough:
        scorer.curve = PrecisionCurve.measure(posterior.confidence, right, within_palette=bool(inside.all()))
    forms = np.full(len(truth), fitted.form)
    scorer.held_out = HeldOutPages(truth, posterior.probabilities, posterior.confidence, forms).sample()
    scorer.threshold = THRESHOLD
    # A page of no genre has a `best` too, but it only counts against the genre if it seems to fit.
    answers = posterior.best_labels & (inside | (posterior.fit >= 0.5))[:, None]
    labels = sure_labels(answers, posterior.probabilities, posterior.confidence, scorer.threshold)
    by_genre = {
        "precision": _share(truth, among=answers),
        "recall": _share(answers, among=truth),
        "labelled": _share(labels, among=truth),
    }
    scores: dict[str, Any] = {
        "held_out_accuracy": float(right[inside].mean()) if are_enough else None,
        "held_out_genres": {},
        "unlearnt_genres": [],
    }
    for place, (genre, pages) in enumerate(zip(scorer.genres, truth.sum(axis=0), strict=True)):
        own = {name: shares[place] for name, shares in by_genre.items()}
        scores["held_out_genres"][genre] = own if pages >= LEAST_OF_A_GENRE else dict.fromkeys(own)
        if pages >= _LEAST_PAGES_TO_FAIL and _is_unlearnt(**own):
            scores["unlearnt_genres"].append(genre)
    if scorer.parents is not None:
        found, given_or_true = (answers & truth).sum(), answers.sum() + truth.sum()
        scores["held_out_micro_f1"] = float(2 * found / given_or_true) if are_enough else None
    scorer.scores = scores


def _is_unlearnt(precision: float, recall: float, labelled: float) -> bool:
    return 2 * precision * recall <= _LEAST_F1 * (precision + recall) or labelled < _LEAST_LABELLED


def _share(chosen: NDArray[np.bool_], among: NDArray[np.bool_]) -> list[float]:
    return ((chosen & among).sum(axis=0) / among.sum(axis=0).clip(1)).tolist()
