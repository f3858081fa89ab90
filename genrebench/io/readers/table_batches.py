"""Batches from a table. Plain texts go column by column; any other row goes through `page_from_row`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.page import UTF8_HTML
from genrebench.core.page_batch import BATCH_BYTES, BATCH_PAGES, PageBatch, in_batches, in_groups
from genrebench.core.strings import Strings
from genrebench.io.readers.cells import as_text
from genrebench.io.readers.column_names import ColumnNames
from genrebench.io.readers.columns import CONTENT_COLUMNS, column_name
from genrebench.io.readers.input_rows import TableRows, as_rows
from genrebench.io.readers.rows import class_names_in, name_classes, open_parquet, parquet_tables
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.table_pages import (
    MAY_OPEN_HTML,
    NESTED_COLUMN,
    cell_of,
    holds_html,
    page_from_row,
    table_rows,
    with_own_names,
)
from genrebench.io.tables import Row

if TYPE_CHECKING:
    import pyarrow as pa

PREDICTED_COLUMNS = (*CONTENT_COLUMNS, "id", "url", "content_type", NESTED_COLUMN)

# Some rows as they were written, and again under the usual names.
_Piece: TypeAlias = "tuple[Source, pa.Table | list[Row], pa.Table | list[Row]]"


def table_batches(source: Source, skipped: Counter[str]) -> Iterator[PageBatch]:
    pages = 0
    for batch in _batches_in(source):
        pages += len(batch)
        yield batch
    if not pages:
        skipped["tables with no rows"] += 1


def batches_from_rows(rows: Iterable[Row], name: str, rows_before: int) -> Iterator[PageBatch]:
    """A row without an id gets `name` and its number."""
    for group in in_groups(rows, size_of=_content_size):
        texts = ["" if (text := row.get("text")) is None else text for row in group]
        batch = None
        if set(map(type, texts)) == {str} and not any(row.get("html") for row in group):
            ids, urls = [row.get("id") for row in group], [cell_of(row, "url") for row in group]
            batch = _plain_batch(Strings.of(texts), _ids(ids, name, rows_before), urls)
        yield from [batch] if batch else _row_by_row(group, name, rows_before)
        rows_before += len(group)


def batches_from_arrow(table: "pa.Table", name: str, rows_before: int) -> Iterator[PageBatch]:
    places = {column_name(column): place for place, column in enumerate(table.column_names)}
    table = table.select(list(places.values())).rename_columns(list(places))  # as in a row, the last wins
    if not _has_only_text(table):
        yield from _row_by_row(
            _with_html_as_bytes(table).to_pylist(maps_as_pydicts="lossy"), name, rows_before
        )
        return
    texts = _strings_of(table["text"])
    ids, urls = _ids(_cells(table, "id"), name, rows_before), _cells(table, "url")
    if NESTED_COLUMN in table.column_names:
        nested = table[NESTED_COLUMN].to_pylist(maps_as_pydicts="lossy")
        urls = [
            cell_of({"url": url, NESTED_COLUMN: cell}, "url") for url, cell in zip(urls, nested, strict=True)
        ]
    first = 0
    while first < len(table):
        filled = int(np.searchsorted(texts.bounds, texts.bounds[first] + BATCH_BYTES))
        end = min(filled, first + BATCH_PAGES, len(table))
        batch = _plain_batch(texts.between(first, end), ids[first:end], urls[first:end])
        yield from (
            [batch]
            if batch
            else _row_by_row(table[first:end].to_pylist(maps_as_pydicts="lossy"), name, rows_before + first)
        )
        first = end


def _batches_in(source: Source) -> Iterator[PageBatch]:
    rows_before = source.rows_before
    for own_source, cells, usual in (
        _parquet_pieces(source) if source.format == "parquet" else _pieces(source)
    ):
        to_batches: Any = batches_from_rows if isinstance(usual, list) else batches_from_arrow
        first = 0
        for batch in to_batches(usual, f"{source.name}:", rows_before):
            rows = TableRows(cells[first : first + len(batch)], own_source) if source.keeps_rows else None
            yield replace(batch, inputs=[source.input] * len(batch), rows=rows)
            first += len(batch)
        rows_before += first


def _pieces(source: Source) -> Iterator[_Piece]:
    source, rows = with_own_names(source, table_rows(source))
    pairs = ((row, source.column_names.usual_row(row)) for row in rows)
    for group in in_groups(pairs, size_of=lambda pair: _content_size(pair[1])):
        yield source, [row for row, _ in group], [usual for _, usual in group]


def _parquet_pieces(source: Source) -> Iterator[_Piece]:
    with open_parquet(source.location) as file:
        names = source.column_names.within(set(map(column_name, file.schema_arrow.names)))
        source, needed = replace(source, column_names=names), (*PREDICTED_COLUMNS, *names.top_columns)
        class_names = class_names_in(file) if source.keeps_rows else {}
        only = None if source.keeps_rows else needed
        for table in parquet_tables(file, source.location, names.content_columns, only, source.row_groups):
            usual = table.select(
                [at for at, name in enumerate(table.column_names) if column_name(name) in needed]
            )
            yield source, _with_class_names(table, class_names), _with_usual_names(usual, names)


def _with_usual_names(table: "pa.Table", names: ColumnNames) -> "pa.Table | list[Row]":
    columns = dict(zip(map(column_name, table.column_names), table.columns, strict=True))
    if any(path not in columns for _, path in names.paths):  # a nested one
        return list(map(names.usual_row, as_rows(table)))
    import pyarrow as pa

    others = {name: cells for name, cells in columns.items() if name not in names.replaced}
    return pa.table(others | {usual: columns[path] for usual, path in names.paths})


def _with_class_names(table: "pa.Table", class_names: dict[str, list[str]]) -> "pa.Table":
    rows = (
        [name_classes(row, class_names) for row in as_rows(table.select(class_names))] if class_names else []
    )
    for name in class_names:
        table = table.set_column(table.column_names.index(name), name, [[row[name] for row in rows]])
    return table


def _plain_batch(texts: Strings, ids: list[str], urls: Sequence[Any]) -> PageBatch | None:
    """None unless every text is plain, and within the limit."""
    sizes = texts.sizes()
    filled = np.flatnonzero(sizes)
    doubtful = filled[np.isin(texts.data[texts.bounds[filled]], MAY_OPEN_HTML)]
    if sizes.max() > MAX_PAGE_BYTES or any(holds_html(texts.at(place)) for place in doubtful.tolist()):
        return None
    return PageBatch(ids, [web_address(as_text(url)) if url else None for url in urls], texts)


def _row_by_row(rows: Iterable[Row], name: str, rows_before: int) -> Iterator[PageBatch]:
    """Without the labels, so that a fault in those stops no prediction."""
    needed = ({column: row[column] for column in PREDICTED_COLUMNS if column in row} for row in rows)
    return in_batches(
        page_from_row(row, f"{name}{number}") for number, row in enumerate(needed, rows_before + 1)
    )


def _ids(cells: Sequence[Any], name: str, rows_before: int) -> list[str]:
    return [as_text(cell) or f"{name}{number}" for number, cell in enumerate(cells, rows_before + 1)]


def _content_size(row: Row) -> int:
    content = row.get("html") or row.get("text")
    return len(content) if isinstance(content, str | bytes) else 0


def _has_only_text(table: "pa.Table") -> bool:
    has_html = "html" in table.column_names and table["html"].null_count < len(table)
    return not has_html and _is_string(table, "text")


def _is_string(table: "pa.Table", column: str) -> bool:
    return column in table.column_names and str(table[column].type) in ("string", "large_string")


def _cells(table: "pa.Table", column: str) -> list[Any]:
    return table[column].to_pylist() if column in table.column_names else [None] * len(table)


def _strings_of(column: "pa.ChunkedArray") -> Strings:
    """Over Arrow's own memory."""
    import pyarrow as pa

    column = column.fill_null("") if column.null_count else column
    strings = column.chunk(0) if column.num_chunks == 1 else column.cast(pa.large_string()).combine_chunks()
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32 if strings.type == pa.string() else np.int64)
    return Strings(np.frombuffer(data or b"", np.uint8), bounds.astype(np.int64)).between(
        strings.offset, strings.offset + len(strings)
    )


def _with_html_as_bytes(table: "pa.Table") -> "pa.Table":
    """Arrow's strings are UTF-8 already, so decoding and encoding them again would be for nothing."""
    import pyarrow as pa

    if not _is_string(table, "html"):
        return table
    others = table.select([name for name in table.column_names if name not in ("html", "content_type")])
    with_html = others.append_column("html", table["html"].cast(pa.large_binary()))
    return with_html.append_column("content_type", pa.repeat(UTF8_HTML, len(table)))
