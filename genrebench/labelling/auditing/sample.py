"""One pass over labelled pages, which draws the sample and finds the pages that verdicts speak of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from genrebench.benchmark.evaluation.palettes import PaletteComparison, compare_palettes
from genrebench.core.sampling import AuditOrder, Reservoir
from genrebench.io.readers.judged_pages import JudgedPages, PageKeys
from genrebench.io.readers.predictions import Prediction
from genrebench.io.readers.verdicts import Answer, Verdict


@dataclass(frozen=True)
class Sample:
    rows: list[Prediction]  # the labels to judge, in the order shown
    comparison: PaletteComparison  # of all labels
    judged_pages: JudgedPages[Prediction]

    def population(self, palette: str | None, label: str | None) -> int:
        return sum(c.genres.get(label or "", 0) for c in self.comparison.palettes if c.palette == palette)

    def verdict_on(self, row: Prediction, answer: Answer) -> Verdict:
        return Verdict(
            row.id,
            answer,
            palette=row.palette,
            label=row.label,
            confidence=row.confidence,
            model=row.model,
            population=self.population(row.palette, row.label),
            url=row.url,
            content_sha256=row.content_sha256,
        )


def draw_sample(
    rows: Iterable[Prediction], verdicts: Iterable[Verdict] = (), *, per_genre: int, seed: int = 0
) -> Sample:
    """Sample each label of each palette.

    The sample does not depend on the order of the rows, and a larger one holds every smaller one.
    """
    order = AuditOrder(seed)
    strata = defaultdict[tuple[str, str], Reservoir[Prediction]](lambda: Reservoir(order, per_genre))
    judged_pages = JudgedPages[Prediction](verdicts)

    def noted() -> Iterator[Prediction]:
        for row in rows:
            judged_pages.add(_keys_of(row), row)
            if row.label is not None and per_genre:
                strata[row.palette, row.label].offer(row.id, row)
            yield row

    comparison = compare_palettes(noted())
    # One page of every genre in turn, so that stopping early still leaves a stratified sample.
    turns = [(turn, row) for stratum in strata.values() for turn, row in enumerate(stratum.items)]
    turns.sort(key=lambda entry: (entry[0], entry[1].palette, order.rank(entry[1].id)))
    for _, row in turns:
        judged_pages.expect_verdict_on(_keys_of(row), row)
    return Sample([row for _, row in turns], comparison, judged_pages)


def _keys_of(row: Prediction) -> PageKeys:
    return PageKeys(row.id, row.url, (row.content_sha256,))
