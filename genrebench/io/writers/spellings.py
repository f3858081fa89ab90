"""One spelling for each column of a table that joins several inputs."""

from collections import Counter
from collections.abc import Collection

from genrebench.io.readers.columns import column_name


class Spellings:
    """`Text` and `text` are one name to genrebench, so side by side one column would hide the other."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def of(self, names: Collection[str]) -> list[str]:
        """Each as it was first spelt. Columns that one input has in two spellings stay apart."""
        uses = Counter(map(column_name, names))
        return [
            self._first.setdefault(column_name(name), name) if uses[column_name(name)] == 1 else name
            for name in names
        ]
