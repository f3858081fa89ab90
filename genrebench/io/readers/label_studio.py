"""The rows of Label Studio's exports: JSON, JSON-MIN and CSV, from a project with `Choices`."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

from genrebench.io.tables import Row

_MARKS = {"annotation_id", "annotator", "lead_time"}  # of its flat formats
_CHOICES_NAMES = ("label", "genre", "genres", "choice", "choices")


def from_label_studio(row: Row) -> Row | None:
    """A task as a row with `label` and `annotator`. None for a row that is not from Label Studio."""
    if isinstance(row.get("data"), dict) and isinstance(row.get("annotations"), list):
        return row["data"] | _commonest_answer(row["annotations"])
    if not row.keys() >= _MARKS:
        return None
    answer = next((row[name] for name in _CHOICES_NAMES if row.get(name)), None)
    with suppress(ValueError, TypeError, LookupError):  # several choices are nested, in CSV as JSON
        answer = (json.loads(answer) if isinstance(answer, str) else answer)["choices"]  # type: ignore[index]
    return row | {"label": answer, "annotator": _name(row["annotator"])}


def _commonest_answer(annotations: list[Any]) -> Row:
    """The latest among equals. A task's `predictions` are no one's answer."""
    answers = [
        (frozenset(choices), annotation.get("completed_by"))
        for annotation in reversed(annotations)
        if isinstance(annotation, dict)
        and not annotation.get("was_cancelled")
        and (choices := _choices(annotation))
    ]
    if not answers:
        return {"label": None}
    counts = Counter(genres for genres, _ in answers)
    genres, annotator = max(answers, key=lambda answer: counts[answer[0]])
    return {"label": sorted(genres), "annotator": _name(annotator)}


def _choices(annotation: dict[str, Any]) -> list[str]:
    results = [each for each in annotation.get("result") or () if each.get("type") == "choices"]
    named = [each for each in results if each.get("from_name") in _CHOICES_NAMES]
    return [choice for each in named or results for choice in each["value"]["choices"]]


def _name(annotator: Any) -> str | None:
    """A user is a number, an address, or an object with both."""
    name = annotator.get("email") or annotator.get("id") if isinstance(annotator, dict) else annotator
    return f"Label Studio user {name}" if name else None
