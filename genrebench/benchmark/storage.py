"""Write configs that `datasets.load_dataset` opens without genrebench."""

import json
from collections.abc import Iterable
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from genrebench.core.label_sets import LabelCell
from genrebench.core.palette import Palette
from genrebench.io.readers.benchmark_folder import DATA_FOLDER, PAGES_CONFIG, SPLITS, damaged, shards_of
from genrebench.io.tables import Row, write_rows
from genrebench.views.table import VIEWS

LABEL = "class_label"

# The name of each column's type in `datasets`, or for one that came with the input, Arrow's type.
Columns = dict[str, str | pa.DataType]

PAGE_COLUMNS: Columns = {
    "id": "string",
    "url": "string",
    "site": "string",
    "label": LABEL,
    "html": "string",
    "text": "string",
    "language": "string",
    "fetched_at": "string",
    "source": "string",
    "evidence": "string",
    "label_origin": "string",
    "characters": "int32",
    "html_sha256": "string",
    "text_sha256": "string",
}
RESTORED_COLUMNS = PAGE_COLUMNS | dict.fromkeys(("status", "status_note", "original_fetched_at"), "string")
CONTENT_COLUMNS = ("html", "text")

_ROWS_PER_SHARD = 10_000


def write_config(folder: Path, name: str, columns: Columns, palette: Palette, rows: Iterable[Row]) -> None:
    """The rows come split by split, as `read_config` yields them.

    A split without rows gets no file, because `load_dataset` refuses an empty one.
    """
    schema = _schema(columns, palette)
    codes = {genre: code for code, genre in enumerate(palette.names)}

    def code(label: LabelCell) -> int | list[int]:
        return codes[label] if isinstance(label, str) else [codes[genre] for genre in label]

    for split, in_split in groupby(rows, itemgetter("split")):
        coded = ({**row, "label": code(row["label"])} for row in in_split)
        for number, first in enumerate(coded):
            shard = folder / DATA_FOLDER / name / f"{split}-{number:05}.parquet"
            write_rows(shard, chain([first], islice(coded, _ROWS_PER_SHARD - 1)), schema)


def configs_of(folder: Path) -> list[str]:
    """The config of the pages, then those of features. One that the owner has added may hold anything."""
    names = {shard.parent.name for shard in (folder / DATA_FOLDER).glob("*/*.parquet")}
    return [PAGES_CONFIG, *sorted(names & VIEWS.keys())]


def columns_of(folder: Path, config: str) -> Columns:
    try:
        schema = pq.read_schema(next(shard for split in SPLITS for shard in shards_of(folder, config, split)))
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
    except (pa.ArrowException, OSError, StopIteration, LookupError, TypeError):
        raise damaged(folder / DATA_FOLDER / config) from None
    named = {name: feature.get("dtype", LABEL) for name, feature in features.items()}
    return {column.name: named.get(column.name, column.type) for column in schema}


def _schema(columns: Columns, palette: Palette) -> pa.Schema:
    label: dict[str, object] = {"names": list(palette.names), "_type": "ClassLabel"}
    label_type = pa.int64()
    if palette.multi_label:  # every version of `datasets` reads a Sequence, and only the later ones a List
        label, label_type = {"feature": label, "_type": "Sequence"}, pa.list_(label_type)
    named = {name: kind for name, kind in columns.items() if isinstance(kind, str)}
    features = {name: label if t == LABEL else {"dtype": t, "_type": "Value"} for name, t in named.items()}
    types = {name: label_type if t == LABEL else pa.type_for_alias(t) for name, t in named.items()}
    return pa.schema(columns | types, {"huggingface": json.dumps({"info": {"features": features}})})
