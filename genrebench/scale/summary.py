"""What each palette made of the pages."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from genrebench.io.tables import Row
from genrebench.models.predictions import PredictionBatch

COUNTED_COLUMNS = ("palette", "model", "label", "reason")


@dataclass(frozen=True)
class PaletteSummary:
    palette: str
    model: str  # its digest
    pages: int
    labelled: int
    coverage: float  # the share of pages with a label
    genres: dict[str, int]
    reasons: dict[str, int]  # why the other pages have no label


class Tally:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str, str | None, str | None]] = Counter()

    def add(self, row: Row, times: int) -> None:
        self._counts[row["palette"], row["model"], row["label"], row["reason"]] += times

    def passing(self, batches: Iterable[PredictionBatch]) -> Iterator[PredictionBatch]:
        for batch in batches:
            for columns in batch.by_model:
                for (label, reason), times in columns.outcomes().items():
                    self._counts[columns.palette, columns.digest, label, reason] += times
            yield batch

    def summary(self, palette: str, model: str) -> PaletteSummary:
        genres, reasons = Counter[str](), Counter[str]()
        for (its_palette, its_model, label, reason), count in self._counts.items():
            if (its_palette, its_model) == (palette, model):
                (reasons if label is None else genres)[str(reason) if label is None else label] += count
        labelled, pages = genres.total(), genres.total() + reasons.total()
        coverage = labelled / pages if pages else 0.0
        return PaletteSummary(
            palette,
            model,
            pages=pages,
            labelled=labelled,
            coverage=coverage,
            genres=_by_count(genres),
            reasons=_by_count(reasons),
        )


def _by_count(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
