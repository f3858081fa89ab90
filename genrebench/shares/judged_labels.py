"""Find the labels that verdicts speak of, as the predictions pass."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from genrebench.core.matching import PageIndex, PageKey
from genrebench.ledger.annotations import Verdict
from genrebench.ledger.verdicts import settled
from genrebench.models.predictions import PredictionBatch
from genrebench.shares.sample import Groups


class _Label(NamedTuple):
    model: int
    palette: str
    genre: str
    group: str | None
    confidence: float


class FoundVerdict(NamedTuple):
    model: int  # its place among those applied
    group: str | None
    verdict: Verdict  # with its label filled in


class JudgedLabels:
    """Only an audit's random sample counts, and only where the page still gets the label that was judged."""

    def __init__(self, verdicts: Sequence[Verdict]) -> None:
        self._verdicts = [v for v in settled(verdicts) if v.queue == "sample" and v.verdict != "unsure"]
        keys = [verdict.key for verdict in self._verdicts]
        self._pages = PageIndex[_Label](keys)
        self._names = {name for key in keys for name in (key.id, key.url, *key.fingerprints) if name}

    def look_through(self, batch: PredictionBatch, groups: Groups) -> None:
        for place, names in enumerate(zip(batch.ids, batch.urls, batch.fingerprints, strict=True)):
            if self._names.isdisjoint(names):
                continue
            for model, columns in enumerate(batch.by_model):
                for genre in compress(columns.genres, columns.label_set("labels")[place]):
                    self._pages.add(
                        PageKey.of(*names),
                        _Label(
                            model, columns.palette, genre, groups[place], float(columns.confidence[place])
                        ),
                    )

    def found(self) -> list[FoundVerdict]:
        found = []
        for verdict in self._verdicts:
            labels = [
                label for label in dict.fromkeys(self._labels_of(verdict)) if _speaks_of(verdict, label)
            ]
            if len({label.genre for label in labels}) == 1:  # a bare id may leave open which is meant
                found += [
                    FoundVerdict(each.model, each.group, verdict.on_label(each.genre)) for each in labels
                ]
        return found

    def _labels_of(self, verdict: Verdict) -> list[_Label]:
        named = self._pages.find(PageKey(verdict.id, verdict.url)).items
        return self._pages.find(verdict.key).items or [
            each for each in named if verdict.vouches_for(each.confidence)
        ]


def _speaks_of(verdict: Verdict, label: _Label) -> bool:
    """Palettes share names of genres, such as `article`, without meaning the same."""
    return verdict.palette in (None, label.palette) and verdict.label in (None, label.genre)
