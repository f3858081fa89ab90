"""One type for the cells of a column, which changes no value and opens everywhere. Failing that, text."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import pyarrow as pa

from genrebench.io.readers.cells import as_text
from genrebench.io.tables import to_arrow_array, to_json

NOT_OF_ONE_TYPE = (pa.ArrowException, OverflowError, TypeError, ValueError)

_SILENTLY_MERGED = ({bool, float}, {date, datetime})  # Arrow would make 1.0 of True, and a day of a time
_FEW_FIELDS = 100


def typed(cells: list[Any], from_pandas: bool = False) -> pa.Array:
    """With `from_pandas`, NaN is a gap."""
    classes = set(map(type, cells))
    if any(pair <= classes for pair in _SILENTLY_MERGED):
        return as_strings(cells)
    with suppress(*NOT_OF_ONE_TYPE):
        if not _keys_vary([cell for cell in cells if isinstance(cell, dict | list)]):
            array = to_arrow_array(cells, None, from_pandas)
            if opens_everywhere(array.type) and not _has_lost_booleans(cells, array):
                return array
    return as_strings(cells)


def opens_everywhere(kind: pa.DataType) -> bool:
    """`datasets` has no maps or UUIDs, Polars no decimals of 256 bits, and Parquet no empty structs."""
    return not any(
        pa.types.is_map(part) or pa.types.is_decimal256(part) or part in (pa.uuid(), pa.struct([]))
        for part in _parts(kind)
    )


def common_type(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    """By the types alone. Whether every number fits shows only when it is cast."""
    if one == other:
        return one
    try:
        schemas = [pa.schema({"": one}), pa.schema({"": other})]
        common = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except NOT_OF_ONE_TYPE:
        return pa.string()
    rounds_decimals = (_has_decimals(one) or _has_decimals(other)) and not _has_decimals(common)
    is_sparse = common not in (one, other) and _is_mostly_empty(common, min(one, other, key=_size))
    return pa.string() if rounds_decimals or is_sparse or not opens_everywhere(common) else common


def cast(column: pa.ChunkedArray, kind: pa.DataType) -> Any:
    """Raises one of `NOT_OF_ONE_TYPE` rather than change a value."""
    if column.type == kind:
        return column
    if kind == pa.string():
        return as_strings(list(map(_without_gaps, column.to_pylist(maps_as_pydicts="lossy"))))
    return column.cast(kind, safe=True)


def as_strings(cells: list[Any]) -> pa.Array:
    texts = [
        cell if isinstance(cell, str) else to_json(cell) if isinstance(cell, dict | list) else as_text(cell)
        for cell in cells
    ]
    return to_arrow_array(texts, pa.string())


def _has_lost_booleans(cells: list[Any], array: pa.Array) -> bool:
    """Inside nested values too, Arrow makes 1.0 of True beside a fraction."""
    if not (array.type.num_fields and any(map(pa.types.is_floating, _parts(array.type)))):
        return False
    return _count_booleans(cells) != _count_booleans(array.to_pylist())


def _count_booleans(cell: Any) -> int:
    if isinstance(cell, dict | list):
        return sum(map(_count_booleans, cell.values() if isinstance(cell, dict) else cell))
    return isinstance(cell, bool)


def _keys_vary(nested: list[Any]) -> bool:
    if not nested:
        return False
    return _is_mostly_empty(pa.infer_type(nested), pa.infer_type([max(nested, key=len)]))


def _is_mostly_empty(common: pa.DataType, own: pa.DataType) -> bool:
    """A struct gives every row every key, so with keys that vary it grows as the square of the rows."""
    return _size(common) > max(_FEW_FIELDS, 2 * _size(own))


def _without_gaps(cell: Any) -> Any:
    """Without the keys that a struct gave it for the sake of other rows."""
    if isinstance(cell, dict):
        return {key: _without_gaps(item) for key, item in cell.items() if item is not None}
    return list(map(_without_gaps, cell)) if isinstance(cell, list) else cell


def _has_decimals(kind: pa.DataType) -> bool:
    return any(map(pa.types.is_decimal, _parts(kind)))


def _size(kind: pa.DataType) -> int:
    return sum(1 for _ in _parts(kind))


def _parts(kind: pa.DataType) -> Iterator[pa.DataType]:
    yield kind
    for place in range(kind.num_fields):
        yield from _parts(kind.field(place).type)
