"""Read back the rows that `predict` wrote."""

from collections.abc import Iterator
from dataclasses import dataclass

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import number_in, text_in
from genrebench.io.readers.rows import read_rows

_NEEDED = ("id", "palette", "label")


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
        offset = number_in(row, "offset", place)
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
        )
