"""A function for `datasets.map`."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from genrebench.core.errors import InputError
from genrebench.io.readers.objects import as_page
from genrebench.io.readers.rows import column_name
from genrebench.models.predictions import Predictor
from genrebench.scale.predicting import ADDED_FIELDS, Models, load_by_palette, predict_pages

_READ = ("html", "text", "url", "content_type")


class GenreColumns:
    """`dataset.map(GenreColumns("modern"), batched=True)` reads the `html` or `text` column, and `url`.

    For each palette it adds PALETTE_label, PALETTE_best, PALETTE_confidence and PALETTE_reason.
    """

    def __init__(self, models: Models = None, precision: float | None = None, jobs: int | None = 1) -> None:
        loaded = load_by_palette(models)
        self._palettes = [model.palette.name for model in loaded]
        self._predictor = Predictor(loaded, precision=precision)
        self._jobs = jobs

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, list[Any]]:
        columns = {name: batch[name] for name in batch if column_name(name) in _READ}
        if not columns:
            raise InputError("The dataset has no column 'html' or 'text'; rename one so.")
        if any(values is None or isinstance(values, str | bytes) for values in columns.values()):
            raise InputError("GenreColumns takes batches; call `map` with batched=True.")
        rows = (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
        pages = (as_page(row, str(number)) for number, row in enumerate(rows))
        predicted = list(predict_pages(self._predictor, pages, self._jobs))
        schema = self._predictor.schema()
        return {
            f"{palette}_{name}": _TypedColumn(
                [of_page[model][name] for of_page in predicted], schema.field(name).type
            )
            for model, palette in enumerate(self._palettes)
            for name in ADDED_FIELDS
        }


class _TypedColumn(list[Any]):
    """Without a type, a first batch of nothing but nulls would make `datasets` refuse the next."""

    def __init__(self, values: list[Any], kind: pa.DataType | None = None) -> None:
        super().__init__(values)
        self._kind = kind

    def __arrow_array__(self, type: pa.DataType | None = None) -> pa.Array:
        return pa.array(list(self), type or self._kind)
