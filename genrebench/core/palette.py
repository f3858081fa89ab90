"""A palette: the tree of genres that one benchmark or model tells apart."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

from genrebench.core.errors import InputError

Level = Literal["super", "basic", "sub"]

_PAGES_TO_SHOW_A_PARENT = 5  # fewer may all share a second genre by chance


@dataclass(frozen=True)
class Genre:
    name: str
    description: str = ""
    words: tuple[str, ...] = ()
    parent: str | None = None


@dataclass(frozen=True)
class Palette:
    name: str
    genres: tuple[Genre, ...]
    level: Level = "basic"
    multi_label: bool = False  # whether a page may have several genres

    def __post_init__(self) -> None:
        for name in self.parents:
            self.ancestors(name)  # refuses a circle

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(genre.name for genre in self.genres)

    @property
    def parents(self) -> dict[str, str]:
        """The edges of the tree, by child. A parent need not be a genre of the palette itself."""
        return {
            genre.name: genre.parent for genre in self.genres if genre.parent and genre.parent != genre.name
        }

    def ancestors(self, name: str) -> list[str]:
        """From a genre's parent up to its root."""
        parents, line = self.parents, [name]
        while (parent := parents.get(line[-1])) is not None:
            if parent in line:
                raise InputError(f"The genre '{parent}' is its own ancestor; correct its `parent`.")
            line.append(parent)
        return line[1:]

    def for_labels(self, labels: Iterable[str]) -> "Palette":
        """This palette with exactly the genres that occur, in alphabetical order."""
        known = {genre.name: genre for genre in self.genres}
        genres = tuple(known.get(label, Genre(label)) for label in sorted(set(labels)))
        return replace(self, genres=genres)

    def for_label_sets(self, label_sets: Iterable[Collection[str]]) -> "Palette":
        """This palette with exactly the genres of these pages. It is multi-label if a page has several.

        There a genre brings its ancestors with it. One that names no parent, but never occurs without
        some commoner genre, becomes a subgenre of that.
        """
        pages = Counter(frozenset(labels) for labels in label_sets)
        if all(len(labels) <= 1 for labels in pages) and not self.multi_label:
            return self.for_labels(label for labels in pages for label in labels)
        palette = self.for_labels(label for labels in pages for label in self.with_ancestors(labels))
        complete = Counter[frozenset[str]]()
        for labels, count in pages.items():
            complete[self.with_ancestors(labels)] += count
        implied = _implied_parents(complete)
        genres = (replace(genre, parent=genre.parent or implied.get(genre.name)) for genre in palette.genres)
        return replace(palette, genres=tuple(genres), multi_label=True)

    def with_ancestors(self, labels: Iterable[str]) -> frozenset[str]:
        return frozenset(name for label in labels for name in (label, *self.ancestors(label)))

    @property
    def main_names(self) -> tuple[str, ...]:
        """The genres that `best` can be: in a multi-label palette, those that are no subgenre."""
        subgenres = self.parents if self.multi_label else {}
        return tuple(name for name in self.names if name not in subgenres)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        genres = tuple(Genre(**{**genre, "words": tuple(genre["words"])}) for genre in stored["genres"])
        return cls(stored["name"], genres, stored["level"], stored.get("multi_label", False))


def _implied_parents(pages: Counter[frozenset[str]]) -> dict[str, str]:
    """For each genre, the rarest commoner one that all its pages have, unless every page has that."""
    sizes, companions = Counter[str](), dict[str, frozenset[str]]()
    for labels, count in pages.items():
        for label in labels:
            sizes[label] += count
            companions[label] = companions.get(label, labels) & labels
    parents = {}
    for label, others in companions.items():
        commoner = [other for other in sorted(others) if sizes[label] < sizes[other] < pages.total()]
        if commoner and sizes[label] >= _PAGES_TO_SHOW_A_PARENT:
            parents[label] = min(commoner, key=sizes.__getitem__)
    return parents
