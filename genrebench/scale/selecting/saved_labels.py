"""Labels from a file of predictions, held in arrays of 56 bytes a page."""

import hashlib
import math
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from genrebench.core.errors import InputError
from genrebench.core.fingerprints import input_name
from genrebench.core.matching import PageKey, closest
from genrebench.core.page_batch import PageBatch
from genrebench.core.palette import Genre, Palette
from genrebench.core.progress import say, track
from genrebench.encoders.encoder import View
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import as_labels, as_text, number_in, text_in
from genrebench.io.readers.predictions import genres_of_predictions
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.source import web_address
from genrebench.io.tables import Row
from genrebench.scale.selecting.labellers import Outcome

NO_PREDICTION = "no_prediction"
OTHER_CONTENT = "other_content"  # a prediction has its id or address, but was made for another page

_COLUMNS = (
    "id", "url", "input", "fingerprint", "palette", "model", "label", "labels", "confidence", "language",
    "reason",
)  # fmt: skip
_ROWS_SEARCHED = 1000  # every page has a row for each model
_FINGERPRINT, _ID, _URL, _INPUT, _OUTCOME = range(5)
_NOT_GIVEN = 0
_COPIES_COMPARED = 20


@dataclass(frozen=True)
class SavedLabeller:
    path: str
    palette: Palette
    keys: NDArray[np.int64]  # a row for each of `_FINGERPRINT` to `_OUTCOME`, sorted by the first two
    by_id: NDArray[np.intp]  # the order that sorts `_ID`
    confidences: NDArray[np.float64]
    outcomes: list[Outcome]  # each that occurs, without its confidence

    @property
    def views(self) -> list[View]:
        return []

    @property
    def settings(self) -> object:
        return hashlib.sha256(self.keys.tobytes() + self.confidences.tobytes()).hexdigest(), self.outcomes

    def __call__(self, batch: PageBatch) -> list[Outcome]:
        inputs = batch.inputs or [None] * len(batch)
        names = {input: input_name(input) for input in set(inputs)}
        pages = zip(batch.fingerprints(), batch.ids, batch.urls, map(names.get, inputs), strict=True)
        numbers = np.array([list(map(_number_of, page)) for page in pages], np.int64).reshape(-1, _OUTCOME)
        of_content = _ranges(self.keys[_FINGERPRINT], numbers[:, _FINGERPRINT])
        of_id = _ranges(self.keys[_ID], numbers[:, _ID], self.by_id)
        return list(map(self._outcome, batch.ids, numbers.tolist(), of_content, of_id))

    def _outcome(self, id: str, page: list[int], of_content: range, of_id: range) -> Outcome:
        rows = self._candidates(page, of_content, of_id)
        found = closest(
            _key_of(page, id, page), ((_key_of(self.keys[:, row].tolist(), id, page), row) for row in rows)
        )
        if not found.items:
            return Outcome(reason=OTHER_CONTENT if found.is_contradicted else NO_PREDICTION)
        row, outcomes = found.items[0], [self.outcomes[self.keys[_OUTCOME, row]] for row in found.items]
        if not self.keys[_FINGERPRINT, row] and len({outcome.labels for outcome in outcomes}) > 1:
            raise InputError(
                f"{self.path} gives different labels to pages with the id '{id}'; predict again."
            )
        confidence = self.confidences[row].item()
        return outcomes[0]._replace(confidence=None if math.isnan(confidence) else confidence)

    def _candidates(self, page: list[int], of_content: range, of_id: range) -> Sequence[int]:
        """A crawl may hold thousands of copies of a page, and then only those with its id are compared."""
        if not (page[_FINGERPRINT] and of_content):
            return self.by_id[of_id.start : of_id.stop].tolist()
        if len(of_content) > _COPIES_COMPARED:
            ids = self.keys[_ID, of_content.start : of_content.stop]
            [own] = _ranges(ids, np.array([page[_ID]]))
            return of_content[own.start : own.stop] or of_content[:_COPIES_COMPARED]
        return of_content


def load_saved_labels(path: StrPath, palette: str | None, keep: Collection[str]) -> SavedLabeller:
    name, model = _chosen_model(path, palette, keep)
    keys, confidences, numbers = array("q"), array("d"), dict[Outcome, int]()
    for number, row in enumerate(track(_rows(path), "Reading predictions"), 1):
        if _model_of(row) == (name, model):
            label, labels = text_in(row, "label"), as_labels(row.get("labels"))
            labels = labels if label in labels else as_labels(row.get("label"))
            ordered = tuple(sorted(labels))
            outcome = Outcome(
                label=label if label in labels else min(labels, default=None),
                labels=ordered,
                language=text_in(row, "language"),
                reason=text_in(row, "reason"),
            )
            url, input = web_address(text_in(row, "url")), input_name(text_in(row, "input"))
            keys.extend(map(_number_of, (text_in(row, "fingerprint"), as_text(row.get("id")), url, input)))
            keys.append(numbers.setdefault(outcome, len(numbers)))
            confidence = number_in(row, "confidence", f"{path}, row {number}")
            confidences.append(np.nan if confidence is None else confidence)
    table = np.array(keys, np.int64).reshape(-1, _OUTCOME + 1)
    order = np.lexsort((table[:, _ID], table[:, _FINGERPRINT]))
    genres = {*genres_of_predictions(path, name or ""), *(genre for each in numbers for genre in each.labels)}
    return SavedLabeller(
        path=str(path),
        palette=Palette(name or "predictions", tuple(map(Genre, sorted(genres)))),
        keys=np.ascontiguousarray(table[order].T),
        by_id=table[order, _ID].argsort(kind="stable"),
        confidences=np.array(confidences)[order],
        outcomes=list(numbers),
    )


def _chosen_model(path: StrPath, palette: str | None, keep: Collection[str]) -> tuple[str | None, str | None]:
    first_rows = list(islice(_rows(path), _ROWS_SEARCHED))
    if not any("id" in row for row in first_rows):
        raise InputError(f"{path} has no row with an id; give a file that `predict` wrote.")
    models = list(dict.fromkeys(map(_model_of, first_rows)))
    names = ", ".join(dict.fromkeys(str(name) for name, _ in models))
    if palette is not None:
        models = [model for model in models if palette in model]
    elif len(models) > 1 and keep:
        models = [model for model in models if set(keep) <= set(genres_of_predictions(path, model[0] or ""))]
        if models:
            say(f"Going by the palette {models[0][0]}; --palette names another.")
            models = [model for model in models if model[0] == models[0][0]]
    if len(models) != 1:
        has_one_name = len({name for name, _ in models}) == 1
        choices = ", ".join(str(digest) for _, digest in models) if has_one_name else names
        raise InputError(f"{path} holds the labels of {choices}; name one with --palette.")
    return models[0]


def _rows(path: StrPath) -> Iterator[Row]:
    return read_rows(path, needs=["label"], only=_COLUMNS)


def _model_of(row: Row) -> tuple[str | None, str | None]:
    return text_in(row, "palette"), text_in(row, "model")


def _ranges(keys: NDArray[np.int64], wanted: NDArray[np.int64], order: Any = None) -> list[range]:
    firsts, ends = (np.searchsorted(keys, wanted, side, order).tolist() for side in ("left", "right"))
    return list(map(range, firsts, ends))


def _key_of(numbers: list[int], id: str, page: list[int]) -> PageKey:
    """Numbers stand for the names. Only the page's own id is spelt out, as its form matters."""
    fingerprint, other_id, url, input = (str(number) if number else None for number in numbers[:_OUTCOME])
    return PageKey.of(id if numbers[_ID] == page[_ID] else f"#{other_id}", url, fingerprint, input=input)


def _number_of(name: str | None) -> int:
    return xxh3_64_intdigest(name.encode("utf-8", "replace")) >> 1 if name else _NOT_GIVEN
