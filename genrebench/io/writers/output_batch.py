"""Pages on their way out: the rows of their input, and the columns that are added to them."""

from base64 import b64encode
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from genrebench.core.page import Page
from genrebench.core.page_batch import InputRows, Markup, PageBatch
from genrebench.io.readers.columns import CONTENT_COLUMNS, column_name, set_aside_name
from genrebench.io.readers.input_rows import as_rows, column_names_in
from genrebench.io.readers.streams import decode_text
from genrebench.io.tables import Row

if TYPE_CHECKING:
    import pyarrow as pa

LAST_COLUMN = "text_kind"  # by which an earlier output is known


@dataclass
class OutputBatch:
    """An input's own column whose name is needed is kept as `input_NAME`."""

    batch: PageBatch
    added: dict[str, list[Any]]
    outdated: Collection[str] = ()  # own columns that would mislead under their name
    dropped: Collection[str] = ()  # own columns that are not wanted

    def __len__(self) -> int:
        return len(self.batch)

    @property
    def _rows(self) -> InputRows:
        assert self.batch.rows
        return self.batch.rows

    @cached_property
    def cells(self) -> "pa.Table | list[Row]":
        cells = self._rows.as_written()
        unwanted = [name for name in column_names_in(cells) if column_name(name) in self.dropped]
        if isinstance(cells, list):
            return [{name: cell for name, cell in row.items() if name not in unwanted} for row in cells]
        return cells.drop_columns(unwanted)

    @property
    def is_relabelled(self) -> bool:
        return "label_origin" in self.added

    @cached_property
    def input_pages(self) -> list[Page]:
        return self._rows.pages(self.batch.ids, with_labels=not self.is_relabelled)

    @cached_property
    def own_columns(self) -> set[str]:
        return set(map(column_name, column_names_in(self.cells)))

    def new_names(self) -> dict[str, str]:
        taken, names = self.own_columns | set(self.added), {}
        for own in column_names_in(self.cells):
            is_needed = column_name(own) in self.added or column_name(own) in self.outdated
            names[own] = set_aside_name(own, taken) if is_needed else own
            taken.add(column_name(names[own]))
        return names

    def pages(self) -> list[Page]:
        """With the labels that they go out with."""
        if not self.is_relabelled:
            return self.input_pages
        return [
            replace(page, labels=frozenset(labels), label_origin=origin, evidence=None)
            for page, labels, origin in zip(
                self.input_pages, self.added["labels"], self.added["label_origin"], strict=True
            )
        ]

    def plain_rows(self, with_content: bool = True) -> list[Row]:
        """For formats that hold no bytes. `with_content=False` leaves out the cell that holds the page."""
        names, rows = self.new_names(), []
        for place, cells in enumerate(as_rows(self.cells)):
            markup = self.batch.markup.get(place)
            if not with_content:
                content = markup.html if markup else self.batch.texts.at(place).encode()
                cells = {own: cell for own, cell in cells.items() if not _holds(cell, content, own)}
            row = {names[own]: _without_bytes(cell, own, markup) for own, cell in cells.items()}
            rows.append(row | {name: values[place] for name, values in self.added.items()})
        return rows


def _holds(cell: Any, content: bytes, column: str) -> bool:
    if column_name(column) not in CONTENT_COLUMNS:
        return False
    return not cell or (cell.encode("utf-8", "replace") if isinstance(cell, str) else cell) == content


def _without_bytes(cell: Any, column: str, markup: Markup | None) -> Any:
    if not isinstance(cell, bytes):
        return cell
    if markup and cell == markup.html:
        return Page("", cell, content_type=markup.content_type).markup()
    return decode_text(cell) if column_name(column) in CONTENT_COLUMNS else b64encode(cell).decode()
