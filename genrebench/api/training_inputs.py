"""What `train` takes from the workbench: an audit's corrections, and the rest of a label folder."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from genrebench.api.inputs import Inputs, as_list, folders_among, palette_and_mask, read
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.core.sampling import RandomOrder
from genrebench.io.files import StrPath
from genrebench.io.label_folder.reading import read_outside, read_unlabelled
from genrebench.io.readers.corrections import check_corrections, repaired, with_their_verdicts
from genrebench.io.readers.objects import is_location
from genrebench.io.readers.verdicts import Verdict
from genrebench.labelling.auditing.benchmark_verdicts import read_audits

_MOST_OF_A_PILE = 10_000


def read_corrected(inputs: Inputs, verdict_files: StrPath | Sequence[StrPath]) -> Iterator[Page]:
    """Verdicts saved in a benchmark among the inputs always apply."""
    pages = read(inputs)
    verdicts = read_audits(as_list(verdict_files), folders_among(inputs, "benchmark")).verdicts
    return _corrected(pages, verdicts, inputs) if verdicts else pages


def outside_pages_of_piles(inputs: Inputs) -> Iterator[Page]:
    return chain.from_iterable(map(read_outside, folders_among(inputs, "label_folder")))


def unlabelled_pages_of_piles(inputs: Inputs, seed: int) -> Iterator[Page]:
    for folder in folders_among(inputs, "label_folder"):
        yield from read_unlabelled(folder, RandomOrder(seed, "unlabelled"), _MOST_OF_A_PILE)


def read_as_outside(inputs: Inputs) -> Iterator[Page]:
    """Of a label folder, only the pages that fit no genre."""
    if piles := folders_among(inputs, "label_folder"):
        others = [item for item in as_list(inputs) if not (is_location(item) and Path(item) in piles)]
        return chain(outside_pages_of_piles(inputs), read(others))
    return read(inputs)


def _corrected(pages: Iterable[Page], verdicts: Sequence[Verdict], inputs: Inputs) -> Iterator[Page]:
    palette = palette_and_mask(inputs)[0]
    genres, applied, changes = set(palette.names), list[Verdict](), Counter[str]()
    for page, on_page in with_their_verdicts(pages, verdicts):
        genres |= page.labels
        applied += on_page
        if (after := repaired(page, on_page, palette)) is not page:
            changes["corrected" if after else "left out"] += 1
        if after:
            yield after
    check_corrections(applied, genres)
    if changes:
        say(f"Pages judged wrong: {', '.join(f'{count:,} {change}' for change, count in changes.items())}.")
