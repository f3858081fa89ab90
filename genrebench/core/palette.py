"""A palette: the tree of genres that one benchmark or model tells apart."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from genrebench.core.errors import InputError

Level = Literal["super", "basic", "sub"]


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
        return Palette(self.name, genres, self.level)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        genres = tuple(Genre(**{**genre, "words": tuple(genre["words"])}) for genre in stored["genres"])
        return cls(stored["name"], genres, stored["level"])
