"""From a stream of pages to a stream of prediction rows."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeAlias, TypeVar

from genrebench.core.errors import InputError, UnreadablePage
from genrebench.core.page import Page
from genrebench.core.progress import track
from genrebench.io.files import StrPath
from genrebench.io.tables import Row
from genrebench.models.model import SHIPPED, Model, load_model
from genrebench.models.predictions import Predictor
from genrebench.scale.workers import map_pages

T = TypeVar("T")

# Loaded models, paths or shipped names. None is every shipped model.
Models: TypeAlias = Model | StrPath | Iterable[Model | StrPath] | None

# What the steps for other libraries add for each palette.
ADDED_FIELDS = ("label", "best", "confidence", "reason")

_PAGES_WORTH_A_BAR = 20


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


def predict_pages(
    predictor: Predictor, pages: Iterable[Page], jobs: int | None, always_isolate: bool = False
) -> Iterator[list[Row]]:
    """For each page, in order, one row for each model."""
    for page, result in map_pages(predictor.rows, pages, jobs, always_isolate=always_isolate):
        yield predictor.unreadable(page, result.reason) if isinstance(result, UnreadablePage) else result


def with_progress(pages: Iterable[T]) -> Iterator[T]:
    """A few pages are done before a progress bar could be loaded."""
    rest = iter(pages)
    first = list(islice(rest, _PAGES_WORTH_A_BAR))
    yield from first if len(first) < _PAGES_WORTH_A_BAR else track(chain(first, rest), "Predicting pages")
