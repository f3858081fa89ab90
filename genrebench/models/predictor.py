"""Apply models to a batch of pages."""

from collections.abc import Sequence

import numpy as np

from genrebench.core.errors import InputError
from genrebench.core.page_batch import PageBatch
from genrebench.document.batch import Documents, parse_batch
from genrebench.document.language import are_foreign
from genrebench.document.quality import defects_of
from genrebench.encoders.encoder import Features, View, encode
from genrebench.io.files import StrPath
from genrebench.io.tables import Row
from genrebench.models.model import SHIPPED, Model, load_model
from genrebench.models.predictions import ModelColumns, PredictionBatch
from genrebench.models.scorer import FOREIGN, Judgement, sure_labels
from genrebench.models.thresholds import thresholds_by_form

_DIGITS = 6


class Predictor:
    """A page is parsed once, and encoded once for each mask and encoder that the models use."""

    def __init__(
        self,
        models: Sequence[StrPath | Model] = SHIPPED,
        precision: float | None = None,
        explain: bool = False,
        verdicts: StrPath | None = None,
    ) -> None:
        if verdicts and precision is None:
            raise InputError(
                "Verdicts serve to pick a threshold; add the precision to aim at, as in --precision 0.9."
            )
        self.models = [load_model(model) for model in models or SHIPPED]
        self.explain = explain
        self.thresholds = [thresholds_by_form(model, precision, verdicts) for model in self.models]

    def __call__(self, batch: PageBatch) -> PredictionBatch:
        for model in self.models:
            model.check_knowledge()  # it may have been sent here from another installation
        batch = batch.in_utf8()
        documents, problems = parse_batch(batch)
        defects = defects_of(documents) | problems
        sizes = documents.outlines.sizes("text")
        blank = [
            place
            for place, defect in defects.items()
            if place in problems or (defect == "empty" and not sizes[place])
        ]
        by_mask = {}
        for mask in {model.mask for model in self.models}:
            views = [view for model in self.models if model.mask == mask for view in model.scorer.views]
            by_mask[mask] = (masked := documents.masked(mask)), encode(masked, views)
        columns = [
            self._apply(model, thresholds, *by_mask[model.mask]).overruled(defects, blank)
            for model, thresholds in zip(self.models, self.thresholds, strict=True)
        ]
        fingerprints = batch.fingerprints()
        for model, own in zip(self.models, columns, strict=True):
            if model.trained_pages:
                own.in_training[:] = model.trained_pages.include(fingerprints)
        return PredictionBatch.of(batch, fingerprints, columns, self.explain)

    @property
    def views(self) -> list[View]:
        return [view for model in self.models for view in model.scorer.views]

    def unreadable(self, batch: PageBatch, reason: str) -> PredictionBatch:
        """The predictions for pages that could not be handled."""
        places = range(len(batch))
        columns = [
            ModelColumns.blank(model, len(batch)).overruled(dict.fromkeys(places, reason), places)
            for model in self.models
        ]
        return PredictionBatch.of(batch, [None] * len(batch), columns, self.explain)

    def _apply(
        self, model: Model, thresholds: list[float], documents: Documents, features: Features
    ) -> ModelColumns:
        judgement, columns = model.scorer.judge(features), ModelColumns.blank(model, len(documents))
        columns.best[:], columns.votes[:] = judgement.best, judgement.votes
        columns.confidence[:] = judgement.confidence.round(_DIGITS)
        columns.probabilities[:] = judgement.probabilities.round(_DIGITS)
        columns.best_labels[:] = columns.sure_labels[:] = judgement.best_labels
        columns.languages[:] = features.languages
        forms = features.forms + FOREIGN * are_foreign(features.languages, model.languages)
        columns.forms[:] = forms
        threshold = np.take(thresholds, forms)
        if model.palette.multi_label:
            columns.sure_labels[:] = sure_labels(
                judgement.best_labels, judgement.probabilities, columns.confidence, threshold
            )
        # Each reason overrules those before it.
        columns.reasons[columns.confidence < threshold] = "low_confidence"
        columns.reasons[judgement.abstains] = model.scorer.reason_to_abstain
        is_unknown = are_foreign(features.languages, model.languages + model.other_languages)
        columns.reasons[is_unknown] = "unknown_language"
        if self.explain:
            for place in range(len(documents)):
                columns.explanations[place] = _explanation(model, judgement, documents, features, place)
        return columns


def _explanation(
    model: Model, judgement: Judgement, documents: Documents, features: Features, place: int
) -> list[Row]:
    document, own_features = documents[place], features[[place]]
    return [
        {
            "view": model.scorer.voters[voter],
            "vote": model.palette.names[genre],
            "cues": model.scorer.cues(document, own_features, voter, genre),
        }
        for voter, genre in enumerate(judgement.view_votes[place].tolist())
        if genre >= 0
    ]
