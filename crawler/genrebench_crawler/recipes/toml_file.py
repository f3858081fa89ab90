"""Read a recipe's TOML, and say where in it a mistake is."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from genrebench.core.errors import InputError, suggest
from genrebench.core.limits import MAX_RECIPE_BYTES
from genrebench.io.readers.streams import decode_text, open_bytes
from genrebench_crawler.fields import RecipeTable
from genrebench_crawler.recipes.genres import GenreTable

T = TypeVar("T", bound=RecipeTable)
Place = tuple[str | int, ...]

_TOML_REMEDIES = {
    "[“”‘’]": "use straight quotes",
    r'"[^"]*\\': "put a path or pattern with backslashes in 'single quotes'",
    r"=\s*\d+,\d": "write a number with a point and no separators",
    r"=\s*(True|False|TRUE|FALSE)": "write true or false in lower case",
    r"""=\s*[^\s"'\[{\d]""": "put text in quotes",
}
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "string": "text in quotes",
    "bool": "true or false",
    "dict": "a table",
    "model": "a table",
}


@dataclass(frozen=True)
class RecipeFile:
    path: Path
    lines: list[str]
    content: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        if (path / "recipe.toml").is_file():
            path /= "recipe.toml"
        with open_bytes(path) as stream:
            saved = stream.read(MAX_RECIPE_BYTES + 1)
        if len(saved) > MAX_RECIPE_BYTES:
            raise InputError(f"{path} is too large for a recipe; keep addresses in a list of their own.")
        lines = re.split(r"\r*\n|\r", decode_text(saved).lstrip("\ufeff").replace("\xa0", " ").rstrip("\x1a"))
        try:
            return cls(path, lines, tomllib.loads("\n".join(lines)))
        except RecursionError:
            raise InputError(f"{path} is nested too deeply to be a recipe.") from None
        except tomllib.TOMLDecodeError as error:
            found = re.search(r"at line (\d+)", str(error))
            line = lines[int(found[1]) - 1 if found else -1]
            remedy = next(
                (text for sign, text in _TOML_REMEDIES.items() if re.search(sign, line)), "correct it"
            )
            raise InputError(f"{path} is not valid TOML: {error}; {remedy}.") from None

    def validate(self, model: type[T], table: dict[str, Any], place: Place) -> T:
        try:
            return model.model_validate(table, context=self.path.parent)
        except ValidationError as error:
            # A misspelt key also leaves the right one missing, but is the more telling of the two.
            first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
            raise self.error(place + first["loc"], _explain(first, model)) from None

    def error(self, place: Place, problem: str) -> InputError:
        line = self._line_of(place)
        where = f"{self.path}, line {line}" if line else f"{self.path}"
        if place[:1] == ("sources",) and len(place) > 1:
            keys = [key for key in place[2:] if isinstance(key, str)]
            subject = " of ".join([*reversed(keys), f"source {int(place[1]) + 1}"])
        else:
            subject = ".".join(key for key in place if isinstance(key, str)) or "the recipe"
        return InputError(f"{where}: {subject} {problem}")

    def _line_of(self, place: Place) -> int | None:
        """The line that sets the longest beginning of the place. tomllib itself keeps no positions."""
        table: Place = ()
        sources, best = 0, (0, 0)
        for number, line in enumerate(self.lines, 1):
            found = re.match(r"\s*(?:\[+([^\]]+)\]|([^=#]+)=)", line)
            keys: Place = (
                tuple(key.strip(" \t\"'") for key in (found[1] or found[2]).split(".")) if found else ()
            )
            if found and found[1]:
                sources += keys == ("sources",)
                table, keys = (("sources", sources - 1, *keys[1:]) if keys[0] == "sources" else keys), ()
            here = (table + keys)[: len(place)]
            if here == place[: len(here)] and len(here) > best[0]:
                best = len(here), number
        return best[1] or None


def _explain(error: Any, model: type[RecipeTable]) -> str:
    kind, given = error["type"], error["input"]
    if kind == "extra_forbidden":
        keys = (GenreTable if len(error["loc"]) > 1 else model).model_fields
        return f"is not a known key here; {suggest(error['loc'][-1], keys)}"
    if kind == "missing":
        return "is missing; add it" + (
            ", with your own e-mail or web address, for site owners." if "contact" in error["loc"] else "."
        )
    if kind == "literal_error":
        choices = re.findall("'(.+?)'", error["ctx"]["expected"])
        return f"cannot be {given!r}; {suggest(str(given), choices)}"
    if kind == "value_error":
        return f"{error['ctx']['error']}."
    if kind == "string_too_short":
        return "is empty; fill it in."
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return f"must be {expected}, not {given!r:.60}."
    return f"{error['msg'].replace('Input should', 'must')}, not {given!r:.60}."
