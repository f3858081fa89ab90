"""Pages as the rows that their input holds, for a command that writes them out again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from genrebench.core.label_sets import label_columns
from genrebench.core.page import Page
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.source import Source
from genrebench.io.readers.table_pages import page_from_row
from genrebench.io.tables import Row

if TYPE_CHECKING:
    import pyarrow as pa

PAGE_FIELDS = (
    "html", "content_type", "text", "site", "split", "source", "evidence", "label_origin", "fetched_at",
    "file", "offset", "record_id",
)  # fmt: skip


@dataclass(frozen=True)
class TableRows:
    """Rows of one table, with its own names for the columns. Parquet's stay in Arrow, with their types."""

    cells: "pa.Table | list[Row]"
    source: Source

    def take(self, places: Sequence[int]) -> Self:
        if isinstance(self.cells, list):
            return replace(self, cells=[self.cells[place] for place in places])
        import pyarrow as pa

        # As slices, since Arrow's `take` would load its whole library of functions.
        batches = [batch for place in places for batch in self.cells.slice(place, 1).to_batches()]
        return replace(self, cells=pa.Table.from_batches(batches, self.cells.schema).combine_chunks())

    def as_written(self) -> "pa.Table | list[Row]":
        """With the label and the split that the file's place gave them."""
        import pyarrow as pa

        cells, given = self.cells, {"label": self.source.label, "split": self.source.split}
        own = set(map(column_name, column_names_in(cells)))
        for name, value in given.items():
            if value and name not in own and not (name == "label" and own & {"genre", "labels"}):
                if isinstance(cells, list):
                    cells = [row | {name: value} for row in cells]
                else:
                    cells = cells.append_column(name, pa.repeat(value, len(cells)))
        return cells

    def pages(self, ids: Sequence[str], with_labels: bool = True) -> list[Page]:
        """Without the labels, a fault in those stops nothing."""
        source, hidden = self.source, {} if with_labels else dict.fromkeys(("label", "label_origin"))
        rows = (source.column_names.usual_row(row) | hidden for row in as_rows(self.cells))
        return [page_from_row(row, id, source.label, source.split) for row, id in zip(rows, ids, strict=True)]


@dataclass(frozen=True)
class PageRows:
    """Pages of any input. One that was no row becomes a row of what is known of it."""

    whole_pages: Sequence[Page]

    def take(self, places: Sequence[int]) -> Self:
        return replace(self, whole_pages=[self.whole_pages[place] for place in places])

    def as_written(self) -> list[Row]:
        return [row_of(page) if page.row is None else dict(page.row) for page in self.whole_pages]

    def pages(self, ids: Sequence[str], with_labels: bool = True) -> list[Page]:
        return list(self.whole_pages)


def as_rows(cells: "pa.Table | list[Row]") -> list[Row]:
    return cells if isinstance(cells, list) else cells.to_pylist(maps_as_pydicts="lossy")


def column_names_in(cells: "pa.Table | list[Row]") -> list[str]:
    if isinstance(cells, list):
        return list(dict.fromkeys(name for row in cells for name in row))
    return cells.column_names


def row_of(page: Page) -> Row:
    row: Row = {"id": page.id, "url": page.url}
    row |= {name: value for name in PAGE_FIELDS if (value := getattr(page, name)) is not None}
    if page.labels:
        row |= label_columns(page)
    return row | {name: cell for name, cell in page.columns.items() if name not in row}
