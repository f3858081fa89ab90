"""Results on standard output, as tables or as one JSON object."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any
from unicodedata import east_asian_width

from genrebench.core.progress import printable


def print_json(result: Any) -> None:
    print(json.dumps(result, default=_plain, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Print aligned columns. Nothing is cut or wrapped, so that the output can be searched."""
    body = [list(row) for row in rows]
    lines = [[_cell(value) for value in line] for line in (headers, *body)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    numeric = [all(_is_number(row[i]) for row in body) for i in range(len(headers))]
    lines.insert(1, ["-" * width for width in widths])
    if title:
        print(f"\n{printable(title)}")
    for line in lines:
        cells = []
        for cell, width, right in zip(line, widths, numeric, strict=True):
            padding = " " * (width - _width(cell))
            cells.append(padding + cell if right else cell + padding)
        print("  ".join(cells).rstrip())


def counts_in_words(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else printable(str(value)).replace("\n", " ")


def _is_number(value: object) -> bool:
    return value is None or isinstance(value, int | float) or str(value).endswith("%")


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
