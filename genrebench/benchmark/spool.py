"""Read the input once. Facts about pages stay in memory, and their content waits on disk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, Any

import numpy as np
import pyarrow as pa

from genrebench.benchmark.content import Content, extract, key_in_benchmarks, sha256
from genrebench.benchmark.shingles import Hashes, shingles_of, signature_of
from genrebench.core.errors import UnreadablePage
from genrebench.core.fingerprints import fingerprint_of_utf8
from genrebench.core.mask import Mask
from genrebench.core.matching import PageKey, is_positional
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.core.sites import site_of
from genrebench.document.quality import defect_of
from genrebench.scale.workers import map_pages

FACTS = ("id", "url", "site", "label_origin", "fetched_at", "source", "evidence", "split")
MIN_SHINGLES = 20  # a shorter text, such as "This page needs frames", says too little to identify a page

_CODEC = "zstd"
_SEPARATOR = b"\xff"  # never occurs in UTF-8


@dataclass(frozen=True, slots=True)
class Traits:
    language: str
    exact: str  # equal for pages with the same words
    headline: str  # equal for pages with the same title and main heading
    stored: str  # equal for pages that would be stored alike
    key: PageKey  # as it came
    is_stored_as_it_came: bool
    signature: Hashes
    shingles: int
    words: int
    content_bytes: int


@dataclass(eq=False, slots=True)
class Entry:
    page: Page  # without content, and with `site` filled
    traits: Traits
    offset: int
    packed_bytes: int

    @property
    def key(self) -> PageKey:
        """Its id may have been made unique since it came."""
        return self.traits.key._replace(id=self.page.id, url=self.page.url)

    @property
    def fingerprint(self) -> str:
        return self.traits.key.fingerprints[0]

    @property
    def lasting_name(self) -> str:
        """For a random draw that a new row in the input must not change."""
        return self.fingerprint if is_positional(self.page.id) else self.page.id


@dataclass(frozen=True, slots=True)
class Drop:
    page: Page
    reason: str
    because_of: Page | None = None  # the page that this one repeats or contradicts


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def fill(
        self, pages: Iterable[Page], mask: Mask, jobs: int | None, earlier_masks: Sequence[Mask] = ()
    ) -> tuple[list[Entry], list[Drop]]:
        entries, drops = [], []
        for page, result in track(
            map_pages(partial(_examine, mask, earlier_masks), pages, jobs), "Reading pages"
        ):
            facts = _facts_of(page)
            if isinstance(result, UnreadablePage):
                drops.append(Drop(facts, result.reason))
            else:
                traits, shingles, packed = result
                entries.append(Entry(facts, traits, self._file.tell(), len(packed)))
                self._file.write(shingles + packed)
        return entries, drops

    def shingles(self, entry: Entry) -> Hashes:
        self._file.seek(entry.offset)
        return np.frombuffer(self._file.read(4 * entry.traits.shingles), np.uint32)

    def content(self, entry: Entry) -> Content:
        self._file.seek(entry.offset + 4 * entry.traits.shingles)
        packed = self._file.read(entry.packed_bytes)
        unpacked = pa.decompress(packed, entry.traits.content_bytes, _CODEC, asbytes=True)
        html, _, text = unpacked.partition(_SEPARATOR)
        return Content(html.decode() or None, text.decode(), entry.traits.language)


def _facts_of(page: Page) -> Page:
    """As they will be stored: a file's name may hold a lone surrogate, and Parquet may not."""
    facts = replace(page, html=None, text=None, site=site_of(page))
    texts = {name: value for name in FACTS if (value := getattr(facts, name)) and not value.isascii()}
    encodable: dict[str, Any] = {name: _encodable(text) for name, text in texts.items()}
    return replace(facts, labels=frozenset(map(_encodable, page.labels)), **encodable)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _examine(mask: Mask, earlier_masks: Sequence[Mask], page: Page) -> tuple[Traits, bytes, bytes]:
    if not page.labels and not page.problem:
        raise UnreadablePage("unlabelled")
    content, document = extract(page, mask)
    if page.html and defect_of(document) == "script_shell":
        raise UnreadablePage("script_shell")
    shingles = shingles_of(document.text)
    words = " ".join(document.text.lower().split())
    if len(shingles) < MIN_SHINGLES:
        words = content.html or words
    serialised = (content.html or "").encode() + _SEPARATOR + content.text.encode()
    key = key_in_benchmarks(page, (mask, *earlier_masks), document)
    stored_fingerprint = fingerprint_of_utf8((content.html or content.text).encode())
    traits = Traits(
        language=content.language,
        exact=sha256(words),
        headline=sha256(f"{document.title}\n{document.main_heading}"),
        stored=sha256(content.html or content.text),
        key=key,
        is_stored_as_it_came=stored_fingerprint in key.fingerprints[:1],
        signature=signature_of(shingles),
        shingles=len(shingles),
        words=int(document.tokens.is_word.sum()),
        content_bytes=len(serialised),
    )
    return traits, shingles.tobytes(), pa.compress(serialised, _CODEC, asbytes=True)
