"""Many pages as columns: what `predict` needs of them, in the form that flows through the engine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from genrebench.core.fingerprints import fingerprint_of_utf8
from genrebench.core.page import UTF8_HTML, Page, utf8_markup
from genrebench.core.strings import Strings

T = TypeVar("T")

# Enough to repay the fixed cost of a batch, and few enough to stay in the processor's cache.
BATCH_PAGES, BATCH_BYTES = 1024, 8 * 2**20


class Markup(NamedTuple):
    html: bytes
    content_type: str | None


class ArchivePlace(NamedTuple):
    file: str | None
    offset: int | None
    record_id: str | None


class InputRows(Protocol):
    """A batch's pages as their input holds them."""

    def take(self, places: Sequence[int]) -> Self: ...

    def as_written(self) -> Any:
        """An Arrow table, or a list of dictionaries."""

    def pages(self, ids: Sequence[str], with_labels: bool = True) -> list[Page]: ...


@dataclass(frozen=True)
class PageBatch:
    """The dictionaries are by place in the batch, and hold only the pages that have such a thing."""

    ids: Sequence[str]
    urls: Sequence[str | None]
    texts: Strings  # empty for a page that has markup or a problem
    markup: dict[int, Markup] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)
    archive_places: dict[int, ArchivePlace] = field(default_factory=dict)
    inputs: Sequence[str | None] = ()  # empty where no page has one
    rows: InputRows | None = None  # if the reader was asked to keep them
    given_fingerprints: dict[int, str] = field(default_factory=dict)  # as `Page.fingerprint`

    @classmethod
    def of(cls, pages: Sequence[Page]) -> Self:
        problems = {at: problem for at, page in enumerate(pages) if (problem := page.known_problem())}
        readable = {at: page for at, page in enumerate(pages) if at not in problems}
        texts = {at: page.text for at, page in readable.items() if page.text and not page.html}
        return cls(
            ids=[page.id for page in pages],
            urls=[page.url for page in pages],
            texts=Strings.of(texts.get(at, "") for at in range(len(pages))),
            markup={at: Markup(page.html, page.content_type) for at, page in readable.items() if page.html},
            problems=problems,
            archive_places={
                at: ArchivePlace(page.file, page.offset, page.record_id)
                for at, page in enumerate(pages)
                if page.file or page.record_id
            },
            inputs=[page.input for page in pages],
            given_fingerprints={at: page.fingerprint for at, page in readable.items() if page.fingerprint},
        )

    def in_utf8(self) -> Self:
        """For several uses of the markup, as finding its encoding can cost more than parsing it."""
        recoded = {at: Markup(utf8_markup(*markup), UTF8_HTML) for at, markup in self.markup.items()}
        return replace(self, markup=recoded)

    def fingerprints(self) -> list[str | None]:
        texts = self.texts.data.data
        contents = [texts[start:end].tobytes() for start, end in pairwise(self.texts.bounds.tolist())]
        for at, markup in self.markup.items():
            contents[at] = utf8_markup(*markup)
        fingerprints = list(map(fingerprint_of_utf8, contents))
        for at, given in self.given_fingerprints.items():
            fingerprints[at] = given
        return fingerprints

    @property
    def htmls(self) -> list[bytes]:
        return [markup.html for markup in self.markup.values()]

    @property
    def size(self) -> int:
        return len(self.texts.data) + sum(map(len, self.htmls))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, places: slice) -> "PageBatch":
        return self.take(range(len(self))[places])

    def take(self, places: Sequence[int]) -> "PageBatch":
        def among(by_place: dict[int, T]) -> dict[int, T]:
            return {new: by_place[old] for new, old in enumerate(places) if old in by_place}

        return PageBatch(
            ids=[self.ids[at] for at in places],
            urls=[self.urls[at] for at in places],
            texts=Strings.of(map(self.texts.at, places)),
            markup=among(self.markup),
            problems=among(self.problems),
            archive_places=among(self.archive_places),
            inputs=[self.inputs[at] for at in places if self.inputs],
            rows=self.rows and self.rows.take(places),
            given_fingerprints=among(self.given_fingerprints),
        )


def in_batches(pages: Iterable[Page]) -> Iterator[PageBatch]:
    return map(PageBatch.of, in_groups(pages))


def in_groups(
    items: Iterable[T],
    most_items: Callable[[], float] = lambda: BATCH_PAGES,
    size_of: Callable[[Any], int] = attrgetter("size"),
) -> Iterator[list[T]]:
    """Lists of a batch's size. If reading fails, the items read until then come before the error."""
    group: list[T] = []
    size, room = 0, most_items()
    try:
        for item in items:
            group.append(item)
            size += size_of(item)
            if len(group) >= room or size >= BATCH_BYTES:
                yield group
                group, size, room = [], 0, most_items()
    except Exception:
        if group:
            yield group
        raise
    if group:
        yield group
