"""The genre shares of some pages under one model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from genrebench.models.held_out import HeldOutPages
from genrebench.models.model import Model
from genrebench.shares.correction import DRAWS, corrected_chances
from genrebench.shares.error_model import ErrorModel, nearest_form
from genrebench.shares.opinions import Numbers, Opinions, chances_of_fitting

_EXCESS_DOUBT = (0.08, 0.28)  # from where the held-out pages are trusted less, to where not at all
_FOREIGN_CORRECTION = (0.15, 0.3)  # likewise, by the most that they would add to a share
_LEAST_BOUND = 0.002
_MOST_LIKELIHOODS = 5_000_000  # pages times classes; more would add time, and next to no precision


@dataclass(frozen=True)
class Estimate:
    """Each array has a column for each genre, and a last one for none."""

    pages: int  # that it rests on
    shares: Numbers
    rightly_labelled: Numbers  # the part of each share that has the genre's label
    draws: Numbers  # of what the shares among these very pages may be
    # How much lower and higher a share could lie for reasons that have no distribution.
    slack_below: Numbers
    slack_above: Numbers
    uncorrected: float  # how far it rests on the model's probabilities as they are

    @cached_property
    def variances(self) -> Numbers:
        return ((self.draws - self.shares) ** 2).mean(axis=0)

    def among(self, pages: int) -> "Estimate":
        """As shares of so many pages. The others could not be judged, and may be of any genre or none."""
        judged = self.pages / pages
        return Estimate(
            pages=pages,
            shares=self.shares * judged,
            rightly_labelled=self.rightly_labelled * judged,
            draws=self.draws * judged,
            slack_below=self.slack_below * judged,
            slack_above=self.slack_above * judged + 1 - judged,
            uncorrected=self.uncorrected * judged,
        )

    def intervals(self, random: Generator) -> Numbers:
        """At 95%, for whatever these pages are a random sample of. Genres by ends."""

        def quantile(draws: Numbers, level: float) -> Numbers:
            pages = self.pages * draws.clip(0, 1)
            return np.quantile(random.beta(pages + 0.5, self.pages - pages + 0.5), level, axis=0)

        low = np.minimum(quantile(self.draws - self.slack_below, 0.025), self.shares)
        high = np.maximum(quantile(self.draws + self.slack_above, 0.975), self.shares)
        half_a_page = 0.5 / self.pages
        return np.column_stack(
            (np.where(low < half_a_page, 0, low), np.where(high > 1 - half_a_page, 1, high))
        )


class _Part(NamedTuple):
    """An estimate for some of the pages, as numbers of pages."""

    pages: Numbers
    rightly_labelled: Numbers
    draws: Numbers
    slack_below: Numbers
    slack_above: Numbers
    uncorrected: float = 0


class Estimator:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._error_models: dict[int, ErrorModel] = {}

    def estimate(self, opinions: Opinions, same_site: float, random: Generator) -> Estimate:
        """Among the pages that the model can judge, of which there are some. They come in random order."""
        judged = opinions.only(~opinions.is_unjudged)
        with_content = judged.only(~judged.is_contentless)
        parts = [_contentless(judged)]
        if held_out := self.model.scorer.held_out:
            for form, alike in _by_nearest_form(with_content, held_out):
                if form not in self._error_models:
                    self._error_models[form] = ErrorModel.learn(
                        held_out, form, self.model.palette.multi_label
                    )
                parts.append(_corrected(alike, self._error_models[form], same_site, random))
        else:
            parts.append(_at_face_value(with_content))
        totals = (np.sum(field, axis=0) / judged.pages for field in zip(*parts, strict=True))
        return Estimate(judged.pages, *(total.clip(0, 1) for total in totals))


def _by_nearest_form(opinions: Opinions, held_out: HeldOutPages) -> Iterator[tuple[int, Opinions]]:
    """The pages that each form of held-out page stands for, with the foreign ones apart."""
    forms, places = np.unique(opinions.forms, return_inverse=True)
    nearest = np.array([nearest_form(form, held_out.forms) for form in forms.tolist()], int)[places]
    for form in np.unique(nearest).tolist():
        for is_of_kind in (~opinions.is_foreign, opinions.is_foreign):
            if (chosen := is_of_kind & (nearest == form)).any():
                yield form, opinions.only(chosen)


def _contentless(opinions: Opinions) -> _Part:
    """An error page has no genre."""
    nothing = np.zeros(opinions.probabilities.shape[1] + 1)
    pages = np.append(nothing[:-1], opinions.is_contentless.sum())
    return _Part(
        pages=pages,
        rightly_labelled=nothing,
        draws=np.tile(pages, (DRAWS, 1)),
        slack_below=nothing,
        slack_above=nothing,
    )


def _corrected(opinions: Opinions, errors: ErrorModel, same_site: float, random: Generator) -> _Part:
    used = opinions.only(slice(_MOST_LIKELIHOODS // len(errors.sets)))
    likelihoods = errors.likelihoods(used.probabilities, used.confidence)
    # A model that has met no page of no genre cannot tell one from a page that is merely unusual.
    is_guessing = not errors.knows_no_genre
    own_guess = 1 - float(chances_of_fitting(used.probabilities, used.confidence).mean())
    most_of_none = max(own_guess, _LEAST_BOUND) if is_guessing else 1
    chances, draws = corrected_chances(
        errors, likelihoods, most_of_none=most_of_none, same_site=same_site, random=random
    )
    in_doubt = chances[:, -1] * is_guessing * opinions.pages / used.pages
    corrected = _Part(
        pages=chances.mean(axis=0) * opinions.pages,
        rightly_labelled=np.append((chances[:, :-1] * used.labels).mean(axis=0), 0) * opinions.pages,
        draws=draws * opinions.pages,
        slack_below=np.append(np.zeros(used.labels.shape[1]), in_doubt.sum()),
        slack_above=np.append(in_doubt @ used.probabilities, 0),
    )
    # Correcting by errors that do not hold would put all the odd pages into the vaguest genre.
    excess = errors.excess_doubt(used.probabilities, chances.mean(axis=0))
    distrust, face_value = np.interp(excess, _EXCESS_DOUBT, (0, 1)), _at_face_value(opinions)
    if opinions.is_foreign.all():  # the errors were measured in other languages
        largest_gain = (corrected.pages - face_value.pages)[:-1].max() / opinions.pages
        distrust = max(distrust, np.interp(largest_gain, _FOREIGN_CORRECTION, (0, 1)))
    pairs: Iterable[tuple[Any, Any]] = zip(corrected, face_value, strict=True)
    return _Part._make((1 - distrust) * own + distrust * plain for own, plain in pairs)


def _at_face_value(opinions: Opinions) -> _Part:
    """For a model whose errors are unknown. All the mistakes that it expects may fall on any one genre."""
    fit = chances_of_fitting(opinions.probabilities, opinions.confidence)[:, None]
    chances, doubt = opinions.probabilities * fit, 1 - opinions.confidence[:, None]
    pages = np.append(chances.sum(axis=0, dtype=float), (1 - fit).sum(dtype=float))
    least = np.append(opinions.best_labels.sum(axis=0) - doubt.sum(), 0).clip(0)
    most = np.append(np.where(opinions.best_labels, 1, np.maximum(chances, doubt)).sum(axis=0), doubt.sum())
    return _Part(
        pages=pages,
        rightly_labelled=np.append((chances * opinions.labels).sum(axis=0), 0),
        draws=np.tile(pages, (DRAWS, 1)),
        slack_below=(pages - least).clip(0),
        slack_above=(most - pages).clip(0),
        uncorrected=opinions.pages,
    )
