"""How much text each genre of a benchmark has."""

from collections.abc import Sequence

import numpy as np

from genrebench.benchmark.spool import Entry
from genrebench.core.palette import Palette
from genrebench.io.readers.benchmark_records import Lengths


def lengths_by_genre(entries: Sequence[Entry], palette: Palette) -> list[Lengths]:
    """The last row is that of all pages, among which a page of several genres counts once."""
    by_genre = {genre: [e for e in entries if genre in e.page.labels] for genre in palette.names}
    return [*(_lengths(genre, own) for genre, own in by_genre.items() if own), _lengths(None, entries)]


def lengths_table(lengths: Sequence[Lengths]) -> tuple[list[str], list[list[object]], str]:
    """Headers, rows and title."""
    rows: list[list[object]] = [
        [row.genre or "(all)", row.pages, row.words, round(row.words / row.pages), *row.quartiles]
        for row in lengths
    ]
    headers = ["Genre", "Pages", "Words", "Mean", "Shortest", "25%", "Median", "75%", "Longest"]
    return headers, rows, "Words of visible text, in all and on a page"


def _lengths(genre: str | None, entries: Sequence[Entry]) -> Lengths:
    words = np.array([entry.traits.words for entry in entries])
    quartiles = np.percentile(words, [0, 25, 50, 75, 100]).round().astype(int).tolist()
    return Lengths(genre=genre, pages=len(words), words=int(words.sum()), quartiles=quartiles)
