"""The rows of Label Studio's exports: JSON, JSON-MIN and CSV, from a project with `Choices`."""

import json
from contextlib import suppress
from typing import Any

from genrebench.io.readers.cells import as_name
from genrebench.io.readers.sheet_cells import time_in
from genrebench.io.tables import Row

_MARKS = {"annotation_id", "annotator", "lead_time"}  # of its flat formats
_CHOICES_NAMES = ("label", "genre", "genres", "choice", "choices")


def from_label_studio(row: Row) -> list[Row] | None:
    """A row for each annotation, with `label`, `annotator`, `at` and `number`. None for another tool's row.

    A task's `predictions` are no one's answer.
    """
    if isinstance(row.get("data"), dict) and isinstance(row.get("annotations"), list):
        given = [
            each for each in row["annotations"] if isinstance(each, dict) and not each.get("was_cancelled")
        ]
        return [
            row["data"] | _answer(each, _choices(each), each.get("completed_by"), each.get("id"))
            for each in given
        ]
    if not row.keys() >= _MARKS:
        return None
    answer = next((row[name] for name in _CHOICES_NAMES if row.get(name)), None)
    with suppress(ValueError, TypeError, LookupError):  # several choices are nested, in CSV as JSON
        answer = (json.loads(answer) if isinstance(answer, str) else answer)["choices"]  # type: ignore[index]
    if isinstance(row.get("id"), int):  # JSON-MIN puts the task's number there, not the page's id
        row = row | {"id": f"Label Studio task {row['id']}"}
    return [row | _answer(row, answer, row["annotator"], row["annotation_id"])]


def _answer(annotation: Row, genres: Any, annotator: Any, number: Any) -> Row:
    digits = as_name(number) or ""
    return {
        "label": genres,
        "annotator": _name(annotator),
        "at": time_in(annotation, "updated_at") or time_in(annotation, "created_at"),
        "number": int(digits) if digits.isdecimal() else 0,
    }


def _choices(annotation: dict[str, Any]) -> list[str]:
    results = [each for each in annotation.get("result") or () if each.get("type") == "choices"]
    named = [each for each in results if each.get("from_name") in _CHOICES_NAMES]
    return [choice for each in named or results for choice in each["value"]["choices"]]


def _name(annotator: Any) -> str | None:
    """A user is a number, an address, or an object with both."""
    name = annotator.get("email") or annotator.get("id") if isinstance(annotator, dict) else annotator
    return f"Label Studio user {as_name(name)}" if as_name(name) else None  # pandas writes 1.0
