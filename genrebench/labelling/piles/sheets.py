"""Labelling without the browser: pages go out in a table, and labels come back in one."""

from collections.abc import Sequence

from genrebench.core.errors import InputError
from genrebench.core.matching import Found, PageIndex, contradiction_message
from genrebench.core.progress import say
from genrebench.io.files import StrPath
from genrebench.io.readers.cells import as_name
from genrebench.io.tables import write_rows
from genrebench.labelling.piles.label_tables import are_predictions, read_predicted, read_written
from genrebench.labelling.piles.workbench import Workbench
from genrebench.labelling.reading_text import reading_text
from genrebench.ledger.annotations import NO_GENRE, Label, Queue, latest_time
from genrebench.ledger.sheets import news_in, signed

_EXCERPT_CHARACTERS = 2000


def export_sheet(path: StrPath, workbench: Workbench, pages: Sequence[str], queue: Queue) -> None:
    labelling = workbench.labelling
    as_of = latest_time(labelling.ledger())

    def dispute_over(page: str) -> dict[str, str]:
        return {"queue": queue, "opinions": "; ".join(labelling.settlement_of(page).opinions())}

    rows = (
        {
            "id": page.id,
            "label": None,
            "title": workbench.entries[page.id].title,
            "url": page.url,
            "text": reading_text(page).excerpt(_EXCERPT_CHARACTERS),
            "content_sha256": workbench.entries[page.id].content_sha256,
            "fingerprint": workbench.entries[page.id].fingerprint,
            "as_of": as_of,
        }
        | (dispute_over(page.id) if queue == "disagreements" else {})
        for page in workbench.pile.pages(pages)
    )
    genres = ", ".join(labelling.palette.names)
    say(
        f"Wrote {write_rows(path, rows)} pages to {path}. Fill in each label ({genres}, several with + "
        f"between them, or {NO_GENRE}), and read it back with --import."
    )


def import_sheet(path: StrPath, workbench: Workbench, annotator: str | None, queue: Queue) -> None:
    """Save all of its labels, or none if one is faulty."""
    labelling, pages = workbench.labelling, PageIndex[str]()
    if are_predictions(path):
        sheet = read_predicted(path, labelling)
    else:
        sheet = signed(read_written(path, labelling, queue), annotator)
    for entry in workbench.entries.values():
        pages.add(entry.key, entry.id)
    found = {row.annotation: _page_of(row.annotation, pages) for row in sheet.rows}
    tied = sheet.mapped(lambda label: [workbench.entries[id].tie(label) for id in found[label].items[:1]])
    contradicted = sum(each.is_contradicted for each in found.values())
    unknown = [label.id for label, each in found.items() if not (each.items or each.is_contradicted)]
    if not tied.rows:
        remedy = f"'{unknown[0]}' is no id there" if unknown else "fill in its 'label' column"
        remedy = "its labels were given for other content than these ids have" if contradicted else remedy
        raise InputError(f"{path} labels no page of the pile in {labelling.folder}; {remedy}.")
    news = news_in(tied, labelling.ledger())
    labelling.record(news.added)
    say(f"Read {len(tied.rows):,} labels from {path}, of which {len(news.added):,} are new.")
    for remark in news.remarks(str(path)):
        say(remark)
    if unknown:
        say(f"Ignored {len(unknown):,} labels on pages that the pile does not have, such as '{unknown[0]}'.")
    if contradicted:
        say(contradiction_message(contradicted, "labels"))


def _page_of(label: Label, pages: PageIndex[str]) -> Found[str]:
    found = pages.find(label.key)
    if not found.items and not found.is_contradicted:
        found = pages.find(label.key._replace(id=as_name(label.id) or label.id))  # pandas writes 7.0
    return found
