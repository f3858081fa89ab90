"""Typed values from a row's cells, which are all text in a CSV file."""

import math
import re
import unicodedata
from datetime import date
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.label_origins import MODEL, ORIGINS, PERSON, UNSTATED
from genrebench.io.readers.label_lists import listed_labels
from genrebench.io.tables import Row

SPLIT_SPELLINGS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "devel", "development"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout", "heldout", "held-out", "held_out"), "test"),
}

_ORIGIN_SPELLINGS = {"human": PERSON, "model-labelled": MODEL, "model-labeled": MODEL}
_WHOLE_CORPUS = "all"  # in the place of a split, where a corpus has none
_NO_VALUE = {"n/a", "#n/a", "na", "<na>", "n.a.", "nan", "null", "none", "-", "–"}


def as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, float):  # as pandas stores gaps, and whole numbers beside them
        return None if math.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return value.isoformat() if isinstance(value, date) else str(value)


def as_name(value: Any) -> str | None:
    """A name, such as a group's, spelt the same however it was stored."""
    return "+".join(sorted(_names(value))) or None


def as_labels(value: Any) -> set[str]:
    """One label, or a list of them, which may have been saved as text."""
    return _names(listed_labels(value) if isinstance(value, str) else value)


def _names(value: Any) -> set[str]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    return {name for name in map(_one_name, items) if name}


def _one_name(value: Any) -> str | None:
    name = unicodedata.normalize("NFC", as_text(value) or "").strip()
    return re.sub(r"^(-?\d+)\.0$", r"\1", name) or None


def as_split(value: Any) -> str | None:
    """A split under its standard name. An unknown name stays, for whoever uses splits to refuse."""
    name = _one_name(value)
    if name is None or name.lower() == _WHOLE_CORPUS:
        return None
    return SPLIT_SPELLINGS.get(re.sub(r"[-_ ]?(set|data)$", "", name.lower()), name)


def as_label_origin(value: Any, place: str) -> str | None:
    name = (_one_name(value) or UNSTATED).lower()
    if name == UNSTATED or means_no_value(name):
        return None
    if (origin := _ORIGIN_SPELLINGS.get(name, name)) not in ORIGINS:
        raise InputError(
            f"Row {place}: '{name[:40]}' is no label_origin; write {', '.join(ORIGINS)}, or leave it empty."
        )
    return origin


def text_in(row: Row, column: str) -> str | None:
    return (as_text(row.get(column)) or "").strip() or None


def means_no_value(text: str | None) -> bool:
    """How R, pandas, spreadsheets and people write a gap. Never ask this of a known genre, such as "NA"."""
    return text is None or text.lower() in _NO_VALUE


def number_in(row: Row, column: str, place: str) -> float | None:
    """A number from zero up, also as spreadsheets write it: "0,93" or "93%"."""
    if (text := text_in(row, column)) is None or means_no_value(text):
        return None
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = -1
    if not 0 <= number < 2**63:
        raise InputError(f"{place}: '{text[:40]}' is no valid {column}; correct it or leave it empty.")
    return number
