"""The predictions for a batch of pages, as columns. They become a row for each page and model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from genrebench.core.page_batch import ArchivePlace, PageBatch
from genrebench.io.tables import Row, to_arrow_array
from genrebench.models.model import Model
from genrebench.models.scorer import Floats

if TYPE_CHECKING:
    import pyarrow as pa

Objects = NDArray[np.object_]

_FIELDS = (
    "id", "url", "palette", "best", "confidence", "votes", "label", "reason", "probabilities", "language",
    "model", *ArchivePlace._fields, "best_labels", "labels", "input", "fingerprint", "in_training",
)  # fmt: skip
_NO_GENRE = -1


@dataclass(frozen=True)
class ModelColumns:
    """What one model says of each page."""

    palette: str
    digest: str
    genres: tuple[str, ...]
    best: NDArray[np.intp]  # a place in `genres`; without one, the numbers below mean nothing
    confidence: Floats
    votes: NDArray[np.intp]
    probabilities: Floats
    best_labels: NDArray[np.bool_]  # pages by genres
    sure_labels: NDArray[np.bool_]  # those of them that pass the threshold
    forms: NDArray[np.intp]
    languages: Objects
    reasons: Objects
    explanations: Objects
    in_training: Objects  # None where the model keeps no record of its pages

    @classmethod
    def blank(cls, model: Model, pages: int) -> Self:
        return cls(
            palette=model.palette.name,
            digest=model.digest,
            genres=model.palette.names,
            best=np.full(pages, _NO_GENRE),
            confidence=np.zeros(pages),
            votes=np.zeros(pages, np.intp),
            probabilities=np.zeros((pages, len(model.palette.genres))),
            best_labels=np.zeros((pages, len(model.palette.genres)), np.bool_),
            sure_labels=np.zeros((pages, len(model.palette.genres)), np.bool_),
            forms=np.zeros(pages, np.intp),
            languages=np.full(pages, None),
            reasons=np.full(pages, None),
            explanations=np.full(pages, None),
            in_training=np.full(pages, None),
        )

    def overruled(self, reasons: dict[int, str], without_content: Sequence[int]) -> Self:
        """Give these places these reasons, and take the opinion back where there was nothing to judge."""
        self.reasons[list(reasons)] = list(reasons.values())
        places = list(without_content)
        self.best[places], self.languages[places], self.explanations[places] = _NO_GENRE, None, None
        return self

    def outcomes(self) -> Counter[tuple[str | None, str | None]]:
        """How many pages have each label and reason, of which one is always None."""
        return Counter(zip(self.field("label").tolist(), self.reasons.tolist(), strict=True))

    def label_set(self, name: str) -> NDArray[np.bool_]:
        """`best_labels` or `labels`, as pages by genres."""
        if name == "labels":
            return self.sure_labels & ~self.reasons.astype(bool)[:, None]
        return self.best_labels & (self.best != _NO_GENRE)[:, None]

    def field(self, name: str) -> Objects:
        """A field of the rows, with None where there is no value."""
        has_best = self.best != _NO_GENRE
        match name:
            case "palette" | "model":
                return np.full(len(self.best), self.palette if name == "palette" else self.digest, object)
            case "best":
                return np.array([*self.genres, None], object)[self.best]
            case "label":
                return np.where(self.reasons.astype(bool), None, self.field("best"))  # type: ignore[call-overload]
            case "confidence" | "votes":
                numbers = self.confidence if name == "confidence" else self.votes
                return np.where(has_best, numbers, None)  # type: ignore[call-overload]
            case "probabilities":
                by_genre = (dict(zip(self.genres, row, strict=True)) for row in self.probabilities.tolist())
                return np.where(has_best, np.fromiter(by_genre, object), None)  # type: ignore[call-overload]
            case "best_labels" | "labels":
                names = (list(compress(self.genres, row)) for row in self.label_set(name).tolist())
                return np.where(has_best | (name == "labels"), np.fromiter(names, object), None)  # type: ignore[call-overload]
            case "in_training":
                return self.in_training
        return {"language": self.languages, "reason": self.reasons, "explanation": self.explanations}[name]


@dataclass(frozen=True)
class PredictionBatch:
    ids: Sequence[str]
    urls: Sequence[str | None]
    fingerprints: Sequence[str | None]
    archive_places: dict[int, ArchivePlace]
    by_model: list[ModelColumns]
    is_explained: bool
    inputs: Sequence[str | None] = ()

    @classmethod
    def of(
        cls,
        pages: PageBatch,
        fingerprints: Sequence[str | None],
        by_model: list[ModelColumns],
        is_explained: bool,
    ) -> Self:
        places = pages.archive_places
        return cls(pages.ids, pages.urls, fingerprints, places, by_model, is_explained, pages.inputs)

    def __len__(self) -> int:
        """The number of pages."""
        return len(self.ids)

    def rows(self) -> Iterator[Row]:
        names = _field_names(self.is_explained)
        columns = (self._column(name).tolist() for name in names)
        return (dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True))

    def to_arrow(self) -> "pa.Table":
        import pyarrow as pa

        schema = prediction_schema(self._genres_in_turn(), self.is_explained)
        return pa.table([self._arrow_column(field) for field in schema], schema=schema)

    def _arrow_column(self, field: "pa.Field") -> "pa.Array":
        """Nested ones are built from arrays, as an object for each row would cost more than scoring it."""
        if field.name == "probabilities":
            return self._arrow_probabilities(field.type)
        if field.name in ("best_labels", "labels"):
            return self._arrow_label_sets(field.name)
        return to_arrow_array(self._column(field.name), field.type)

    def _column(self, name: str) -> Objects:
        """Page by page, and within a page model by model."""
        of_pages: Any = np.full(len(self), None)
        if name in ArchivePlace._fields:
            of_pages[list(self.archive_places)] = [
                getattr(place, name) for place in self.archive_places.values()
            ]
        elif name in ("id", "url", "fingerprint"):
            of_pages[:] = {"id": self.ids, "url": self.urls, "fingerprint": self.fingerprints}[name]
        elif name == "input":
            of_pages[: len(self.inputs)] = self.inputs
        else:
            return np.column_stack([columns.field(name) for columns in self.by_model]).ravel()
        return of_pages.repeat(len(self.by_model))

    def _arrow_probabilities(self, kind: "pa.StructType") -> "pa.Array":
        """A genre of another row's palette is null."""
        import pyarrow as pa

        place_of = {genre.name: place for place, genre in enumerate(kind)}
        shape = len(place_of), len(self), len(self.by_model)
        values, is_foreign = np.zeros(shape), np.ones(shape, np.bool_)
        for model, columns in enumerate(self.by_model):
            places = [place_of[genre] for genre in columns.genres]
            values[places, :, model], is_foreign[places, :, model] = columns.probabilities.T, False
        by_genre = [pa.array(values[at].ravel(), mask=is_foreign[at].ravel()) for at in place_of.values()]
        return pa.StructArray.from_arrays(
            by_genre, fields=list(kind), mask=pa.array(~self._has_best().ravel())
        )

    def _arrow_label_sets(self, name: str) -> "pa.Array":
        import pyarrow as pa

        sets = [columns.label_set(name) for columns in self.by_model]
        names = pa.array(self._genres_in_turn()).take(np.hstack(sets).nonzero()[1])
        bounds = np.append(0, np.column_stack([each.sum(axis=1) for each in sets]).cumsum()).astype(np.int32)
        is_null = ~self._has_best().ravel() & (name == "best_labels")
        return pa.ListArray.from_arrays(bounds, names, mask=pa.array(is_null))

    def _has_best(self) -> NDArray[np.bool_]:
        return np.column_stack([columns.best != _NO_GENRE for columns in self.by_model])

    def _genres_in_turn(self) -> list[str]:
        return [genre for columns in self.by_model for genre in columns.genres]


def genres_of(models: Iterable[Model]) -> list[str]:
    return [genre for model in models for genre in model.palette.names]


def prediction_schema(genres: Iterable[str], is_explained: bool) -> "pa.Schema":
    """`probabilities` has a field for each genre of any model, since `datasets` cannot load a map."""
    import pyarrow as pa

    vote = pa.struct({"view": pa.string(), "vote": pa.string(), "cues": pa.list_(pa.string())})
    types = {
        "confidence": pa.float64(),
        "votes": pa.int64(),
        "probabilities": pa.struct(dict.fromkeys(genres, pa.float64())),
        "offset": pa.int64(),
        "in_training": pa.bool_(),
        "best_labels": pa.list_(pa.string()),
        "labels": pa.list_(pa.string()),
        "explanation": pa.list_(vote),
    }
    return pa.schema({name: types.get(name, pa.string()) for name in _field_names(is_explained)})


def _field_names(is_explained: bool) -> tuple[str, ...]:
    return (*_FIELDS, "explanation") if is_explained else _FIELDS
