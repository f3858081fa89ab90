"""Where the labels that `select` goes by come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from genrebench.core.page_batch import PageBatch
from genrebench.core.palette import Palette
from genrebench.document.batch import parse_batch
from genrebench.encoders.encoder import View
from genrebench.models.predictor import Predictor


class Outcome(NamedTuple):
    """What is said of one page."""

    label: str | None = None
    labels: Sequence[str] = ()
    confidence: float | None = None
    language: str | None = None
    reason: str | None = None  # why there is no label


class Labeller(Protocol):
    @property
    def palette(self) -> Palette: ...

    @property
    def views(self) -> list[View]: ...

    @property
    def settings(self) -> object:
        """All that decides its outcomes."""

    def __call__(self, batch: PageBatch) -> list[Outcome]: ...


@dataclass(frozen=True)
class ModelLabeller:
    predictor: Predictor  # of one model

    @property
    def palette(self) -> Palette:
        return self.predictor.models[0].palette

    @property
    def views(self) -> list[View]:
        return list(self.predictor.models[0].scorer.views)

    @property
    def settings(self) -> object:
        return self.predictor.models[0].digest, self.predictor.thresholds

    def __call__(self, batch: PageBatch) -> list[Outcome]:
        (columns,) = self.predictor(batch).by_model
        return list(map(Outcome, *(columns.field(name).tolist() for name in Outcome._fields)))


def own_labels(batch: PageBatch) -> list[Outcome]:
    assert batch.rows
    return [
        Outcome(min(page.labels, default=None), sorted(page.labels)) for page in batch.rows.pages(batch.ids)
    ]


def with_languages(outcomes: list[Outcome], batch: PageBatch) -> list[Outcome]:
    """For labels that came without them."""
    places = [place for place, outcome in enumerate(outcomes) if not outcome.language]
    found = dict(zip(places, parse_batch(batch.take(places))[0].languages, strict=True)) if places else {}
    return [outcome._replace(language=found.get(at, outcome.language)) for at, outcome in enumerate(outcomes)]
