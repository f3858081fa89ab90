"""The file in which an audit keeps its verdicts."""

from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from genrebench.core.errors import InputError
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import Verdict, read_verdicts, write_verdicts
from genrebench.io.tables import check_output
from genrebench.labelling.sample import Key, key_of


class Ledger:
    """The file is the only state, so a killed audit loses nothing and two windows see each other's work."""

    def __init__(self, path: Path) -> None:
        check_output(path)
        self.path = path
        self._lock = Lock()

    def read(self) -> dict[Key, Verdict]:
        with self._lock:
            return self._read()

    def record(self, verdicts: Iterable[Verdict]) -> None:
        with self._lock:
            saved = self._read() | {key_of(verdict): verdict for verdict in verdicts}
            write_verdicts(self.path, saved.values())

    def _read(self) -> dict[Key, Verdict]:
        if not self.path.exists():
            return {}
        if not all("format_version" in row for row in read_rows(self.path)):
            raise InputError(
                f"{self.path} was not written by `audit`, which would replace it; "
                "read it with --verdicts, or save elsewhere with --output."
            )
        return {key_of(verdict): verdict for verdict in read_verdicts(self.path)}
