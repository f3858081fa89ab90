"""What the server needs of a labelling or an audit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest

from jinja2 import Environment, PackageLoader

from genrebench.core.page import Page
from genrebench.core.palette import Genre
from genrebench.report.page import templates as report_templates

_GENRE_KEYS = "123456789abcdefghijklopvxy"  # the other letters are commands


@dataclass(frozen=True)
class Request:
    """A route is an action and a page's position, as in `judge-7`."""

    action: str
    position: int = 0
    fields: Mapping[str, list[str]] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return self.fields.get(name, [""])[0].strip()


@dataclass(frozen=True)
class Redirect:
    route: str


class Task(ABC):
    @abstractmethod
    def page_at(self, position: int) -> Page | None: ...

    @abstractmethod
    def show(self, request: Request) -> str | Redirect | None:
        """A screen's HTML, or None if there is no such screen."""

    @abstractmethod
    def act(self, request: Request) -> Redirect | None:
        """Save what the person did. An `InputError` is shown to them."""


def with_keys(genres: Iterable[Genre]) -> list[tuple[Genre, str]]:
    """Genres beyond the keyboard's reach have an empty key."""
    return [(genre, key or "") for genre, key in zip_longest(genres, _GENRE_KEYS) if genre]


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    return report_templates().overlay(loader=PackageLoader(__package__))
