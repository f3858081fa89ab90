"""What a source is given while it lists its members."""

import asyncio
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from genrebench.core.errors import GenrebenchError, InputError
from genrebench.core.limits import MAX_LIST_BYTES, MAX_PAGE_BYTES
from genrebench.io.crawlstore.records import Capture
from genrebench.io.files import replacing_file
from genrebench.io.readers.streams import open_bytes
from genrebench_crawler.net.manners import Refused
from genrebench_crawler.net.web import Web

_SECONDS_FOR_A_LIST = 3600
_PATH_OF_A_COPY = re.compile(r"^.*[/\\](?:[0-9a-f]{24}|entry)\b")


class WrongSetting(InputError):
    """A mistake in the recipe that shows only once the source is asked. It stops the crawl."""


class SourceFile(NamedTuple):
    path: Path
    url: str  # after redirects; empty for a local file
    content_type: str = ""

    def capture(self) -> Capture:
        with open_bytes(self.path) as stream:
            body = stream.read(MAX_PAGE_BYTES + 1)
        return Capture((self.url,), (("content-type", self.content_type),), body, "")


class Downloads:
    """Files are kept until all sources are listed, so neither a second source nor a rerun asks again."""

    def __init__(self, web: Web, folder: Path) -> None:
        self._web, self._folder = web, folder
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, url: str, large: bool = False, **meta: Any) -> SourceFile:
        path = self._folder / sha256(url.encode()).hexdigest()[:24]
        receipt = path.with_suffix(".json")
        async with self._locks[url]:
            if not receipt.exists():
                self._folder.mkdir(exist_ok=True)
                if large:
                    meta = {
                        "download_maxsize": MAX_LIST_BYTES,
                        "download_timeout": _SECONDS_FOR_A_LIST,
                    } | meta
                capture = await self._web.get(url, {"Accept-Encoding": "gzip"}, save_to=path, **meta)
                with replacing_file(receipt) as draft:
                    draft.write_text(json.dumps([capture.url, capture.content_type or ""]))
        return SourceFile(path, *json.loads(receipt.read_text()))


@dataclass
class ListingContext:
    downloads: Downloads
    seed: int = 0
    first_page_only: bool = False
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    note: str | None = None  # what the user should know about this source
    is_whole: bool = True  # otherwise the next run lists the source again
    is_damaged: bool = False  # the crawl then goes on with what came before the damage, but ends as failed

    def unreadable(self, subject: str, error: GenrebenchError) -> None:
        """Name a download by its address, where the error has the path of its copy."""
        self.is_whole = False
        self.note = f"{subject} {_PATH_OF_A_COPY.sub('', str(error)).lstrip(' ,')}".rstrip(".")

    def missed(self, refusal: Refused) -> None:
        url = next(iter(refusal.chain), "the file")
        self.is_whole = False
        self.note = f"{url} was not read ({refusal.reason}){_REMEDIES.get(refusal.reason, '')}"


_REMEDIES = {
    "blocked_address": "; it leads to an address outside allow_networks",
    "robots_disallowed": "; its robots.txt forbids it",
    "robots_unavailable": "; its robots.txt gave an error, which forbids everything for now",
    "unreachable": "; check the address and the connection",
    "http_404": "; check the address",
    "wait_too_long": "; its host asks for a longer pause than max_wait",
}
