"""Verdicts on labels: the file that `audit` saves, or a plain table of `id` and `verdict`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

from genrebench.core.errors import InputError
from genrebench.io.files import StrPath
from genrebench.io.journal import read_journal
from genrebench.io.readers.cells import as_name, number_in, text_in
from genrebench.io.readers.sheet_cells import (
    shared_cells,
    sheet_name,
    time_in,
    with_usual_names,
)
from genrebench.io.tables import Row, write_rows
from genrebench.ledger.annotations import Answer, Queue, Verdict, in_order
from genrebench.ledger.sheets import UNRECORDED, Sheet, SheetRow
from genrebench.ledger.verdicts import standing

FORMAT_VERSION = 3  # each row has its time, and its page's fingerprint
BENCHMARK_VERDICTS = "verdicts.jsonl"  # where `audit` saves inside a benchmark folder

_FIRST_JOURNAL_FORMAT, _FIRST_DATED_FORMAT = 2, 3
_WITHDRAWN = "withdrawn"

_SPELLINGS: dict[Answer, tuple[str, ...]] = {
    "right": ("right", "r", "correct", "yes", "y", "true", "ok", "1", "1.0"),
    "wrong": ("wrong", "w", "incorrect", "no", "n", "false", "0", "0.0"),
    "unsure": ("unsure", "u", "uncertain", "maybe", "?"),
}
ANSWERS = tuple(_SPELLINGS)
_MEANINGS = {spelling: answer for answer, spellings in _SPELLINGS.items() for spelling in spellings}


def read_verdicts(path: StrPath) -> list[Verdict]:
    """Each annotator's latest verdicts, the oldest first."""
    return standing(read_history(path))


def read_history(path: StrPath) -> list[Verdict]:
    """Also those that were changed since."""
    history, at = [], None
    for row in read_verdict_sheet(path).rows:
        # A row that was added by hand follows the one above it.
        history.append(row.annotation if row.is_history else replace(row.annotation, at=at))
        at = history[-1].at
    return in_order(history)


def read_verdict_sheet(path: StrPath, usual_queue: Queue = "sample") -> Sheet[Verdict]:
    """Without the rows that are withdrawn, or not judged yet."""
    rows: dict[int, SheetRow[Verdict]] = {}
    numbers = defaultdict[Hashable, list[int]](list)
    for number, cells in enumerate(
        read_journal(path, needs=["verdict", "correct_label", "correct label"]), 1
    ):
        place, row = f"{path}, row {number}", with_usual_names(cells)
        version = _version_of(row, place)
        if version >= _FIRST_JOURNAL_FORMAT and text_in(row, "verdict") == _WITHDRAWN:
            withdrawn = _parse(
                row | {"verdict": "unsure", "correct_label": None}, place, version, usual_queue
            )
            for earlier in numbers.pop(_subject(withdrawn), ()):
                del rows[earlier]
        elif text_in(row, "verdict") or text_in(row, "correct_label"):
            verdict = _parse(row, place, version, usual_queue)
            same_subject = numbers[_subject(verdict)]
            if same_subject and version < _FIRST_JOURNAL_FORMAT:
                _check_same(rows[same_subject[0]].annotation, verdict, place)
                continue
            same_subject.append(number)
            rows[number] = SheetRow(verdict, is_history=version > 0, as_of=time_in(row, "as_of"))
    return Sheet(str(path), sheet_name(path), list(rows.values()), is_prefilled=True)


def write_verdicts(path: StrPath, verdicts: Iterable[Verdict]) -> None:
    write_rows(path, map(verdict_row, verdicts))


def verdict_row(verdict: Verdict) -> Row:
    return {"format_version": FORMAT_VERSION, "id": verdict.id, "verdict": verdict.verdict} | vars(verdict)


def withdrawal_row(verdict: Verdict) -> Row:
    return verdict_row(verdict) | {"verdict": _WITHDRAWN}


def _subject(verdict: Verdict) -> Hashable:
    """What a withdrawal shares with the rows that it cancels."""
    return verdict.question, verdict.content_sha256, verdict.annotator, verdict.queue, verdict.at


def _check_same(earlier: Verdict, verdict: Verdict, place: str) -> None:
    if earlier.opinion != verdict.opinion:
        first, second = (" as ".join(filter(None, (v.verdict, v.correct_label))) for v in (earlier, verdict))
        raise InputError(
            f"{place}: page '{verdict.id}' is judged both {first} and {second}; remove one row, "
            "or add a 'palette' or 'annotator' column if the labels or the people differ."
        )


def _version_of(row: Row, place: str) -> float:
    """0 for a plain table."""
    if (version := number_in(row, "format_version", place) or 0) > FORMAT_VERSION:
        raise InputError(f"{place} was written by a newer genrebench; upgrade genrebench to read it.")
    return version


def _parse(row: Row, place: str, version: float, usual_queue: Queue) -> Verdict:
    page, label = text_in(row, "id"), as_name(row.get("label"))
    if page is None:
        raise InputError(f"{place} has no 'id'; give each verdict the id of its page.")
    answer, correction = _opinion(row, label, place)
    confidence, population = number_in(row, "confidence", place), number_in(row, "population", place)
    if confidence is not None and confidence > 1:
        raise InputError(f"{place}: the confidence {confidence:g} is above 1; give it as a fraction.")
    verdict = Verdict(
        id=page,
        verdict=answer,
        palette=as_name(row.get("palette")),
        label=label,
        confidence=confidence,
        model=text_in(row, "model"),
        population=int(population) if population else None,
        sampled=(text_in(row, "sampled") or "").lower() not in _SPELLINGS["wrong"],
        correct_label=correction,
        **shared_cells(row, place, "sample" if version else usual_queue),
    )
    if version >= _FIRST_DATED_FORMAT:
        return replace(
            verdict,
            at=time_in(row, "at"),
            sheet=text_in(row, "sheet"),
            id_in_sheet=text_in(row, "id_in_sheet"),
        )
    return replace(verdict, sheet=UNRECORDED) if version else verdict


def _opinion(row: Row, label: str | None, place: str) -> tuple[Answer, str | None]:
    correction = as_name(row.get("correct_label"))
    typed = text_in(row, "verdict") or ("right" if correction == label else "wrong")
    if typed.lower() not in _MEANINGS:
        raise InputError(f"{place}: '{typed[:40]}' is no verdict; write right, wrong or unsure.")
    answer = _MEANINGS[typed.lower()]
    if label and correction and (answer == "wrong") == (correction == label):
        raise InputError(
            f"{place}: the label '{label}' is judged {answer}, yet corrected to '{correction}'; "
            "change the verdict, or the correct_label."
        )
    return answer, correction if answer == "wrong" else None
