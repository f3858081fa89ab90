"""Parquet from tables whose columns and types may differ, as those of several inputs or of JSON do."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from genrebench.io.files import replacing_file
from genrebench.io.outputs.seals import sealed_schema
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.input_rows import column_names_in
from genrebench.io.tables import to_arrow_array, write_tables
from genrebench.io.writers.column_types import opens_everywhere, typed
from genrebench.io.writers.common_schema import CommonSchema, marked_as_utf8, with_schema
from genrebench.io.writers.output_batch import LAST_COLUMN, OutputBatch

# Columns that may be empty in one batch, and must still have the type that they have in the next.
_TYPES = {
    "labels": pa.list_(pa.string()),
    "confidence": pa.float64(),
    **dict.fromkeys(
        ("id", "url", "site", "split", "label", "label_origin", "text", LAST_COLUMN), pa.string()
    ),
}
_NO_ROWS = pa.schema({name: _TYPES[name] for name in ("id", "labels", LAST_COLUMN)})
_SPARE_BYTES = 2**20


def pack(output: OutputBatch) -> pa.Table:
    cells, names = output.cells, output.new_names()
    if isinstance(cells, list):
        own = [_from_cells([row.get(name) for row in cells], name) for name in column_names_in(cells)]
    else:
        own = [_from_arrow(cells.column(name), name) for name in names]
    added = [to_arrow_array(values, _TYPES[name]) for name, values in output.added.items()]
    return pa.table(own + added, names=[*names.values(), *output.added])


def write(path: Path, tables: Iterable[pa.Table]) -> None:
    """Each change of the columns starts a part. If there are several, they are joined at the end."""
    with TemporaryDirectory(prefix=".draft.parts-", dir=path.parent) as folder:
        parts: list[Path] = []
        for schema, run in groupby(_fitted_to_the_last(tables), lambda table: table.schema):
            parts.append(Path(folder, str(len(parts))))
            write_tables(parts[-1], run, sealed_schema(schema))
        if len(parts) == 1:
            parts[0].replace(path)
        elif parts:
            common = CommonSchema(parts)
            write_tables(path, common.tables(parts), sealed_schema(common.schema))
        else:
            write_tables(path, [], sealed_schema(_NO_ROWS))


def give_one_schema(shards: Sequence[Path]) -> None:
    """Readers take a folder's columns and types from its first file."""
    common = CommonSchema(shards)
    for shard in shards:
        if not common.is_that_of(shard):
            with replacing_file(shard) as draft:
                write_tables(draft, common.tables([shard]), sealed_schema(common.schema))


def _fitted_to_the_last(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """A table that only lacks some values needs no part of its own."""
    schema = pa.schema([])
    for table in tables:
        types = dict(zip(schema.names, schema.types, strict=True))
        if not all(own.name in types and own.type in (types[own.name], pa.null()) for own in table.schema):
            schema = table.schema
        yield with_schema(table, schema)


def _from_arrow(column: pa.ChunkedArray, name: str) -> Any:
    if not opens_everywhere(column.type):
        return _from_cells(column.to_pylist(maps_as_pydicts="lossy"), name)
    # A slice would leave its worker with all of the table that it was cut from.
    is_slice = column.get_total_buffer_size() > column.nbytes + _SPARE_BYTES
    return pa.concat_arrays(column.chunks) if is_slice else column


def _from_cells(cells: list[Any], name: str) -> pa.Array:
    if column_name(name) == "html" and bytes in map(type, cells):
        cells = [marked_as_utf8(cell) if isinstance(cell, str) else cell for cell in cells]
    array = typed(cells)
    return array.cast(_TYPES.get(name, array.type)) if array.type == pa.null() else array
