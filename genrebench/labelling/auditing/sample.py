"""One pass over labelled pages, which draws the sample and finds the pages that verdicts speak of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from genrebench.benchmark.evaluation.palettes import PaletteComparison, compare_palettes
from genrebench.core.matching import PageIndex
from genrebench.core.sampling import AuditOrder, Reservoir
from genrebench.io.readers.predictions import Prediction
from genrebench.ledger.annotations import Verdict

_Drawn = tuple[Prediction, Prediction]  # one label, and its page with all labels


@dataclass(frozen=True)
class Sample:
    rows: list[Prediction]  # the labels to judge, in the order shown
    comparison: PaletteComparison  # of all labels
    judged_pages: PageIndex[Prediction]  # those that are judged, or may be in this audit
    suspects: list[Prediction]  # the likeliest error first
    training_pages: dict[str, int]  # by palette, those that are left out because its model learnt them

    def population(self, palette: str | None, label: str | None) -> int:
        return sum(c.genres.get(label or "", 0) for c in self.comparison.palettes if c.palette == palette)


def draw_sample(
    pages: Iterable[Prediction],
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
    strata = defaultdict[tuple[str, str], Reservoir[_Drawn]](lambda: Reservoir(order, per_genre))
    judged_pages = PageIndex[Prediction](verdict.key for verdict in verdicts)
    doubted_ids, doubted = {id for id, _ in suspects}, dict[tuple[str, str | None], _Drawn]()
    training_pages = Counter[str]()

    def noted() -> Iterator[Prediction]:
        for page in pages:
            judged_pages.add(page.key, page)
            if page.in_training:
                training_pages[page.palette] += 1
                continue
            for row in page.one_for_each_label():
                if row.label is not None and per_genre:
                    strata[row.palette, row.label].offer(row.name_in_draw or row.id, (row, page))
            if page.id in doubted_ids:
                doubted.update({(page.id, row.label): (row, page) for row in page.rows_to_judge()})
            yield page

    comparison = compare_palettes(noted())
    # One page of every genre in turn, so that stopping early still leaves a stratified sample.
    turns = [
        ((turn, palette, rank, label), drawn)
        for (palette, label), stratum in strata.items()
        for turn, (rank, drawn) in enumerate(zip(stratum.ranks, stratum.items, strict=True))
    ]
    sampled = [drawn for _, drawn in sorted(turns, key=lambda entry: entry[0])]
    suspected = [doubted[suspect] for suspect in suspects if suspect in doubted]
    for _, page in sampled + suspected:
        judged_pages.add(page.key, page, always=True)
    return Sample(
        rows=[row for row, _ in sampled],
        comparison=comparison,
        judged_pages=judged_pages,
        suspects=[row for row, _ in suspected],
        training_pages=dict(training_pages),
    )
