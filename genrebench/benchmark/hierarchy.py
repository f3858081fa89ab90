"""Roll subgenres up to their parents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette


def roll_up(pages: Iterable[Page], palette: Palette) -> tuple[Iterator[Page], Palette]:
    """A genre without a parent stays as it is."""
    parents = palette.parents
    if not parents:
        raise InputError(
            f"No genre of the palette '{palette.name}' names a parent; add `parent` in the recipe, "
            "or build without --roll-up."
        )
    genres = {genre.name: genre for genre in palette.genres if not genre.parent}
    for parent in dict.fromkeys(parents.values()):
        children = [genre for genre in palette.genres if parent in (genre.parent, genre.name)]
        words = dict.fromkeys(word for child in children for word in child.words)
        genres[parent] = Genre(parent, ", ".join(child.name for child in children), tuple(words))
    rolled = Palette(palette.name, tuple(genres.values()), "basic" if palette.level == "sub" else "super")
    return (
        replace(page, labels=frozenset(parents.get(label, label) for label in page.labels)) for page in pages
    ), rolled
