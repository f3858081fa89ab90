"""Find the labels that verdicts speak of, as the predictions pass."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from genrebench.io.readers.judged_pages import JudgedPages, PageKeys
from genrebench.io.readers.verdicts import Verdict, settled
from genrebench.models.predictions import PredictionBatch
from genrebench.shares.sample import Groups


class _Label(NamedTuple):
    model: int
    palette: str
    genre: str
    group: str | None


class FoundVerdict(NamedTuple):
    model: int  # its place among those applied
    group: str | None
    verdict: Verdict  # with its label filled in


class JudgedLabels:
    """Only an audit's random sample counts, and only where the page still gets the label that was judged."""

    def __init__(self, verdicts: Sequence[Verdict]) -> None:
        self._verdicts = [v for v in settled(verdicts) if v.queue == "sample" and v.verdict != "unsure"]
        self._pages = JudgedPages[_Label](self._verdicts)
        self._ids, self._urls = {v.id for v in self._verdicts}, {v.url for v in self._verdicts if v.url}

    def look_through(self, batch: PredictionBatch, groups: Groups) -> None:
        for place, (id, url) in enumerate(zip(batch.ids, batch.urls, strict=True)):
            if id in self._ids or url in self._urls:
                for model, columns in enumerate(batch.by_model):
                    for genre in compress(columns.genres, columns.label_set("labels")[place]):
                        self._pages.add(
                            PageKeys(id, url), _Label(model, columns.palette, genre, groups[place])
                        )

    def found(self) -> list[FoundVerdict]:
        found = []
        for verdict in self._verdicts:
            labels = [label for label in dict.fromkeys(self._pages.of(verdict)) if _speaks_of(verdict, label)]
            if len({label.genre for label in labels}) == 1:  # a bare id may leave open which is meant
                found += [
                    FoundVerdict(each.model, each.group, replace(verdict, label=each.genre))
                    for each in labels
                ]
        return found


def _speaks_of(verdict: Verdict, label: _Label) -> bool:
    """Palettes share names of genres, such as `article`, without meaning the same."""
    return verdict.palette in (None, label.palette) and verdict.covers(label.palette, label.genre)
