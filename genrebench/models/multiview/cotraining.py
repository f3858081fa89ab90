"""Co-training: round by round, each view learns the unlabelled pages that the others are surest of."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from genrebench.core.progress import track
from genrebench.models.folds import make_folds
from genrebench.models.multiview.calibration import USUAL_VIEW_WEIGHTS
from genrebench.models.multiview.ridge import Lesson, Rows, balancing_weights, quick_scores
from genrebench.models.multiview.similarity import PageSet
from genrebench.models.scorer import Floats

_ROUNDS = 5
_GUARD_FOLDS = 4
_GUESS_WEIGHT = 0.15  # of a guessed label beside a given one
_SHARPNESS = 2.0


@dataclass(frozen=True)
class CoTraining:
    pages: PageSet
    has_view: NDArray[np.bool_]  # pages by views
    unlabelled: Rows
    width: int  # the genres, and "none of these"

    def lessons(self, given: Lesson) -> list[Lesson]:
        """For each view, the given labels and the guesses of the other views."""
        lessons = [given] * self.has_view.shape[1]
        scores = self._scores(lessons)
        priors = self._priors(scores, given)
        for finished in range(_ROUNDS):
            if finished:
                scores = self._scores(lessons)
            share = (finished + 1) / _ROUNDS
            lessons = [given + self._guesses(scores, view, priors, share) for view in range(len(lessons))]
        return lessons

    def compare(self, given: Lesson, sites: Rows, seed: int) -> tuple[float, float]:
        """Cross-validated accuracy without and with co-training, for the unlabelled pages' mix of genres."""
        views = self.has_view.shape[1]
        right = np.zeros((2, len(given.rows)))
        folds = list(make_folds(given.classes, sites[given.rows], _GUARD_FOLDS, seed))
        for train, test in track(folds, "Testing co-training"):
            known = given.only(train)
            for place, lessons in enumerate(([known] * views, self.lessons(known))):
                fused = self._fused(self._scores(lessons), given.rows[test])
                right[place, test] = fused.argmax(axis=1) == given.classes[test]
        priors = np.append(self._priors(self._scores([given] * views), given), 0)
        weights = (priors / np.bincount(given.classes, minlength=self.width).clip(1))[given.classes]
        alone, together = right @ weights
        return float(alone), float(together)

    def _scores(self, lessons: list[Lesson]) -> Floats:
        """Pages by views by genres; zero where a page lacks the view."""
        scores = np.zeros((*self.has_view.shape, self.width))
        for view, lesson in enumerate(lessons):
            if (usable := self.has_view[lesson.rows, view]).any():
                scores[:, view] = quick_scores(self.pages.products(view), lesson.only(usable), self.width)
        return scores[:, :, :-1] * self.has_view[:, :, None]

    def _fused(self, scores: Floats, rows: Rows, without: int | None = None) -> Floats:
        weights = USUAL_VIEW_WEIGHTS * (np.arange(len(USUAL_VIEW_WEIGHTS)) != without)
        return _SHARPNESS * np.einsum("v,pvc->pc", weights, scores[rows])

    def _priors(self, scores: Floats, given: Lesson) -> Floats:
        """The genres' shares of the unlabelled pages: those of the labelled, unless they clearly differ."""
        sizes = np.bincount(given.classes, minlength=self.width)[:-1]
        labelled = sizes / sizes.sum()
        seen = softmax(1.5 * self._fused(scores, self.unlabelled), axis=1).mean(axis=0) * (sizes > 0)
        distance = ((seen - labelled) ** 2 / labelled.clip(1e-9)).sum()
        noise = 2.5 / sizes[sizes > 0].mean()  # few labels a genre skew the estimate by themselves
        return labelled + (seen / seen.sum() - labelled) * np.clip(distance / noise - 0.5, 0, 1)

    def _guesses(self, scores: Floats, pupil: int, priors: Floats, share: float) -> Lesson:
        """The surest pages of each genre, in proportion to the priors, so that no genre runs away."""
        logits = self._fused(scores, self.unlabelled, without=pupil)
        for _ in range(30):
            probabilities = softmax(logits, axis=1)
            logits += np.log((priors + 1e-9) / (probabilities.mean(axis=0) + 1e-9))
        best, sureness = probabilities.argmax(axis=1), probabilities.max(axis=1)
        ranked = np.argsort(-sureness, kind="stable")
        quotas = np.ceil(share * priors * len(best)).astype(int)
        chosen = np.concatenate([ranked[best[ranked] == genre][:quota] for genre, quota in enumerate(quotas)])
        weights = _GUESS_WEIGHT * sureness[chosen] * balancing_weights(best[chosen])
        return Lesson(self.unlabelled[chosen], best[chosen], weights)
