"""A label folder as an input."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from genrebench.core.label_origins import SOURCE
from genrebench.core.page import Page
from genrebench.core.progress import say
from genrebench.core.sampling import RandomOrder
from genrebench.io.files import StrPath
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.label_folder.pile import Pile
from genrebench.ledger.annotations import Label


def read_label_folder(folder: StrPath) -> Iterator[Page]:
    """Every page of the pile. One that fits no genre has a `label_origin`, but no label."""
    labelling = Labelling.read(folder)
    labels = labelling.labels()
    if split := sum(each.is_open and not each.winner for each in labelling.settlements().values()):
        say(
            f"People are evenly split on {split:,} pages of {folder}, which so have no label; "
            f"settle them with `genrebench label -o {folder} --disagreements`."
        )
    return (with_label(page, labels.get(page.id)) for page in Pile(Path(folder)).pages())


def read_outside(folder: StrPath) -> Iterator[Page]:
    """The pages that were labelled as fitting no genre."""
    outside = {page for page, label in Labelling.read(folder).labels().items() if not label.genres}
    pile = Pile(Path(folder))
    return pile.pages([entry.id for entry in pile.entries() if entry.id in outside])


def read_unlabelled(folder: StrPath, order: RandomOrder, most: int) -> Iterator[Page]:
    labels, pile = Labelling.read(folder).labels(), Pile(Path(folder))
    return pile.pages(order.sample((entry.id for entry in pile.entries() if entry.id not in labels), most))


def with_label(page: Page, label: Label | None) -> Page:
    if label and label.origin == SOURCE:
        return replace(page, labels=label.genres, label_origin=SOURCE)
    page = replace(page, source=None, evidence=None)  # they would vouch for another label
    return replace(page, labels=label.genres, label_origin=label.origin) if label else page
