"""From kept pages to what is written: their text is extracted here, and for them alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from genrebench.core.errors import UnreadablePage
from genrebench.core.label_origins import MODEL
from genrebench.core.page import Page
from genrebench.core.page_batch import PageBatch
from genrebench.document.main_text import AS_GIVEN, TextChoice, text_of
from genrebench.io.readers.column_names import ColumnNames
from genrebench.io.writers.formats import OutputFormat
from genrebench.io.writers.output_batch import LAST_COLUMN, OutputBatch
from genrebench.scale.selecting.labellers import Outcome


@dataclass(frozen=True)
class KeptPages:
    """A batch for workers."""

    pages: PageBatch
    outcomes: Sequence[Outcome]

    @property
    def ids(self) -> Sequence[str]:
        return self.pages.ids

    @property
    def size(self) -> int:
        return self.pages.size

    @property
    def htmls(self) -> Iterable[bytes]:
        return self.pages.htmls

    def __len__(self) -> int:
        return len(self.pages)

    def __getitem__(self, places: slice) -> "KeptPages":
        return self.take(range(len(self))[places])

    def take(self, places: Sequence[int]) -> "KeptPages":
        if len(places) == len(self):
            return self
        return KeptPages(self.pages.take(places), [self.outcomes[place] for place in places])


@dataclass(frozen=True)
class Packed:
    content: Any  # as the format's `write` takes it
    pages: int
    genres: Counter[str] = field(default_factory=Counter)
    text_kinds: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return self.pages


@dataclass(frozen=True)
class Packer:
    format: OutputFormat
    text: TextChoice | Literal["none"]
    is_predicted: bool  # or else the labels are the input's own
    column_names: ColumnNames
    dropped_columns: tuple[str, ...]

    def __call__(self, kept: KeptPages, problem: str | None = None) -> Packed:
        """With a `problem`, no text is extracted, and that stands for its kind."""
        named = {usual for usual, path in self.column_names.paths if usual != path}
        outdated = self.column_names.replaced - {path for _, path in self.column_names.paths}
        outdated |= {"evidence"} if self.is_predicted else set()
        output = OutputBatch(kept.pages, {}, outdated, self.dropped_columns)
        labels = self._label_columns(kept.outcomes, output.own_columns, named)
        output.added.update(labels)  # first, as labels that are replaced need not be readable
        output.added = self._page_columns(output, named) | labels | self._text_columns(output, named, problem)
        genres = Counter(genre for outcome in kept.outcomes for genre in outcome.labels)
        kinds = Counter(filter(None, output.added[LAST_COLUMN]))
        return Packed(self.format.module.pack(output), len(kept), genres, kinds)

    def unreadable(self, kept: KeptPages, error: UnreadablePage) -> Packed:
        return self(kept, error.reason)

    def _label_columns(
        self, outcomes: Sequence[Outcome], own: set[str], named: set[str]
    ) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {
            "label": [outcome.label for outcome in outcomes],
            "labels": [list(outcome.labels) for outcome in outcomes],
            "confidence": [outcome.confidence for outcome in outcomes],
        }
        if self.is_predicted:
            return columns | {"label_origin": [MODEL if outcome.labels else None for outcome in outcomes]}
        return {name: cells for name, cells in columns.items() if name not in own or "label" in named}

    @staticmethod
    def _page_columns(output: OutputBatch, named: set[str]) -> dict[str, list[Any]]:
        """Under their usual names too, so that the next command needs no option."""
        columns: dict[str, list[Any]] = {}
        if "id" in named or "id" not in output.own_columns:
            columns["id"] = list(output.batch.ids)
        for name in ("url", "site", "split"):
            if name in named:
                columns[name] = [getattr(page, name) for page in output.input_pages]
        return columns

    def _text_columns(
        self, output: OutputBatch, named: set[str], problem: str | None
    ) -> dict[str, list[Any]]:
        batch = output.batch
        if self.text == "none":
            return {LAST_COLUMN: [None] * len(batch)}
        if not (batch.markup or batch.problems or named & {"text", "html"}) and "text" in output.own_columns:
            return {LAST_COLUMN: [AS_GIVEN] * len(batch)}  # the input's own column is the text
        texts = [_text_at(batch, place, self.text, problem) for place in range(len(batch))]
        return {"text": [text for text, _ in texts], LAST_COLUMN: [kind for _, kind in texts]}


def _text_at(batch: PageBatch, place: int, choice: TextChoice, problem: str | None) -> tuple[str | None, str]:
    if place not in batch.markup:
        reason = batch.problems.get(place)
        return (None, reason) if reason else (batch.texts.at(place), AS_GIVEN)
    if problem:
        return None, problem
    html, content_type = batch.markup[place]
    try:
        return text_of(Page("", html, content_type=content_type), choice)
    except UnreadablePage as error:
        return None, error.reason
