"""Categories of Curlie's dump: *-s.tsv files name the categories, *-c.tsv files list their sites."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from fnmatch import translate
from pathlib import Path

from genrebench.io.crawlstore.store import Member
from genrebench_crawler.fields import Texts
from genrebench_crawler.net.urls import clean_url
from genrebench_crawler.sources.base import Source
from genrebench_crawler.sources.context import ListingContext
from genrebench_crawler.sources.list_formats import lines_of
from genrebench_crawler.sources.tar_files import files_in, is_tar


class Curlie(Source):
    category: Texts
    except_category: Texts = ("Adult",)

    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        dump = (await self.open(context, large=True)).path
        wanted, unwanted = _matcher(self.category), _matcher(self.except_category)
        # A table of sites alone has no paths, so a category may also be given by its number.
        paths = {number: number for number in self.category if number.isdigit()}
        for number, path, *_ in _rows(dump, "s"):
            if number in paths or (wanted.match(f"{path}/") and not unwanted.match(f"{path}/")):
                paths[number] = path
        if not paths:
            context.note = f"the dump has no category {' or '.join(self.category)}"
            return
        for line, (link, *_, number) in enumerate(_rows(dump, "c")):
            if line % 10_000 == 0:
                await asyncio.sleep(0)  # other sources' downloads must not time out meanwhile
            if number in paths:
                if url := clean_url(link):
                    yield Member(url, f"Curlie's category {paths[number]}")
                else:
                    context.skipped["bad_link"] += 1


def _matcher(categories: tuple[str, ...]) -> re.Pattern[str]:
    """A category includes those below it."""
    globs = (f"{category.strip('/').replace(' ', '_')}/*" for category in categories)
    return re.compile("|".join(map(translate, globs)) or "(?!)", re.IGNORECASE)


def _rows(dump: Path, letter: str) -> Iterator[list[str]]:
    for table in _tables(dump, letter):
        yield from (line.split("\t") for line in lines_of(table) if "\t" in line)


def _tables(dump: Path, letter: str) -> Iterator[Path]:
    if dump.is_dir():
        yield from sorted(dump.rglob(f"*-{letter}.tsv*"))
    elif is_tar(dump):
        yield from (copy for _, copy in files_in(dump, f"*-{letter}.tsv"))
    elif letter == "c":
        yield dump
    elif (beside := dump.with_name(dump.name.replace("-c.tsv", "-s.tsv"))) != dump and beside.exists():
        yield beside
