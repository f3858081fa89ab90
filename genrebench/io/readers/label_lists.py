"""A list of labels that was saved as text, as in a CSV cell."""

import json
import re
from contextlib import suppress
from typing import Any

# JSON, Python's lists, tuples and sets, NumPy's ['a' 'b'], R's c("a", "b") and the [a, b] of databases.
_LIST = re.compile(r"\[(.*)\]|(?:c?\(|\{)(\s*['\"].*)[)}]", re.DOTALL)
_QUOTED = re.compile(r"\"([^\"]*)\"|'([^']*)'|[“”„]([^“”]*)[“”]|‘([^’]*)’")
_NUMBERS = re.compile(r"[\d\s]+")
_OPENING = re.compile(r"\[\s*['\"“]")


def listed_labels(text: str) -> list[Any]:
    """A text that is no list is its own only item."""
    if not (found := _LIST.fullmatch(text.strip())):
        return [text]
    with suppress(ValueError, RecursionError):
        return list(json.loads(text))
    inside = found[1] or found[2] or ""
    if _NUMBERS.fullmatch(inside):
        return inside.split()
    return ["".join(groups) for groups in _QUOTED.findall(inside)] or re.split("[,;]", inside)


def is_cut_list(label: str) -> bool:
    return bool(_OPENING.match(label))
