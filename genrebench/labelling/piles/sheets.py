"""Labelling without the browser: pages go out in a table, and labels come back in one."""

import re
from collections.abc import Iterator, Sequence

from genrebench.core.errors import InputError, suggest
from genrebench.core.label_origins import MODEL, PERSON
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.label_folder.labelling import Label, Labelling
from genrebench.io.readers.cells import as_label_origin, as_labels, as_name, text_in
from genrebench.io.readers.columns import MissingColumn
from genrebench.io.readers.label_studio import from_label_studio
from genrebench.io.readers.predictions import Prediction, read_predictions
from genrebench.io.readers.rows import read_rows
from genrebench.io.readers.verdicts import NO_GENRE
from genrebench.io.tables import Row, write_rows
from genrebench.labelling.piles.workbench import Workbench
from genrebench.labelling.reading_text import reading_text

_EXCERPT_CHARACTERS = 2000
_ANSWER_COLUMNS = ("label", "annotations", "annotation_id")  # the last two are Label Studio's
_SEPARATORS = "+,;|"


def export_sheet(path: StrPath, workbench: Workbench, pages: Sequence[str]) -> None:
    rows = (
        {
            "id": page.id,
            "label": None,
            "title": workbench.entries[page.id].title,
            "url": page.url,
            "text": reading_text(page).excerpt(_EXCERPT_CHARACTERS),
            "content_sha256": workbench.entries[page.id].content_sha256,
        }
        for page in workbench.pile.pages(pages)
    )
    genres = ", ".join(workbench.labelling.palette.names)
    say(
        f"Wrote {write_rows(path, rows)} pages to {path}. Fill in each label ({genres}, several with + "
        f"between them, or {NO_GENRE}), and read it back with --import."
    )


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


def import_sheet(path: StrPath, workbench: Workbench, annotator: str | None) -> None:
    """Save all of its labels, or none if one is faulty."""
    labelling = workbench.labelling
    is_predicted = first_row_of(path).keys() >= {"palette", "confidence"}
    found = _predicted(path, workbench) if is_predicted else _written(path, workbench, annotator)
    labels, unknown = dict[str, Label](), list[str]()
    for page, label in found:
        if page in workbench.entries:
            labels[page] = label
        else:
            unknown.append(page)
    if not labels:
        remedy = f"'{unknown[0]}' is no id there" if unknown else "fill in its 'label' column"
        raise InputError(f"{path} labels no page of the pile in {labelling.folder}; {remedy}.")
    events = [label.as_event(page) for page, label in labels.items() if _is_news(page, label, labelling)]
    labelling.record(events)
    say(f"Read {len(labels):,} labels from {path}, of which {len(events):,} are new.")
    if unknown:
        say(f"Ignored {len(unknown):,} labels on pages that the pile does not have, such as '{unknown[0]}'.")


def _is_news(page: str, label: Label, labelling: Labelling) -> bool:
    own = [
        each
        for each in labelling.given.get(page, ())
        if (each.origin, each.annotator) == (label.origin, label.annotator)
    ]
    return not own or own[-1].genres != label.genres or labelling.is_outdated(own[-1])


def _written(path: StrPath, workbench: Workbench, annotator: str | None) -> Iterator[tuple[str, Label]]:
    by_content = {entry.content_sha256: page for page, entry in workbench.entries.items()}
    earlier: dict[tuple[str, str], Label] = {}
    for number, row in enumerate(read_rows(path, needs=_ANSWER_COLUMNS), 1):
        place, task = f"{path}, row {number}", from_label_studio(row)
        row = task or row
        if (genres := _genres_in(row, workbench.labelling, place)) is None:
            continue
        # Label Studio's JSON-MIN puts its own number in place of the id, and spreadsheets round long ones.
        page = by_content.get(text_in(row, "content_sha256") or "") or text_in(row, "id")
        if page is None:
            raise InputError(f"{place} has no 'id'; give each label the id of its page.")
        if page not in workbench.entries:
            page = as_name(page) or page  # pandas writes 7.0
        origin = as_label_origin(row.get("label_origin"), place) or PERSON
        label = Label(genres, origin, annotator or as_name(row.get("annotator")))
        if earlier.setdefault((page, label.labeller), label) != label:
            raise InputError(
                f"{place}: page '{page}' has another label above; put both in one cell, as in a+b."
            )
        yield page, label


def _genres_in(row: Row, labelling: Labelling, place: str) -> frozenset[str] | None:
    """None for an empty cell."""
    known = (*labelling.palette.names, NO_GENRE)

    def spelt_right(typed: str) -> str | None:
        name = labelling.current_name(typed)
        alike = [genre for genre in known if genre.casefold() == name.casefold()]
        return name if name in known else alike[0] if len(alike) == 1 else None

    def names_in(cell: str) -> list[str]:
        """A name may hold a separator itself, so each is tried alone first."""
        readings = [[cell], *(_split(cell, marks) for marks in (*_SEPARATORS, _SEPARATORS))]
        return next((names for names in readings if all(map(spelt_right, names))), readings[-1])

    genres = set()
    for cell in as_labels(row.get("label")):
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


def _predicted(path: StrPath, workbench: Workbench) -> Iterator[tuple[str, Label]]:
    """Only labels of this palette count. That a model abstains or sees another genre rules out none."""
    labelling, shared = workbench.labelling, False

    def genres_of(row: Prediction) -> frozenset[str]:
        names = (labelling.current_name(each.label) for each in row.one_for_each_label() if each.label)
        return frozenset(names).intersection(labelling.palette.names)

    for row in read_predictions(path):
        if genres := genres_of(row):
            shared = True
            yield row.id, Label(genres, MODEL, row.palette)
    if not shared:
        names = ", ".join(labelling.palette.names)
        raise InputError(f"No prediction in {path} is one of {names}; name the genres as that model does.")
