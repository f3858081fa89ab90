"""Pages encoded for one method, ready to train or test on."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.sites import site_of
from genrebench.encoders.encoder import Features, join
from genrebench.models.estimator import Examples


class EncodedPage(NamedTuple):
    page: Page  # without its content
    features: Features  # of many pages,
    row: int  # among which this is its place
    language: str
    defect: str | None
    digest: bytes  # of its address and content


def features_of(pages: Sequence[EncodedPage]) -> Features:
    """Nothing is copied if the pages, of which there must be some, were encoded together."""
    sources = {id(item.features): item.features for item in pages}
    first_rows = dict(zip(sources, np.cumsum([0, *map(len, sources.values())]).tolist(), strict=False))
    joined = join(list(sources.values())) if len(sources) > 1 else pages[0].features
    return joined[np.array([first_rows[id(item.features)] + item.row for item in pages])]


def examples_of(pages: list[EncodedPage], palette: Palette, has_outside: bool = False) -> Examples:
    """Labelled pages as examples. The palette is narrowed or widened to the labels that occur.

    One genre is enough if the caller has outside pages to set against it.
    """
    palette = palette.for_label_sets(item.page.labels for item in pages)
    if len(palette.genres) < (1 if has_outside else 2):
        found = f"only the genre '{palette.names[0]}'" if palette.genres else "no labelled pages"
        raise InputError(
            f"The input has {found}; give pages of two or more genres, "
            "with a `label` column or in a subfolder for each genre."
        )
    places = {name: place for place, name in enumerate(palette.names)}
    if not palette.multi_label:
        numbers = np.array([places[item.page.label or ""] for item in pages])
        return Examples(features_of(pages), numbers, sites_of(pages), palette)
    label_sets = np.zeros((len(pages), len(places)), np.bool_)
    for row, item in zip(label_sets, pages, strict=True):
        row[[places[name] for name in palette.with_ancestors(item.page.labels)]] = True
    is_main = np.isin(palette.names, palette.main_names)
    rarest_main = np.where(label_sets & is_main, label_sets.sum(axis=0), len(pages) + 1).argmin(axis=1)
    return Examples(features_of(pages), rarest_main, sites_of(pages), palette, label_sets)


def sites_of(pages: list[EncodedPage]) -> NDArray[Any]:
    """A page with no site is its own, under a name that its exact copies share."""
    return np.array([site_of(replace(item.page, id=item.digest.hex())) for item in pages], object)


def labelled(pages: Iterable[Page]) -> Iterator[Page]:
    return (page for page in pages if page.label)


def digest_of(pages: list[EncodedPage]) -> str:
    """Names the content and labels of a corpus."""
    digest = hashlib.sha256()
    for item in pages:
        digest.update(item.digest + (item.page.label or "").encode("utf-8", "replace"))
    return digest.hexdigest()[:16]


def page_digest(page: Page) -> bytes:
    """Of all that a model sees of it."""
    address_and_text = f"{page.url}\n{page.text or '' if not page.html else ''}".encode("utf-8", "replace")
    return hashlib.sha256(address_and_text + (page.html or b"")).digest()[:16]
