"""One pass over labelled pages, which draws the sample and finds the pages that verdicts speak of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
    suspects: list[Prediction]  # the likeliest error first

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
    rows: Iterable[Prediction],
    verdicts: Iterable[Verdict] = (),
    *,
    per_genre: int,
    seed: int = 0,
    suspects: Sequence[tuple[str, str]] = (),
) -> Sample:
    """Sample each label of each palette.

    The sample does not depend on the order of the rows, and a larger one holds every smaller one.
    `suspects`, each an id and a label, are looked up on the way.
    """
    order = AuditOrder(seed)
    strata = defaultdict[tuple[str, str], Reservoir[Prediction]](lambda: Reservoir(order, per_genre))
    judged_pages = JudgedPages[Prediction](verdicts)
    wanted, found = set(suspects), dict[tuple[str, str | None], Prediction]()

    def noted() -> Iterator[Prediction]:
        for prediction in rows:
            for row in prediction.one_for_each_label():
                judged_pages.add(_keys_of(row), row)
                if row.label is not None and per_genre:
                    strata[row.palette, row.label].offer(row.id, row)
                if (row.id, row.label) in wanted:
                    found[row.id, row.label] = row
            yield prediction

    comparison = compare_palettes(noted())
    # One page of every genre in turn, so that stopping early still leaves a stratified sample.
    turns = [(turn, row) for stratum in strata.values() for turn, row in enumerate(stratum.items)]
    turns.sort(key=lambda entry: (entry[0], entry[1].palette, order.rank(entry[1].id), entry[1].label))
    sampled, suspected = [row for _, row in turns], [found[each] for each in suspects if each in found]
    for row in sampled + suspected:
        judged_pages.expect_verdict_on(_keys_of(row), row)
    return Sample(sampled, comparison, judged_pages, suspected)


def _keys_of(row: Prediction) -> PageKeys:
    return PageKeys(row.id, row.url, (row.content_sha256,))
