"""CSV and TSV as people really save them: with any delimiter, under a title, or without a header."""

import csv
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from genrebench.core.errors import InputError
from genrebench.core.limits import MAX_ROW_BYTES
from genrebench.io.files import StrPath
from genrebench.io.readers.columns import check_columns, column_name
from genrebench.io.readers.streams import bounded_lines, open_text
from genrebench.io.tables import Row, unguarded

_DELIMITERS = ",;\t|"
_DELIMITERS_WITHOUT_HEADER = "\t;,|"  # a tie goes to the first, and a cell often holds a comma
_SNIFFED_LINES = 30


class _Header(NamedTuple):
    line: int
    delimiter: str
    written: list[str]

    @property
    def names(self) -> list[str]:
        return list(map(column_name, self.written))


def read_csv(path: StrPath, needs: Collection[str]) -> Iterator[Row]:
    with open_text(path) as text:
        lines = bounded_lines(text, path)
        top = list(islice(lines, _SNIFFED_LINES))
        if not any(map(str.strip, top)):
            return
        header = _find_header(top, needs)
        check_columns(path, header.names, needs)
        if repeated := [name for name, times in Counter(header.names).items() if name and times > 1]:
            raise InputError(f"{path} has two columns named '{repeated[0]}'; rename one.")
        for values in _values_under(header, chain(top[header.line :], lines), path):
            yield {name: value for name, value in zip(header.written, values, strict=False) if name}


def read_best_column(path: StrPath, score: Callable[[str], int]) -> Iterator[str]:
    """Of a table without a header, the filled cells of the column whose first cells score most."""
    with open_text(path) as text:
        lines = bounded_lines(text, path)
        top = list(islice(lines, _SNIFFED_LINES))
        last_two = list(filter(str.strip, top))[-2:]
        # On a tie, a sign is the delimiter only if the last lines have it; otherwise it belongs to the cells.
        ranks = {
            (delimiter, place): (sum(map(score, cells)), all(delimiter in line for line in last_two))
            for delimiter in _DELIMITERS_WITHOUT_HEADER
            for place, cells in enumerate(
                zip_longest(*(_split(line, delimiter) for line in top), fillvalue="")
            )
        }
        delimiter, place = max(ranks, key=ranks.__getitem__, default=(",", 0))
        for values in _values_under(_Header(0, delimiter, []), chain(top, lines), path):
            if place < len(values) and (value := values[place]):
                yield value


def starts_with_header(text: str, needs: Collection[str]) -> bool:
    """Whether the first line names several columns, and one that is needed among them."""
    names = _find_header(text.splitlines()[:1], needs).names
    return len(names) > 1 and any(name in needs for name in names)


def _find_header(lines: list[str], needs: Collection[str]) -> _Header:
    """Titles and export notes may stand above it."""
    candidates = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lower().startswith("sep="):
            splits = {delimiter: _split(line, delimiter) for delimiter in _DELIMITERS}
            delimiter, cells = max(splits.items(), key=lambda split: len(split[1]))
            header = _Header(number, delimiter, [unguarded(cell).strip("\ufeff").strip() for cell in cells])
            if any(name in needs for name in header.names):
                return header
            candidates.append(header)
    wide = (header for header in candidates if sum(map(bool, header.names)) > 1)
    return next(chain(wide, candidates), _Header(len(lines), ",", []))


def _split(line: str, delimiter: str) -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))  # for the rows below it too
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _values_under(header: _Header, lines: Iterable[str], path: StrPath) -> Iterator[list[str | None]]:
    """The cells of each row that is not empty, at least one for each of the header's names."""
    delimiter, width = header.delimiter, len(header.names)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            if width == 1:
                cells = [delimiter.join(cells).strip(delimiter)]
            if width and any(map(str.strip, cells[width:])):
                raise csv.Error(f"{len(cells)} cells under {width} columns")
            values = [unguarded(cell.strip()) or None for cell in cells]
            if any(values) and values != ["```"]:  # the end of a table pasted from Markdown
                yield values + [None] * (width - len(values))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: {error}; put a cell that holds {delimiter!r} or a quote in quotes, "
            "and double the quotes inside it."
        ) from None
