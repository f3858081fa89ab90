"""A step for datatrove pipelines."""

from collections import deque
from collections.abc import Iterable, Iterator

from datatrove.data import Document
from datatrove.pipeline.base import PipelineStep

from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch, in_batches
from genrebench.io.readers.source import web_address
from genrebench.io.readers.table_batches import batches_from_rows
from genrebench.io.tables import Row
from genrebench.models.predictions import ModelColumns
from genrebench.models.predictor import Predictor
from genrebench.scale.predicting import ADDED_FIELDS, Models, list_models, load_by_palette, predict_batches

# datatrove's Parquet writer takes its columns' types from the first document, so none may be null.
_IN_PLACE_OF_NULL = {"label": "", "best": "", "confidence": 0.0, "reason": ""}


class GenreLabeller(PipelineStep):
    """Adds PALETTE_label, PALETTE_best, PALETTE_confidence and PALETTE_reason to each document's metadata.

    Where `predict` gives null, this gives an empty string, or a confidence of 0.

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
        under_way: deque[Document] = deque()
        for batch in predict_batches(predictor, self._batches(data, under_way), jobs=1):
            added: dict[str, list[object]] = {}
            for columns in batch.by_model:
                added |= _added_by(columns)
                self._count(columns)
            self.stat_update("total", value=len(batch))
            for values in zip(*added.values(), strict=True):
                document = under_way.popleft()
                document.metadata.update(zip(added, values, strict=True))
                yield document

    def _batches(self, documents: Iterable[Document], under_way: deque[Document]) -> Iterator[PageBatch]:
        column = "html" if self.html else "text"

        def rows() -> Iterator[Row]:
            for document in documents:
                under_way.append(document)
                yield {"id": document.id, column: document.text, "url": document.metadata.get("url")}

        if self.html is False:  # a row's text would be taken as HTML if it starts so
            return in_batches(
                Page(str(row["id"]), text=row["text"], url=web_address(row["url"])) for row in rows()
            )
        return batches_from_rows(rows(), "", 0)

    def _count(self, columns: ModelColumns) -> None:
        for (label, reason), times in columns.outcomes().items():
            self.stat_update(f"{columns.palette}/{label or reason}", value=times)


def _added_by(columns: ModelColumns) -> dict[str, list[object]]:
    return {
        f"{columns.palette}_{name}": [
            value or _IN_PLACE_OF_NULL[name] for value in columns.field(name).tolist()
        ]
        for name in ADDED_FIELDS
    }
