"""A recipe: which genres to collect, from which sources, and how."""

from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from genrebench.core.errors import suggest
from genrebench.core.limits import MAX_PAGE_SECONDS
from genrebench.core.mask import Mask
from genrebench.core.palette import Palette
from genrebench.core.word_forms import ANY_LANGUAGE
from genrebench.io.files import StrPath
from genrebench_crawler.fields import Count, RecipeTable, Seconds, Text, Texts, as_list
from genrebench_crawler.net.guard import AddressGuard
from genrebench_crawler.net.manners import Manners
from genrebench_crawler.net.urls import absolute_url
from genrebench_crawler.parsing.opt_outs import OptOut
from genrebench_crawler.recipes.genres import PaletteTable
from genrebench_crawler.recipes.rules import RULES, Rule
from genrebench_crawler.recipes.toml_file import RecipeFile
from genrebench_crawler.sources import KINDS
from genrebench_crawler.sources.base import DatedSource, Source

_PLACEHOLDER_CONTACT = "you@example.org"


def _check_networks(networks: tuple[str, ...]) -> tuple[str, ...]:
    for network in networks:
        try:
            ip_network(network, strict=False)
        except ValueError:
            raise ValueError(
                f'has {network!r}, which is no CIDR range; write one such as "127.0.0.0/8"'
            ) from None
    return networks


class CrawlTable(RecipeTable):
    contact: Text
    pages_per_genre: Count = 200
    pages_per_site: Count = 3
    unlabelled_pages: Count | None = None
    seed: int = 0
    language: Text | None = None
    delay: Seconds = 1.0
    timeout: Annotated[Seconds, Field(gt=0)] = MAX_PAGE_SECONDS
    max_wait: Seconds = 120
    allow_networks: Annotated[Texts, AfterValidator(_check_networks)] = ()
    only_networks: bool = False
    ignore_opt_outs: Annotated[tuple[OptOut, ...], BeforeValidator(as_list)] = ()

    def heeded(self, opt_outs: list[str]) -> str | None:
        """The first of a page's opt-outs that is not to be ignored."""
        return next((opt_out for opt_out in opt_outs if opt_out not in self.ignore_opt_outs), None)


class _Tables(RecipeTable):
    palette: dict[str, Any] = {}  # noqa: RUF012
    crawl: dict[str, Any] = {}  # noqa: RUF012
    sources: Annotated[list[dict[str, Any]], BeforeValidator(as_list)] = []  # noqa: RUF012


@dataclass(frozen=True)
class Recipe:
    file: RecipeFile
    genres: PaletteTable
    crawl: CrawlTable
    sources: tuple[Source, ...]

    @cached_property
    def palette(self) -> Palette:
        """The genres that pages are labelled with: subgenres are rolled up."""
        return self.genres.to_palette()

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """Those that a source uses."""
        used = {source.rule for source in self.sources}
        labelled = {name: genre for name, genre in self.genres.genres.items() if self.genres.label_of(name)}
        return {name: rule(labelled) for name, rule in RULES.items() if name in used}

    @cached_property
    def mask(self) -> Mask:
        def patterns(rule: str) -> tuple[str, ...]:
            return sum(self.rules[rule].patterns.values(), ()) if rule in self.rules else ()

        labelling = [source for source in self.sources if source.genre or source.rule]
        urls = tuple(
            filter(None, (text for source in labelling for text in (source.pattern, source.exclude)))
        )
        titled = (source for source in self.sources if source.rule == "title")
        languages = tuple(self.language_of(source) or ANY_LANGUAGE for source in titled)
        return Mask() | Mask(patterns("title"), patterns("schema"), urls, languages)

    def language_of(self, source: Source) -> str | None:
        """The one language that a source keeps, if any."""
        language = source.language if "language" in source.model_fields_set else self.crawl.language
        language = language or source.language
        return None if language in (None, ANY_LANGUAGE) else str(language).lower().partition("-")[0]

    @property
    def manners(self) -> Manners:
        crawl = self.crawl
        # Until its owner has signed it, a recipe may be tried on local servers only.
        guard = AddressGuard(
            crawl.allow_networks, crawl.only_networks or _PLACEHOLDER_CONTACT in crawl.contact
        )
        return Manners(
            contact=crawl.contact,
            delay=crawl.delay,
            timeout=crawl.timeout,
            max_wait=crawl.max_wait,
            guard=guard,
        )

    def check_ready(self) -> None:
        """A recipe can be valid and still wait for its sources, its files or its owner's address."""
        if not self.sources:
            raise self.file.error((), "has no sources; add a [[sources]] table with a kind and a url.")
        if _PLACEHOLDER_CONTACT in self.crawl.contact and not self.crawl.allow_networks:
            raise self.file.error(
                ("crawl", "contact"), "is a placeholder; put your own e-mail or web address there."
            )
        for number, source in enumerate(self.sources):
            if source.path and not source.path.exists():
                raise self.file.error(
                    ("sources", number, "url"),
                    f"names {source.path}, which does not exist; give a URL, or a path from the recipe.",
                )


def load_recipe(path: StrPath) -> Recipe:
    """Raises `InputError` with the place of the first mistake."""
    file = RecipeFile.read(Path(path))
    tables = file.validate(_Tables, file.content, ())
    # A palette alone, as `label` takes it, is never crawled and so needs no contact.
    crawl = tables.crawl if tables.sources else {"contact": _PLACEHOLDER_CONTACT} | tables.crawl
    recipe = Recipe(
        file,
        file.validate(
            PaletteTable, {"name": file.path.resolve().parent.name or "pages"} | tables.palette, ("palette",)
        ),
        file.validate(CrawlTable, crawl, ("crawl",)),
        tuple(_source(file, table, number) for number, table in enumerate(tables.sources)),
    )
    for genre in recipe.genres.genres:
        has_source = any(source.genre == genre for source in recipe.sources)
        if problem := recipe.genres.level_problem(genre, has_source):
            raise file.error(("palette", "genres", genre), problem)
    for number, source in enumerate(recipe.sources):
        if mistake := _mistake_in(source, recipe):
            raise file.error(("sources", number, mistake[0]), mistake[1])
    return recipe


def _source(file: RecipeFile, table: dict[str, Any], number: int) -> Source:
    kind = table.get("kind")
    if kind is None:
        # Any kind's keys will do here, to tell a misspelt `kind` from a missing one.
        keys = {key for source in KINDS.values() for key in source.model_fields}
        if strange := next((key for key in table if key not in keys), None):
            raise file.error(("sources", number, strange), f"is not a known key; {suggest(strange, keys)}")
        raise file.error(("sources", number), f"has no kind; choose from {', '.join(KINDS)}.")
    if str(kind) not in KINDS:
        raise file.error(("sources", number, "kind"), f"cannot be {kind!r}; {suggest(str(kind), KINDS)}")
    return file.validate(KINDS[kind], table, ("sources", number))


def _mistake_in(source: Source, recipe: Recipe) -> tuple[str, str] | None:
    """The key that is wrong, and how."""
    genres = recipe.genres.genres
    if source.genre and source.genre not in genres:
        remedy = suggest(source.genre, genres) if genres else f"add [palette.genres.{source.genre}]."
        return "genre", f"is {source.genre!r}, which is not in the palette; {remedy}"
    if source.rule:
        rule = recipe.rules[source.rule]
        if not rule.patterns or (source.genre and source.genre not in rule.patterns):
            return "rule", f"needs {rule.key}; add them to [palette.genres.{source.genre or 'NAME'}]."
    elif source.genre and source.kind == "random":
        return "genre", "has no evidence in a random crawl; add a rule, or leave the genre out."
    if not source.path and not absolute_url(source.url.replace("*.", "", 1)):
        return "url", "is no http(s) address; correct it, or give a path from the recipe's folder."
    if source.pick == "matching" and not source.pattern:
        return "pick", 'needs a pattern for the addresses, such as pattern = "/faq".'
    if isinstance(source, DatedSource) and source.until and (source.since or "") > f"{source.until:9<14}":
        return "until", "is before `since`; swap them."
    return None
