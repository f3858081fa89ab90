"""Read the input once. Facts about pages stay in memory, and their content waits on disk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, Any

import numpy as np
import pyarrow as pa

from genrebench.benchmark.content import Content, extract, sha256
from genrebench.benchmark.shingles import Hashes, shingles_of, signature_of
from genrebench.core.errors import UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.core.sites import site_of
from genrebench.io.readers.judged_pages import content_sha256, sha256_of
from genrebench.scale.workers import map_pages

FACTS = ("id", "url", "site", "label_origin", "fetched_at", "source", "evidence", "split")
MIN_SHINGLES = 20  # a shorter text, such as "This page needs frames", says too little to identify a page

_CODEC = "zstd"
_SEPARATOR = b"\xff"  # never occurs in UTF-8


@dataclass(frozen=True, slots=True)
class Fingerprint:
    language: str
    exact: str  # equal for pages with the same words
    headline: str  # equal for pages with the same title and main heading
    stored: str  # equal for pages that would be stored alike
    verdict_hashes: tuple[str, ...]  # by which a verdict may know it: first as it will be stored
    signature: Hashes
    shingles: int
    words: int
    content_bytes: int


@dataclass(eq=False, slots=True)
class Entry:
    page: Page  # without content, and with `site` filled
    fingerprint: Fingerprint
    offset: int
    packed_bytes: int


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
                fingerprint, shingles, packed = result
                entries.append(Entry(facts, fingerprint, self._file.tell(), len(packed)))
                self._file.write(shingles + packed)
        return entries, drops

    def shingles(self, entry: Entry) -> Hashes:
        self._file.seek(entry.offset)
        return np.frombuffer(self._file.read(4 * entry.fingerprint.shingles), np.uint32)

    def content(self, entry: Entry) -> Content:
        self._file.seek(entry.offset + 4 * entry.fingerprint.shingles)
        packed = self._file.read(entry.packed_bytes)
        unpacked = pa.decompress(packed, entry.fingerprint.content_bytes, _CODEC, asbytes=True)
        html, _, text = unpacked.partition(_SEPARATOR)
        return Content(html.decode() or None, text.decode(), entry.fingerprint.language)


def _facts_of(page: Page) -> Page:
    """As they will be stored: a file's name may hold a lone surrogate, and Parquet may not."""
    facts = replace(page, html=None, text=None, site=site_of(page))
    texts = {name: value for name in FACTS if (value := getattr(facts, name)) and not value.isascii()}
    encodable: dict[str, Any] = {name: _encodable(text) for name, text in texts.items()}
    return replace(facts, labels=frozenset(map(_encodable, page.labels)), **encodable)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _examine(mask: Mask, earlier_masks: Sequence[Mask], page: Page) -> tuple[Fingerprint, bytes, bytes]:
    if not page.labels and not page.problem:
        raise UnreadablePage("unlabelled")
    content, document = extract(page, mask)
    shingles = shingles_of(document.text)
    words = " ".join(document.text.lower().split())
    if len(shingles) < MIN_SHINGLES:
        words = content.html or words
    serialised = (content.html or "").encode() + _SEPARATOR + content.text.encode()
    hashes = [sha256_of(content.html or content.text), content_sha256(page)]
    if not page.html:  # a text is stored masked, and may have been judged under another mask
        hashes += [sha256_of(earlier.hide_in_text(document.text)) for earlier in earlier_masks]
    fingerprint = Fingerprint(
        language=content.language,
        exact=sha256(words),
        headline=sha256(f"{document.title}\n{document.main_heading}"),
        stored=sha256(content.html or content.text),
        verdict_hashes=tuple(dict.fromkeys(hashes)),
        signature=signature_of(shingles),
        shingles=len(shingles),
        words=int(document.tokens.is_word.sum()),
        content_bytes=len(serialised),
    )
    return fingerprint, shingles.tobytes(), pa.compress(serialised, _CODEC, asbytes=True)
