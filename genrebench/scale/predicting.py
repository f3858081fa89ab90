"""From a stream of batches of pages to a stream of predictions."""

import os
from collections.abc import Iterable, Iterator, Sized
from itertools import chain, islice
from typing import Any, Protocol, TypeAlias

from genrebench.core.errors import InputError
from genrebench.core.page_batch import PageBatch
from genrebench.core.progress import track
from genrebench.encoders.encoder import View
from genrebench.io.files import StrPath
from genrebench.models.model import SHIPPED, Model, load_model
from genrebench.scale.encoding_task import encoding_task
from genrebench.scale.workers import map_batches
from genrebench.scale.workers.mapping import Work
from genrebench.scale.workers.task import SAMPLE_PAGES

# Loaded models, paths or shipped names. None is every shipped model.
Models: TypeAlias = Model | StrPath | Iterable[Model | StrPath] | None

# What the steps for other libraries add for each palette.
ADDED_FIELDS = ("label", "best", "confidence", "reason")


class Step(Protocol):
    """What is done to each batch of pages, such as a `Predictor`. A result is as long as its batch."""

    @property
    def views(self) -> list[View]: ...

    def __call__(self, batch: PageBatch) -> Sized: ...

    def unreadable(self, batch: PageBatch, reason: str) -> Sized: ...


def list_models(models: Models) -> list[Model | StrPath]:
    return [models] if isinstance(models, Model | str | os.PathLike) else list(models or SHIPPED)


def load_models(models: Models) -> list[Model]:
    """Each model once, however often it is named."""
    loaded = map(load_model, list_models(models))
    return list({model.digest: model for model in loaded}.values())


def load_by_palette(models: Models) -> list[Model]:
    """For outputs that name their columns after palettes."""
    loaded = load_models(models)
    if len({model.palette.name for model in loaded}) < len(loaded):
        raise InputError("Two of the models have palettes of one name; apply them in separate steps.")
    return loaded


def predict_batches(predictor: Step, work: Iterable[Work], jobs: int | None) -> Iterator[Any]:
    """A `PredictionBatch` for each batch, in order, and any notes among them."""
    task = encoding_task(predictor, predictor.views, PageBatch.of(SAMPLE_PAGES))
    return map_batches(task, work, lambda page, error: predictor.unreadable(page, error.reason), jobs)


def with_progress(batches: Iterable[Any], description: str = "Predicting pages") -> Iterator[Any]:
    """A single batch is done before a progress bar could be loaded."""
    rest = iter(batches)
    first = list(islice(rest, 2))
    yield from first if len(first) < 2 else track(chain(first, rest), description, size_of=len)
