"""A confusion matrix whose cells lead to their pages."""

from collections.abc import Sequence

import numpy as np

from genrebench.benchmark.evaluation.scores import PAGES_PER_CELL, Scores, confusion_among
from genrebench.core.label_sets import in_words
from genrebench.core.sites import site_of
from genrebench.report.blocks import Block, Figure, Panel, Paragraph, Table
from genrebench.report.figures import matrix_figure
from genrebench.report.stored_pages import StoredPages

_MOST_PAGES = 2000  # in all cells together, unless there are more cells
_SHADING = "The darker a cell, the larger its share of the row. Click a cell for its pages."


class Confusion:
    """Of all genres, or of some. With `repeats`, each count is the mean over them."""

    def __init__(self, scores: Scores, genres: Sequence[str] = (), repeats: int = 1) -> None:
        self._genres = list(genres or scores.genres)
        self._counts = np.ceil(np.array(confusion_among(scores, self._genres)) / repeats)
        self._listed = {
            (true, given): ids
            for true in self._genres
            for given, ids in scores.confusion_pages.get(true, {}).items()
            if given in self._genres
        }
        sizes = np.array([len(ids) for ids in self._listed.values()])
        fitting = (most for most in range(PAGES_PER_CELL, 1, -1) if sizes.clip(max=most).sum() <= _MOST_PAGES)
        self._most = next(fitting, 1)

    @property
    def page_ids(self) -> set[str]:
        return {page for ids in self._listed.values() for page in ids[: self._most]}

    def figure(self, pages: StoredPages, title: str = "Confusion matrix", caption: str = "") -> Figure:
        place = self._genres.index
        panels = {
            (place(true), place(given)): self._panel(true, given, pages) for true, given in self._listed
        }
        return matrix_figure(
            self._counts,
            ("True genre", self._genres),
            ("Predicted genre", self._genres),
            title,
            caption=f"{caption} {_SHADING}".strip(),
            panels=panels,
        )

    def _panel(self, true: str, given: str, pages: StoredPages) -> Panel:
        ids = self._listed[true, given]
        rows = [
            (panel, in_words(page.labels), site_of(page))
            for page_id in ids[: self._most]
            for page, panel in pages.with_id(page_id, [true])
        ]
        blocks: list[Block] = [Table(("Page", "Label", "Site"), rows)]
        if len(ids) >= min(self._most + 1, PAGES_PER_CELL):
            blocks.insert(0, Paragraph(f"The list stops after {self._most} pages."))
        return Panel(f"Labelled {true}, predicted {given}", blocks)
