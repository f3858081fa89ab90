"""The table of methods. A method is a package with a `scorer` and a `classifier` module."""

from importlib import import_module
from typing import TYPE_CHECKING

from genrebench.core.errors import InputError, suggest
from genrebench.models.scorer import Scorer

if TYPE_CHECKING:
    from genrebench.models.estimator import GenreClassifier

DEFAULT_METHOD = "multiview"
METHODS = {"multiview": "MultiView", "santini": "Santini"}


def scorer_type(method: str) -> type[Scorer]:
    return _class_of(method, "Scorer")


def new_classifier(method: str, seed: int = 0) -> "GenreClassifier":
    return _class_of(method, "Classifier")(random_state=seed)


def _class_of(method: str, role: str) -> type:
    if method not in METHODS:
        raise InputError(f"There is no method '{method}'; {suggest(method, METHODS)}")
    return getattr(import_module(f"genrebench.models.{method}.{role.lower()}"), METHODS[method] + role)
