"""A pile with its labels: which pages come next, and which are set apart to measure the model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from genrebench.core.label_origins import MODEL
from genrebench.core.palette import Palette
from genrebench.core.sampling import RandomOrder
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.label_folder.pile import Pile
from genrebench.ledger.annotations import Label

RANDOM_EVERY = 5  # one page in so many comes from the random stream

_MOST_RANDOM_PAGES, _MOST_TRAINING_PAGES = 2000, 3000


@dataclass(frozen=True)
class Snapshot:
    """The labels at one moment, for a thread that learns while the person goes on."""

    palette: Palette
    training: Mapping[str, Label]  # in the order of labelling
    random: Mapping[str, Label]
    closed: frozenset[str]  # pages that need no label

    @cached_property
    def found(self) -> dict[str, int]:
        counts = Counter(genre for label in self.training.values() for genre in label.genres)
        return {genre: counts[genre] for genre in self.palette.names}


class Workbench:
    def __init__(self, labelling: Labelling, pile: Pile, seed: int = 0) -> None:
        self.labelling, self.pile, self.seed = labelling, pile, seed
        order = RandomOrder(seed, "pile")
        # Error pages and walls come last, as no model labels them.
        ranked = sorted(
            pile.entries(), key=lambda entry: (bool(entry.defect), order.rank(entry.content_sha256))
        )
        self.entries = {entry.id: entry for entry in ranked}
        self.order: Sequence[str] = list(self.entries)

    def copy(self) -> "Workbench":
        twin = copy(self)
        twin.labelling = self.labelling.copy()
        return twin

    def labels(self) -> dict[str, Label]:
        return {page: label for page, label in self.labelling.labels().items() if page in self.entries}

    def record(self, labels: Iterable[Label]) -> list[Label]:
        tied = [self.entries[label.id].tie(label) for label in labels]
        self.labelling.record(tied)
        return tied

    def disputed(self) -> list[str]:
        """The pages on which people differ, whether or not someone has ruled since."""
        settlements = self.labelling.settlements().items()
        return [page for page, each in settlements if page in self.entries and each.is_among_disagreements]

    def awaiting_ruling(self) -> list[str]:
        settlements = self.labelling.settlements().items()
        return [page for page, each in settlements if page in self.entries and each.is_open]

    def open_among(self, pages: Iterable[str], origin: str) -> Iterator[str]:
        return (page for page in pages if self.labelling.needs_label(page, origin))

    def with_random_stream(
        self, chosen: Iterable[str], count: int, origin: str, after: str | None = None
    ) -> list[str]:
        """The next pages. The random stream also fills in where too few were chosen.

        `after` is a page that is being labelled now.
        """
        pages: dict[str, None] = {}
        random, chosen = (
            (page for page in self.open_among(each, origin) if page not in pages and page != after)
            for each in (self.order, chosen)
        )
        given = self.labelling.origins[origin] + (after is not None)
        for turn in range(given + 1, given + count + 1):
            page = (next(chosen, None) if turn % RANDOM_EVERY else None) or next(random, None)
            if page is None:
                break
            pages[page] = None
        return list(pages)

    def snapshot(self, origin: str) -> Snapshot:
        labels = self.labels()
        random = dict(islice(self._random_stream(labels), min(len(labels) // 2, _MOST_RANDOM_PAGES)))
        others = [page for page in labels if page not in random]
        kept = set(sorted(others, key=lambda page: labels[page].origin == MODEL)[:_MOST_TRAINING_PAGES])
        touched = self.labelling.given.keys() & self.entries.keys()
        return Snapshot(
            palette=self.labelling.palette,
            training={page: labels[page] for page in others if page in kept},
            random=random,
            closed=frozenset(touched - set(self.open_among(touched, origin))),
        )

    def _random_stream(self, labels: Mapping[str, Label]) -> Iterator[tuple[str, Label]]:
        """The pile in its random order, up to the first gap.

        A page that was chosen before its turn joins when that comes: leaving it out would bend the sample.
        """
        for page in self.order:
            if (label := labels.get(page)) and not self.labelling.is_outdated(label):
                yield page, label
            elif not self.labelling.is_passed_over(page):
                return
