"""Types of a recipe's values."""

import re
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from selectolax.lexbor import SelectolaxError

from genrebench.document.parser import tree_of


class RecipeTable(BaseModel):
    """A table of a recipe."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _check_regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(
            f"is no regular expression ({error}); put a backslash before a literal sign"
        ) from None
    return pattern


def _check_selector(selector: str) -> str:
    try:
        tree_of("").css(selector)
    except SelectolaxError:
        raise ValueError('is no CSS selector; write one such as "ul.members a"') from None
    return selector


def _as_stamp(value: Any) -> str:
    found = re.fullmatch(r"(\d{4})(?:-?(0[1-9]|1[0-2])(?:-?([0-2]\d|3[01]))?)?", str(value))
    if not found:
        raise ValueError('is no date; write 2004, "2004-06" or 2004-06-30')
    return "".join(found.groups(""))


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(as_list)]
# macOS saves an accent apart from its letter, where pages have the two as one character.
Name = Annotated[Text, AfterValidator(lambda text: normalize("NFC", text))]
Names = Annotated[tuple[Name, ...], BeforeValidator(as_list)]
Regex = Annotated[Text, AfterValidator(_check_regex)]
Regexes = Annotated[tuple[Regex, ...], BeforeValidator(as_list)]
Selector = Annotated[Text, AfterValidator(_check_selector)]
Stamp = Annotated[str, BeforeValidator(_as_stamp)]  # yyyy, yyyyMM or yyyyMMdd
Count = Annotated[int, Field(ge=1), BeforeValidator(_not_a_truth_value)]
Seconds = Annotated[float, Field(ge=0), BeforeValidator(_not_a_truth_value)]
