"""Rules by which a page names its own genre."""

from collections.abc import Iterator

from genrebench.core.mask import spelling_variants
from genrebench.io.crawlstore.store import Visit
from genrebench_crawler.recipes.genres import GenreTable


class TitleRule:
    key = "title_words"
    wording = "its title or main heading says"

    def __init__(self, genres: dict[str, GenreTable]) -> None:
        self.patterns = {name: genre.title_words for name, genre in genres.items() if genre.title_words}
        self._variants = {name: spelling_variants(words) for name, words in self.patterns.items()}

    def matches(self, visit: Visit) -> Iterator[tuple[str, str]]:
        """Each genre that the page names, with the evidence."""
        for genre, variants in self._variants.items():
            for place, text in (("title", visit.title), ("main heading", visit.heading)):
                if found := variants.search(text):
                    yield genre, f'title: the {place} "{text}" says "{found[0]}"'
                    break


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
