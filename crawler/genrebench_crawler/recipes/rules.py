"""Rules by which a page names its own genre."""

import re
from collections.abc import Iterator
from functools import cache

from genrebench.core.mask import spelling_variants
from genrebench.io.crawlstore.store import Visit
from genrebench_crawler.recipes.genres import GenreTable
from genrebench_crawler.recipes.headlines import own_mentions


class TitleRule:
    key = "title_words"
    wording = "its title or main heading says"

    def __init__(self, genres: dict[str, GenreTable]) -> None:
        self.patterns = {name: genre.title_words for name, genre in genres.items() if genre.title_words}

    def matches(self, visit: Visit) -> Iterator[tuple[str, str]]:
        """Each genre that the page names, with the evidence."""
        for genre, words in self.patterns.items():
            if mention := next(own_mentions(visit, _variants(words, visit.language)), None):
                yield genre, 'title: the {} "{}" says "{}"'.format(*mention)


@cache
def _variants(words: tuple[str, ...], language: str) -> re.Pattern[str]:
    return spelling_variants(words, languages=[language])


class SchemaRule:
    key = "schema_types"
    wording = "its schema.org markup has the type"

    def __init__(self, genres: dict[str, GenreTable]) -> None:
        self.patterns = {name: genre.schema_types for name, genre in genres.items() if genre.schema_types}

    def matches(self, visit: Visit) -> Iterator[tuple[str, str]]:
        stated = {name.lower() for name in visit.schema_types}
        for genre, types in self.patterns.items():
            if found := next((name for name in types if name.lower() in stated), None):
                yield genre, f"schema: marked up as schema.org/{found}"


Rule = TitleRule | SchemaRule
RULES: dict[str, type[Rule]] = {"title": TitleRule, "schema": SchemaRule}
