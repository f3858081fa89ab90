"""Pages from the rows of a table."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.page import UTF8_HTML, Page
from genrebench.io.readers.cells import as_label_origin, as_labels, as_name, as_split, as_text
from genrebench.io.readers.column_names import ROWS_SEARCHED
from genrebench.io.readers.columns import CONTENT_COLUMNS, column_name
from genrebench.io.readers.documents import SNIFFED_BYTES, looks_like_html
from genrebench.io.readers.label_lists import is_cut_list
from genrebench.io.readers.rows import read_parquet, rows_as_written
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.streams import decode_text
from genrebench.io.tables import Row

NESTED_COLUMN = "metadata"  # where datatrove keeps all but the id and the text
MAY_OPEN_HTML = list(b"< \t\r\n\xef")  # the first byte of a text that `holds_html`

_COPIED_COLUMNS = ("source", "evidence", "fetched_at")
_KNOWN_COLUMNS = {
    *CONTENT_COLUMNS,
    *_COPIED_COLUMNS,
    "id",
    "url",
    "site",
    "group",
    "label",
    "label_origin",
    "genre",
    "split",
    "content_type",
}
_NESTED_FIELDS = ("url", "site", "group", "label", "labels", "label_origin", "genre", "split")


def table_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    source, rows = with_own_names(source, table_rows(source))
    number = 0
    for number, row in enumerate(rows, source.rows_before + 1):
        yield page_in(row, f"{source.name}:{number}", source)
    if not number:
        skipped["tables with no rows"] += 1


def table_rows(source: Source) -> Iterator[Row]:
    needs = source.column_names.content_columns
    if source.format == "parquet":
        return read_parquet(source.location, needs, row_groups=source.row_groups)
    return rows_as_written(source.location, needs)


def with_own_names(source: Source, rows: Iterator[Row]) -> tuple[Source, Iterator[Row]]:
    """The source with only those of the named columns that its first rows have, and all its rows."""
    names, first, columns = source.column_names, list[Row](), set[str]()
    for row in islice(rows, ROWS_SEARCHED if names else 0):
        first.append(row)
        columns.update(map(column_name, row))
        if names.within(columns) == names:
            break
    return replace(source, column_names=names.within(columns)), chain(first, rows)


def page_in(written: Mapping[Any, Any], place: str, source: Source) -> Page:
    """The page in a row as its table spells it."""
    page = page_from_row(source.column_names.usual_row(written), place, source.label, source.split)
    return replace(page, row=written) if source.keeps_rows else page


def page_from_row(
    row: Row, place: str, folder_label: str | None = None, file_split: str | None = None
) -> Page:
    """The page in a row whose columns are named in lower case. `place` is its id if it has none."""
    html, text = _content(row, "html", place), _content(row, "text", place)
    if not html and isinstance(text, str) and holds_html(text):  # as before datatrove's extractor
        html = text
    if NESTED_COLUMN in row:
        row = row | {name: cell for name in _NESTED_FIELDS if (cell := cell_of(row, name)) is not None}
    content_type = as_text(row.get("content_type"))
    if isinstance(html, str):  # already decoded, so whatever charset it declares no longer holds
        html, content_type = html.encode("utf-8", "replace"), UTF8_HTML
    if html:
        text = None
    else:
        html, text = None, decode_text(text) if isinstance(text, bytes) else text or ""
    too_large = len(html or text or "") > MAX_PAGE_BYTES
    return Page(
        id=as_text(row.get("id")) or place,
        html=None if too_large else html,
        text=None if too_large else text,
        problem="too_large" if too_large else None,
        content_type=content_type if html else None,
        url=web_address(as_text(row.get("url"))),
        site=as_name(row.get("site")) or as_name(row.get("group")),
        labels=_labels(row, folder_label, place),
        label_origin=as_label_origin(row.get("label_origin"), place),
        columns={name: cell for name, cell in row.items() if name not in _KNOWN_COLUMNS},
        split=as_split(row.get("split")) or file_split,
        **{name: as_text(row.get(name)) for name in _COPIED_COLUMNS},  # type: ignore[arg-type]
    )


def cell_of(row: Row, column: str) -> Any:
    """The row's own cell, or else that of its nested metadata."""
    cell, nested = row.get(column), row.get(NESTED_COLUMN)
    if isinstance(nested, str) and not as_text(cell) and f'"{column}"' in nested:
        with suppress(RecursionError, ValueError):
            nested = json.loads(nested)  # as `select` saves it in CSV, and in Parquet if its keys vary
    return nested.get(column) if isinstance(nested, dict) and not as_text(cell) else cell


def holds_html(text: str) -> bool:
    return looks_like_html(text[:SNIFFED_BYTES].encode("utf-8", "replace"))


def _labels(row: Row, folder_label: str | None, place: str) -> set[str]:
    """`labels` counts where it stands alone, or holds the `label` among others, as in predictions."""
    labels = as_labels(row.get("labels"))
    if "label" in row or "genre" in row:
        named = as_labels(row.get("label", row.get("genre")))
        labels = labels if named and named <= labels else named
    elif not labels and folder_label:
        labels = as_labels([folder_label])
    for label in filter(is_cut_list, labels):
        raise InputError(f'Row {place} has the label {label[:40]}; write a list whole, as in ["NA", "OP"].')
    return labels


def _content(row: Row, column: str, place: str) -> str | bytes | None:
    value = row.get(column)
    if isinstance(value, list | dict):
        raise InputError(f"Row {place} has a {type(value).__name__} as its {column}; make that one string.")
    return value if isinstance(value, str | bytes) else as_text(value)
