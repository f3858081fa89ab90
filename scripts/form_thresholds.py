"""Give a shipped model a confidence and a threshold that hold for each form of page."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from benchmarks.page_forms import FORMS
from benchmarks.web_shares import FORMAT_SHARES
from genrebench.encoders.encoder import NO_ADDRESS, NO_MARKUP
from genrebench.models.held_out import HeldOutPages
from genrebench.models.model import Model
from genrebench.models.multiview.scorer import MultiViewScorer
from genrebench.models.precision import FormThreshold, PrecisionCurve
from genrebench.models.scorer import FOREIGN, Floats
from genrebench.models.thresholds import ABOVE_ALL
from scripts.fitting import fit_weights
from scripts.held_out_forms import Opinions
from scripts.model_data import CRAWL

_PENALTY = 3e-4
_LEAST_PAGES = 100
_LEAST_THRESHOLD = 0.5
_MOST_FOREIGN_PRECISION = 0.89
# The crawl's foreign pages were gathered for their forms. Those of no genre count as in a usual crawl.
_FOREIGN_WEIGHT_OF_NO_GENRE = 0.2


def with_thresholds(model: Model, opinions: Opinions, home: str, aimed_precision: float) -> Model:
    scorer = model.scorer
    assert isinstance(scorer, MultiViewScorer)
    fusions, thresholds, figures = [], {}, {}
    for form, fusion in enumerate(scorer.fusions):
        pages = _like_those_to_come(opinions, form, home)
        shares = _shares(pages, scorer.genres if model.palette.name == "formats" else None, form)
        weights = fit_weights(pages.evidence, pages.chances, pages.right, shares, _PENALTY)
        confidence = pages.chances * expit(pages.evidence @ weights)
        aim = min(aimed_precision, _MOST_FOREIGN_PRECISION) if form & FOREIGN else aimed_precision
        curve = PrecisionCurve.measure(confidence, pages.right, shares)
        threshold = max(_safe_threshold(curve, len(pages), aim), _LEAST_THRESHOLD)
        fusions.append(fusion._replace(fit_weights=weights))
        thresholds[form] = FormThreshold(threshold, curve)
        figures[form] = _figures(pages, shares, confidence >= threshold) | {"threshold": threshold}

    scorer = replace(scorer, fusions=fusions)
    own = opinions.only(opinions.corpora == home)
    usual_form = int(own.forms.min())
    scorer.threshold, scorer.curve = thresholds[usual_form].threshold, thresholds[usual_form].curve
    scorer.held_out = _held_out_pages(opinions, scorer)
    named = dict(FORMS)
    named |= {
        f"{name}, in other languages": form + FOREIGN
        for name, form in FORMS.items()
        if form + FOREIGN in opinions.forms and scorer.judges_foreign_pages
    }
    scores: dict[str, Any] = {"forms": {name: figures[form] for name, form in named.items()}}
    scores["home"] = {
        name: _home_figures(own.only(own.forms == form), model)
        for name, form in named.items()
        if (own.forms == form).sum() >= _LEAST_PAGES
    }
    return replace(model, scorer=scorer, form_thresholds=thresholds, scores=scores)


def _safe_threshold(curve: PrecisionCurve, pages: int, aim: float) -> float:
    """The lowest at which precision is a standard error above the aim. A few dozen labels can be lucky."""
    labels = np.array(curve.coverages) * pages
    is_safe = np.array(curve.precisions) - np.sqrt(aim * (1 - aim) / labels) >= aim
    return float(np.array(curve.thresholds)[is_safe].min(initial=ABOVE_ALL))


def _like_those_to_come(opinions: Opinions, form: int, home: str) -> Opinions:
    """The pages in that form, or else in the nearest. A palette that learns from the crawl goes by it."""
    learns_crawl = (opinions.forms[opinions.corpora != home] & NO_MARKUP).any()
    usable = (opinions.corpora == CRAWL) | ~learns_crawl
    for nearest in (form, form ^ NO_ADDRESS, form | NO_MARKUP | NO_ADDRESS):
        if (chosen := usable & (opinions.forms == nearest)).sum() >= _LEAST_PAGES:
            return opinions.only(chosen)
    raise ValueError(f"Too few pages have the form {form}.")


def _shares(pages: Opinions, formats: tuple[str, ...] | None, form: int) -> Floats:
    shares = np.ones(len(pages))
    if formats and form & NO_MARKUP:
        shares = web_share_weights(pages, formats)
    elif form & FOREIGN:
        shares[pages.first_genres < 0] = _FOREIGN_WEIGHT_OF_NO_GENRE
    return shares / shares.sum()


def web_share_weights(pages: Opinions, formats: tuple[str, ...]) -> Floats:
    sizes = np.bincount(pages.first_genres, minlength=len(formats)).clip(1)
    return (np.array([FORMAT_SHARES[name] for name in formats]) / sizes)[pages.first_genres]


def _figures(pages: Opinions, shares: Floats, is_labelled: np.ndarray) -> dict[str, float]:
    labelled = float(shares @ is_labelled)
    precision = float(shares @ (is_labelled & pages.right)) / max(labelled, 1e-9)
    return {"pages": len(pages), "precision": precision, "labelled": labelled}


def _home_figures(pages: Opinions, model: Model) -> dict[str, float]:
    figures = {"accuracy": float(pages.right.mean())}
    if model.palette.name == "formats":
        weights = web_share_weights(pages, model.palette.names)
        figures["accuracy in the web's shares"] = float(np.average(pages.right, weights=weights))
    if model.palette.multi_label:
        names, sizes = np.unique(pages.languages, return_counts=True)
        figures["micro-F1"] = pages.micro_f1
        figures |= {
            f"micro-F1 in {name}": pages.only(pages.languages == name).micro_f1
            for name in names[sizes >= _LEAST_PAGES]
        }
    return figures


def _held_out_pages(opinions: Opinions, scorer: MultiViewScorer) -> HeldOutPages:
    """Of two acceptable genres, the truth is the one that the model gave."""
    known = opinions.only(opinions.forms < len(scorer.fusions))
    truth = known.acceptable
    if scorer.parents is None:
        genres = np.where(known.right, known.probabilities.argmax(axis=1), known.first_genres)
        truth = genres[:, None] == np.arange(len(scorer.genres))
    weights = np.array([fusion.fit_weights for fusion in scorer.fusions])[known.forms]
    confidence = known.chances * expit((known.evidence * weights).sum(axis=1))
    return HeldOutPages(truth, known.probabilities, confidence, known.forms).sample()
