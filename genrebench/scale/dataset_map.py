"""A function for `datasets.map`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from genrebench.core.errors import InputError
from genrebench.core.page_batch import PageBatch
from genrebench.io.readers.columns import CONTENT_COLUMNS, column_name
from genrebench.io.readers.table_batches import PREDICTED_COLUMNS, batches_from_arrow, batches_from_rows
from genrebench.models.predictions import prediction_schema
from genrebench.models.predictor import Predictor
from genrebench.scale.predicting import ADDED_FIELDS, Models, load_by_palette, predict_batches


class GenreColumns:
    """`dataset.map(GenreColumns("modern"), batched=True)` reads the `html` or `text` column, and `url`.

    For each palette it adds PALETTE_label, PALETTE_best, PALETTE_confidence and PALETTE_reason.
    """

    def __init__(self, models: Models = None, precision: float | None = None, jobs: int | None = 1) -> None:
        self._predictor = Predictor(load_by_palette(models), precision=precision)
        self._jobs = jobs

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, list[Any]]:
        batches = _page_batches(batch)
        if any(each.markup for each in batches):
            predicted = list(predict_batches(self._predictor, batches, self._jobs))
        else:  # with no parser to hang or crash, starting a worker for each call would only cost time
            predicted = list(map(self._predictor, batches))
        schema = prediction_schema(genres=(), is_explained=False)
        return {
            f"{model.palette.name}_{name}": _TypedColumn(
                np.concatenate([[], *(each.by_model[place].field(name) for each in predicted)]).tolist(),
                schema.field(name).type,
            )
            for place, model in enumerate(self._predictor.models)
            for name in ADDED_FIELDS
        }


def _page_batches(batch: Mapping[str, Any]) -> list[PageBatch]:
    names = [name for name in batch if column_name(name) in PREDICTED_COLUMNS]
    if not any(column_name(name) in CONTENT_COLUMNS for name in names):
        raise InputError("The dataset has no column 'html' or 'text'; rename one so.")
    # A batch of a dataset on disk still has its Arrow table, unless a function before this one changed it.
    if type(batch).__name__ == "LazyBatch" and set(names) <= vars(batch)["keys_to_format"]:
        return list(batches_from_arrow(vars(batch)["pa_table"].select(names), "", 0))
    columns = [batch[name] for name in names]
    if any(values is None or isinstance(values, str | bytes | dict) for values in columns):
        raise InputError("GenreColumns takes batches; call `map` with batched=True.")
    rows = (dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True))
    return list(
        batches_from_rows(({column_name(name): cell for name, cell in row.items()} for row in rows), "", 0)
    )


class _TypedColumn(list[Any]):
    """Without a type, a first batch of nothing but nulls would make `datasets` refuse the next."""

    def __init__(self, values: list[Any], kind: pa.DataType | None = None) -> None:
        super().__init__(values)
        self._kind = kind

    def __arrow_array__(self, type: pa.DataType | None = None) -> pa.Array:
        return pa.array(list(self), type or self._kind)
