"""Encode a corpus on all cores."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from genrebench.core.errors import UnreadablePage
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import say, track
from genrebench.document.document import Document, parse
from genrebench.document.quality import defect_of
from genrebench.models.corpus import EncodedPage, examples_of, fingerprint_of, labelled
from genrebench.models.estimator import Examples
from genrebench.models.methods import scorer_type
from genrebench.scale.workers import map_pages

Encoder = Callable[[Document], Any]


def encode_pages(
    pages: Iterable[Page], encode: Encoder, mask: Mask, jobs: int | None = None
) -> list[EncodedPage]:
    """Encode pages, in an order that does not depend on the input's."""
    encoded, unreadable = [], Counter[str]()
    for page, result in track(map_pages(partial(_encode, encode, mask), pages, jobs), "Reading pages"):
        if isinstance(result, UnreadablePage):
            unreadable[result.reason] += 1
        else:
            encoded.append(EncodedPage(replace(page, html=None, text=None), *result))
    if unreadable:
        say(
            "Left out as unreadable: "
            + ", ".join(f"{count:,} {why}" for why, count in unreadable.items())
            + "."
        )
    return sorted(encoded, key=lambda item: (item.fingerprint, item.page.label or "", item.page.id))


def encode_corpus(
    pages: Iterable[Page], method: str, palette: Palette, mask: Mask, jobs: int | None = None
) -> tuple[list[Page], Examples]:
    """The labelled pages, without their content, and their examples in the same order."""
    encoded = encode_pages(labelled(pages), scorer_type(method).encode, mask, jobs)
    return [item.page for item in encoded], examples_of(encoded, palette)


def _encode(encode: Encoder, mask: Mask, page: Page) -> tuple[Any, str, str | None, bytes]:
    document = parse(page)
    masked = document.masked(mask)
    return encode(masked), masked.language, defect_of(document), fingerprint_of(page)
