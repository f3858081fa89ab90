"""Read other systems' predictions for a benchmark's test pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from genrebench.benchmark.evaluation.answer_column import BEST, BEST_LABELS, answer_column, columns_of
from genrebench.benchmark.evaluation.gold import Gold
from genrebench.benchmark.evaluation.result import Answers, Predicted
from genrebench.benchmark.evaluation.scores import LabelSets
from genrebench.core.errors import InputError, suggest
from genrebench.core.matching import contradiction_message
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import number_in, text_in
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.sheet_cells import hash_in
from genrebench.io.readers.streams import plain_name
from genrebench.io.tables import Row

RowsByPage = dict[str, Row]

_SYSTEM_COLUMNS = ("palette", "system", "model")
_MOST_ODD_CELLS = 0.1  # with more, the column is on another scale, such as logits


class UnknownGenre(InputError):
    """An answer is no genre of the benchmark."""


def read_systems(paths: Sequence[StrPath], columns: Sequence[str], gold: Gold) -> dict[Predicted, Answers]:
    """One system for each file, or for each of its palettes and models, and of the `columns` that it has."""
    columns = list(dict.fromkeys(map(column_name, columns)))
    files = {file: _rows_by_system(file, gold) for file in map(str, paths)}
    present = {name for parts in files.values() for rows in parts.values() for name in columns_of(rows)}
    for column in columns:
        if column not in present:
            raise InputError(f"No file of predictions has the column '{column}'; {suggest(column, present)}")
    systems: dict[Predicted, Answers] = {}
    for file, parts in files.items():
        systems |= _fitting_systems(file, parts, columns, gold)
    return systems


def named(
    systems: dict[Predicted, Answers], names: Sequence[str], is_public: bool
) -> dict[Predicted, Answers]:
    """Without `names`, a system that a card will show is called after its file, but not the path to it."""
    if not names and is_public:
        names = [Path(plain_name(each.file)).stem + each.system.removeprefix(each.file) for each in systems]
    if not names:
        return systems
    if len(set(names)) != len(names) or len(names) != len(systems):
        listed = ", ".join(each.system for each in systems)
        raise InputError(f"Each system needs a name of its own; give --name once for each of: {listed}.")
    return {replace(each, system=name): systems[each] for each, name in zip(systems, names, strict=True)}


def _rows_by_system(file: str, gold: Gold) -> dict[str, RowsByPage]:
    """The test pages' rows, by what tells a file's systems apart. The benchmark's palette comes first."""
    rows, contradicted = list[Row](), 0
    for row in read_rows(file, needs=["id"]):
        found = gold.page_of(text_in(row, "id") or "", text_in(row, "url"), hash_in(row, "fingerprint"))
        rows += [row | {"id": page} for page in found.items]
        contradicted += found.is_contradicted
    if contradicted:
        say(f"{file}: {contradiction_message(contradicted, 'rows')} Predict the benchmark itself.")
    if not rows:
        raise InputError(
            f"No `id` in {file} is that of a test page, such as '{next(iter(gold.labels))}'; "
            "keep the benchmark's ids in the predictions."
        )
    rows.sort(key=lambda row: row.get("palette") != gold.palette.name)
    telling: list[str] = []
    for column in _SYSTEM_COLUMNS:
        if _count_distinct(rows, ["id", *telling, column]) > _count_distinct(rows, ["id", *telling]):
            telling.append(column)
    systems: dict[str, RowsByPage] = defaultdict(dict)
    for row in rows:
        system, page = " ".join(text_in(row, column) or "unnamed" for column in telling), text_in(row, "id")
        if _answer_in(systems[system].setdefault(str(page), row)) != _answer_in(row):
            raise InputError(
                f"{file} has different rows for page {page}; keep one, or add a `system` column."
            )
    return systems


def _answer_in(row: Row) -> object:
    """`predict` may have met several copies of a page, of which the first counts."""
    return row.get("fingerprint") or row


def _count_distinct(rows: list[Row], columns: list[str]) -> int:
    return len({tuple(text_in(row, column) for column in columns) for row in rows})


def _fitting_systems(
    file: str, parts: dict[str, RowsByPage], columns: list[str], gold: Gold
) -> dict[Predicted, Answers]:
    """`predict` applies several palettes by default. Those of other genres cannot be scored."""
    systems: dict[Predicted, Answers] = {}
    unfit: list[UnknownGenre] = []
    for part, rows in parts.items():
        try:
            systems |= dict(_systems_in(file, part, rows, columns=columns, gold=gold))
        except UnknownGenre as error:
            if next(iter(rows.values())).get("palette") in (None, gold.palette.name):
                raise
            unfit.append(error)
    if not systems:
        raise unfit[0]
    for reason in unfit:
        say(f"Not scored: {reason}")
    return systems


def _systems_in(
    file: str, part: str, rows: RowsByPage, *, columns: list[str], gold: Gold
) -> Iterator[tuple[Predicted, Answers]]:
    present = columns_of(rows)
    chosen = [column for column in columns if column in present] or [answer_column(file, rows, gold)]
    for column in chosen:
        detail = " ".join(filter(None, (part, column if len(chosen) > 1 else "")))
        system = f"{file} ({detail})" if detail else file
        genres = _genres(system, rows, column, gold)
        # A plain `confidence` beside several systems' answers could be that of any.
        names = [f"{column}_confidence", *(["confidence"] if len(chosen) == 1 else [])]
        confidence_column = next((name for name in names if name in present), None)
        confidence = _confidence(system, rows, confidence_column, gold) if confidence_column else None
        origin = Predicted(
            system=system,
            file=file,
            column=column,
            confidence_column=None if confidence is None else confidence_column,
        )
        best = None
        if gold.palette.multi_label and BEST in present and column in (BEST, BEST_LABELS):
            best = gold.as_label_sets({page: gold.genres_in(row.get(BEST)) for page, row in rows.items()})
        yield origin, Answers(genres, confidence, best)


def _genres(system: str, rows: RowsByPage, column: str, gold: Gold) -> LabelSets:
    """A page with no row, or with an empty answer, counts as wrong."""
    genres = {page: gold.genres_in(row.get(column)) for page, row in rows.items()}
    for page, genre in genres.items():
        if genre is None:
            name = gold.unknown_in(rows[page][column])
            raise UnknownGenre(
                f"{system} gives page {page} the unknown genre '{name}' in the column '{column}'; "
                f"rename it with --map, or {suggest(name, gold.palette.names)}"
            )
        if len(genre) > 1 and not gold.palette.multi_label:
            raise UnknownGenre(
                f"{system} gives page {page} several genres in the column '{column}', but the benchmark's "
                "pages have one each; name a column of single genres with --column."
            )
    answers = gold.as_label_sets(genres)
    if missing := np.count_nonzero(~answers.any(axis=1)):
        say(f"{system} has no answer for {missing:,} test pages; they count as wrong.")
    return answers


def _confidence(system: str, rows: RowsByPage, column: str, gold: Gold) -> NDArray[np.float64] | None:
    """NaN where a page has none. Scores that are no probabilities still leave the accuracy to measure."""
    stated, faults = {}, []
    for page, row in rows.items():
        try:
            stated[page] = _probability(row, column, f"{system}, page {page}")
        except InputError as fault:
            faults.append(fault)
    if len(faults) > _MOST_ODD_CELLS * len(rows):
        say(f"{faults[0]} With {len(faults):,} such cells, calibration is not measured.")
        return None
    if faults:
        say(str(faults[0]))
    confidence = np.array([stated.get(page) for page in gold.labels], float)
    known = np.count_nonzero(~np.isnan(confidence))
    if known < len(confidence):
        say(f"{system} has a {column} for only {known:,} test pages; calibration counts those.")
    return confidence if known else None


def _probability(row: Row, column: str, place: str) -> float | None:
    number = number_in(row, column, place)
    if number is not None and number > 1 + 1e-6:  # rounding may carry a certainty just past 1
        raise InputError(f"{place}: a {column} of {number:g} is no probability; write it as 0.87 or 87%.")
    return number and min(number, 1.0)
