"""Parquet from tables whose columns and types may differ, as those of several inputs or of JSON do."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from genrebench.io.readers.cells import as_text
from genrebench.io.readers.input_rows import column_names_in
from genrebench.io.readers.rows import parquet_tables
from genrebench.io.tables import to_arrow_array, to_json, write_tables
from genrebench.io.writers.output_batch import LAST_COLUMN, OutputBatch

# Columns that may be empty in one shard, and must still have the type that they have in the next.
_TYPES = {
    "labels": pa.list_(pa.string()),
    "confidence": pa.float64(),
    **dict.fromkeys(
        ("id", "url", "site", "split", "label", "label_origin", "text", LAST_COLUMN), pa.string()
    ),
}
_SPARE_BYTES = 2**20
_NOT_OF_ONE_TYPE = (pa.ArrowException, OverflowError, TypeError)


def pack(output: OutputBatch) -> pa.Table:
    cells, names = output.cells, output.new_names()
    if isinstance(cells, list):
        own = [_inferred([row.get(name) for row in cells], name) for name in column_names_in(cells)]
    else:
        own = [_compact(cells.column(name)) for name in names]
    added = [to_arrow_array(values, _TYPES[name]) for name, values in output.added.items()]
    return pa.table(own + added, names=[*names.values(), *output.added])


def write(path: Path, tables: Iterable[pa.Table]) -> None:
    """Each change of the columns starts a part. If there are several, they are joined at the end."""
    with TemporaryDirectory(prefix=".draft.parts-", dir=path.parent) as folder:
        parts: list[Path] = []
        schema = pa.schema({"id": pa.string(), "labels": _TYPES["labels"], LAST_COLUMN: pa.string()})
        for schema, run in groupby(_widening(tables), lambda table: table.schema):
            parts.append(Path(folder, str(len(parts))))
            write_tables(parts[-1], run, schema)
        if len(parts) == 1:
            parts[0].replace(path)
        else:
            stored = chain.from_iterable(map(_tables_in, parts))
            write_tables(path, (_conformed(table, schema) for table in stored), schema)


def _compact(column: pa.ChunkedArray) -> Any:
    """A slice would leave its worker with all of the table that it was cut from."""
    is_slice = column.get_total_buffer_size() > column.nbytes + _SPARE_BYTES
    return pa.concat_arrays(column.chunks) if is_slice else column


def _tables_in(part: Path) -> Iterator[pa.Table]:
    with pq.ParquetFile(part) as file:
        yield from parquet_tables(file, part, ())


def _widening(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Each with the columns of all before it."""
    types: dict[str, pa.DataType] = {}
    for table in tables:
        for field in table.schema:
            types[field.name] = _common_type(types.get(field.name, field.type), field.type)
        types[LAST_COLUMN] = types.pop(LAST_COLUMN)
        yield _conformed(table, pa.schema(types))


def _common_type(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    with suppress(*_NOT_OF_ONE_TYPE):
        schemas = [pa.schema({"": one}), pa.schema({"": other})]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    return pa.string()


def _conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    own = set(table.column_names)
    columns = (_cast(table[f.name], f) if f.name in own else pa.nulls(len(table), f.type) for f in schema)
    return pa.table(list(columns), schema=schema)


def _cast(column: pa.ChunkedArray, field: pa.Field) -> Any:
    if column.type == field.type:
        return column
    if field.name == "html" and "string" in str(column.type) and "binary" in str(field.type):
        # It is decoded already, and the mark outweighs whatever charset the page declares.
        return pa.array([html and BOM_UTF8 + html.encode() for html in column.to_pylist()], field.type)
    if field.type == pa.string():
        return _as_strings(column.to_pylist())
    return column.cast(field.type, safe=False)


def _inferred(cells: list[Any], name: str) -> pa.Array:
    with suppress(*_NOT_OF_ONE_TYPE):
        array = to_arrow_array(cells, None)
        if "struct<>" not in str(array.type):  # which Parquet cannot hold
            return array.cast(_TYPES.get(name, array.type)) if array.type == pa.null() else array
    return _as_strings(cells)


def _as_strings(cells: list[Any]) -> pa.Array:
    texts = [
        cell if isinstance(cell, str) else to_json(cell) if isinstance(cell, dict | list) else as_text(cell)
        for cell in cells
    ]
    return to_arrow_array(texts, pa.string())
