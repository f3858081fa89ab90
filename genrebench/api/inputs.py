"""Open any INPUT, with the crawler standing by for addresses."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.io.files import StrPath
from genrebench.io.readers.hub_dataset import hub_benchmark_info
from genrebench.io.readers.labels import noting_near_labels
from genrebench.io.readers.locations import FOLDER, WEB
from genrebench.io.readers.objects import as_list, is_location
from genrebench.io.readers.reading import Reading
from genrebench.io.readers.samples import Sample
from genrebench.io.readers.source import Source
from genrebench.io.readers.stored import stored_labelling
from genrebench.io.readers.streams import plain_name

# Paths, patterns and URLs; Pages; HTML as str, bytes, BeautifulSoup or lxml; rows as dictionaries; pandas,
# Arrow and `datasets` tables. One of these, or an iterable of them.
Inputs = Any


def open_inputs(
    inputs: Inputs, sample: int | None = None, seed: int = 0, keeps_rows: bool = False
) -> Reading:
    """For a command that writes what it could read before it reports a damaged file."""
    return Reading(inputs, _fetch, None if sample is None else Sample(sample, seed), keeps_rows)


def read(inputs: Inputs, *, sample: int | None = None, seed: int = 0) -> Iterator[Page]:
    """Stream the pages of one input or several. A missing input is refused at once.

    A file that is cut off gives the pages before the cut, and an error after the last input.
    With `sample`, only so many random pages are given, and large inputs are not read whole.
    """
    reading = open_inputs(inputs, sample, seed)

    def pages() -> Iterator[Page]:
        yield from noting_near_labels(reading)
        reading.finish()

    return pages()


def refuse_as_output(output: StrPath, inputs: Inputs) -> None:
    """Refuse an output that would replace an input, also one behind a pattern or in a folder."""
    _named_inputs(inputs).refuse_as_output(output)


def palette_and_mask(inputs: Inputs) -> tuple[Palette, Mask]:
    """What crawls and benchmarks store beside their pages, merged. Other inputs only name the palette."""
    reading = _named_inputs(inputs)
    stored = list(filter(None, map(_labelling, reading.sources)))
    if not stored:
        return Palette(_title(reading.sources), ()), NO_MASK
    palettes, masks = zip(*stored, strict=True)
    genres = {genre.name: genre for palette in palettes for genre in palette.genres}
    multi_label = any(palette.multi_label for palette in palettes)
    return replace(palettes[0], genres=tuple(genres.values()), multi_label=multi_label), reduce(or_, masks)


def folders_among(inputs: Inputs, format: str) -> list[Path]:
    """Those of one format, such as "benchmark"."""
    return [Path(source.location) for source in _named_inputs(inputs).sources if source.format == format]


def _named_inputs(inputs: Inputs) -> Reading:
    """The paths and URLs alone, so that no iterator is used up."""
    return Reading([item for item in as_list(inputs) if is_location(item)])


def _labelling(source: Source) -> tuple[Palette, Mask] | None:
    if source.format == "hub" and (info := hub_benchmark_info(source.location)):
        return info.palette, info.mask
    is_stored = source.format in ("crawl", "benchmark", "label_folder")
    return stored_labelling(source.location) if is_stored else None


def _title(sources: list[Source]) -> str:
    if not sources or sources[0].format == WEB:
        return "pages"
    if sources[0].format == FOLDER:
        return Path(sources[0].location).resolve().name
    location = sources[0].location
    return Path(plain_name(location.partition("?")[0] if sources[0].format == "hub" else location)).stem


def _fetch(urls: list[str]) -> Iterable[Page]:
    from genrebench_crawler.fetch import fetch

    return fetch(urls, typed=True)
