"""The names of a table's columns."""

from collections.abc import Collection
from itertools import islice

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath


class MissingColumn(InputError):
    """A table has none of the columns that its reader needs."""


def column_name(name: object) -> str:
    return str(name).strip("\ufeff").strip().lower()


def check_columns(path: StrPath, names: Collection[str], needs: Collection[str]) -> None:
    if needs and not any(name in needs for name in names):
        found = ", ".join(name[:30] for name in islice(filter(None, names), 12)) or "none"
        wanted = " or ".join(f"'{name}'" for name in needs)
        raise MissingColumn(f"{path} has no column {wanted} (it has: {found}); name one so.")
