"""Feature sets as further configs of a benchmark."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from genrebench.benchmark.storage import LABEL, write_config
from genrebench.core.errors import UnreadablePage
from genrebench.core.label_sets import label_cell, rarest_main_genres
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import track
from genrebench.document.document import parse
from genrebench.encoders.columns import Columns, Training
from genrebench.io.readers.benchmark_folder import benchmark_info, read_benchmark
from genrebench.io.tables import Row
from genrebench.scale.workers import map_pages
from genrebench.views.table import definition_of

BASELINE_VIEW = "counts"  # always stored, since the card's baseline reads it

_DEFAULT_VIEWS = ("set1", "set2", "set3")
_VOCABULARY_PAGES = 5000


def views_to_store(asked: Sequence[str] | None) -> list[str]:
    views = list(dict.fromkeys([BASELINE_VIEW, *(_DEFAULT_VIEWS if asked is None else asked)]))
    for view in views:
        definition_of(view)  # refuses an unknown name before any work is done
    return views


def write_features(
    folder: Path, pages: Sequence[Page], views: Sequence[str], jobs: int | None
) -> dict[str, list[str]]:
    """Returns, for each view that has any, the columns that are named after words of the pages."""
    info = benchmark_info(folder)
    results = map_pages(partial(_encode, views, info.mask), read_benchmark(folder), jobs)
    encoded = (result for _, result in track(results, "Extracting features", len(pages)))
    # `train` is stored first and shuffled, so its beginning is a seeded sample of it.
    first = list(islice(encoded, min(_VOCABULARY_PAGES, info.split_sizes["train"])))
    training = [(page, found) for page, found in zip(pages, first, strict=False) if isinstance(found, dict)]
    palette = info.palette
    columns = {
        view: definition_of(view).columns(palette, _training(view, training, palette)) for view in views
    }
    tables = {view: np.full((len(pages), len(columns[view].names)), np.nan, np.float32) for view in views}
    for number, found in enumerate(chain(first, encoded)):
        if not isinstance(found, UnreadablePage):
            for view in views:
                tables[view][number] = columns[view].row(found[view])
    for view in views:
        types = {"id": "string", "label": LABEL, **dict.fromkeys(columns[view].names, "float32")}
        rows = track(_rows(pages, palette, columns[view], tables[view]), f"Writing {view}", len(pages))
        write_config(folder, view, columns=types, palette=palette, rows=rows)
    return {view: list(columns[view].learnt) for view in views if columns[view].learnt}


def _encode(views: Sequence[str], mask: Mask, page: Page) -> dict[str, Any]:
    document = parse(page, mask)
    encoders = {view: definition_of(view).encode for view in views}
    shared = {encode: encode(document) for encode in set(encoders.values())}
    return {view: shared[encode] for view, encode in encoders.items()}


def _training(view: str, examples: list[tuple[Page, dict[str, Any]]], palette: Palette) -> Training | None:
    if not examples:
        return None
    pages, encoded = zip(*examples, strict=True)
    genres = rarest_main_genres(pages, palette)
    return Training([found[view] for found in encoded], genres, [page.site for page in pages])


def _rows(pages: Sequence[Page], palette: Palette, columns: Columns, table: Any) -> Iterator[Row]:
    for page, values in zip(pages, table, strict=True):
        features = zip(columns.names, values.tolist(), strict=True)
        yield dict(features, id=page.id, label=label_cell(page.labels, palette), split=page.split)
