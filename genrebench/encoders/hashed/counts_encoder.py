"""The counts as a dense view."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebench.core.kernels import kernel
from genrebench.document.batch import Documents
from genrebench.document.document import Document
from genrebench.document.outline import Outlines, outline_at
from genrebench.encoders.encoder import Encoder, Matrix, View
from genrebench.encoders.hashed.counts import COUNT_NAMES, TEXT_COUNTS, count_markup, count_text
from genrebench.encoders.hashed.encoder import UNICODE_CUES
from genrebench.encoders.hashed.parts import Room, Settings, parts_of


class CountsEncoder(Encoder):
    @property
    def views(self) -> tuple[View, ...]:
        return (View("counts", self, len(COUNT_NAMES)),)

    def encode(self, documents: Documents) -> Sequence[Matrix]:
        """Logarithms, in rows of length one as the hashed views have."""
        logarithms = np.log1p(counts_of(documents.outlines))
        return [logarithms / np.linalg.norm(logarithms, axis=1, keepdims=True).clip(1)]

    def describe(self, document: Document, view: View, columns: list[int]) -> list[str]:
        return [COUNT_NAMES[column].replace("_", " ") for column in columns]


COUNTS = CountsEncoder("counts", 1)


def page_counts(document: Document) -> NDArray[np.float64]:
    return counts_of(Outlines.of([document.outline]))[0]


def counts_of(outlines: Outlines) -> NDArray[np.float64]:
    """Pages by `COUNT_NAMES`."""
    counts, settings = np.zeros((len(outlines.bounds) - 1, len(COUNT_NAMES))), UNICODE_CUES.settings
    _count_all(outlines, settings, Room.for_batch(outlines, settings), counts.ravel(), len(COUNT_NAMES))
    return counts


@kernel
def _count_all(outlines: Outlines, settings: Settings, room: Room, counts: Any, width: int) -> None:
    for page in range(len(outlines.bounds) - 1):
        text, markup = parts_of(outline_at(outlines, page), settings, room)
        count_text(text, settings.currencies, counts[page * width :])
        if len(markup.layout):
            count_markup(markup, text, counts[page * width + TEXT_COUNTS :])
