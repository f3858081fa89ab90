"""One row of predictions for each page and model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.document.document import Document, parse
from genrebench.document.language import UNKNOWN
from genrebench.document.quality import defect_of
from genrebench.io.files import StrPath
from genrebench.io.tables import Row
from genrebench.models.model import SHIPPED, Model, load_model
from genrebench.models.scorer import Judgement
from genrebench.models.thresholds import threshold_for_precision

if TYPE_CHECKING:
    import pyarrow as pa

_DIGITS = 6


class Predictor:
    """Applies models to pages, with one parse a page and one encoding for models that can share it."""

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
        self.thresholds = [
            model.threshold if precision is None else threshold_for_precision(model, precision, verdicts)
            for model in self.models
        ]

    def rows(self, page: Page) -> list[Row]:
        """Raises `UnreadablePage` for a page that cannot be parsed."""
        document = parse(page)
        defect = defect_of(document)
        if defect == "empty" and not document.text and not document.title:
            return self.unreadable(page, defect)
        rows, shared = [], {}
        for model, threshold in zip(self.models, self.thresholds, strict=True):
            key = (model.mask, model.scorer.method)
            if key not in shared:
                masked = document.masked(model.mask)
                shared[key] = masked, model.scorer.encode(masked)
            masked, encoded = shared[key]
            judgement = model.scorer.judge([encoded])
            row = self._row(page, model) | _opinion(model, judgement)
            row["language"] = masked.language
            row["reason"] = defect or _reason_to_abstain(model, judgement, masked.language, threshold)
            row["label"] = None if row["reason"] else row["best"]
            if self.explain:
                row["explanation"] = _explanation(model, judgement, masked)
            rows.append(row)
        return rows

    def unreadable(self, page: Page, reason: str) -> list[Row]:
        return [self._row(page, model) | {"reason": reason} for model in self.models]

    def schema(self) -> "pa.Schema":
        import pyarrow as pa

        vote = pa.struct({"view": pa.string(), "vote": pa.string(), "cues": pa.list_(pa.string())})
        types = {
            "confidence": pa.float64(),
            "votes": pa.int64(),
            "probabilities": pa.map_(pa.string(), pa.float64()),
            "offset": pa.int64(),
            "explanation": pa.list_(vote),
        }
        return pa.schema({name: types.get(name, pa.string()) for name in self._row(Page(""), self.models[0])})

    def _row(self, page: Page, model: Model) -> Row:
        row: Row = {"id": page.id, "url": page.url, "palette": model.palette.name}
        row |= dict.fromkeys(("best", "confidence", "votes", "label", "reason", "probabilities", "language"))
        row |= {"model": model.digest, "file": page.file, "offset": page.offset, "record_id": page.record_id}
        return row | {"explanation": None} if self.explain else row


def _opinion(model: Model, judgement: Judgement) -> Row:
    genres, probabilities = model.palette.names, judgement.probabilities[0]
    best = int(probabilities.argmax())
    return {
        "best": genres[best],
        "confidence": round(float(judgement.confidence[0]), _DIGITS),
        "votes": judgement.view_votes[0].tolist().count(best),
        "probabilities": dict(zip(genres, probabilities.round(_DIGITS).tolist(), strict=True)),
    }


def _reason_to_abstain(model: Model, judgement: Judgement, language: str, threshold: float) -> str | None:
    if model.languages and language != UNKNOWN and language not in model.languages:
        return "unknown_language"
    if judgement.reasons[0]:
        return judgement.reasons[0]
    return "low_confidence" if round(float(judgement.confidence[0]), _DIGITS) < threshold else None


def _explanation(model: Model, judgement: Judgement, document: Document) -> list[Row]:
    votes = enumerate(zip(model.scorer.views, judgement.view_votes[0].tolist(), strict=True))
    return [
        {"view": view, "vote": model.palette.names[genre], "cues": model.scorer.cues(document, place, genre)}
        for place, (view, genre) in votes
        if genre >= 0
    ]
