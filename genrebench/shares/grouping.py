"""The value by which `--by` groups a page."""

import re
from collections.abc import Sequence
from typing import Any

from genrebench.core.errors import InputError, suggest
from genrebench.core.page import Page
from genrebench.core.sites import has_site, site_of
from genrebench.io.readers.cells import as_name
from genrebench.io.readers.table_pages import cell_of

LANGUAGE, SITE, YEAR = "language", "site", "year"

_FIELDS = (
    "id",
    "url",
    "label",
    "label_origin",
    "source",
    "evidence",
    "fetched_at",
    "split",
    "file",
    "content_type",
)
_SYNONYMS = {"group": SITE, "genre": "label"}  # the reader takes these columns for those
_DATE_COLUMNS = ("date", "timestamp", "dump")  # as in FineWeb and C4
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?=\D|$|(?:\d{4}|\d{10})(?!\d))")


def group_of(page: Page, by: str) -> str | None:
    """None if the page does not say. Its language is then still to be detected."""
    by = _SYNONYMS.get(by, by)
    if by == SITE:
        return site_of(page) if has_site(page) else None
    if by in _FIELDS:
        return as_name(getattr(page, by))
    own = as_name(_cell(page, by))
    if own or by != YEAR:
        return own
    dates = (*(as_name(_cell(page, name)) for name in _DATE_COLUMNS), page.fetched_at)
    return next((year[0] for date in dates if (year := _YEAR.search(date or ""))), None)


def check_column(by: str, first_pages: Sequence[Page], input: str) -> None:
    """So that a misspelt name does not wait for the end of a large input."""
    known = {LANGUAGE, SITE, YEAR, *_FIELDS, *_SYNONYMS}.union(*(page.columns for page in first_pages))
    if by not in known and not any(group_of(page, by) for page in first_pages):
        raise InputError(f"{input} has no column '{by}' to split by; {suggest(by, known)}")


def _cell(page: Page, column: str) -> Any:
    """A nested one is named as in `metadata.dump`."""
    if (cell := cell_of(dict(page.columns), column)) is not None or "." not in column:
        return cell
    cell = page.columns
    for name in column.split("."):
        cell = {str(key).lower(): cell[key] for key in cell}.get(name) if isinstance(cell, dict) else None
    return cell
