"""Subgenres and their parents."""

from dataclasses import replace

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette


def with_parents(page: Page, palette: Palette) -> Page:
    """In a multi-label palette, a page of a subgenre is one of its parent too."""
    return replace(page, labels=palette.with_ancestors(page.labels)) if palette.multi_label else page


def rolled_up_page(page: Page, palette: Palette) -> Page:
    """A genre without a parent stays as it is. A page with several keeps its main genres."""
    parents, page = palette.parents, replace(page, before_repair=None)  # which names subgenres
    if palette.multi_label:
        return replace(page, labels=palette.with_ancestors(page.labels).difference(parents))
    return replace(page, labels=frozenset(parents.get(label, label) for label in page.labels))


def rolled_up_palette(palette: Palette) -> Palette:
    parents = palette.parents
    if not parents:
        raise InputError(
            f"No genre of the palette '{palette.name}' names a parent; add `parent` in the recipe, "
            "or build without --roll-up."
        )
    genres = {genre.name: genre for genre in palette.genres if not genre.parent}
    if palette.multi_label:
        return replace(palette, genres=tuple(genres.values()))
    for parent in dict.fromkeys(parents.values()):
        children = [genre for genre in palette.genres if parent in (genre.parent, genre.name)]
        words = dict.fromkeys(word for child in children for word in child.words)
        genres[parent] = Genre(parent, ", ".join(child.name for child in children), tuple(words))
    return Palette(palette.name, tuple(genres.values()), "basic" if palette.level == "sub" else "super")
