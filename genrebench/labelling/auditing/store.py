"""The file in which an audit keeps its verdicts."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path

from genrebench.core.errors import InputError
from genrebench.io.journal import append_rows, read_journal
from genrebench.io.outputs import claim_file
from genrebench.io.outputs.kinds import FileKind
from genrebench.io.readers.judged_pages import twins
from genrebench.io.readers.verdicts import Verdict, read_verdicts, verdict_row, withdrawal_row
from genrebench.io.tables import check_output

_ROWS_INSPECTED = 100


class VerdictStore:
    """The file is the only state, so a killed audit loses nothing and two audits see each other's work."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self) -> None:
        """Refuse a file that could not be saved, before any page is judged."""
        with claim_file(self.path, _VERDICTS):
            pass

    def is_writable(self) -> bool:
        """False for a table that someone made by hand, which is read and never added to."""
        return not self.path.exists() or _is_saved_by_audit(self.path)

    def read(self) -> list[Verdict]:
        return read_verdicts(self.path) if self.path.is_file() and self.path.stat().st_size else []

    def record(self, verdicts: Iterable[Verdict], *, revising: bool = False) -> None:
        """Each overrules its annotator's earlier one on that page, palette and label.

        `revising` is for a new opinion, which holds for that page and label in other palettes too.
        """
        added = list(verdicts)

        def update(saved: list[Verdict]) -> list[Verdict]:
            kept, twins_of = dict(enumerate(saved)), twins(saved)
            for new in added:
                for position in twins_of(new):
                    old = saved[position]
                    if old.id == new.id and old.palette in (None, new.palette):
                        kept.pop(position, None)
                    elif revising and position in kept:
                        kept[position] = replace(old, verdict=new.verdict, correct_label=new.correct_label)
            return [*kept.values(), *added]

        self.amend(update)

    def withdraw(self, verdict: Verdict) -> None:
        """Also from other palettes that give the page this label."""

        def update(saved: list[Verdict]) -> list[Verdict]:
            withdrawn = twins(saved)(verdict)
            return [each for position, each in enumerate(saved) if position not in withdrawn]

        self.amend(update)

    def amend(self, update: Callable[[list[Verdict]], list[Verdict]]) -> None:
        """Append the rows that turn the standing verdicts into their update."""
        with claim_file(self.path, _VERDICTS):
            saved = self.read()
            updated = update(saved)
            subjects, unchanged = {verdict.subject for verdict in updated}, set(saved)
            rows = [withdrawal_row(verdict) for verdict in saved if verdict.subject not in subjects]
            append_rows(self.path, rows + [verdict_row(new) for new in updated if new not in unchanged])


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
