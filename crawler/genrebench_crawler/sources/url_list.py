"""A list of addresses: text, a table, JSON or OPML."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, urlsplit

from genrebench.core.errors import InputError
from genrebench.io.crawlstore.store import Member
from genrebench.io.readers.rows import sniff_format
from genrebench.io.readers.streams import decode_text, first_bytes, suffix_of
from genrebench_crawler.fields import Regex, Regexes, Text
from genrebench_crawler.net.urls import clean_url
from genrebench_crawler.sources.base import Source
from genrebench_crawler.sources.context import ListingContext, SourceFile
from genrebench_crawler.sources.list_formats import LIST_FORMATS, ListEntry, lines_of
from genrebench_crawler.sources.tar_files import files_in, is_tar

_PAGE_COLUMNS = (
    "url",
    "urls",
    "htmlurl",
    "link",
    "href",
    "uri",
    "homepage",
    "website",
    "address",
    "domain",
    "site",
)
_FEED_COLUMNS = ("xmlurl", "feed", "feed_url", "rss")
_NO_LISTS = {
    r"PK\x03\x04|ÐÏ\x11": "is a spreadsheet or a zip archive; save the list as CSV",
    r"\{\\rtf": "is rich text; save it as plain text",
    r"(?is)(<!--.*?-->\s*)*+<(!doctype html|html|head|body)": 'is a web page; use kind = "portal" for it',
    r"(?s)<.*<(\w+:)?(urlset|sitemapindex)\b": 'is a sitemap; use kind = "sitemap"',
    r"(?s)<.*<(rss|feed)\b": 'is a feed; use kind = "feed"',
}


class UrlList(Source):
    format: Literal["txt", "csv", "tsv", "json", "jsonl", "opml", "parquet"] | None = None
    column: Text | None = None
    where: dict[str, Regexes] = {}  # noqa: RUF012
    fill: dict[str, str] = {}  # noqa: RUF012
    extract: Regex | None = None
    files: Text | None = None

    async def members(self, context: ListingContext) -> AsyncIterator[Member]:
        for member in self.members_in(await self.open(context, large=True), context):
            yield member

    def members_in(self, file: SourceFile, context: ListingContext) -> Iterator[Member]:
        if not self.files and is_tar(file.path):
            raise InputError(
                f'{file.path} is a tar archive; name the list in it, as in files = "blog/domains".'
            )
        name = urlsplit(self.address).path if file.url else file.path.name
        for entry_name, path in files_in(file.path, self.files) if self.files else [(name, file.path)]:
            for link in self._links(path, entry_name, context):
                for placeholder, text in self.fill.items():
                    link = link.replace(placeholder, quote(text))
                if url := clean_url(link):
                    yield Member(url)
                else:
                    context.skipped["bad_link"] += 1

    def _links(self, path: Path, name: str, context: ListingContext) -> Iterator[str]:
        if self.extract:
            matches = (match for line in lines_of(path) for match in re.finditer(self.extract, line))
            yield from (match[match.lastindex or 0] for match in matches)
            return
        columns, passed, failed = self._columns(), 0, 0
        unseen = {key.lower() for key in self.where}
        for entry in LIST_FORMATS[self.format or _format_of(path, name, columns)](path, columns):
            if unseen and isinstance(entry, dict):
                unseen -= entry.keys()
            if self.where and not self._passes(entry):
                failed += 1
            elif (
                link := entry if isinstance(entry, str) else next(filter(None, map(entry.get, columns)), None)
            ):
                passed += 1
                yield str(link)
        if unseen and failed:
            raise InputError(f"{path} has no column '{min(unseen)}', which `where` names; check its header.")
        if not passed:
            where = f"none of its {failed:,} rows passes `where`"
            context.note = where if failed else "it holds no addresses; if it has named fields, set `column`"

    def _columns(self) -> Sequence[str]:
        if self.column:
            return (self.column.lower(),)
        wants_feeds = self.pick in ("feed_home", "entries")
        return _FEED_COLUMNS + _PAGE_COLUMNS if wants_feeds else _PAGE_COLUMNS + _FEED_COLUMNS

    def _passes(self, entry: ListEntry) -> bool:
        return isinstance(entry, dict) and all(
            any(
                re.fullmatch(pattern, value, re.IGNORECASE)
                for pattern in patterns
                for value in _texts(entry.get(key.lower()))
            )
            for key, patterns in self.where.items()
        )


def _texts(cell: Any) -> list[str]:
    return ["" if value is None else str(value) for value in (cell if isinstance(cell, list) else [cell])]


def _format_of(path: Path, name: str, columns: Sequence[str]) -> str:
    """By content first: lists on the web often have no suffix, and spreadsheets save tables as .txt."""
    start = decode_text(first_bytes(path, 2000)).strip()
    for pattern, problem in _NO_LISTS.items():
        if re.match(pattern, start):
            raise InputError(f"{path} {problem}.")
    suffix = suffix_of(name).lstrip(".").replace("ndjson", "jsonl")
    if re.match(r"(?s)<.*<(opml|outline)|<opml", start):
        return "opml"
    if suffix in LIST_FORMATS and suffix != "txt":
        return suffix
    if sniffed := sniff_format(start, columns):
        return sniffed.lstrip(".")
    return "csv" if len(columns) == 1 else "txt"  # the recipe names a column
