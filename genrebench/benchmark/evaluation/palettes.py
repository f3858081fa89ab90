"""Several palettes on one crawl: how much each covers, and which of their labels occur together."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from genrebench.io.readers.predictions import Prediction


@dataclass(frozen=True)
class Coverage:
    palette: str
    pages: int
    labelled: int
    coverage: float
    genres: dict[str, int]  # pages by label, commonest first
    reasons: dict[str, int]  # the other pages, by why they have no label


@dataclass(frozen=True)
class Overlap:
    """The pages that two palettes both label."""

    palettes: tuple[str, str]
    genres: tuple[list[str], list[str]]
    together: list[list[int]]  # the first palette's genres by the second's
    pages: int  # fewer than the sum of those, where pages have several labels


@dataclass(frozen=True)
class PaletteComparison:
    palettes: list[Coverage]
    overlaps: list[Overlap]
    labelled_by_any: int

    def table(self) -> tuple[list[str], list[list[object]], str]:
        """Headers, rows and title."""
        rows: list[list[object]] = [
            [each.palette, each.pages, each.labelled, f"{each.coverage:.1%}", next(iter(each.genres), None)]
            for each in self.palettes
        ]
        return ["Palette", "Pages", "Labelled", "Coverage", "Commonest genre"], rows, "Coverage by palette"

    def commonest_pairs(self, count: int = 10) -> tuple[list[str], list[list[object]], str]:
        """Headers, rows and title."""
        pairs: Counter[tuple[str, ...]] = Counter()
        for overlap in self.overlaps:
            for place in np.argwhere(overlap.together):
                sides = zip(overlap.palettes, overlap.genres, place, strict=True)
                names = tuple(f"{genres[at]} ({palette})" for palette, genres, at in sides)
                pairs[names] = overlap.together[place[0]][place[1]]
        rows: list[list[object]] = [[*names, pages] for names, pages in pairs.most_common(count)]
        return ["Label", "Occurs with", "Pages"], rows, "Labels that most often occur together"


def compare_palettes(predictions: Iterable[Prediction]) -> PaletteComparison:
    """One pass over rows in any order, which keeps only eight bytes for each label."""
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    for prediction in predictions:
        tallies[prediction.palette].add(prediction)
    pages = [tally.every_page() for tally in tallies.values()]
    return PaletteComparison(
        palettes=[tally.coverage(palette) for palette, tally in tallies.items()],
        overlaps=[_overlap(first, second, tallies) for first, second in combinations(tallies, 2)],
        labelled_by_any=len(np.unique(np.concatenate(pages))) if pages else 0,
    )


class _Tally:
    def __init__(self) -> None:
        self.pages: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))  # hashed, by label
        self.reasons: Counter[str] = Counter()
        self.labelled = 0  # pages, each of which may have several labels

    def add(self, row: Prediction) -> None:
        if row.label is None:
            self.reasons[row.reason or "no reason given"] += 1
        else:
            self.labelled += 1
            for each in row.one_for_each_label():
                self.pages[str(each.label)].append(hash((row.key, row.file, row.offset)))

    def every_page(self) -> NDArray[np.int64]:
        return np.concatenate([np.empty(0, np.int64), *self.pages.values()])

    def coverage(self, palette: str) -> Coverage:
        genres = Counter({label: len(keys) for label, keys in sorted(self.pages.items())})
        labelled = self.labelled
        pages = labelled + self.reasons.total()
        reasons = dict(self.reasons.most_common())
        return Coverage(
            palette=palette,
            pages=pages,
            labelled=labelled,
            coverage=labelled / pages,
            genres=dict(genres.most_common()),
            reasons=reasons,
        )


def _overlap(first: str, second: str, tallies: dict[str, _Tally]) -> Overlap:
    rows, columns = (dict(sorted(tallies[palette].pages.items())) for palette in (first, second))
    together = [[int(np.isin(row, column).sum()) for column in columns.values()] for row in rows.values()]
    pages = np.intersect1d(tallies[first].every_page(), tallies[second].every_page())
    return Overlap((first, second), (list(rows), list(columns)), together, len(pages))
