"""A step for datatrove pipelines."""

from collections.abc import Iterable, Iterator
from itertools import tee

from datatrove.data import Document
from datatrove.pipeline.base import PipelineStep

from genrebench.core.page import Page
from genrebench.io.readers.documents import SNIFFED_BYTES, looks_like_html
from genrebench.io.readers.table_pages import page_from_row
from genrebench.models.predictions import Predictor
from genrebench.scale.predicting import ADDED_FIELDS, Models, list_models, load_by_palette, predict_pages


class GenreLabeller(PipelineStep):
    """Adds PALETTE_label, PALETTE_best, PALETTE_confidence and PALETTE_reason to each document's metadata.

    Put it before the extractor, where the markup is still there. `html` says whether the documents hold HTML
    or plain text; by default each one's start decides.
    """

    name = "Genre"
    type = "LABELLER"

    def __init__(
        self, models: Models = None, precision: float | None = None, html: bool | None = None
    ) -> None:
        super().__init__()
        # Loaded in each task, since datatrove copies its steps to every one and prints them into its logs.
        self.models = list_models(models)
        self.precision = precision
        self.html = html

    def run(self, data: Iterable[Document], rank: int = 0, world_size: int = 1) -> Iterator[Document]:
        predictor = Predictor(load_by_palette(self.models), precision=self.precision)
        documents, ahead = tee(data)
        for rows in predict_pages(predictor, map(self._page, ahead), jobs=1):
            document = next(documents)
            self.stat_update("total")
            for row in rows:
                document.metadata |= {f"{row['palette']}_{name}": row[name] for name in ADDED_FIELDS}
                self.stat_update(f"{row['palette']}/{row['label'] or row['reason']}")
            yield document

    def _page(self, document: Document) -> Page:
        is_html = self.html
        if is_html is None:
            is_html = looks_like_html(document.text[:SNIFFED_BYTES].encode("utf-8", "replace"))
        row = {"html" if is_html else "text": document.text, "url": document.metadata.get("url")}
        return page_from_row(row, str(document.id))
