"""What `train` takes from the workbench: an audit's corrections, and the rest of a label folder."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from genrebench.api.inputs import Inputs, as_list, folders_among, palette_and_mask, read
from genrebench.benchmark.content import key_in_benchmarks
from genrebench.core.fingerprints import key_of
from genrebench.core.page import Page
from genrebench.core.palette import Palette
from genrebench.core.progress import quietly, say
from genrebench.core.sampling import RandomOrder
from genrebench.io.files import StrPath
from genrebench.io.label_folder.reading import read_outside, read_unlabelled
from genrebench.io.readers.objects import is_location
from genrebench.labelling.auditing.benchmark_verdicts import read_audits
from genrebench.ledger.repairs import repaired
from genrebench.ledger.tying import TiedVerdicts

_MOST_OF_A_PILE = 10_000


class _Repairs(NamedTuple):
    verdicts: TiedVerdicts
    palette: Palette


class CorrectedInputs:
    """Verdicts saved in a benchmark among the inputs always apply."""

    def __init__(self, inputs: Inputs, verdict_files: StrPath | Sequence[StrPath]) -> None:
        self._earlier = read_audits(as_list(verdict_files), folders_among(inputs, "benchmark"))
        self._has_verdicts = bool(self._earlier.audits.verdicts)
        self._named, self._inputs = inputs, inputs
        if self._has_verdicts and _holds_iterator(inputs):
            self._inputs = list(read(inputs))  # they are read twice
        read(self._inputs)  # refuses a wrong name at once

    @property
    def palette(self) -> Palette:
        return self._repairs.palette if self._has_verdicts else palette_and_mask(self._named)[0]

    def read(self) -> Iterator[Page]:
        pages = read(self._inputs)
        return self._repaired(pages) if self._has_verdicts else pages

    def _repaired(self, pages: Iterable[Page]) -> Iterator[Page]:
        verdicts, palette = self._repairs
        changes = Counter[str]()
        for page in pages:
            after = repaired(page, verdicts.on([key_of(page)]), palette) if page.labels else page
            if after is None or after.labels != page.labels:
                changes["corrected" if after else "left out"] += 1
            if after:
                yield after
        if changes:
            say(f"Pages judged wrong: {', '.join(f'{count:,} {how}' for how, count in changes.items())}.")

    @cached_property
    def _repairs(self) -> _Repairs:
        """As in `build`, the tree of genres is inferred before any label changes."""
        palette, mask = palette_and_mask(self._named)
        masks = [mask, *self._earlier.masks]
        with quietly():
            labelled = (page for page in read(self._inputs) if page.labels and not page.known_problem())
            pages = [(key_in_benchmarks(page, masks), page.without_content()) for page in labelled]
        if (inferred := palette.for_label_sets(page.labels for _, page in pages)).multi_label:
            palette = inferred
        verdicts = TiedVerdicts(self._earlier.audits, pages, palette)
        for remark in verdicts.remarks:
            say(remark)
        return _Repairs(verdicts, palette)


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


def _holds_iterator(inputs: Inputs) -> bool:
    return any(isinstance(item, Iterator) for item in (inputs, *as_list(inputs)))
