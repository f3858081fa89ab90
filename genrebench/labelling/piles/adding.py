"""Put the pages of an input on a pile."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from genrebench.core.errors import UnreadablePage
from genrebench.core.fingerprints import content_sha256, fingerprint_of
from genrebench.core.page import Page
from genrebench.core.progress import say, track
from genrebench.core.sites import site_of
from genrebench.document.document import parse
from genrebench.document.quality import defect_of
from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.label_folder.pile import NewPage, Pile, PileEntry
from genrebench.ledger.annotations import Label
from genrebench.report.stored_pages import short_title
from genrebench.scale.workers import map_pages

_SEARCHED_CHARACTERS = 20_000
_LABELS = "labels"  # among the things left out


def add_pages(pages: Iterable[Page], pile: Pile, labelling: Labelling, jobs: int | None) -> Labelling:
    """Content that the pile has is passed over, so the same input can be given again.

    Returns the labelling as it is then.
    """
    pile.add(())
    ids = {entry.content_sha256: entry.id for entry in pile.entries()}
    taken, contents = set(ids.values()), dict[str, str]()
    labels, left_out = dict[str, Label](), Counter[str]()

    def unseen() -> Iterator[Page]:
        for page in track(pages, "Adding pages to the pile"):
            if page.problem:
                left_out[page.problem] += 1
                continue
            content = content_sha256(page)
            if is_new := content not in ids:
                id = page.id.encode(errors="replace").decode()
                ids[content] = f"{id}-{content[:12]}" if id in taken else id
                taken.add(ids[content])
                contents[ids[content]] = content
                yield replace(page, id=ids[content], columns={})
            if page.label_origin and page.labels and page.labels <= set(labelling.palette.names):
                labels[ids[content]] = Label(ids[content], page.labels, page.label_origin)
            elif page.labels and is_new:
                left_out[_LABELS] += 1

    def examined() -> Iterator[NewPage]:
        for page, found in map_pages(_examine, unseen(), jobs):
            if isinstance(found, UnreadablePage):
                left_out[found.reason] += 1
                labels.pop(page.id, None)
            else:
                title, text, defect, fingerprint = found
                entry = PileEntry(
                    page.id, contents.pop(page.id), site_of(page), title, defect, fingerprint, page.url
                )
                yield NewPage(entry, page, text)

    pile.add(examined())
    labelling = Labelling.read(labelling.folder)  # some labels may have been waiting for their pages
    unlabelled = (entry for entry in pile.entries() if entry.id not in labelling.given)
    labelling.record([entry.tie(labels[entry.id]) for entry in unlabelled if entry.id in labels])
    if ignored := left_out.pop(_LABELS, 0):
        say(
            f"The labels of {ignored:,} pages are ignored, as they are of other genres or do not state "
            "their origin. --import reads labels that people gave."
        )
    if left_out:
        say(f"Left out as unreadable: {', '.join(f'{count:,} {why}' for why, count in left_out.items())}.")
    return labelling


def _examine(page: Page) -> tuple[str, str, str | None, str | None]:
    document = parse(page)
    return (
        short_title(document),
        document.text[:_SEARCHED_CHARACTERS],
        defect_of(document),
        fingerprint_of(page),
    )
