"""The other columns of a page in an archive that `select` wrote, from the `metadata` record after it."""

import json
from contextlib import suppress
from dataclasses import replace

from genrebench.core.page import Page
from genrebench.io.readers.cells import as_text
from genrebench.io.readers.column_names import ColumnNames
from genrebench.io.readers.columns import CONTENT_COLUMNS, column_name
from genrebench.io.readers.records import Record
from genrebench.io.readers.source import Source
from genrebench.io.readers.table_pages import NESTED_COLUMN, page_from_row
from genrebench.io.tables import Row

# The page's own record has given these, so a fault in the row's stops nothing.
_GIVEN = (*CONTENT_COLUMNS, NESTED_COLUMN, "label", "label_origin")


def row_about(page: Page, record: Record) -> Row | None:
    """None if the record is no whole row of this page."""
    if record.header(b"warc-type") == "metadata" and record.header(b"warc-concurrent-to") == page.record_id:
        with suppress(RecursionError, ValueError):
            row = json.loads(record.block)
            return row if isinstance(row, dict) else None
    return None


def with_row(page: Page, row: Row, source: Source) -> Page:
    usual = ColumnNames().usual_row(row)
    told = page_from_row(usual | dict.fromkeys(_GIVEN), page.id)
    columns = {name: usual[name] for name in told.columns if name in usual}
    page = replace(page, source=told.source, evidence=told.evidence, columns=columns)
    if not source.keeps_rows:
        return page
    content = _content_cell(page, as_text(usual.get("content_type")))
    others = {name: cell for name, cell in row.items() if column_name(name) not in content}
    return replace(page, row=content | others)


def _content_cell(page: Page, content_type: str | None) -> Row:
    """HTML stays bytes only if the row's own `content_type` still says how to decode them."""
    if not page.html:
        return {} if page.text is None else {"text": page.text}
    return {"html": page.html if _charset(content_type) == _charset(page.content_type) else page.markup()}


def _charset(content_type: str | None) -> str:
    return (content_type or "").partition(";")[2].strip()
