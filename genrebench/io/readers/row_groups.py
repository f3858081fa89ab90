"""The row groups of a Parquet file: where they lie, and some of their rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from genrebench.core.page import Page
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.rows import class_names_in, name_classes, open_parquet, parquet_tables
from genrebench.io.readers.source import Source
from genrebench.io.readers.table_pages import page_in

if TYPE_CHECKING:
    from pyarrow.parquet import RowGroupMetaData

_PADDING = 100  # Arrow reads so far past the columns of some old writers


class Extent(NamedTuple):
    start: int
    end: int


def extent_of(group: "RowGroupMetaData") -> Extent:
    columns = [group.column(at) for at in range(group.num_columns)]
    starts = [min(filter(None, (c.dictionary_page_offset, c.data_page_offset)), default=0) for c in columns]
    ends = [start + column.total_compressed_size for start, column in zip(starts, columns, strict=True)]
    return Extent(min(starts, default=0), max(ends, default=0) + _PADDING)


def joined(extents: list[Extent], widest_gap: int, most_bytes: int) -> list[Extent]:
    """For each, one that also takes in its near neighbours."""
    runs: list[list[Extent]] = []
    for extent in extents:
        is_near = runs and runs[-1][-1].start <= extent.start <= runs[-1][-1].end + widest_gap
        if is_near and extent.end - runs[-1][0].start <= most_bytes:
            runs[-1].append(extent)
        else:
            runs.append([extent])
    return [Extent(run[0].start, run[-1].end) for run in runs for _ in run]


def some_pages(share: float, random: Random, source: Source, skipped: Counter[str]) -> Iterator[Page]:
    """Each row with this chance. Making pages of the others would take far longer than reading them."""
    with open_parquet(source.location) as file:
        names, class_names, number = source.column_names, class_names_in(file), source.rows_before
        source = replace(source, column_names=names.within(set(map(column_name, file.schema_arrow.names))))
        for table in parquet_tables(file, source.location, names.content_columns, None, source.row_groups):
            for at in range(len(table)):
                number += 1
                if random.random() < share:
                    [row] = table.slice(at, 1).to_pylist(maps_as_pydicts="lossy")
                    yield page_in(name_classes(row, class_names), f"{source.name}:{number}", source)
