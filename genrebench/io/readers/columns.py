"""The names of a table's columns."""

from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath

CONTENT_COLUMNS = ("html", "text")


class MissingColumn(InputError):
    """A table has none of the columns that its reader needs."""


@lru_cache(maxsize=1024, typed=True)  # asked of every cell
def column_name(name: object) -> str:
    return str(name).strip("\ufeff").strip().lower()


def set_aside_name(name: str, taken: Collection[str]) -> str:
    """For an input's own column whose name is needed: `label` becomes `input_label`."""
    while column_name(name := f"input_{name}") in taken:
        pass
    return name


def check_columns(path: StrPath, names: Collection[str], needs: Collection[str]) -> None:
    if needs and not any(name in needs for name in names):
        found = ", ".join(name[:30] for name in islice(filter(None, names), 12)) or "none"
        wanted = " or ".join(f"'{name}'" for name in needs)
        remedy = "name one so" + ", or give its name to --text-column" * ("text" in needs)
        if "text" in needs and all(name in names for name in ("palette", "label", "confidence")):
            raise MissingColumn(predictions_are_no_pages(path))
        raise MissingColumn(f"{path} has no column {wanted} (it has: {found}); {remedy}.")


def predictions_are_no_pages(path: StrPath) -> str:
    return (
        f"{path} holds predictions, but not their pages. Join the two with "
        f"`genrebench select PAGES --predictions {path} -o selected.parquet`, and give that file."
    )
