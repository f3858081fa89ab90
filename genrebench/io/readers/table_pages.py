"""Pages from the rows of a table."""

from collections import Counter
from collections.abc import Iterator

from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_PAGE_BYTES
from genrebench.core.page import UTF8_HTML, Page
from genrebench.io.readers.cells import as_name, as_split, as_text
from genrebench.io.readers.rows import read_parquet, read_rows
from genrebench.io.readers.source import Source, web_address
from genrebench.io.readers.streams import decode_text
from genrebench.io.tables import Row

CONTENT_COLUMNS = ("html", "text")

_COPIED_COLUMNS = ("source", "evidence", "fetched_at")
_COLUMNS = {
    *CONTENT_COLUMNS,
    *_COPIED_COLUMNS,
    "id",
    "url",
    "site",
    "group",
    "label",
    "genre",
    "split",
    "content_type",
}


def table_pages(source: Source, skipped: Counter[str]) -> Iterator[Page]:
    if source.format == "parquet":
        rows = read_parquet(source.location, CONTENT_COLUMNS, _COLUMNS, source.row_groups)
    else:
        rows = read_rows(source.location, CONTENT_COLUMNS)
    number = 0
    for number, row in enumerate(rows, source.rows_before + 1):
        yield page_from_row(row, f"{source.name}:{number}", source.label, source.split)
    if not number:
        skipped["tables with no rows"] += 1


def page_from_row(
    row: Row, place: str, folder_label: str | None = None, file_split: str | None = None
) -> Page:
    """The page in a row whose columns are named in lower case. `place` is its id if it has none."""
    html, text = _content(row, "html", place), _content(row, "text", place)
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
        label=as_name(row.get("label", row.get("genre", folder_label))),
        split=as_split(row.get("split")) or file_split,
        **{name: as_text(row.get(name)) for name in _COPIED_COLUMNS},  # type: ignore[arg-type]
    )


def _content(row: Row, column: str, place: str) -> str | bytes | None:
    value = row.get(column)
    if isinstance(value, list | dict):
        raise InputError(f"Row {place} has a {type(value).__name__} as its {column}; make that one string.")
    return value if isinstance(value, str | bytes) else as_text(value)
