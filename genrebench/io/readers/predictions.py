"""Read back the rows that `predict` wrote."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from genrebench.core.errors import InputError
from genrebench.core.fingerprints import input_name
from genrebench.core.matching import PageKey
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import as_labels, number_in, text_in
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import Row

_NEEDED = ("id", "palette", "label")
_ROWS_SEARCHED = 1000


@dataclass(frozen=True, slots=True)
class Prediction:
    """The label that a palette gives a page, or None and the reason."""

    id: str
    palette: str
    label: str | None
    confidence: float | None = None
    reason: str | None = None
    model: str | None = None
    url: str | None = None
    file: str | None = None
    offset: int | None = None
    content_sha256: str | None = None  # where the page is at hand
    other_labels: tuple[tuple[str, float | None], ...] = ()  # of a multi-label palette, with their chances
    fingerprint: str | None = None
    input: str | None = None  # the name of the file that the page came from
    name_in_draw: str | None = None  # for an audit's sample, where the id will not do
    in_training: bool = False  # whether the model learnt this page
    may_be_renamed: bool = True  # whether the palette may have had another name in an earlier audit
    corrections: tuple[str, ...] = ()  # in a benchmark, the labels that a repair gave in place of these
    is_correction: bool = False
    labelled_at: str | None = None  # in a pile, when a person gave the label

    @property
    def key(self) -> PageKey:
        return PageKey.of(self.id, self.url, self.fingerprint, self.content_sha256, self.input)

    def rows_to_judge(self) -> list["Prediction"]:
        rows = self.one_for_each_label()
        return rows + [replace(rows[0], label=name, is_correction=True) for name in self.corrections]

    def one_for_each_label(self) -> list["Prediction"]:
        if not self.other_labels:
            return [self]
        first = replace(self, other_labels=())
        return [first, *(replace(first, label=name, confidence=chance) for name, chance in self.other_labels)]


def read_predictions(path: StrPath) -> Iterator[Prediction]:
    """Stream the rows. A second model of one palette has its digest added to the palette's name."""
    first_models: dict[str, str | None] = {}
    for number, row in enumerate(read_rows(path, needs=["palette"]), 1):
        place = f"{path}, row {number}"
        page, palette, model = text_in(row, "id"), text_in(row, "palette"), text_in(row, "model")
        if page is None or palette is None or "label" not in row:
            raise InputError(f"{place} lacks one of {', '.join(_NEEDED)}; give a file that `predict` wrote.")
        if first_models.setdefault(palette, model) != model:
            palette = f"{palette} ({model or 'unknown':.8})"
        offset, fingerprint = number_in(row, "offset", place), text_in(row, "fingerprint")
        yield Prediction(
            id=page,
            palette=palette,
            label=text_in(row, "label"),
            confidence=number_in(row, "confidence", place),
            reason=text_in(row, "reason"),
            model=model,
            url=text_in(row, "url"),
            file=text_in(row, "file"),
            offset=None if offset is None else int(offset),
            other_labels=_other_labels(row),
            fingerprint=fingerprint,
            name_in_draw=fingerprint and f"{page} {fingerprint}",  # ids recur between inputs
            input=input_name(text_in(row, "input")),
            in_training=(text_in(row, "in_training") or "").lower() == "true",
        )


def as_predicted(row: Row) -> Row:
    """A row that was read back, as `predict` gave it."""
    chances = row.get("probabilities")
    return row | {"probabilities": _of_own_palette(chances)} if isinstance(chances, dict) else row


def genres_of_predictions(path: StrPath, palette: str) -> list[str]:
    """Also those that label no page, if the rows have `probabilities`."""
    rows = (row for row in islice(read_rows(path), _ROWS_SEARCHED) if text_in(row, "palette") == palette)
    return list(next(filter(None, map(_chances, rows)), {}))


def _chances(row: Row) -> dict[str, float]:
    cell: Any = row.get("probabilities")
    with suppress(ValueError, TypeError):
        cell = json.loads(cell)  # as CSV holds it
    return _of_own_palette(cell) if isinstance(cell, dict) else {}


def _of_own_palette(chances: dict[str, float | None]) -> dict[str, float]:
    """In Parquet a row also has the genres of the file's other palettes, as nulls."""
    return {genre: chance for genre, chance in chances.items() if chance is not None}


def _other_labels(row: Row) -> tuple[tuple[str, float | None], ...]:
    others = as_labels(row.get("labels")) - as_labels(row["label"])
    chances = _chances(row) if others else {}
    return tuple((name, chances.get(name)) for name in sorted(others))
