"""The file in which an audit keeps its ledger."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.io.journal import append_rows, read_journal
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind
from genrebench.io.readers.verdicts import read_history, verdict_row, withdrawal_row
from genrebench.io.tables import check_output
from genrebench.ledger.annotations import Verdict, latest_time, time_after

_ROWS_INSPECTED = 100


class VerdictStore:
    """The file is the only state, so a killed audit loses nothing and two audits see each other's work."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._history, self._size_read = list[Verdict](), 0

    def check(self) -> None:
        """Refuse a file that could not be saved, before any page is judged."""
        with claim_file(self.path, _VERDICTS):
            pass

    def is_writable(self) -> bool:
        """False for a table that someone made by hand, which is read and never added to."""
        return not self.path.exists() or not self.path.stat().st_size or _is_saved_by_audit(self.path)

    def read(self) -> list[Verdict]:
        """The whole history, the oldest first. It is the same list until the file grows."""
        if (size := self._size()) != self._size_read:
            self._history, self._size_read = read_history(self.path) if size else [], size
        return self._history

    def record(self, verdict: Verdict) -> Verdict:
        """Save a verdict that is given now. Returns it with its time."""
        with claim_file(self.path, _VERDICTS):
            verdict = replace(verdict, at=time_after(latest_time(self.read())))
            append_rows(self.path, [verdict_row(verdict)])
            self._history, self._size_read = [*self._history, verdict], self._size()
        return verdict

    def extend(self, verdicts: Iterable[Verdict]) -> None:
        """Save verdicts that have their times."""
        if rows := list(map(verdict_row, verdicts)):
            with claim_file(self.path, _VERDICTS):
                append_rows(self.path, rows)

    def withdraw(self, verdict: Verdict) -> None:
        """What its annotator said before then holds again."""
        with claim_file(self.path, _VERDICTS):
            append_rows(self.path, [withdrawal_row(verdict)])

    def restate(self, updates: Mapping[Verdict, Sequence[Verdict]]) -> None:
        """Put new facts about their pages or labels into saved verdicts, which keep their times."""
        if not (changed := {old for old, new in updates.items() if list(new) != [old]}):
            return
        with claim_file(self.path, _VERDICTS):
            saved = self.read()
            # Only their order in the file tells which of those without a time is the latest.
            moves_undated = any(verdict.at is None for verdict in changed)
            moved = [each for each in saved if each in changed or (moves_undated and each.at is None)]
            restated = [new for old in moved for new in updates.get(old, [old])]
            append_rows(self.path, [*map(withdrawal_row, moved), *map(verdict_row, restated)])

    def _size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0


def _is_saved_by_audit(path: Path) -> bool:
    columns = {"format_version", *(field.name for field in fields(Verdict))}
    try:
        rows = list(islice(read_journal(path), _ROWS_INSPECTED))
    except InputError:
        return False
    return bool(rows) and all("format_version" in row and row.keys() <= columns for row in rows)


_VERDICTS = FileKind(
    refusal="was not written by `audit`, which would add to it; "
    "read it with --verdicts, or save elsewhere with --output.",
    recognises=_is_saved_by_audit,
    check_name=check_output,
)
