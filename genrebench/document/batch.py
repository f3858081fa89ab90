"""Many pages parsed at once, as the arrays that encoders read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from genrebench.core.errors import UnreadablePage
from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.page_batch import PageBatch
from genrebench.document.address import Address, address_of
from genrebench.document.document import Document, outline_of_markup, outlines_of_texts
from genrebench.document.language import languages_of
from genrebench.document.outline import Outlines, outline_at


@dataclass(frozen=True)
class Documents:
    outlines: Outlines
    urls: Sequence[str | None]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        outlines = Outlines.of([document.outline for document in documents])
        return cls(outlines, [document.url for document in documents])

    def __len__(self) -> int:
        return len(self.urls)

    def __getitem__(self, place: int) -> Document:
        return Document(outline_at(self.outlines, place), self.urls[place])

    def __iter__(self) -> Iterator[Document]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def has_markup(self) -> NDArray[np.bool_]:
        return self.outlines.sizes("elements") > 0

    @cached_property
    def addresses(self) -> list[Address]:
        return list(map(address_of, self.urls))

    @cached_property
    def languages(self) -> list[str]:
        return languages_of(self.outlines)

    def masked(self, mask: Mask) -> "Documents":
        return self if mask == NO_MASK else Documents.of([document.masked(mask) for document in self])


def parse_batch(batch: PageBatch) -> tuple[Documents, dict[int, str]]:
    """A document for each page, and by place why a page cannot be read. Its document is then empty."""
    problems = dict(batch.problems)
    outlines = outlines_of_texts(batch.texts)
    if batch.markup:
        parsed = {}
        for place, (html, content_type) in batch.markup.items():
            try:
                parsed[place] = outline_of_markup(html, content_type)
            except UnreadablePage as error:
                problems[place] = error.reason
        outlines = Outlines.of([parsed.get(at) or outline_at(outlines, at) for at in range(len(batch))])
    return Documents(outlines, batch.urls), problems
