"""What all kinds of source share."""

import re
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, ClassVar, Literal

from genrebench.io.crawlstore.records import Capture
from genrebench.io.crawlstore.store import Member
from genrebench_crawler.fields import Count, Name, RecipeTable, Regex, Stamp, Text
from genrebench_crawler.net.urls import absolute_url, clean_url, starts_with_host
from genrebench_crawler.net.web import Web
from genrebench_crawler.sources.context import ListingContext, SourceFile

Pick = Literal["listed", "home", "feed_home", "entries", "matching"]

_FILE_NAME = re.compile(
    r"[^/]*\.(txt|[ct]sv|jsonl?|opml|xml|rss|atom|html?|md|xlsx?|parquet|w?arc|t?gz|bz2|xz|zst|zip|lst|list)"
)


class Source(RecipeTable):
    """A kind adds its own keys, and says how to list its members."""

    kind: str
    url: Text
    genre: Name | None = None
    rule: Literal["title", "schema"] | None = None
    name: Text | None = None
    pick: Pick = "listed"
    pattern: Regex | None = None
    exclude: Regex | None = None
    language: Text | None = None
    pages: Count | None = None
    pages_per_site: Count | None = None

    # Keys that play no part in what is listed, so that changing them lists nothing again.
    later_keys: ClassVar[set[str]] = {"genre", "rule", "name", "language", "pages", "pages_per_site"}

    _folder: Path = Path()

    def model_post_init(self, context: Any) -> None:
        self._folder = context or Path()

    def members(self, context: ListingContext) -> AsyncIterator[Member]:
        raise NotImplementedError

    async def open(self, context: ListingContext, **options: Any) -> SourceFile:
        """The file or page that `url` names."""
        return (
            SourceFile(self.path, "") if self.path else await context.downloads.get(self.address, **options)
        )

    async def capture(self, member: Member, web: Web) -> Capture:
        return await web.get(member.url, html_only=True)

    def evidence(self, member: Member) -> str:
        return f"{self.kind}: listed in {member.place or self.public_url}"

    @cached_property
    def path(self) -> Path | None:
        """The local file that `url` names. "blogs.txt" could be a host, but is none."""
        if re.match(r"[a-zA-Z][a-zA-Z+]+://", self.url):
            return None
        path = self._folder / Path(self.url.replace("\\", "/")).expanduser()
        is_address = starts_with_host(self.url.removeprefix("*.")) and not _FILE_NAME.fullmatch(
            self.url.lower()
        )
        return None if is_address and not path.exists() else path

    @property
    def address(self) -> str:
        return absolute_url(self.url) or self.url

    @cached_property
    def public_url(self) -> str:
        """Where the source is, without credentials or the user's folders."""
        return PureWindowsPath(self.url).name if self.path else clean_url(self.url) or self.url

    @property
    def lists_pages(self) -> bool:
        """Whether the members are the pages themselves, or only lead to them."""
        return self.pick in ("listed", "home")

    def admits(self, url: str) -> bool:
        if self.pattern and not re.search(self.pattern, url):
            return False
        return not (self.exclude and re.search(self.exclude, url))


class DatedSource(Source):
    since: Stamp | None = None
    until: Stamp | None = None

    def is_in_range(self, date: str) -> bool:
        """Takes a date written from the year down. A bare year or month must lie wholly in the range."""
        digits = re.sub(r"\D", "", date)
        if not digits:
            return not (self.since or self.until)
        first, last = (digits + day[len(digits) :] for day in ("00000101", "99991231"))
        return first >= (self.since or "") and (not self.until or last[: len(self.until)] <= self.until)


def date_of(stamp: str) -> str:
    """ISO 8601 for an archive's yyyyMMddhhmmss."""
    return "{}{}-{}-{}T{}:{}:{}Z".format(*re.findall("..", stamp + "00000101000000"[len(stamp) :]))
