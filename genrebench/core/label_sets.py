"""Pages that may have several genres: how their labels are counted, stored and shown."""

from collections import Counter
from collections.abc import Iterable, Sequence

from genrebench.core.page import Page
from genrebench.core.palette import Palette

LabelCell = str | list[str]  # a list for a multi-label palette, also where a page has one genre


def label_cell(labels: Iterable[str], palette: Palette) -> LabelCell:
    names = sorted(labels)
    return names if palette.multi_label or len(names) != 1 else names[0]


def label_columns(page: Page) -> dict[str, LabelCell | None]:
    """Where the palette is not known: `labels` holds them all, and `label` the first of them."""
    return {"label": min(page.labels, default=None), "labels": sorted(page.labels)}


def names_in(cell: str | Iterable[str]) -> list[str]:
    return [cell] if isinstance(cell, str) else sorted(cell)


def in_words(cell: str | Iterable[str]) -> str:
    return ", ".join(names_in(cell))


def main_genre_sizes(pages: Iterable[Page], palette: Palette) -> Counter[str]:
    subgenres = set(palette.names) - set(palette.main_names)
    return Counter(genre for page in pages for genre in page.labels - subgenres)


def rarest_main_genres(pages: Sequence[Page], palette: Palette) -> list[str]:
    """One genre to stand for each page, where only one can."""
    sizes = main_genre_sizes(pages, palette)
    return [min(sorted(page.labels & sizes.keys()), key=sizes.__getitem__) for page in pages]
