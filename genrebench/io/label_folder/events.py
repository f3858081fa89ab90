"""Labels as the rows of a label folder's journal."""

from genrebench.core.label_origins import ORIGINS
from genrebench.core.matching import PageKey
from genrebench.io.readers.sheet_cells import time_in
from genrebench.io.tables import Row
from genrebench.ledger.annotations import Label
from genrebench.ledger.sheets import UNRECORDED

FORMAT_VERSION = 2  # a row names its page's content, and a skip takes back its annotator's label


def event_of(label: Label) -> Row:
    who = {"label_origin": label.origin, "annotator": label.annotator}
    how = {"ruling": label.is_ruling, "sheet": label.sheet, "at": label.at}
    return {"event": _kind_of(label), **_page_of(label), "labels": sorted(label.genres), **who, **how}


def undoing_of(label: Label) -> Row:
    return {"event": f"undo_{_kind_of(label)}", **_page_of(label)}


def key_in(event: Row) -> PageKey | None:
    if not isinstance(event.get("id"), str):
        return None
    return PageKey.of(event["id"], None, event.get("fingerprint"), event.get("content_sha256"))


def label_in(event: Row, choices: int) -> Label:
    if event["label_origin"] not in ORIGINS:
        raise ValueError
    is_skip = event["event"] == "skip"
    return Label(
        event["id"],
        frozenset(() if is_skip else event["labels"]),
        event["label_origin"],
        is_skip=is_skip,
        choices=choices,
        fingerprint=event.get("fingerprint"),
        content_sha256=event.get("content_sha256"),
        annotator=event.get("annotator"),
        queue="disagreements" if event.get("ruling") else "sample",
        at=time_in(event, "at"),
        sheet=event.get("sheet", UNRECORDED),
    )


def _kind_of(label: Label) -> str:
    return "skip" if label.is_skip else "label"


def _page_of(label: Label) -> Row:
    return {"id": label.id, "fingerprint": label.fingerprint, "content_sha256": label.content_sha256}
