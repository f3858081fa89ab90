"""Labels from a file of predictions, held in arrays of about 40 bytes a page."""

import hashlib
from array import array
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from genrebench.core.errors import InputError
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

_COLUMNS = ("id", "url", "input", "palette", "model", "label", "labels", "confidence", "language", "reason")
_ROWS_SEARCHED = 1000  # every page has a row for each model
_ID, _URL, _INPUT, _OUTCOME = range(4)
_NOT_GIVEN = 0


@dataclass(frozen=True)
class SavedLabeller:
    path: str
    palette: Palette
    keys: NDArray[np.int64]  # a row for each of `_ID` to `_OUTCOME`, sorted by the first
    confidences: NDArray[np.float64]
    outcomes: list[Outcome]  # each that occurs, without its confidence

    @property
    def views(self) -> list[View]:
        return []

    @property
    def settings(self) -> object:
        return hashlib.sha256(self.keys.tobytes() + self.confidences.tobytes()).hexdigest(), self.outcomes

    def __call__(self, batch: PageBatch) -> list[Outcome]:
        ids = [_key(id) for id in batch.ids]
        firsts, ends = (np.searchsorted(self.keys[_ID], ids, side).tolist() for side in ("left", "right"))
        return [
            self._outcome(batch, place, range(*rows))
            for place, rows in enumerate(zip(firsts, ends, strict=True))
        ]

    def _outcome(self, batch: PageBatch, place: int, rows: Collection[int]) -> Outcome:
        """Ids such as row numbers recur, so the address must agree too, and if need be the input's name."""
        url, name = _key(batch.urls[place]), _input_key(batch.inputs[place] if batch.inputs else None)
        rows = [row for row in rows if not url or self.keys[_URL, row] in (url, _NOT_GIVEN)]
        if len(rows) > 1:
            rows = [row for row in rows if self.keys[_INPUT, row] == name] or rows
        if not rows:
            return Outcome(reason=NO_PREDICTION)
        if len({self.outcomes[self.keys[_OUTCOME, row]].labels for row in rows}) > 1:
            raise InputError(
                f"{self.path} gives different labels to pages with the id '{batch.ids[place]}'; "
                "select with the model (-m), or predict again with an --id-column that tells them apart."
            )
        confidence = self.confidences[rows[0]].item()
        outcome = self.outcomes[self.keys[_OUTCOME, rows[0]]]
        return outcome._replace(confidence=None if np.isnan(confidence) else confidence)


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
            page = _key(as_text(row.get("id"))), _key(web_address(text_in(row, "url")))
            keys.extend((*page, _input_key(text_in(row, "input")), numbers.setdefault(outcome, len(numbers))))
            confidence = number_in(row, "confidence", f"{path}, row {number}")
            confidences.append(np.nan if confidence is None else confidence)
    table = np.array(keys, np.int64).reshape(-1, _OUTCOME + 1)
    order = table[:, _ID].argsort(kind="stable")
    genres = {*genres_of_predictions(path, name or ""), *(genre for each in numbers for genre in each.labels)}
    return SavedLabeller(
        path=str(path),
        palette=Palette(name or "predictions", tuple(map(Genre, sorted(genres)))),
        keys=np.ascontiguousarray(table[order].T),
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


def _input_key(name: str | None) -> int:
    """Without its folders, as the command may be run from another."""
    return _key(name and PurePath(name).name)


def _key(text: str | None) -> int:
    digest = hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest() if text else b""
    return int.from_bytes(digest, signed=True)
