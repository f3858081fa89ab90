"""Write each page's features as a row of named columns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrebench.api.inputs import Inputs, open_inputs, palette_and_mask
from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.label_sets import label_columns
from genrebench.core.mask import Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import track
from genrebench.document.document import parse
from genrebench.io.files import StrPath
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import table_kind
from genrebench.io.tables import Row, write_rows
from genrebench.scale.workers import map_pages
from genrebench.views.table import VIEWS, definition_of

PAPER_VIEWS = ("set1", "set2", "set3")
_DECIMALS = 6


@dataclass(frozen=True)
class FeaturesResult:
    output: Path
    pages: int
    columns: dict[str, list[str]]  # by view; one that several views share is written once
    unreadable: dict[str, int]  # by reason; these pages have a row of nulls


def features(
    inputs: Inputs,
    output: StrPath,
    views: str | Iterable[str] = PAPER_VIEWS,
    jobs: int | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
) -> FeaturesResult:
    """Write a row for every page, or for a random `sample` of them.

    Nothing is learnt, so the features depend on no label and no other page.
    """
    names = list(dict.fromkeys([views] if isinstance(views, str) else views))
    if not names:
        raise InputError("No view is named; give at least one, such as set1.")
    reading = open_inputs(inputs, sample, seed)
    reading.refuse_as_output(output)
    extract = _Extractor(names, *palette_and_mask(inputs))
    unreadable: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        for page, values in track(map_pages(extract, reading, jobs), "Extracting features"):
            row = {"id": page.id, **label_columns(page)}
            if isinstance(values, UnreadablePage):
                unreadable[values.reason] += 1
                yield row | dict.fromkeys(extract.names)
            else:
                yield row | dict(zip(extract.names, values.tolist(), strict=True))

    about_page = {"id": pa.string(), "label": pa.string(), "labels": pa.list_(pa.string())}
    schema = pa.schema(about_page | dict.fromkeys(extract.names, pa.float64()))
    with claim_file(output, table_kind("features table", _are_features)):
        count = write_rows(output, rows(), schema)
    reading.finish()
    columns = {name: list(view.names) for name, view in zip(names, extract.columns, strict=True)}
    return FeaturesResult(Path(output), count, columns, dict(unreadable))


def _are_features(columns: Set[str]) -> bool:
    """Whether these are the id and whole views. The genre words depend on the palette, so any will do."""

    def fixed(names: Iterable[str]) -> set[str]:
        return {name for name in names if not name.startswith("genre_word_")}

    views = [fixed(view.columns(Palette("", ()), None).names) for view in VIEWS.values()]
    present = [names for names in views if names <= columns]
    return bool(present) and fixed(columns) - {"label", "labels"} == {"id"}.union(*present)


class _Extractor:
    def __init__(self, views: list[str], palette: Palette, mask: Mask) -> None:
        definitions = [definition_of(name) for name in views]
        self.mask = mask
        self.encoders = [definition.encode for definition in definitions]
        self.columns = [definition.columns(palette, None) for definition in definitions]
        every_name = (name for columns in self.columns for name in columns.names)
        place_of_name = {name: place for place, name in enumerate(every_name)}
        self.names, self.places = list(place_of_name), np.array(list(place_of_name.values()))

    def __call__(self, page: Page) -> NDArray[np.float64]:
        document = parse(page, self.mask)
        encoded = {encode: encode(document) for encode in set(self.encoders)}
        rows = [
            columns.row(encoded[encode]) for encode, columns in zip(self.encoders, self.columns, strict=True)
        ]
        return np.concatenate(rows)[self.places].round(_DECIMALS)
