"""What a table adds to a ledger. An old one must not undo what was corrected since."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, Self

from genrebench.core.matching import is_positional
from genrebench.ledger.annotations import A, Verdict, in_order, latest_time, time_after

UNRECORDED = "unrecorded"  # stands for the sheet in formats that did not name it

_SHARE_OF_A_COPY, _FEWEST_OF_A_COPY = 0.8, 4  # the answers that two sheets must share


class SheetRow(NamedTuple, Generic[A]):
    annotation: A
    is_history: bool = False  # from another ledger, so it keeps its place in time
    as_of: str | None = None  # the time of the ledger's last entry when the sheet was exported


@dataclass(frozen=True)
class Sheet(Generic[A]):
    path: str
    name: str  # the file's, and after a space what tells it from others of that name
    rows: Sequence[SheetRow[A]]
    is_prefilled: bool = False  # whether an export holds the answers given until then

    def mapped(self, tie: Callable[[A], Iterable[A]]) -> Self:
        """With any number of annotations in the place of each."""
        rows = [row._replace(annotation=each) for row in self.rows for each in tie(row.annotation)]
        return replace(self, rows=rows)


@dataclass(frozen=True)
class News(Generic[A]):
    added: list[A]
    changed: int  # of those, the ones without a name that replace another answer without one
    outdated: int  # rows left out, whose annotator has changed the answer since
    overruled: int  # of those added, the ones that differ from a ruling, which stays

    def remarks(self, path: str) -> list[str]:
        remarks = []
        if self.changed:
            remarks.append(
                f"Earlier answers without a name that {path} replaces: {self.changed:,}. "
                "If several people answer, name each with --annotator or in a column `annotator`."
            )
        if self.outdated:
            remarks.append(
                f"Answers in {path} that were changed since, and stay changed: {self.outdated:,}. "
                "To go back to one, give it in the browser or in a table of its own."
            )
        if self.overruled:
            remarks.append(
                f"Answers in {path} that a ruling overrules: {self.overruled:,}. "
                "--disagreements changes a ruling."
            )
        return remarks


def news_in(sheet: Sheet[A], ledger: Sequence[A]) -> News[A]:
    """The annotations of both must be tied to their pages."""
    history = _History(sheet, ledger)
    now = time_after(latest_time(ledger))
    added, changed, outdated, overruled = list[A](), 0, 0, 0
    for row in dict.fromkeys(sheet.rows):
        annotation, own = row.annotation, history.own(row.annotation)
        is_change = bool(own) and own[-1].opinion != annotation.opinion
        if row.is_history:
            if not history.holds(annotation):
                added.append(annotation)
        elif history.was_exported(row) or history.was_read(row):
            outdated += is_change
        else:
            added.append(replace(annotation, at=now, sheet=sheet.name))
            changed += is_change and annotation.annotator is None
            overruled += history.overrules(annotation)
    return News(added, changed, outdated, overruled)


def with_pages_as_first_read(sheet: Sheet[Verdict], ledger: Iterable[Verdict]) -> Sheet[Verdict]:
    """A row that knows its page only by a row number stays with the page that had that number then."""
    earlier = {each.id_in_sheet: each for each in ledger if each.sheet == sheet.name and each.id_in_sheet}

    def pinned(verdict: Verdict) -> list[Verdict]:
        if verdict.key.hashes or verdict.url or not is_positional(verdict.id):
            return [verdict]
        first = earlier.get(verdict.id, verdict)
        verdict = replace(verdict, fingerprint=first.fingerprint, content_sha256=first.content_sha256)
        return [replace(verdict, id_in_sheet=verdict.id)]

    return sheet.mapped(pinned)


def signed(sheet: Sheet[A], annotator: str | None) -> Sheet[A]:
    """The name given holds for one person's sheet, even a copy of another's. Else it only fills the gaps."""
    names = {row.annotation.annotator for row in sheet.rows if row.annotation.annotator or row.is_history}
    is_one_persons = len(names) <= 1

    def sign(annotation: A) -> list[A]:
        is_kept = annotator is None or (annotation.annotator and not is_one_persons)
        return [annotation if is_kept else replace(annotation, annotator=annotator)]

    return sheet.mapped(sign)


class _History(Generic[A]):
    def __init__(self, sheet: Sheet[A], ledger: Sequence[A]) -> None:
        self._sheet = sheet
        self._by_question = defaultdict[Hashable, list[A]](list)
        by_sheet = defaultdict[tuple[str, str | None], dict[Hashable, set[Hashable]]](dict)
        for annotation in in_order(ledger):
            self._by_question[annotation.question].append(annotation)
            if annotation.sheet:
                opinions = by_sheet[annotation.sheet, annotation.annotator]
                opinions.setdefault(annotation.question, set()).add(annotation.opinion)
        self._copied = {source for source, opinions in by_sheet.items() if self._is_copy(source[0], opinions)}
        unsigned = by_sheet[sheet.name, None]
        self._was_read_unsigned = all(
            row.annotation.opinion in unsigned.get(row.annotation.question, ()) for row in sheet.rows
        )

    def own(self, annotation: A) -> list[A]:
        """The entries that it would follow: its annotator's votes, or anyone's rulings."""
        return [
            each
            for each in self._by_question[annotation.question]
            if each.is_ruling == annotation.is_ruling
            and (each.is_ruling or each.annotator == annotation.annotator)
        ]

    def holds(self, annotation: A) -> bool:
        entry = annotation.at, annotation.queue, annotation.opinion
        return any((each.at, each.queue, each.opinion) == entry for each in self.own(annotation))

    def overrules(self, annotation: A) -> bool:
        rulings = [each for each in self._by_question[annotation.question] if each.is_ruling]
        return bool(rulings) and not annotation.is_ruling and rulings[-1].opinion != annotation.opinion

    def was_exported(self, row: SheetRow[A]) -> bool:
        """Whether the row only holds the answer that it was written with."""
        if not (self._sheet.is_prefilled and row.as_of):
            return False
        before = [each for each in self.own(row.annotation) if (each.at or "") <= row.as_of]
        was_judged = any(each.queue == row.annotation.queue for each in before)
        return was_judged and before[-1].opinion == row.annotation.opinion

    def was_read(self, row: SheetRow[A]) -> bool:
        """Whether this file, or else one that it is a copy of, has given the same answer before."""
        annotation = row.annotation
        since_export = [
            each
            for each in self._by_question[annotation.question]
            if each.queue == annotation.queue and (row.as_of is None or (each.at or "") > row.as_of)
        ]
        # The name may have been left out this time, or the time before.
        names = (annotation.annotator, None) if self._was_read_unsigned else (annotation.annotator,)
        of_file = [
            each
            for each in since_export
            if each.sheet == self._sheet.name and (annotation.annotator is None or each.annotator in names)
        ]
        of_copied = [
            each
            for each in since_export
            if (each.sheet, each.annotator) in self._copied and each.annotator == annotation.annotator
        ]
        return any(each.opinion == annotation.opinion for each in of_file[-1:] or of_copied)

    def _is_copy(self, name: str, earlier: dict[Hashable, set[Hashable]]) -> bool:
        """Whether this sheet is an earlier one that was renamed, moved, extended, cut or slightly edited."""
        own = [row.annotation for row in self._sheet.rows]
        repeated = len({each.question for each in own if each.opinion in earlier.get(each.question, ())})
        if name == UNRECORDED:
            return repeated >= 2 and repeated == min(len(earlier), len(own))
        has_same_name = name.rpartition(" ")[0] == self._sheet.name.rpartition(" ")[0]
        if repeated == len(earlier) and (repeated >= 2 or has_same_name):
            return True
        return repeated >= max(_FEWEST_OF_A_COPY, _SHARE_OF_A_COPY * min(len(earlier), len(own)))
