"""Batches from a table. Plain texts go column by column; any other row goes through `page_from_row`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.page import UTF8_HTML
from genrebench.core.page_batch import BATCH_BYTES, BATCH_PAGES, PageBatch, in_batches, in_groups
from genrebench.core.strings import Strings
from genrebench.io.readers.cells import as_text
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.rows import open_parquet, parquet_tables, read_rows
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.table_pages import (
    CONTENT_COLUMNS,
    MAY_OPEN_HTML,
    NESTED_COLUMN,
    cell_of,
    holds_html,
    page_from_row,
)
from genrebench.io.tables import Row

if TYPE_CHECKING:
    import pyarrow as pa

PREDICTED_COLUMNS = (*CONTENT_COLUMNS, "id", "url", "content_type", NESTED_COLUMN)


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
    name, rows_before = f"{source.name}:", source.rows_before
    if source.format != "parquet":
        yield from batches_from_rows(read_rows(source.location, CONTENT_COLUMNS), name, rows_before)
        return
    with open_parquet(source.location) as file:
        for table in parquet_tables(
            file, source.location, CONTENT_COLUMNS, PREDICTED_COLUMNS, source.row_groups
        ):
            yield from batches_from_arrow(table, name, rows_before)
            rows_before += len(table)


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
