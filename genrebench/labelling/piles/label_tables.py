"""The labels in a table: a filled-in sheet, an export of Label Studio, or predictions."""

import re
from collections.abc import Iterator

from genrebench.core.errors import InputError, suggest
from genrebench.core.label_origins import MODEL, PERSON
from genrebench.io.files import StrPath
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.readers.cells import as_label_origin, as_labels, text_in
from genrebench.io.readers.columns import MissingColumn
from genrebench.io.readers.label_studio import from_label_studio
from genrebench.io.readers.predictions import read_predictions
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.sheet_cells import shared_cells, sheet_name, time_in, with_usual_names
from genrebench.io.tables import Row
from genrebench.ledger.annotations import NO_GENRE, Label, Queue, spelt_as
from genrebench.ledger.sheets import Sheet, SheetRow

_ANSWER_COLUMNS = ("label", "annotations", "annotation_id")  # the last two are Label Studio's
_SEPARATORS = "+,;|"


def first_row_of(path: StrPath) -> Row:
    try:
        row = next(read_rows(path, needs=_ANSWER_COLUMNS), {})
    except MissingColumn:
        raise InputError(
            f"{path} has no column 'label', and is no Label Studio export; name one so."
        ) from None
    if row.keys() >= {"palette", "verdict"}:  # its `label` is what was judged, often a model's
        raise InputError(f"{path} holds an audit's verdicts, not labels; read it with `audit --verdicts`.")
    return row


def are_predictions(path: StrPath) -> bool:
    return first_row_of(path).keys() >= {"palette", "confidence"}


def read_predicted(path: StrPath, labelling: Labelling) -> Sheet[Label]:
    """Only labels of this palette count. That a model abstains or sees another genre rules out none."""
    rows = []
    for row in read_predictions(path):
        names = (labelling.current_name(each.label) for each in row.one_for_each_label() if each.label)
        if genres := frozenset(names).intersection(labelling.palette.names):
            label = Label(
                row.id, genres, MODEL, url=row.url, fingerprint=row.fingerprint, annotator=row.palette
            )
            rows.append(SheetRow(label))
    if not rows:
        known = ", ".join(labelling.palette.names)
        raise InputError(f"No prediction in {path} is one of {known}; name the genres as that model does.")
    return Sheet(str(path), sheet_name(path), rows)


def read_written(path: StrPath, labelling: Labelling, queue: Queue) -> Sheet[Label]:
    rows, from_tasks = list[SheetRow[Label]](), list[tuple[tuple[str, int], SheetRow[Label]]]()
    earlier: dict[object, Label] = {}
    for number, cells in enumerate(read_rows(path, needs=_ANSWER_COLUMNS), 1):
        place = f"{path}, row {number}"
        if (annotations := from_label_studio(cells)) is not None:
            for each in annotations:
                order = each["at"] or "", each["number"]
                from_tasks += [(order, row) for row in _row_of(each, labelling, queue, place, each["at"])]
            continue
        for row in _row_of(cells, labelling, queue, place):
            label = row.annotation
            if earlier.setdefault((label.key, label.labeller), label).genres != label.genres:
                raise InputError(
                    f"{place}: page '{label.id}' has another label above; put both in one cell, as in a+b."
                )
            rows.append(row)
    from_tasks.sort(key=lambda entry: entry[0])  # its flat formats list the newest first
    latest = {(row.annotation.key, row.annotation.annotator): row for _, row in from_tasks}
    return Sheet(str(path), sheet_name(path), [*rows, *latest.values()])


def _row_of(
    cells: Row, labelling: Labelling, queue: Queue, place: str, at: str | None = None
) -> Iterator[SheetRow[Label]]:
    """Nothing for a row that is not filled in."""
    row = with_usual_names(cells)
    answer = row["correct_label"] if text_in(row, "correct_label") else row.get("label")
    if (genres := _genres_in(answer, labelling, place)) is None:
        return
    shared = shared_cells(row, place, queue)
    if (page := text_in(row, "id") or shared["fingerprint"] or shared["content_sha256"]) is None:
        raise InputError(f"{place} has no 'id'; give each label the id of its page.")
    origin = as_label_origin(row.get("label_origin"), place) or PERSON
    label = Label(page, genres, origin, at=at, **shared)
    yield SheetRow(label, is_history=at is not None, as_of=time_in(row, "as_of"))


def _genres_in(answer: object, labelling: Labelling, place: str) -> frozenset[str] | None:
    """None for an empty cell."""
    known = (*labelling.palette.names, NO_GENRE)

    def spelt_right(typed: str) -> str | None:
        return spelt_as(labelling.current_name(typed), known)

    def names_in(cell: str) -> list[str]:
        """A name may hold a separator itself, so each is tried alone first."""
        readings = [[cell], *(_split(cell, marks) for marks in (*_SEPARATORS, _SEPARATORS))]
        return next((names for names in readings if all(map(spelt_right, names))), readings[-1])

    genres = set()
    for cell in as_labels(answer):
        for typed in names_in(cell):
            if (genre := spelt_right(typed)) is None:
                raise InputError(
                    f"{place}: '{typed[:40]}' is no genre; add it to --genres, or {suggest(typed, known)}"
                )
            genres.add(genre)
    if NO_GENRE in genres and len(genres) > 1:
        raise InputError(f"{place} has '{NO_GENRE}' beside a genre; remove one of them.")
    return frozenset(genres - {NO_GENRE}) if genres else None


def _split(cell: str, marks: str) -> list[str]:
    return [name for part in re.split(f"[{re.escape(marks)}]", cell) if (name := part.strip())]
