"""Pages encoded for one method, ready to train or test on."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.sites import site_of
from genrebench.models.estimator import Examples


class EncodedPage(NamedTuple):
    page: Page  # without its content
    encoded: Any
    language: str
    defect: str | None
    fingerprint: bytes


def examples_of(pages: list[EncodedPage], palette: Palette) -> Examples:
    """Labelled pages as examples. The palette is narrowed or widened to the labels that occur."""
    labels = [item.page.label or "" for item in pages]
    palette = palette.for_labels(labels)
    if len(palette.genres) < 2:
        found = f"only the genre '{labels[0]}'" if labels else "no labelled pages"
        raise InputError(
            f"The input has {found}; give pages of two or more genres, "
            "with a `label` column or in a subfolder for each genre."
        )
    places = {name: place for place, name in enumerate(palette.names)}
    numbers = np.array([places[label] for label in labels])
    return Examples([item.encoded for item in pages], numbers, sites_of(pages), palette)


def sites_of(pages: list[EncodedPage]) -> NDArray[Any]:
    """A page with no site is its own, under a name that its exact copies share."""
    return np.array([site_of(replace(item.page, id=item.fingerprint.hex())) for item in pages], object)


def labelled(pages: Iterable[Page]) -> Iterator[Page]:
    return (page for page in pages if page.label)


def sample_pages(pages: Iterable[Page], size: int, seed: int) -> list[Page]:
    """A seeded sample of a stream, whatever its order."""
    return heapq.nsmallest(
        size, pages, key=lambda page: hashlib.sha256(b"%d" % seed + fingerprint_of(page)).digest()
    )


def digest_of(pages: list[EncodedPage]) -> str:
    """Names the content and labels of a corpus."""
    digest = hashlib.sha256()
    for item in pages:
        digest.update(item.fingerprint + (item.page.label or "").encode("utf-8", "replace"))
    return digest.hexdigest()[:16]


def fingerprint_of(page: Page) -> bytes:
    address_and_text = f"{page.url}\n{page.text or '' if not page.html else ''}".encode("utf-8", "replace")
    return hashlib.sha256(address_and_text + (page.html or b"")).digest()[:16]
