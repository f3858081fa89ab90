"""From labelled pages to a scorer: fit each view, and fuse them."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.palette import Palette
from genrebench.core.progress import track
from genrebench.document.language import UNKNOWN, main_languages
from genrebench.encoders.encoder import FORMS
from genrebench.encoders.weights import to_roots
from genrebench.models.common_form import have_enough
from genrebench.models.estimator import OUTSIDE, Examples
from genrebench.models.multiview.calibration import HeldOut, gains_for_rare_genres, learn_fusion
from genrebench.models.multiview.fusion import NO_PARENT, Fusion
from genrebench.models.multiview.learners import Learners
from genrebench.models.multiview.neighbours import Neighbours
from genrebench.models.multiview.ridge import STAYS, HoldOut, Rows, Targets, ViewModel, balancing_weights
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.scorer import Floats

LEAST_SITES = 3
# What a model does in new languages shows on so many pages, of so many languages that are left out in turn.
_LEAST_FOREIGN_PAGES, _LEAST_FOREIGN_LANGUAGES = 100, 3
_LEAST_FOREIGN_ACCURACY = 0.8  # on the surer half of them


class Fitted(NamedTuple):
    scorer: MultiViewScorer
    # The held-out pages of the commonest form, on which the scorer is measured.
    form: int
    held_out: HeldOut


class Training:
    """The `learners` hold the examples, and after them any unlabelled pages."""

    def __init__(self, examples: Examples, learners: Learners) -> None:
        self.learners, self.views, features = learners, learners.views, learners.features
        self.genres, self.parents = examples.palette.names, _parents_in(examples.palette)
        self.classes = len(self.genres) + 1
        is_outside = examples.labels == OUTSIDE
        classes = np.where(is_outside, len(self.genres), examples.labels)
        indicators = np.column_stack((examples.memberships, is_outside)).astype(np.float32)
        weights = balancing_weights(classes) if self.parents is None else np.ones(len(classes))
        self.given = Targets(np.arange(len(classes)), classes, weights, indicators)
        self.unlabelled = np.arange(len(classes), len(features))
        self.languages = main_languages(examples.features.languages)
        self.hold_out = HoldOut(
            sites=_groups_to_hold_out(examples.sites, classes, len(features)),
            classes=classes,
            languages=_languages_to_hold_out(features.languages, len(classes)),
        )
        has_view = np.column_stack([features.has(view) for view in self.views])
        # A view that some genre mostly lacks would only teach how the pages were stored.
        self.is_learnt = have_enough(has_view[self.given.rows], examples.memberships).all(axis=0)
        self.has_view = has_view & self.is_learnt

    def fit(self, targets_by_view: list[Targets] | None = None) -> Fitted:
        models = {}
        scores = np.zeros((2, *self.has_view.shape, self.classes), np.float32)
        scored = np.zeros_like(self.has_view)
        for view in track(np.flatnonzero(self.is_learnt).tolist(), "Fitting the views"):
            targets = targets_by_view[view] if targets_by_view else self.given
            model = self.learners.fit(view, targets.only(self.has_view[targets.rows, view]), self.hold_out)
            scores[:, model.held_out_rows, view] = model.without_site, model.without_language
            scored[model.held_out_rows, view] = True
            models[view] = model
        known = self.given.only(np.flatnonzero(scored[self.given.rows].any(axis=1)))
        held_out, foreign = (
            HeldOut(known.rows, known.classes, known.indicators, each[known.rows].astype(float))
            for each in scores
        )
        forms = self.learners.features.forms[known.rows]
        form = int(np.bincount(forms).argmax())
        is_typical = (forms == form) & scored[known.rows][:, self._usual_weights(form) > 0].all(axis=1)
        gains = np.ones(self.classes)
        if self.parents is None:
            gains = gains_for_rare_genres(held_out.only(is_typical), self._usual_weights(form))
        held_out.scores[:] *= gains
        foreign.scores[:] *= gains
        foreign = foreign.only(self.hold_out.languages[foreign.rows] != STAYS)
        fusions = self._fusions(held_out, scored) + self._foreign_fusions(foreign, scored)
        return Fitted(self._scorer(models, gains, fusions), form, held_out.only(is_typical))

    def _scorer(self, models: dict[int, ViewModel], gains: Floats, fusions: list[Fusion]) -> MultiViewScorer:
        weights = [np.zeros((view.linear_width, self.classes), np.int8) for view in self.views]
        units, intercepts = np.zeros(len(self.views)), np.zeros((len(self.views), self.classes))
        neighbours = {}
        for place, model in models.items():
            np.multiply(model.weights, gains, out=model.weights)
            intercepts[place] = model.intercepts * gains
            if model.landmarks is None:
                weights[place], units[place] = to_roots(model.weights)
            else:
                neighbours[self.views[place]] = Neighbours(
                    model.landmarks.astype(np.int8), model.weights.copy()
                )
        return MultiViewScorer(
            genres=self.genres,
            views=self.views,
            weights=np.concatenate(weights),
            units=units,
            intercepts=intercepts,
            fusions=fusions,
            languages=self.languages,
            parents=self.parents,
            scalings=self.learners.scalings,
            neighbours=neighbours,
        )

    def fusion(self, held_out: HeldOut, form: int) -> Fusion:
        has_examples = self.given.indicators.sum(axis=0) > 0
        return learn_fusion(held_out, self._usual_weights(form), has_examples, self.parents is not None)

    def _fusions(self, held_out: HeldOut, scored: NDArray[np.bool_]) -> list[Fusion]:
        learnt: dict[bytes, Fusion] = {}
        fusions = []
        for form in range(FORMS):
            counted = self._usual_weights(form) > 0
            if counted.tobytes() not in learnt:
                has_all = scored[held_out.rows][:, counted].all(axis=1)
                learnt[counted.tobytes()] = self.fusion(held_out.only(np.flatnonzero(has_all)), form)
            fusions.append(learnt[counted.tobytes()])
        return fusions

    def _foreign_fusions(self, foreign: HeldOut, scored: NDArray[np.bool_]) -> list[Fusion]:
        """For languages that the model has not seen; none, unless it does well on those that are left out."""
        if not len(foreign.rows):
            return []
        fusions, forms = self._fusions(foreign, scored), self.learners.features.forms[foreign.rows]
        form = int(np.bincount(forms).argmax())
        tested = foreign.only(forms == form)
        posterior = fusions[form].posterior(tested.scores, self.parents)
        right = tested.indicators[np.arange(len(tested.rows)), posterior.probabilities.argmax(axis=1)]
        is_of_a_genre = tested.classes < len(self.genres)
        if not is_of_a_genre.any():
            return []
        surer = is_of_a_genre & (posterior.confidence >= np.median(posterior.confidence[is_of_a_genre]))
        return fusions if right[surer].mean() >= _LEAST_FOREIGN_ACCURACY else []

    def _usual_weights(self, form: int) -> Floats:
        """By view, with zero for one that does not count. The fewer the views, the more each weighs."""
        usual = np.array([view.usual_weight for view in self.views])
        counted = self.is_learnt & np.array([form & view.absent_in == 0 for view in self.views])
        return counted * usual * np.sqrt(usual.sum() / usual[counted].sum())


def _parents_in(palette: Palette) -> NDArray[np.intp] | None:
    if not palette.multi_label:
        return None
    places = {name: place for place, name in enumerate(palette.names)}
    return np.array(
        [places.get(palette.parents.get(name, ""), NO_PARENT) for name in palette.names], np.int64
    )


def _groups_to_hold_out(sites: np.ndarray, classes: Rows, pages: int) -> Rows:
    """Sites, but single pages where a genre has too few sites to learn anything without one."""
    numbered = np.unique(sites, return_inverse=True)[1]
    sites_of_class = np.bincount(np.unique(np.column_stack((classes, numbered)), axis=0)[:, 0])
    groups = np.arange(pages) + len(numbered)
    by_site = np.flatnonzero(sites_of_class[classes] >= LEAST_SITES)
    groups[by_site] = numbered[by_site]
    return groups


def _languages_to_hold_out(languages: NDArray[np.object_], labelled: int) -> Rows:
    """All but the commonest, numbered by size; or none, if they are too few to tell anything."""
    sizes = Counter(language for language in languages[:labelled].tolist() if language != UNKNOWN)
    others = sorted(sizes, key=lambda language: (-sizes[language], language))[1:]
    if len(others) < _LEAST_FOREIGN_LANGUAGES or sum(sizes[each] for each in others) < _LEAST_FOREIGN_PAGES:
        others = []
    numbers = {language: number for number, language in enumerate(others)}
    return np.array([numbers.get(language, STAYS) for language in languages.tolist()], np.intp)
