"""Read another system's predictions for a benchmark's pages."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from genrebench.benchmark.evaluation.result import Answers
from genrebench.core.errors import InputError, suggest
from genrebench.core.palette import Palette
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.readers.rows import read_rows

_ANSWER_COLUMNS = ("best", "prediction", "predicted", "label", "genre")


def class_numbers(classes: Sequence[str], mapping: dict[str, str]) -> dict[str, str]:
    """The genre that each number of a ClassLabel stands for. Numbers count the classes before renaming."""
    if any(map(str.isdecimal, classes)):
        return {}
    return {str(number): mapping.get(name, name) for number, name in enumerate(classes)}


def read_answers(path: StrPath, ids: list[str], palette: Palette, mapping: dict[str, str]) -> Answers:
    """A page with no row, or with an empty answer, counts as wrong."""
    rows = _rows_by_id(path, set(ids), palette)
    if len(rows) < len(ids):
        say(f"{path} has no row for {len(ids) - len(rows):,} test pages; they count as wrong.")
    chosen = [rows.get(page, {}) for page in ids]
    genres = np.array([_genre(path, row, palette, mapping) for row in chosen])
    try:
        confidence = np.array([row.get("confidence") or 0 for row in chosen], float)
    except ValueError:
        return Answers(genres)
    return Answers(genres, confidence if confidence.min() >= 0 and 0 < confidence.max() <= 1 else None)


def _rows_by_id(path: StrPath, wanted: set[str], palette: Palette) -> dict[str, dict[str, Any]]:
    rows = [row for row in read_rows(path, needs=("id",)) if str(row.get("id")) in wanted]
    if not rows:
        raise InputError(
            f"No `id` in {path} is that of a test page; keep the benchmark's ids in the predictions."
        )
    if not any(column in row for row in rows for column in _ANSWER_COLUMNS):
        raise InputError(f"{path} has no column of genres; name it {' or '.join(_ANSWER_COLUMNS[:2])}.")
    rows = [row for row in rows if row.get("palette") == palette.name] or rows
    by_id = {str(row["id"]): row for row in rows}
    if len(by_id) < len(rows):
        raise InputError(f"{path} has several rows for one page; keep the predictions of one model.")
    return by_id


def _genre(path: StrPath, row: dict[str, Any], palette: Palette, mapping: dict[str, str]) -> int:
    answer = next((row[column] for column in _ANSWER_COLUMNS if column in row), None)
    name = "" if answer is None else mapping.get(str(answer), str(answer))
    if name in palette.names:
        return palette.names.index(name)
    if not name:
        return -1
    raise InputError(
        f"{path} gives page {row['id']} the unknown genre '{name}'; rename it with --map, "
        f"or {suggest(name, palette.names)}"
    )
