"""Co-training: round by round, each view learns the unlabelled pages that the others are surest of."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from genrebench.core.progress import track
from genrebench.models.folds import make_folds
from genrebench.models.multiview.fusion import ABSENT, NO_PARENT
from genrebench.models.multiview.ridge import Rows, Targets, balancing_weights
from genrebench.models.multiview.training import Training
from genrebench.models.scorer import Floats

_ROUNDS = 5
_GUARD_FOLDS, _ENOUGH_TESTED_PAGES = 4, 2000
_GUESS_WEIGHT = 0.15  # of a guessed label beside a given one
_SHARPNESS = 2.0


@dataclass(frozen=True)
class CoTraining:
    training: Training

    def targets(self, given: Targets) -> list[Targets]:
        """For each view, the given labels and the guesses of the other views."""
        by_view = [given] * len(self.training.views)
        scores = self._scores(by_view, self.training.unlabelled)
        priors = self._priors(scores, given)
        for finished in range(_ROUNDS):
            if finished:
                scores = self._scores(by_view, self.training.unlabelled)
            share = (finished + 1) / _ROUNDS
            by_view = [given + self._guesses(scores, view, priors, share) for view in range(len(by_view))]
        return by_view

    def compare(self, seed: int) -> tuple[float, float]:
        """Cross-validated accuracy without and with co-training, for the unlabelled pages' mix of genres."""
        given, views = self.training.given, len(self.training.views)
        folds = list(make_folds(given.classes, self.training.hold_out.sites[given.rows], _GUARD_FOLDS, seed))
        right, tested = np.zeros((2, len(given.rows))), np.zeros(len(given.rows), bool)
        for train, test in track(folds, "Testing co-training"):
            known = given.only(train)
            for place, by_view in enumerate(([known] * views, self.targets(known))):
                fused = self._fused(self._scores(by_view, given.rows[test]))
                right[place, test] = given.indicators[test, fused.argmax(axis=1)]
            tested[test] = True
            if tested.sum() >= _ENOUGH_TESTED_PAGES:
                break
        priors = np.append(self._priors(self._scores([given] * views, self.training.unlabelled), given), 0)
        sizes = np.bincount(given.classes[tested], minlength=self.training.classes).clip(1)
        alone, together = right @ (priors / sizes)[given.classes]
        return float(alone), float(together)

    def _scores(self, by_view: list[Targets], rows: Rows) -> Floats:
        """Those pages by views by genres; zero where a page lacks the view."""
        has_view = self.training.has_view
        scores = np.zeros((len(rows), len(by_view), self.training.classes))
        for view, targets in enumerate(by_view):
            if (usable := has_view[targets.rows, view]).any():
                scores[:, view] = self.training.learners.ridges[view].scores(targets.only(usable), rows)
        return scores[:, :, :-1] * has_view[rows, :, None]

    def _fused(self, scores: Floats, without: int | None = None) -> Floats:
        weights = [view.usual_weight * (place != without) for place, view in enumerate(self.training.views)]
        fused = _SHARPNESS * np.array(weights) @ scores
        parents = self.training.parents
        return fused if parents is None else np.where(parents == NO_PARENT, fused, ABSENT)

    def _priors(self, scores: Floats, given: Targets) -> Floats:
        """The genres' shares of the unlabelled pages: those of the labelled, unless they clearly differ."""
        sizes = np.bincount(given.classes, minlength=self.training.classes)[:-1]
        labelled = sizes / sizes.sum()
        seen = softmax(1.5 * self._fused(scores), axis=1).mean(axis=0) * (sizes > 0)
        distance = ((seen - labelled) ** 2 / labelled.clip(1e-9)).sum()
        noise = 2.5 / sizes[sizes > 0].mean()  # few labels a genre skew the estimate by themselves
        return labelled + (seen / seen.sum() - labelled) * np.clip(distance / noise - 0.5, 0, 1)

    def _guesses(self, scores: Floats, view: int, priors: Floats, share: float) -> Targets:
        """The other views' surest pages, in proportion to the priors, so that no genre runs away."""
        logits = self._fused(scores, without=view)
        for _ in range(30):
            probabilities = softmax(logits, axis=1)
            logits += np.log((priors + 1e-9) / (probabilities.mean(axis=0) + 1e-9))
        best, sureness = probabilities.argmax(axis=1), probabilities.max(axis=1)
        ranked = np.argsort(-sureness, kind="stable")
        quotas = np.ceil(share * priors * len(best)).astype(int)
        chosen = np.concatenate([ranked[best[ranked] == genre][:quota] for genre, quota in enumerate(quotas)])
        weights = _GUESS_WEIGHT * sureness[chosen] * balancing_weights(best[chosen])
        indicators = np.eye(self.training.classes, dtype=np.float32)[best[chosen]]
        if (
            self.training.parents is not None
        ):  # the other genres of a page, as far as the other views see them
            others = np.delete(scores[chosen], view, axis=1)
            mean_scores = others.sum(axis=1) / others.any(axis=2).sum(axis=1).clip(1)[:, None]
            indicators[:, :-1] = np.maximum(indicators[:, :-1], mean_scores.clip(0, 1))
        return Targets(self.training.unlabelled[chosen], best[chosen], weights, indicators)
