"""The file in which an audit keeps its verdicts."""

from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import Verdict, read_verdicts, write_verdicts
from genrebench.io.tables import check_output
from genrebench.labelling.sample import Key, key_of


def _is_saved_by_audit(path: Path) -> bool:
    columns = {"format_version", *(field.name for field in fields(Verdict))}
    try:
        rows = list(read_rows(path))
    except InputError:
        return False
    return bool(rows) and all("format_version" in row and row.keys() <= columns for row in rows)


_VERDICTS = FileKind(
    "was not written by `audit`, which would replace it; "
    "read it with --verdicts, or save elsewhere with --output.",
    _is_saved_by_audit,
    check_output,
)


class Ledger:
    """The file is the only state, so a killed audit loses nothing and two audits see each other's work."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self) -> None:
        """Refuse a file that could not be saved, before any page is judged."""
        with claim_file(self.path, _VERDICTS):
            pass

    def read(self) -> dict[Key, Verdict]:
        if not self.path.exists() or not self.path.stat().st_size:
            return {}
        return {key_of(verdict): verdict for verdict in read_verdicts(self.path)}

    def record(self, verdicts: Iterable[Verdict]) -> None:
        with claim_file(self.path, _VERDICTS):
            saved = self.read() | {key_of(verdict): verdict for verdict in verdicts}
            write_verdicts(self.path, saved.values())
