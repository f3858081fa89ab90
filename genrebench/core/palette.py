"""A palette: the set of genres that one benchmark or model tells apart."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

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

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(genre.name for genre in self.genres)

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
