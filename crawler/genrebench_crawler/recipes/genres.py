"""The [palette] table of a recipe: genres, their levels and the patterns of their rules."""

from typing import Annotated, get_args

from pydantic import AfterValidator

from genrebench.core.errors import suggest
from genrebench.core.palette import Genre, Level, Palette
from genrebench_crawler.fields import Name, Names, RecipeTable, Texts

_LEVELS: tuple[Level, ...] = get_args(Level)
_UNRELIABLE_TYPES = {
    "product": "is also on listings and reviews",
    **dict.fromkeys(
        [
            "faqpage",
            "searchaction",
            "webpage",
            "website",
            "organization",
            "person",
            "breadcrumblist",
            "imageobject",
        ],
        "is on pages of every genre",
    ),
}


def _reliable(types: tuple[str, ...]) -> tuple[str, ...]:
    for name in types:
        if problem := _UNRELIABLE_TYPES.get(name.lower()):
            raise ValueError(f"has {name}, which {problem}; use a portal, a list or the title rule")
    return types


class GenreTable(RecipeTable):
    description: str = ""
    words: Names = ()
    title_words: Names = ()
    schema_types: Annotated[Texts, AfterValidator(_reliable)] = ()
    parent: Name | None = None
    level: Level | None = None


class PaletteTable(RecipeTable):
    name: Name
    level: Level = "basic"
    overlap: bool = False  # whether a page may have several genres
    genres: dict[Name, GenreTable] = {}  # noqa: RUF012

    def label_of(self, genre: str) -> str | None:
        """The genre itself, or the one it rolls up to. None if there is none at the palette's level."""
        if self.overlap:  # subgenres then stay beside their parents
            return genre
        return next(
            (name for name in self._lineage(genre) if self._depth(name) == _LEVELS.index(self.level)), None
        )

    def to_palette(self) -> Palette:
        genres = []
        for name, genre in self.genres.items():
            if self.label_of(name) == name:
                family = [table for other, table in self.genres.items() if self.label_of(other) == name]
                words = tuple(dict.fromkeys(word for table in family for word in table.words))
                genres.append(Genre(name, genre.description, words, genre.parent))
        if self.overlap:
            parents = dict.fromkeys(genre.parent for genre in genres if genre.parent not in self.genres)
            genres += [Genre(parent) for parent in parents if parent]
        return Palette(self.name, tuple(genres), self.level, multi_label=self.overlap)

    def level_problem(self, genre: str, has_source: bool) -> str | None:
        """Why this genre cannot stand in the palette."""
        parent, depth = self.genres[genre].parent, self._depth(genre)
        if parent in self.genres and not self._depth(parent) < depth < len(_LEVELS):
            return f"is not finer than its parent '{parent}'; levels go from super over basic to sub."
        is_heading = not has_source and any(table.parent == genre for table in self.genres.values())
        if self.label_of(genre) or is_heading:
            return None
        if depth < _LEVELS.index(self.level):
            remedy = "split it into genres at that level."
        elif parent and self.genres.keys() - {genre}:
            others = self.genres.keys() - {genre}
            remedy = f"its parent '{parent}' is no genre to roll up to: {suggest(parent, others)}"
        else:
            remedy = f"give it a `parent` at the {self.level} level to roll up to."
        return (
            f"is at the {_LEVELS[depth]} level in a {self.level}-level palette, and a page could belong to "
            f"genres of two levels at once; {remedy} If it may, set overlap = true in [palette]."
        )

    def _lineage(self, genre: str) -> list[str]:
        names = [genre]
        while (parent := self.genres[names[-1]].parent) in self.genres and parent not in names:
            names.append(str(parent))
        return names

    def _depth(self, genre: str) -> int:
        """A genre that states no level is one finer than its parent, or else at the palette's."""
        lineage = self._lineage(genre)
        for steps, name in enumerate(lineage):
            if level := self.genres[name].level:
                return _LEVELS.index(level) + steps
        return _LEVELS.index(self.level) + len(lineage) - 1
